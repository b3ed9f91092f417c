const LATIN = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>";
const JAPANESE = `<< /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /UniJIS-UCS2-H /DescendantFonts [
  << /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>
  /FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> >> ] >>`;

/** A PDF with a page for each list of pieces. A piece is `[text, x, y, size]`, with `y` counted from the top. */
export function pdfOf(...pages) {
  const isJapanese = /[\u3040-\u9fff]/.test(pages.join());
  const shown = (text) =>
    isJapanese
      ? `<${Buffer.from(text, "utf16le").swap16().toString("hex")}>`
      : `(${text.replace(/[\\()]/g, "\\$&").replaceAll("€", "\x80")})`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(" ")}] /Count ${pages.length} >>`,
    isJapanese ? JAPANESE : LATIN,
    ...pages.flatMap((pieces, at) => {
      const content = pieces
        .map(([text, x, y, size = 11]) => `BT /F ${size} Tf ${x} ${800 - y} Td ${shown(text)} Tj ET`)
        .join("\n");
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents ${5 + 2 * at} 0 R /Resources << /Font << /F 3 0 R >> >> >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  const places = objects.map((object, at) => {
    const place = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return place;
  });
  const trailer = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${places.join("")}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF`;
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
