import { describe, expect, it } from "vitest";
import { reportSchema } from "../../../lib/watches/service/reports/report.ts";
import { article, DAY, MINUTE, newsIn, product, shop, site, World } from "./world.ts";

const OURS = { "/": article("Our pottery", "We throw plates and bowls, and open our studio on Mondays.") };

const shortestGap = ({ requests }) => Math.min(...requests.slice(1).map(({ at }, before) => at - requests[before].at));

async function watchingShop(settings = {}) {
  const [world, rival] = await Promise.all([new World(), site(shop())]);
  await world.add({ rivals: [rival.url], ...settings });
  return { world, rival };
}

describe("a run", () => {
  it("reports each change once, and keeps the history of prices", async () => {
    const { world, rival } = await watchingShop();
    const first = await world.run();
    expect(first.sites).toMatchObject([{ url: rival.url, state: "ok", pages: 3, first: true }]);
    expect(newsIn(first)).toEqual({});

    Object.assign(rival.routes, {
      "/": article("Pottery", "We throw plates and bowls by foot.", "/mug", "/courses"),
      "/mug": product("mug", 12),
      "/about": { status: 404 },
      "/courses": article("Courses", "Learn to glaze in a weekend."),
    });
    const second = reportSchema.parse(await world.run());
    expect(second.sites[0]).toMatchObject({
      added: [{ url: `${rival.url}courses`, title: "Courses" }],
      removed: [{ url: `${rival.url}about` }],
      changed: [{ url: rival.url, added: ["We throw plates and bowls by foot."] }],
      prices: [{ sku: "mug", from: 14.5, to: 12, currency: "EUR" }],
    });
    expect(second.run.headlines[0]).toContain("14.50 → 12.00 EUR (−17%)");
    expect(newsIn(await world.run())).toEqual({});

    expect((await world.get("/prices")).prices).toMatchObject([
      { sku: "mug", points: [{ price: 14.5 }, { price: 12 }] },
    ]);
    const runs = await world.client.getAll("/v1/watches/w/runs", "runs", { limit: 2 });
    expect(runs.map(({ id, counts }) => [id, counts.prices])).toEqual([
      [3, 0],
      [2, 1],
      [1, 0],
    ]);
  });

  it("sees through an outage, and reports what changed behind it afterwards", async () => {
    const { world, rival } = await watchingShop();
    await world.run();
    rival.routes = { "*": { status: 403 } };
    const down = await world.run();
    expect(down.sites[0]).toMatchObject({ state: "blocked", wentDown: true });
    expect(newsIn(down)).toEqual({ outage: 1 });
    expect(newsIn(await world.run())).toEqual({});
    rival.routes = { ...shop(), "/mug": product("mug", 9) };
    expect(newsIn(await world.run())).toEqual({ prices: 1 });
  });

  it("finds no news in an edit of paths, limits or ignore rules", async () => {
    const ours = await site(OURS);
    const { world, rival } = await watchingShop({
      mine: ours.url,
      exclude: ["/about", "/hidden"],
      ignore: { selectors: [".ad"] },
    });
    Object.assign(rival.routes, {
      "/mug": product("mug", 14.5).replace(
        "</main>",
        '<p class="ad">Raku firing, raku glazes and raku kilns.</p></main>',
      ),
      "/hidden": article("Porcelain", "Porcelain vases and porcelain lamps, which no page links to."),
      "/sitemap.xml": {
        headers: { "content-type": "application/xml" },
        body: `<urlset><url><loc>${rival.url}hidden</loc></url></urlset>`,
      },
    });
    expect((await world.run()).sites[0].pages).toBe(2);
    for (const [edit, pages] of [
      [{ exclude: [], ignore: {} }, 4],
      [{ ignore: { text: ["by hand"] }, include: ["/mug"] }, undefined],
      [{ ignore: {}, include: [], maxPages: 1 }, 1],
      [{ maxPages: 100 }, 4],
    ]) {
      await world.edit(edit);
      const report = await world.run();
      expect(newsIn(report), JSON.stringify(edit)).toEqual({});
      if (pages) expect(report.sites[0].pages).toBe(pages);
    }
  });

  it("lets sites on one host take turns, each below its own path", async () => {
    const world = new World();
    const mall = await site({
      "/a/": article("Stall A", "Baskets.", "/a/more", "/b/"),
      "/a/more": article("More of A", "Hampers."),
      "/b/": article("Stall B", "Candles.", "/a/"),
    });
    await world.add({ rivals: [`${mall.url}a/`, `${mall.url}b/`], delayMs: 40 });
    await world.client.post("/v1/watches/w/runs");
    await world.deliver(world.queued[0]);
    expect(world.queued).toHaveLength(1);
    expect((await world.run()).sites.map(({ pages }) => pages)).toEqual([2, 1]);
    expect(shortestGap(mall)).toBeGreaterThanOrEqual(35);
  });

  it("slows down while another watch is on the same host", async () => {
    const { world, rival } = await watchingShop({ delayMs: 30 });
    await world.add({ name: "other", rivals: [rival.url] });
    await world.tick();
    await world.drain(({ queue }) => queue === "crawls");
    await world.deliver(world.queued.find(({ body }) => JSON.parse(body).watch.name === "w"));
    expect(shortestGap(rival)).toBeGreaterThanOrEqual(55);
  });

  it("carries a slow crawl across steps, and shows how far it is", async () => {
    const { world, rival } = await watchingShop({ delayMs: 450 });
    await world.client.post("/v1/watches/w/runs");
    await world.drain(({ body }) => JSON.parse(body).site === 0 && JSON.parse(body).step === 1);
    expect(await world.get("/runs/1")).toMatchObject({ state: "running", activity: `Crawling ${rival.url}` });
    await expect(world.get("/runs/1/report")).rejects.toThrow("still under way");
    expect((await world.run()).sites[0]).toMatchObject({ state: "ok", pages: 3 });
    expect(rival.asked().filter((path) => path === "/robots.txt")).toHaveLength(1);
    expect((await world.files()).filter((key) => key.endsWith("checkpoint"))).toEqual([]);
  });

  it("names a damaged baseline, and recovers in the next run", async () => {
    const { world, rival } = await watchingShop();
    await world.run();
    rival.routes["/mug"] = product("mug", 9);
    const baseline = (await world.files()).find((key) => key.endsWith("crawl"));
    await world.data.put(baseline, new Uint8Array(64));
    expect((await world.run()).sites[0].reasons[0]).toContain("The stored crawl is not a Compset file");
    expect((await world.run()).sites[0]).toMatchObject({ state: "ok", first: true });
    expect((await world.get("/prices")).prices[0].points).toMatchObject([{ price: 14.5 }, { price: 9 }]);
  });
});

describe("the schedule", () => {
  it("starts a watch when it is due, never twice at once, and not while it is paused", async () => {
    const { world } = await watchingShop({ every: "10m" });
    const states = async () => (await world.get("/runs")).runs.map(({ state }) => state);
    await world.tick();
    await world.tick(11 * MINUTE);
    expect((await world.client.post("/v1/watches/w/runs")).id).toBe(1);
    expect(await states()).toEqual(["queued"]);
    await world.drain();
    await world.tick();
    await world.drain();
    await world.tick(5 * MINUTE);
    expect(await states()).toEqual(["done", "done"]);

    await world.edit({ paused: true });
    await world.tick(DAY);
    expect(await states()).toHaveLength(2);
    await world.edit({ paused: false });
    await world.tick();
    expect(await states()).toHaveLength(3);
    const overdue = () => world.metrics.filter(([name]) => name === "WatchesOverdue").map(([, count]) => count);
    expect(overdue()).not.toContain(1);
    await world.tick(DAY);
    expect(overdue().at(-1)).toBe(1);
  });

  it("drops runs after a year, but not the baseline that an old run left", async () => {
    const { world, rival } = await watchingShop();
    await world.run();
    rival.routes = { "*": { status: 403 } };
    await world.tick(400 * DAY);
    await world.drain();
    await expect(world.get("/runs/1")).rejects.toThrow("for 366 days");
    expect((await world.files()).map((key) => key.split("/").toSpliced(0, 3).toSpliced(1, 1).join("/"))).toEqual([
      "1/crawl",
      "1/prices",
      "2/report-0",
    ]);
    rival.routes = { ...shop(), "/mug": product("mug", 9) };
    expect(newsIn(await world.run())).toEqual({ prices: 1 });
  });
});

describe("deleting a watch", () => {
  it("leaves nothing, even in mid-crawl, and a new watch of its name starts afresh", async () => {
    const { world, rival } = await watchingShop();
    await world.run();
    await world.client.post("/v1/watches/w/runs");
    await world.drain(({ queue }) => queue === "crawls");
    world.around = async (_, act) => {
      if (rival.asked().filter((path) => path === "/robots.txt").length === 2) {
        world.around = (_, next) => next();
        await world.client.request("DELETE", "/v1/watches/w");
      }
      return act();
    };
    await world.drain();
    expect(await world.files()).toEqual([]);
    await expect(world.get()).rejects.toThrow('no watch called "w"');

    await world.add({ rivals: [rival.url] });
    expect(await world.run()).toMatchObject({ run: { id: 1 }, sites: [{ first: true }] });
    await world.tick(30 * MINUTE);
    expect(await world.records.list({ partition: "deleted-watches", format: 1 })).toEqual([]);
    expect((await world.get("/runs/1/report")).sites).toHaveLength(1);
  });
});

describe("comparisons", () => {
  const terms = ({ terms }) => terms.map(({ term }) => term);

  it("mark what is newly unexpected, and leave out what is known", async () => {
    const ours = await site(OURS);
    const { world, rival } = await watchingShop({ mine: ours.url });
    await world.run();
    rival.routes["/about"] = article("About", "Our studio teaches raku. Raku needs no wheel.");
    const { unexpected } = (await world.run()).sites[0];
    expect(unexpected.terms).toContainEqual(expect.objectContaining({ term: "raku", new: true }));
    expect(unexpected.terms.find(({ term }) => term === "mug")).not.toHaveProperty("new");

    const mark = (body) => world.client.request("PATCH", "/v1/watches/w/known", { body });
    await mark({ add: { terms: ["Raku"], pages: [`${rival.url}mug`] } });
    for (const report of [await world.get("/runs/latest/report"), await world.run()]) {
      expect(JSON.stringify(report.sites[0].unexpected)).not.toContain('"raku"');
      expect(report.sites[0].unexpected.pages.map(({ url }) => url)).not.toContain(`${rival.url}mug`);
    }
    await mark({ remove: { terms: ["RAKU"] } });
    expect(terms((await world.run()).sites[0].unexpected)).toContain("raku");
  });

  it("answer on demand, for a page of ours, a pair of pages and a pair of sites", async () => {
    const ours = await site(OURS);
    const { world, rival } = await watchingShop({ mine: ours.url });
    const compare = (body) => world.job("/v1/watches/w/comparisons", { ours: ours.url, ...body });
    await expect(compare()).rejects.toThrow("Run it first");
    await world.run();
    expect((await world.get("/pages", { site: rival.url, q: "MUG" })).pages).toEqual([
      { url: `${rival.url}mug`, title: "mug" },
    ]);
    expect((await compare()).comparisons.map(({ theirs }) => theirs.url)).toContain(`${rival.url}about`);
    expect(terms((await compare({ theirs: `${rival.url}mug` })).comparisons[0])).toContain("kiln");
    await expect(compare({ theirs: `${rival.url}none` })).rejects.toThrow("no rival's page");

    const once = (body) => world.job("/v1/comparisons", { ours: ours.url, theirs: rival.url, delayMs: 0, ...body });
    expect(terms((await once()).sites[0].unexpected)).toContain("kiln");
    expect((await once({ theirs: `${rival.url}mug`, pagesOnly: true })).pair.theirs.url).toBe(`${rival.url}mug`);
    await expect(once({ theirs: `${rival.url}none` })).rejects.toThrow("Nothing could be read");

    await world.client.request("DELETE", "/v1/watches/w");
    const jobs = await world.records.list({ partition: "jobs", format: 1 });
    expect(new Set(jobs.map(({ kind }) => kind))).toEqual(new Set(["compare-sites"]));
  });
});

describe("saving a watch", () => {
  it("refuses what cannot work, and an edit leaves the rest alone", async () => {
    const { world, rival } = await watchingShop({ every: "6h", exclude: ["/x"] });
    const refusal = (settings) => expect(world.add({ name: "other", rivals: [rival.url], ...settings })).rejects;
    await refusal({ name: "w" }).toThrow("already");
    await refusal({ rivals: [] }).toThrow("needs a rival");
    await refusal({ mine: rival.url.slice(0, -1) }).toThrow("both as our own site and as a rival");
    await refusal({ rivals: [`${rival.url} ${rival.url}b`] }).toThrow("two URLs");
    await refusal({ every: "5s" }).toThrow("from a minute to a year");
    await refusal({ ignore: { text: ["(a"] } }).toThrow("not a usable pattern");
    await refusal({ follow: { market: "none" } }).toThrow('no market called "none"');
    expect(await world.edit({ maxPages: 5 })).toMatchObject({ maxPages: 5, every: "6h", exclude: ["/x"], delayMs: 0 });
  });
});
