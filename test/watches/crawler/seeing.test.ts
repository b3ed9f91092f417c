import { describe, expect, test } from "vitest";
import { REVEALED } from "../../../lib/watches/pages/page.ts";
import { menuPdf, pdfOf } from "../documents/made-up-pdf.ts";
import { json, page, paths, redirect, watch } from "./site.ts";

/** The news of a second run, after the site has gone from one version to the other. */
async function across(routesAt, before, after, settings = {}) {
  const site = await watch(routesAt(before), settings);
  await site.run();
  return (await site.run(routesAt(after))).news;
}
const tells = (news, text) => expect(JSON.stringify(news)).toContain(text);

describe("a change is seen", () => {
  const rates = (price) => `<h1>Rates</h1><p>Twin room £${price}</p><p>Suite £200</p>`;
  test.each([
    [
      "behind a switch",
      (n) => ({ "/": `<button>Yearly</button><h2>Pro</h2><p>$40/month</p><p hidden>$${n}/year</p>` }),
    ],
    [
      "within a line",
      (n) => ({ "/": `<button>Yearly</button><p>Pro <b>$40</b><b style="display:none">$${n}</b> each</p>` }),
    ],
    ["under a question", (n) => ({ "/": `<h3>Warranty?</h3><div style="display:none">It lasts ${n} days.</div>` })],
    [
      "in a shadow root",
      (n) => ({ "/": `<h1>Inn</h1><x-rate><template shadowrootmode=open><p>Twin £${n}</template></x-rate>` }),
    ],
    ["in an inline frame", (n) => ({ "/": `<h1>Inn</h1><iframe srcdoc="<p>Twin £${n}</p>"></iframe>` })],
    ["in a frame", (n) => ({ "/": "<h1>Inn</h1><iframe src=/rates></iframe>", "/rates": rates(n) })],
    ["in a frameset", (n) => ({ "/": "<frameset><frame src=rates></frameset>", "/rates": rates(n) })],
    [
      "in an embedded PDF",
      (n) => ({ "/": "<h1>Inn</h1><object data=/m.pdf></object>", "/m.pdf": menuPdf({ Soup: n, Pie: 9 }) }),
    ],
    ["in a translation", (n) => ({ "/": "<link rel=alternate hreflang=de href=/de><h1>Inn</h1>", "/de": rates(n) })],
    [
      "behind a drop-down menu",
      (n) => ({ "/": "<h1>Inn</h1><select><option value=/de>Deutsch</select>", "/de": rates(n) }),
    ],
    [
      "behind a button",
      (n) => ({ "/": `<button onclick="location.href='/rates'">Rates</button>`, "/rates": rates(n) }),
    ],
    ["in JSON", (n) => ({ "/": json({ plans: [{ name: "Pro", seats: n }] }) })],
    ["in plain text", (n) => ({ "/": { headers: { "content-type": "text/plain" }, body: `Rates\nSeats: ${n}` } })],
    ["in a Japanese PDF", (n) => ({ "/": pdfOf([[`営業日は${n}日です`, 60, 90]]) })],
    [
      "on page 150 of a PDF",
      (n) => ({ "/": pdfOf(...Array.from({ length: 200 }, (_, at) => [[`Rule ${at === 149 ? n : -at}.`, 60, 90]])) }),
    ],
  ])("%s", async (_, routesAt) => tells(await across(routesAt, 400, 440), "440"));

  test.each([{ onlyBelow: true }, { include: ["/inn"] }])(
    "in a frame outside the watched path (%j)",
    async (settings) => {
      const routesAt = (n) => ({ "/inn": "<h1>Inn</h1><iframe src=/rates></iframe>", "/rates": rates(n) });
      tells(await across(routesAt, 400, 440, { url: "http://shop.test/inn", ...settings }), "440");
    },
  );

  test("when a hidden badge comes to be shown", async () => {
    const routesAt = (hidden) => ({ "/": `<h1>Mug</h1><button>Details</button><p ${hidden}>Sold out</p>` });
    expect((await across(routesAt, "hidden", "")).changed).toMatchObject([{ added: ["Sold out"], removed: [] }]);
  });
});

test.each([
  (n) => `<h1>Mug</h1><p>Blue.</p><p hidden>Built by node ${n}</p>`,
  (n) => `<h1>Mug</h1><button>More</button><p hidden>a9f3c1e7${n}</p>`,
])("hidden text that no click reveals is no change (%#)", async (html) => {
  expect(await across((n) => ({ "/": html(n) }), 1, 2)).toEqual({});
});

test("JSON in another order is no change, and a price in it is an offer", async () => {
  const [mug, jug] = [
    { name: "Mug", price: 8 },
    { name: "Jug", price: 20 },
  ];
  const site = await watch({ "/": json([mug, jug]) });
  await site.run();
  expect((await site.run({ "/": json([jug, mug]) })).news).toEqual({});
  expect((await site.run({ "/": json({ error: "Kaputt" }) })).news).toEqual({});
  expect((await site.run({ "/": json([jug, { ...mug, price: 9 }]) })).news).toEqual({
    prices: [expect.objectContaining({ name: "Mug", from: 8, to: 9 })],
  });
});

test.each([
  [{ "/": redirect("/password", 302), "/password": page("Opening soon") }, "partial", "asks visitors to sign in"],
  [{ "/": "<h1>Inn</h1><a rel=nofollow href=/rates>Rates</a>" }, "ok", "/rates is linked only with nofollow"],
  [{ "/": page("Inn", "/rates.xlsx") }, "ok", "a kind of document that Compset does not read"],
  [{ "/": "<h1>Inn</h1><iframe src=//rooms.test/inn></iframe>" }, "ok", "add http://rooms.test/inn as a rival"],
])("what is out of reach is listed with its reason (%#)", async (routes, state, reason) => {
  const run = await (await watch(routes)).run();
  expect([run.state, run.changes.unseen]).toMatchObject([state, [{ reason: expect.stringContaining(reason) }]]);
});

describe("cookies", () => {
  const sets = (location, cookie) => ({
    status: 302,
    headers: { location, "set-cookie": ["a=1; Expires=Wed, 09 Jun 2100 10:18:14 GMT", cookie] },
  });

  test.each([(url) => url, (url) => `/gate?to=${url}`])(
    "get a crawl past a redirect that comes back (%#)",
    async (via) => {
      const gated =
        (html) =>
        ({ url, headers }) =>
          headers.cookie === "a=1; seen=yes" ? html : sets(via(url), "seen=yes");
      const routesAt = (n) => ({
        "/": gated(page("Home", "/rates")),
        "/rates": gated(`<h1>Rates</h1><p>Open ${n} days</p>`),
        "/gate?to=/": redirect("/", 302),
      });
      expect(paths((await across(routesAt, 5, 7)).changed)).toEqual(["/rates"]);
    },
  );

  test("that a link sets reach no other page, and no other site", async () => {
    const site = await watch({
      "/": page("Home", "/euro", "/rates", "/menu.pdf"),
      "/euro": sets("/", "currency=EUR"),
      "/rates": page("Rates"),
      "/menu.pdf": sets("http://files.test/menu.pdf", "secret=1"),
      "//files.test/menu.pdf": menuPdf({ Soup: 5 }),
    });
    expect((await site.run()).pages).toHaveLength(3);
    expect(site.requests.filter(({ headers }) => headers.cookie)).toEqual([]);
  });
});

describe("a shop's catalogue", () => {
  const product = (handle, price) => ({
    handle,
    title: `The ${handle}`,
    body_html: "<p>Thrown by hand.</p>",
    variants: [
      { title: "Small", price: "5.00", sku: `${handle}-s` },
      { title: "Large", price: `${price}.00`, sku: `${handle}-l` },
    ],
  });
  const [FIRST, SECOND, THIRD] = ["", "&page=2", "&page=3"].map((query) => `/products.json?limit=250${query}`);
  const shop = (price = 30, others = [product("jug", 20)]) => ({
    "/": `${page("Home", "/products/mug", "/collections/all/products/jug?variant=1")}<script>Shopify.currency = {"active":"CAD"}</script>`,
    "/products/mug": page("The mug"),
    [FIRST]: json({ products: [product("mug", price)] }),
    [SECOND]: json({ products: others }),
    [THIRD]: json({ products: [] }),
  });

  test("stands for its products' pages, with each variant's price", async () => {
    const site = await watch(shop());
    expect(paths((await site.run()).pages)).toEqual(["/", "/products/jug", "/products/mug"]);
    expect(site.asked().filter((url) => url.includes("products/"))).toEqual([]);
    const { news } = await site.run(shop(24, [product("vase", 50)]));
    expect(news.prices).toMatchObject([{ sku: "mug-l", from: 30, to: 24, currency: "CAD" }]);
    expect([news.added, news.removed].map(paths)).toEqual([["/products/vase"], ["/products/jug"]]);
  });

  test.each([{ status: 503 }, json({ products: [] })])(
    "that fails hides no change and makes none (%#)",
    async (answer) => {
      const site = await watch(shop());
      await site.run();
      const during = await site.run({ [FIRST]: answer });
      expect([during.state, paths(during.changes.unseen), during.news]).toEqual([
        "partial",
        ["/products/jug", "/products/mug"],
        {},
      ]);
      expect(Object.keys((await site.run(shop(24))).news)).toEqual(["prices"]);
    },
  );

  test("is not asked for against robots.txt, and is no news once it is allowed", async () => {
    const site = await watch({ ...shop(), "/robots.txt": "User-agent: *\nDisallow: /products.json" });
    expect(paths((await site.run()).pages)).toEqual(["/", "/products/mug"]);
    expect(site.asked().join()).not.toContain("json");
    expect((await site.run({ "/robots.txt": "" })).news).toEqual({});
  });

  test("is passed over when it is excluded", async () => {
    const site = await watch(shop(), { exclude: ["/products.json"] });
    expect(paths((await site.run()).pages)).toEqual(["/", "/products/mug"]);
  });

  test("can be watched by its own address", async () => {
    const site = await watch(shop(), { url: `http://shop.test${FIRST}` });
    await site.run();
    const { news } = await site.run(shop(24, []));
    expect([news.prices, paths(news.removed)]).toMatchObject([[{ from: 30, to: 24 }], ["/products/jug"]]);
  });

  test("of WooCommerce leaves a product with variations to its own page", async () => {
    const item = (slug, price, variations) => ({
      name: slug,
      permalink: `http://shop.test/product/${slug}/`,
      prices: { price: String(price), currency_code: "EUR", currency_minor_unit: 2 },
      variations,
    });
    const routesAt = (price) => ({
      "/": page("Home", "/product/mug/"),
      "/product/jug/": page("Jug"),
      "/wp-json/wc/store/v1/products?per_page=100": json([
        item("mug", price, []),
        item("jug", 900, [{ id: 1 }, { id: 2 }]),
      ]),
    });
    const site = await watch(routesAt(800));
    await site.run();
    expect((await site.run(routesAt(750))).news).toEqual({ prices: [expect.objectContaining({ from: 8, to: 7.5 })] });
    expect(site.asked().filter((url) => url.startsWith("/product/"))).toEqual(["/product/jug/"]);
  });
});

test("what only this release sees is no news, and what the site changed meanwhile is", async () => {
  const home = (
    days,
  ) => `<link rel=alternate hreflang=de href=/de><h1>Inn</h1><p>Open ${days} days</p><button>Yearly</button>
    <p hidden>Twin £400 a year</p><p hidden>Inn sign</p><img alt="Inn sign"><iframe src=/rates></iframe><a href=/broken></a>`;
  const site = await watch({
    "/": home(5),
    "/de": page("Gasthof"),
    "/rates": page("Rates"),
    "/broken": { status: 501 },
  });
  await site.run();
  site.restore(({ pages: [first], ...crawl }) => {
    const isShown = (_, at) => !(first.roles[at] & REVEALED);
    const text = { blocks: first.blocks.filter(isShown), roles: first.roles.filter(isShown) };
    const older = {
      ...first,
      ...text,
      reader: 2,
      offers: [],
      indirectLinks: undefined,
      frames: undefined,
      fingerprint: "",
    };
    return { ...crawl, pages: [older], blindSpots: undefined };
  });
  expect((await site.run({ "/": home(7) })).news).toEqual({
    changed: [expect.objectContaining({ added: ["Open 7 days"], removed: ["Open 5 days"] })],
  });
  for (const _ of [2, 3, 4]) {
    const { news, changes } = await site.run();
    expect([news, changes.unseen.map(({ hasLasted }) => hasLasted)]).toEqual([{}, [undefined]]);
  }
});
