import { expect, test } from "vitest";
import { page, paths, redirect, watch } from "../crawler/site.ts";
import { menuPdf, pdfOf } from "./made-up-pdf.ts";

const DISHES = { Soup: 6.5, Trout: 18, Sorbet: 5 };
const home = (href, words = "Our menu") => `${page("Home")}<a href="${href}">${words}</a>`;
const TROUT = { name: "Trout", from: 18, to: 19.5, currency: "EUR" };

test("a price in a linked PDF is followed, and a PDF that has not changed is not sent again", async () => {
  const tagged = (prices, etag) => (request) =>
    request.headers["if-none-match"] === etag
      ? { status: 304 }
      : { ...menuPdf(prices), headers: { etag, "content-type": "application/octet-stream" } };
  const site = await watch({ "/": home("/menu.pdf"), "/menu.pdf": tagged(DISHES, "a") });
  expect((await site.run()).pages[1]).toMatchObject({ title: "Dinner menu", offers: { length: 3 } });
  const { news } = await site.run({ "/menu.pdf": tagged({ ...DISHES, Trout: 19.5 }, "b") });
  expect(news).toEqual({ prices: [expect.objectContaining({ url: "http://shop.test/menu.pdf", ...TROUT })] });
  expect((await site.run()).news).toEqual({});
  expect(site.requests.filter(({ url }) => url === "/menu.pdf")).toMatchObject([{ status: 304 }]);
});

test("a link to another PDF is an edit, and the new file is compared with the old", async () => {
  const site = await watch({ "/": home("/a-spring.pdf"), "/a-spring.pdf": menuPdf(DISHES) });
  await site.run();
  const { news } = await site.run({ "/": home("/autumn.pdf"), "/autumn.pdf": menuPdf({ ...DISHES, Trout: 19.5 }) });
  expect(Object.keys(news).sort()).toEqual(["changed", "prices"]);
  expect(news).toMatchObject({
    changed: [
      { removed: ["Our menu → http://shop.test/a-spring.pdf"], added: ["Our menu → http://shop.test/autumn.pdf"] },
    ],
    prices: [TROUT],
  });
});

test("a link to another spreadsheet is an edit, but a new signature is none", async () => {
  let token = 0;
  const signed = (name) => () => `${home(`/${name}.xlsx?token=${token++}`)}<a href="/${token}/terms.docx">Terms</a>`;
  const site = await watch({ "/": signed("rates") });
  await site.run();
  expect((await site.run()).news).toEqual({});
  expect((await site.run({ "/": signed("rates-2") })).news).toMatchObject({
    changed: [{ added: ["Our menu → http://shop.test/rates-2.xlsx"] }],
  });
});

test("a site's own PDFs are read wherever they lie, and others' and forbidden ones are not", async () => {
  const links = ["//files.test/wine.pdf", "//library.test/book.pdf", "/private/staff.pdf", "/lunch"];
  const site = await watch({
    "/robots.txt": "User-agent: *\nDisallow: /private/",
    "/": `<link rel=stylesheet href="//files.test/a.css">${page("Home", ...links)}`,
    "/wine.pdf": pdfOf([["Wine", 60, 40]]),
    "/lunch": redirect("http://store.test/signed.pdf?key=1", 302),
    "/signed.pdf?key=1": pdfOf([["Lunch", 60, 40]]),
  });
  expect((await site.run()).pages.map(({ url }) => url).sort()).toEqual([
    "http://files.test/wine.pdf",
    "http://shop.test/",
    "http://shop.test/lunch",
  ]);
  expect(site.asked().join()).not.toMatch(/book|staff/);
});

test("one PDF can be watched, and its columns and tables are read as they are meant", async () => {
  const row = (y, ...cells) => cells.map((text, at) => [text, 60 + 120 * at, y]);
  const rates = pdfOf([
    ...[
      ["Pizza", 60, 40, 16],
      ["Margherita ........ 9.50", 60, 60],
      ["Diavola", 60, 80],
      ["11.00", 200, 80],
    ],
    ...[
      ["Desserts", 320, 40, 16],
      ["Tiramisu", 320, 60],
      ["6.90", 480, 60],
    ],
    ["Rooms", 60, 160, 16],
    ...[...row(180, "Room", "Winter", "Summer"), ...row(200, "Double", "€120", "€150")],
  ]);
  const site = await watch(
    { "/rates.pdf": rates, "/sitemap.xml": "http://shop.test/a" },
    { url: "http://shop.test/rates.pdf" },
  );
  const { pages } = await site.run();
  expect(pages.map(({ offers }) => offers.map(({ name, price }) => `${name} ${price}`))).toEqual([
    ["Margherita 9.5", "Diavola 11", "Tiramisu 6.9", "Double, Winter 120", "Double, Summer 150"],
  ]);
});

test("a damaged PDF is named and harms nothing, a scan is known by its bytes, and a lost PDF is removed", async () => {
  const scan = (mark) => ({ ...pdfOf([]), body: Buffer.concat([pdfOf([]).body, Buffer.from(`\n%${mark}`)]) });
  const site = await watch({
    "/": page("Home", "/bad.pdf", "/scan.pdf"),
    "/bad.pdf": "%PDF-1.4 and no more",
    "/scan.pdf": scan(1),
  });
  expect(await site.run()).toMatchObject({
    state: "partial",
    reasons: ["1 page could not be read. http://shop.test/bad.pdf is a damaged PDF."],
  });
  expect(paths((await site.run({ "/scan.pdf": scan(2), "/bad.pdf": { status: 404 } })).news.changed)).toEqual([
    "/scan.pdf",
  ]);
  expect(paths((await site.run({ "/scan.pdf": redirect("/") })).news.removed)).toEqual(["/scan.pdf"]);
});
