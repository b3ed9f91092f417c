/** A PDF of one page. Each piece is `[text, x, y, size]`, with `y` counted from the top. */
export function pdfOf(pieces) {
  const shown = (text) => text.replace(/[\\()]/g, "\\$&").replaceAll("€", "\x80");
  const content = pieces
    .map(([text, x, y, size = 11]) => `BT /F ${size} Tf ${x} ${800 - y} Td (${shown(text)}) Tj ET`)
    .join("\n");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
  ];
  let file = "%PDF-1.4\n";
  const places = objects.map((object, at) => {
    const place = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return place;
  });
  const trailer = `xref\n0 6\n0000000000 65535 f \n${places.join("")}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF`;
  return { headers: { "content-type": "application/pdf" }, body: Buffer.from(file + trailer, "latin1") };
}

/** As a layout program writes a menu: all the dishes, and then all the prices in a frame of their own. */
export function menuPdf(prices) {
  const dishes = Object.entries(prices);
  return pdfOf([
    ["Dinner menu", 60, 40, 22],
    ...dishes.flatMap(([dish], at) => [
      [dish, 60, 90 + 40 * at],
      ["with bread and butter", 60, 104 + 40 * at, 9],
    ]),
    ...dishes.map(([, price], at) => [`€ ${price.toFixed(2)}`, 400, 90 + 40 * at]),
  ]);
}
