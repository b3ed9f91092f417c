import { describe, expect, it } from "vitest";
import { renderReport } from "../../../lib/clients/command/watch/render-report.ts";
import { article, DAY, newsIn, product, shop, site, World } from "./world.ts";

async function watching(routes = shop(), settings = {}) {
  const [world, rival, hook] = await Promise.all([new World(), site(routes), site({ "*": "ok" })]);
  await world.add({ rivals: [rival.url], paused: true, alerts: [{ type: "webhook", url: hook.url }], ...settings });
  await world.run();
  const alerts = () => hook.requests.splice(0).map(({ body }) => JSON.parse(body).summary);
  const prices = async () => (await world.get("/prices")).prices;
  return { world, rival, alerts, prices };
}

it("a report and its alert lead with prices, and fold menus into one last line", async () => {
  const pages = (price, days, motto, menu, ...links) => {
    const framed = (html) =>
      `${html.replace("</title>", " | Clay & Co</title>")}<footer><p>${menu}</p><p>${menu} desk</p></footer>`;
    return {
      "/": framed(article("Pottery", `We ${motto} plates.`, "/mug", "/visit", ...links)),
      "/mug": framed(product("mug", price)),
      "/visit": framed(article("Visit", `Open ${days} days a week.`)),
      "/courses": framed(article("Courses", "Learn to glaze.")),
    };
  };
  const ours = await site({ "/": product("Mug", 15) });
  const { world, rival, alerts, prices } = await watching(pages(14, 5, "throw", "Help"), { mine: ours.url });
  rival.routes = pages(12, 7, "paint", "Support", "/courses");
  const report = await world.run();

  expect(report.summary).toEqual([
    'Clay & Co cut the price of "mug" from 14 to 12 EUR (−14%), 20% below our 15.',
    'Clay & Co has a new page, "Courses".',
    'Clay & Co edited "Visit": "Open 5 days a week." → "Open 7 days a week." That is one of 2 edits.',
  ]);
  const [lines] = alerts();
  expect(lines.slice(0, 4).join("\n")).toMatch(/price of.*\n.*new page.*\n.*edited \/visit.*\n.*edited \/:/);
  expect(lines.filter((line) => line.includes("Support"))).toEqual([lines.at(-1)]);
  expect(renderReport(report)).toMatch(
    /cut the price[\s\S]*Prices[\s\S]*New pages[\s\S]*Menus and footers: 2 edits, such as/,
  );
  expect(await prices()).toMatchObject([{ siteName: "Clay & Co", state: "listed", ours: { price: 15 } }]);
});

it("an alert waits for the smallest move that the watch asks for, but not for a new offer or currency", async () => {
  const { world, rival, alerts, prices } = await watching(
    { ...shop(), "/mug": product("mug", 100) },
    { minPriceMove: 10 },
  );
  const after = async (routes) => {
    Object.assign(rival.routes, routes);
    return [newsIn(await world.run()), alerts().flat()];
  };
  expect(await after({ "/mug": product("mug", 95) })).toEqual([{ prices: 1 }, []]);
  expect((await after({ "/mug": product("mug", 85.5) }))[1]).toEqual([expect.stringContaining("(−10%)")]);
  expect((await after({ "/mug": product("mug", 86).replace("EUR", "USD") }))[1]).toEqual([
    expect.stringMatching(/85.50 EUR → 86.00 USD$/),
  ]);
  expect((await prices()).map(({ currency, state, points }) => [currency, state, points.length])).toEqual([
    ["USD", "listed", 1],
    ["EUR", "withdrawn", 3],
  ]);
  expect((await after({ "/about": product("jug", 20) }))[1][0]).toContain('new offer "jug" at 20 EUR');
});

it("an alert's lines hold no control or direction characters", async () => {
  const { world, rival, alerts } = await watching();
  rival.routes["/mug"] = product("mug\u202e\u009b\u001b[2J", 9);
  rival.routes["/about"] = article("About", "Our \u202estudio\u2066 opens on Fridays.");
  const { summary, run } = await world.run();
  const lines = [...alerts().flat(), ...summary, ...run.headlines];
  expect(lines.join()).toContain("Fridays");
  expect(lines.join()).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
});

describe("an outage", () => {
  it.each([
    ["403 everywhere", { "*": { status: 403 } }, "does not let Compset in"],
    ["403 behind the start page", { "/": shop()["/"], "*": { status: 403 } }, "can hardly be read"],
    ["a holding page", { "/": "<h1>Account Suspended</h1>" }, "Account Suspended"],
  ])("by %s is told once it has lasted, and prices are as of before it", async (_, routes, words) => {
    const { world, rival, alerts, prices } = await watching();
    rival.routes = routes;
    const told = [];
    while (told.length < 4) {
      const { summary } = await world.run();
      expect(summary).toEqual([expect.stringContaining("as of")]);
      told.push(alerts().flat());
    }
    expect(told).toEqual([[], [], [expect.stringContaining(words)], []]);
    expect(await prices()).toMatchObject([{ state: "unseen" }]);
    rival.routes = shop();
    expect([newsIn(await world.run()), (await prices())[0].state]).toEqual([{}, "listed"]);
  });

  it("has lasted after a day", async () => {
    const { world, rival, alerts } = await watching();
    rival.routes = { "*": { status: 403 } };
    await world.run();
    await world.tick(DAY);
    await world.run();
    expect(alerts()).toHaveLength(1);
  });
});

describe("price history", () => {
  it.each([
    ["its page", { status: 404 }],
    ["the offer", article("mug", "The mug is fired twice in our own kiln.")],
  ])("says no longer listed when %s goes", async (_, answer) => {
    const { world, rival, prices } = await watching();
    rival.routes["/mug"] = answer;
    expect((await world.run()).sites[0].withdrawnOffers).toMatchObject([{ name: "mug", price: 14.5 }]);
    expect([newsIn(await world.run()), (await prices())[0].state]).toEqual([{}, "withdrawn"]);
  });

  it("stays when the rival's URL changes, and changes back", async () => {
    const { world, rival, prices } = await watching();
    for (const [path, price] of [
      ["mug", 12],
      ["", 10],
    ]) {
      await world.edit({ rivals: [rival.url + path] });
      rival.routes["/mug"] = product("mug", price);
      await world.run();
    }
    expect((await prices()).map(({ points }) => points.map(({ price }) => price))).toEqual([[14.5, 12, 10]]);
  });

  it("stays when the rival is left out for a run", async () => {
    const [{ world, rival, prices }, other] = await Promise.all([
      watching(),
      site({ "/": article("Other", "Baskets.") }),
    ]);
    await world.edit({ rivals: [other.url] });
    await world.run();
    expect(await prices()).toEqual([]);
    await world.edit({ rivals: [rival.url] });
    rival.routes["/mug"] = product("mug", 12);
    await world.run();
    expect((await prices())[0].points).toMatchObject([{ price: 14.5 }, { price: 12 }]);
  });
});

it("a listing that was all that is watched is removed once", async () => {
  const { world, rival } = await watching();
  await world.edit({ rivals: [`${rival.url}about`], onlyBelow: true });
  await world.run();
  rival.routes["/about"] = { status: 404 };
  expect([(await world.run()).run.counts.removed, (await world.run()).run.counts.removed]).toEqual([1, 0]);
});

it("words that alternate are not newly unexpected run after run", async () => {
  const ours = await site({ "/": article("Ours", "We throw plates.") });
  const { world, rival } = await watching(shop(), { mine: ours.url });
  const counts = [];
  for (const word of ["Raku", "Porcelain", "Raku", "Porcelain", "Raku"]) {
    rival.routes["/about"] = article("About", `${word} bowls, ${word} cups</p><p>Our studio opens on Mondays.`);
    counts.push(newsIn(await world.run()));
  }
  expect(counts.slice(3)).toEqual([{}, {}]);
});

it("an edit with an old revision is refused, and a run makes no revision", async () => {
  const { world } = await watching();
  const { revision } = await world.get();
  await world.run();
  await world.edit({ revision, every: "6h" });
  await expect(world.edit({ revision, every: "2w" })).rejects.toMatchObject({ problem: { status: 409 } });
  expect((await world.get()).every).toBe("6h");
});
