import { describe, expect, it } from "vitest";
import { diffCrawls } from "../../../lib/watches/changes/diff.ts";
import { extendPrices } from "../../../lib/watches/service/offers/price-history.ts";
import { menuPdf } from "../documents/made-up-pdf.ts";
import { site as crawled, linkedData, runs } from "../pages/made-up.ts";
import { newsIn, site, World } from "../service/world.ts";

const tiles = (...entries: string[]) =>
  entries.map((entry) => entry.replace(/(.*) (\S+)/, "<div><h3>$1</h3><p>$2</p></div>")).join("");
const list = (...entries: string[]) => `<h1>Shop</h1>${tiles(...entries)}`;
const product = (name: string, price: string, rest = "") =>
  `<title>${name}</title><h1>${name}</h1><p>${price}</p><button>Add to cart</button>${rest}`;

/** What is said of offers when one page changes. */
function news(before: string, after: string) {
  const [{ prices = [], newOffers = [], withdrawnOffers = [] }] = runs(
    crawled({ "/": before }),
    crawled({ "/": after }),
  );
  return [
    ...prices.map(({ name, from, to }) => `${name}: ${from} → ${to}`),
    ...newOffers.map(({ name }) => `+ ${name}`),
    ...withdrawnOffers.map(({ name }) => `− ${name}`),
  ];
}

describe("another product in the same place is another offer", () => {
  it("in a list", () => {
    expect(news(list("House blend £12", "Hand grinder £45"), list("House blend £12", "Tea towel £6"))).toEqual([
      "+ Tea towel",
      "− Hand grinder",
    ]);
  });

  it("as the next model, at the same price", () => {
    expect(news(list("Case £9", "Phone 15 £799"), list("Case £9", "Phone 16 £799"))).toEqual([
      "+ Phone 16",
      "− Phone 15",
    ]);
  });

  it.each([false, true])("as a page's only product, with markup: %s", (isMarked) => {
    const only = (name, price) => product(name, `£${price}`, isMarked ? linkedData({ name, offers: { price } }) : "");
    expect(news(only("Steel kettle", 35), only("Garden bench", 400))).toEqual(["+ Garden bench", "− Steel kettle"]);
  });
});

describe("an offer stays itself", () => {
  it.each([
    ["Basic £9", []],
    ["Starter plan £11", ["Starter plan: 9 → 11"]],
    ["Starter Ask", []],
  ])("when Starter £9 becomes %s", (entry, told) => {
    expect(news(list("Starter £9", "Team £29", "Firm £99"), list(entry, "Team £29", "Firm £99"))).toEqual(told);
  });

  it("with its id and history, through a new name and another page", async () => {
    const links = '<a href="/a"></a><a href="/b"></a>';
    const [world, rival] = await Promise.all([new World(), site({ "/": `<h1>Home</h1><p>Hello.</p>${links}` })]);
    await world.add({ rivals: [rival.url] });
    const ids = new Set();
    for (const [a, b] of [
      [["Mug £8"], []],
      [["Large mug £8"], []],
      [[], ["Large mug £7"]],
    ]) {
      Object.assign(rival.routes, { "/a": list("Plate £5", "Bowl £6", ...a), "/b": list("Vase £20", "Jug £30", ...b) });
      expect(newsIn(await world.run()).offers).toBeUndefined();
      for (const { id } of (await world.get("/prices", { q: "mug" })).prices) ids.add(id);
    }
    expect(ids.size).toBe(1);
    expect((await world.get("/prices", { q: "mug" })).prices).toMatchObject([
      { name: "Large mug", url: `${rival.url}b`, state: "listed", points: [{ price: 8 }, { price: 7 }] },
    ]);
  });

  it.each([
    ["/spring.pdf", "Spring dishes", { status: 404 }],
    ["/spring.pdf", "Spring dishes", undefined],
    ["/menu.pdf?v=2", "Menu", undefined],
  ])("when its PDF becomes %s, called %s, and the old one answers %j", async (path, words, old) => {
    const home = (href, text) => `<h1>Bistro</h1><p>Open daily.</p><a href="${href}">${text}</a>`;
    const dishes = { Soup: 6, Trout: 18, Tart: 7 };
    const [world, rival] = await Promise.all([
      new World(),
      site({ "/": home("/menu.pdf", "Menu"), "/menu.pdf": menuPdf(dishes) }),
    ]);
    await world.add({ rivals: [rival.url] });
    await world.run();
    Object.assign(
      rival.routes,
      { "/": home(path, words), [path]: menuPdf({ ...dishes, Trout: 15 }) },
      old && { "/menu.pdf": old },
    );
    expect((await world.run()).sites[0]).toMatchObject({
      prices: [{ name: "Trout", from: 18, to: 15 }],
      newOffers: [],
      withdrawnOffers: [],
    });
    const { prices } = await world.get("/prices");
    expect(prices.map(({ name, points }) => `${name} ${points.length}`)).toEqual(["Trout 2", "Soup 1", "Tart 1"]);
  });
});

describe("beside a product's own price", () => {
  it("an instalment is no price", () => {
    const sofa = (monthly) => product("Sofa", `Spread the cost from £${monthly} a month</p><p>£960`);
    expect(news(sofa(80), sofa(40))).toEqual([]);
  });

  it.each([false, true])("other products come and go unsaid, with markup: %s", (isMarked) => {
    const also = (name, price) =>
      product(
        "Lamp",
        "€40.00",
        `<h2>Customers also viewed</h2>${tiles(`${name} €${price}.00`, "Cord €3.00")}` +
          (isMarked
            ? linkedData([
                { name: "Lamp", offers: { price: 40 } },
                { name, offers: { price } },
              ])
            : ""),
      );
    expect(news(also("Bulb", 9), also("Shade", 14))).toEqual([]);
  });

  it("markup that parts from the page is told once, and moves no price", () => {
    const chair = (price) =>
      crawled({ "/": product("Chair", "£150", linkedData({ name: "Chair", offers: { price } })) });
    expect(runs(chair(150), chair(275), chair(275))).toMatchObject([
      { disagreements: [{ price: 150, markedPrice: 275 }] },
      {},
    ]);
    expect(runs(chair(150), chair(275))[0].prices).toBeUndefined();
  });
});

describe("after an upgrade", () => {
  const sofa = (price, rest = "") => crawled({ "/": product("Sofa", `From £80 a month</p><p>£${price}`, rest) });
  const readBefore = (crawl, ...offers) => ({ ...crawl, pages: [{ ...crawl.pages[0], reader: 2, offers }] });
  const misread = { name: "Sofa", price: 80, currency: "GBP", period: "month", source: "text" };

  it("a price that is now read otherwise is corrected in its history, and is no news", () => {
    const { changes, baseline } = diffCrawls(readBefore(sofa(960), misread), sofa(960));
    expect([changes.prices, changes.newOffers, changes.withdrawnOffers]).toEqual([[], [], []]);
    const at = new Date(0).toISOString();
    const stored = { ...misread, url: baseline.url, title: "Sofa", seenAt: at, reader: 2, points: [{ at, price: 80 }] };
    expect(extendPrices([stored], baseline, changes, 1_000)).toMatchObject([
      { period: undefined, points: [{ at, price: 960 }] },
    ]);
  });

  it("a real cut is still told", () => {
    const before = readBefore(sofa(960), { ...misread, price: 960, period: undefined });
    expect(runs(before, sofa(900))[0].prices).toMatchObject([{ from: 960, to: 900 }]);
  });

  it("what only the old reader took for an offer is never withdrawn", () => {
    const withTile = sofa(960, `<h2>Related</h2>${tiles("Stool £20")}`);
    const before = readBefore(withTile, { ...misread, price: 960 }, { name: "Stool", price: 20, source: "text" });
    expect(runs(before, withTile, sofa(960)).map(({ withdrawnOffers }) => withdrawnOffers)).toEqual([
      undefined,
      undefined,
    ]);
  });
});
