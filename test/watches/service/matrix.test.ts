import { describe, expect, it, onTestFinished } from "vitest";
import { matrixFile } from "../../../lib/clients/api-client/matrix.ts";
import { readReport } from "../../../lib/clients/api-client/watch-runs.ts";
import { ensureSampleShop } from "../../../lib/clients/command/sample-shop.ts";
import { serveSampleSites } from "../../../lib/clients/command/sample-sites.ts";
import { draftKey } from "../../../lib/markets/service/drafts.ts";
import { memorySource, readTables } from "../../../lib/markets/tables/index.ts";
import { readCatalogueFile } from "../../../lib/watches/service/matrix/read-catalogue.ts";
import { startTestService } from "../../support/service.ts";
import { article, DAY, newsIn, site, World } from "./world.ts";

const page = (name, price, { availability = "InStock", currency = "EUR", sku } = {}) =>
  `${article(name, `The ${name} is made in our own workshop.`)}<script type="application/ld+json">${JSON.stringify({
    "@type": "Product",
    name,
    sku,
    offers: { price, priceCurrency: currency, availability },
  })}</script>`;

const shop = (products) =>
  site({ "/": article("Shop", "We sell things for kitchens.", ...Object.keys(products)), ...products });

const OURS = `SKU,Name,Price
K1,Tarvo kettle GK-900,60
A1,Linen apron,20
M1,Stoneware mug,12
T1,Tarvo tumbler,5
X1,=Oak board,30
`;

async function upload(world, text, options = {}) {
  const { id } = await world.client.post("/v1/drafts", { files: [{ name: "ours.csv", size: text.length }] });
  await world.uploads.put(draftKey(id, 0), Buffer.from(text));
  return world.job("/v1/watches/w/catalogue", { draft: id, file: "ours.csv", ...options });
}

async function watching(settings = {}) {
  const [near, far] = await Promise.all([
    shop({
      "/kettle": page("Tarvo GK900 electric kettle", 66),
      "/apron": page("Linen Apron", 22),
      "/cup": page("Stoneware cup", 10, { sku: "cup" }),
      "/tumblers": page("Tarvo tumbler, set of 4", 16),
      "/mat": page("Coir doormat", 15),
    }),
    shop({
      "/kettle": page("Kettle GK-900 by Tarvo", 40, { availability: "OutOfStock" }),
      "/apron": page("Linen apron", 9, { currency: "GBP" }),
    }),
  ]);
  const world = new World();
  await world.add({ rivals: [near.url, far.url], paused: true, ...settings });
  await upload(world, OURS);
  const first = await world.run();
  const rows = async (query = {}) =>
    Object.fromEntries((await world.get("/matrix", query)).rows.map((row) => [row.sku, row]));
  const judge = (ours, theirs, same) =>
    world.client.request("PUT", "/v1/watches/w/matches", { body: { ours, theirs, same } });
  return { world, near, far, first, rows, judge };
}

it("compares only what can be bought now, in our currency and our pack", async () => {
  const { world, near, rows } = await watching();
  expect(await rows()).toMatchObject({
    K1: { cells: [{ gap: 0.1 }, { price: 40, notCompared: "soldOut" }], cheapest: { price: 66 } },
    A1: { cells: [{ gap: 0.1 }, { notCompared: "currency" }], cheapest: { price: 22 } },
    T1: { cells: [{ notCompared: "pack", perUnit: { ours: 5, theirs: 4 } }, null] },
    M1: { cells: [null, null] },
  });
  expect(await world.get("/matrix")).toMatchObject({
    dearer: 0,
    rivals: [{ index: { index: 110, products: 2 }, doubtful: 1, onlyTheirs: 1 }, { matched: 2 }],
    notes: [expect.stringContaining("taken to be in EUR"), expect.stringContaining("another currency")],
  });
  expect(Object.keys(await rows({ only: "unmatched", sort: "price", reverse: true }))).toEqual(["X1", "M1"]);
  expect((await world.get("/only-theirs")).products).toMatchObject([{ name: "Coir doormat" }]);
  const { prices } = await world.get("/prices");
  expect(prices.flatMap(({ ours }) => ours?.sku ?? []).sort()).toEqual(["A1", "K1", "K1"]);

  const csv = await (await matrixFile(world.client, "w", {}, "csv")).text();
  expect(csv).toContain(",X1,'=Oak board,30,EUR,");
  const workbook = new Uint8Array(await (await matrixFile(world.client, "w", {}, "xlsx")).arrayBuffer());
  const { tables } = await readTables(memorySource("matrix.xlsx", workbook));
  expect(tables.map(({ top }) => top.length)).toEqual([5, 1, 1]);

  near.routes["/kettle"] = { status: 500 };
  await world.tick(DAY);
  await world.run();
  const { K1 } = await rows();
  expect([K1.cells[0].notCompared, K1.cheapest]).toEqual(["unseen", undefined]);
});

it("tells of an undercut first, and once for each change of order", async () => {
  const hook = await site({ "*": "" });
  const { world, near, first } = await watching({ alertOn: ["undercuts"], alerts: [{ type: "slack", url: hook.url }] });
  const reports = [first];
  for (const answer of [55, 50, { status: 500 }, 50, 61, 59]) {
    near.routes["/kettle"] = answer.status ? answer : page("Tarvo GK900 electric kettle", answer);
    await world.tick(DAY);
    reports.push(await world.run());
  }
  expect(reports.map((report) => newsIn(report).undercuts ?? 0)).toEqual([0, 1, 0, 0, 0, 0, 1]);
  expect(reports.map(({ run }) => run.alerts.length)).toEqual([0, 1, 0, 0, 0, 0, 1]);
  const { summary, run, sites } = reports[1];
  for (const line of [summary[0], run.headlines[0]])
    expect(line).toContain(`${sites[0].name} now undercuts you on 1 product`);
  expect(sites[0].prices).toMatchObject([{ to: 55, ours: { price: 60 } }]);
  const [{ history }] = (await world.get("/matrix")).rivals;
  expect(history.slice(0, 2)).toMatchObject([{ index: 110 }, { index: 100.4, products: 2 }]);
  expect((await world.files()).filter((key) => key.endsWith("/matches"))).toHaveLength(2);
});

it("keeps a yes and a no through renames, moves and a new catalogue", async () => {
  const { world, near, rows, judge } = await watching();
  const { pairs } = await world.get("/matches");
  expect(pairs).toMatchObject([{ ours: { sku: "M1" }, theirs: { sku: "cup" } }]);
  await judge("M1", pairs[0].theirs.id, true);
  await judge("A1", `${near.url}apron`, false);
  await expect(judge("M1", "nothing", true)).rejects.toMatchObject({ problem: { status: 404 } });

  near.routes["/cup"] = { status: 301, headers: { location: "/beaker" } };
  near.routes["/beaker"] = page("Big beaker", 10, { sku: "cup" });
  near.routes["/apron"] = page("Linen apron", 22);
  await world.tick(DAY);
  await world.run();
  await upload(world, OURS.replace("Stoneware mug,12", "Harbour mug,11"));
  const { M1, A1 } = await rows();
  expect([M1.cells[0], A1.cells[0]]).toMatchObject([{ name: "Big beaker", by: "user" }, null]);
  expect((await world.get(`/offers/${M1.id}`)).points).toMatchObject([{ price: 12 }, { price: 11 }]);

  await judge("A1", `${near.url}apron`, null);
  expect((await rows()).A1.cells[0]).toMatchObject({ by: "name" });
  await world.client.request("DELETE", "/v1/watches/w");
  expect(await world.files()).toEqual([]);
});

it("has one row for a product that our site and our catalogue both list", async () => {
  const mine = await shop({ "/apron": page("Linen apron", 20), "/mat": page("Coir doormat", 18) });
  const { world } = await watching({ mine: mine.url });
  const { products, rows } = await world.get("/matrix", { only: "dearer" });
  expect([products, rows]).toMatchObject([6, [{ name: "Coir doormat", gap: 0.2 }]]);
});

it("joins our site and our catalogue by a name's words, never across SKUs, and keeps the table's price", async () => {
  const mine = await shop({ "/apron": page("Linen, apron", 25), "/mug": page("Stoneware mug", 30, { sku: "BIG" }) });
  const { world, rows } = await watching({ mine: mine.url });
  mine.routes["/apron"] = page("Linen, apron", 25, { availability: "OutOfStock" });
  mine.routes["/mug"] = page("Stoneware mug", 29, { sku: "BIG" });
  await world.tick(DAY);
  await world.run();
  const all = await rows();
  expect(Object.keys(all)).toHaveLength(6);
  expect(all).toMatchObject({ A1: { price: 20 }, M1: { price: 12 }, BIG: { price: 29 } });
});

it("takes a corrected pick for no undercut, and ends the index's history at today's figure", async () => {
  const mug =
    "<title>Stoneware mug</title><h1>Stoneware mug</h1><div class=buy><span>€20</span> <span>€9</span></div><button>Add to cart</button>";
  const rival = await shop({ "/mug": mug });
  const { world, rows, judge } = await watching({ rivals: [rival.url] });
  for (const amount of [20, 9]) {
    await world.client.post("/v1/watches/w/picks", { url: `${rival.url}mug`, amount });
    await world.tick(DAY);
    expect(newsIn(await world.run())).toEqual({});
    expect((await rows()).M1.cheapest).toMatchObject({ price: amount });
  }
  await judge("M1", `${rival.url}mug`, false);
  await judge("A1", `${rival.url}mug`, true);
  const [{ index, history }] = (await world.get("/matrix")).rivals;
  expect([index.index, history.at(-1).index]).toEqual([45, 45]);
});

it("goes on comparing a confirmed pair after a price cut", async () => {
  const rival = await shop({ "/filter": page("Tarvo carbon water filter", 9, { sku: "theirs" }) });
  const { world, rows, judge } = await watching({ rivals: [rival.url] });
  await upload(world, "SKU,Name,Price\nF2,Tarvo carbon water filter 2 pack,10\n");
  await world.run();
  await judge("F2", `${rival.url}filter`, true);
  rival.routes["/filter"] = page("Tarvo carbon water filter", 7.5, { sku: "theirs" });
  await world.tick(DAY);
  await world.run();
  expect((await rows()).F2.cheapest).toMatchObject({ price: 7.5 });
});

it("reports a run though the catalogue is damaged, and keeps a currency for the next upload", async () => {
  const { world, rows } = await watching();
  await world.data.put(
    (await world.files()).find((key) => key.endsWith("/catalogue")),
    Buffer.from("damaged"),
  );
  expect((await world.run()).sites[0].reasons).toEqual([expect.stringContaining("not compared with ours")]);
  await upload(world, OURS, { currency: "gbp" });
  await upload(world, OURS);
  expect((await rows()).A1).toMatchObject({ currency: "GBP", cheapest: { price: 9 } });
});

it("the sample shop has a filled matrix", async () => {
  const sites = await serveSampleSites();
  const service = await startTestService({ allowHosts: sites.allowHosts });
  onTestFinished(() => service.close().then(sites.close));
  await ensureSampleShop(service.client, sites);
  const { summary } = await readReport(service.client, "sample-shop");
  expect(summary[0]).toMatch(/^Bean Depot now undercuts you on 3 products/);
  expect((await service.client.get("/v1/watches/sample-shop/matrix")).rivals).toMatchObject([
    { matched: 7, doubtful: 1, onlyTheirs: 1 },
    { matched: 6, doubtful: 0, onlyTheirs: 2 },
  ]);
});

describe("a catalogue", () => {
  const read = async (text, options = {}) =>
    (
      await readCatalogueFile(
        memorySource("ours.csv", Buffer.from(text)),
        { columns: {}, ...options },
        Date.UTC(2027, 0, 15),
      )
    ).rows;

  it("from Shopify has a product for each variant, and none for a picture or a draft", async () => {
    const rows =
      await read(`Handle,Title,Vendor,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Variant Compare At Price,Variant Barcode,Status
mug,Mug,Tarvo,Red,M-R,shopify,0,9.50,12.00,'036000291452,active
mug,,,Blue,M-B,,0,9.90,,,
mug,,,,,,,,,,
jug,Jug,Tarvo,Default Title,J,shopify,3,20.00,,,draft
`);
    expect(rows).toMatchObject([
      { name: "Mug - Red", sku: "M-R", price: 9.5, gtin: "036000291452", availability: "OutOfStock" },
      { name: "Mug - Blue", brand: "Tarvo", price: 9.9, availability: undefined },
    ]);
  });

  it("has no product that is active but unpublished, and takes only a currency from a heading", async () => {
    expect(await read("Title,Price,Published,Status\nMug,9,TRUE,active\nJug,9,FALSE,active\n")).toHaveLength(1);
    for (const [price, currency] of [
      ["Prix TTC", undefined],
      ["Price (CHF)", "CHF"],
    ])
      expect(await read(`Name,${price}\nMug,9\n`, { columns: { price } })).toMatchObject([{ currency }]);
  });

  it("from WooCommerce has sale prices, and no row for a variable product itself", async () => {
    const rows = await read(`ID;Type;SKU;"GTIN, UPC, EAN, or ISBN";Name;Published;In stock?;Sale price;Regular price
1;variable;mug;;Mug;1;1;;
2;variation;mug-r;4006381333931;Mug - Red;1;1;7,50;9,50
3;simple;jug;;Jug;1;0;;20,00
`);
    expect(rows).toMatchObject([
      { sku: "mug-r", gtin: "4006381333931", price: 7.5, availability: "InStock" },
      { sku: "jug", price: 20, availability: "OutOfStock" },
    ]);
  });

  it("from Google Merchant Center has its currency, and no sale that is over", async () => {
    const rows = await read(`id\ttitle\tlink\tprice\tsale_price\tsale_price_effective_date\tavailability
1\tMug\thttps://shop.test/mug\t9.50 CHF\t7.00 CHF\t2026-12-01T00:00Z/2026-12-24T00:00Z\tin_stock
2\tJug\thttps://shop.test/jug\t20.00 CHF\t18.00 CHF\t\tout of stock
`);
    expect(rows).toMatchObject([
      { price: 9.5, currency: "CHF", url: "https://shop.test/mug" },
      { price: 18, availability: "OutOfStock" },
    ]);
  });

  it("reads a sale's dates in any spelling, and refuses to guess where that decides the price", async () => {
    const until = (day) => read(`Name,Regular price,Sale price,Date sale price ends\nMug,9,7,"${day}"\n`);
    for (const day of ["24/12/2026", "Dec 24, 2026", "01/12/2026"]) expect((await until(day))[0].price).toBe(9);
    expect((await until("24.01.2027"))[0].price).toBe(7);
    await expect(until("02/01/2027")).rejects.toThrow(/day or the month/);
  });

  it("with other headings is read by the draft, or as it is told", async () => {
    const text =
      "Produktname,Preis\nSteinzeugbecher,9.50 €\nGlaskrug,20.00 €\nLeinenschürze,24.00 €\nEichenbrett,31.00 €\n";
    expect((await read(text))[0]).toMatchObject({ name: "Steinzeugbecher", price: 9.5, currency: "EUR" });
    await expect(read(text, { columns: { price: "Kosten" } })).rejects.toThrow(/Kosten/);
    await expect(read("Name,Price\nMug,ask\nJug,ask\n")).rejects.toThrow(/price/);
  });
});
