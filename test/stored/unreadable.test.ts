import { crc32 } from "node:zlib";
import { describe, expect, it } from "vitest";
import { reviewedMarket } from "../support/markets.ts";
import { DAY, product, shop, site, World } from "../watches/service/world.ts";

const HARM = {
  "corrupt-data": {
    record: (item) => ({ ...item, json: { S: item.json.S.slice(0, -1) } }),
    file: (bytes) => bytes.with(bytes.length >> 1, ~bytes[bytes.length >> 1]),
  },
  "format-too-new": {
    record: (item) => ({ ...item, format: { N: "99" } }),
    file(bytes) {
      const preamble = new DataView(bytes.buffer);
      preamble.setUint32(8, 99, true);
      preamble.setUint32(4, crc32(bytes.subarray(8)), true);
      return bytes;
    },
  },
};

/** Calls `check` once for each record and file in `keys`, on a copy of the world in which that one is harmed. */
async function withEachHarmed(world, keys, code, check) {
  for (const key of keys) {
    const copy = new World();
    for (const [name, item] of world.table.items)
      copy.table.items.set(name, key === `table:${name}` ? HARM[code].record(item) : item);
    for (const { key: name } of await world.data.list("")) {
      const bytes = await world.data.get(name);
      await copy.data.put(name, key === `data:${name}` ? HARM[code].file(bytes) : bytes);
    }
    await check(copy, key).catch((error) => {
      throw Object.assign(error, { message: `${key}: ${error.message}` });
    });
  }
}

/** What the routes say is wrong, in a refusal or in a failure that they show. */
async function complaints({ client }, routes) {
  const codeOf = (route) =>
    client.get(route).then(
      ({ error }) => error?.code,
      ({ problem }) => problem.code,
    );
  return [...new Set(await Promise.all(routes.map(codeOf)))].filter(Boolean);
}

async function addedBy(world, work) {
  const before = await world.keys();
  await work();
  return (await world.keys()).filter((key) => !before.includes(key) && !key.startsWith("uploads:"));
}

async function expectGone(world, route, keys) {
  await world.client.request("DELETE", route);
  await world.tick(2 * DAY);
  expect((await world.keys()).filter((key) => keys.includes(key))).toEqual([]);
}

describe.each(Object.keys(HARM))("%s", (code) => {
  it("in any record or file of a market is named, harms no other, and yields to an upload or a deletion", async () => {
    const world = new World();
    const routesOf = (market) =>
      ["", "/competitors?item=a0", "/versus?item=a0&rival=a1", "/similar-sentences?item=a0&like=clean"].map(
        (route) => `/v1/markets/${market}${route}`,
      );
    const routes = routesOf("inns");
    await world.upload(reviewedMarket(), "other");
    const keys = await addedBy(world, async () => {
      await world.upload(reviewedMarket());
      const { id } = await world.client.post("/v1/markets/inns/exports", { k: 1 });
      await world.drain();
      routes.push(`/v1/jobs/${id}`);
    });
    // Only a later build reads these, and it does the work again where it cannot.
    const isForBuilds = (key) => /\.csv$|\/(checkpoint|themes)$|\/(mined|vectors|encoded)\//.test(key);
    const checked = keys.filter((key) => !isForBuilds(key));
    expect(checked).toHaveLength(10);

    await withEachHarmed(world, checked, code, async (harmed) => {
      expect(await complaints(harmed, routes)).toEqual([code]);
      await harmed.tick();
      expect(await complaints(harmed, routesOf("other"))).toEqual([]);
      expect((await harmed.client.get("/v1/markets")).markets).toMatchObject([{ market: "inns" }, { state: "ready" }]);
      await expectGone(harmed, routes[0], keys);
    });
    await withEachHarmed(world, checked, code, async (harmed) => {
      const files = await harmed.announce("inns", reviewedMarket());
      expect(await harmed.client.get(routes[0])).toMatchObject({ state: "waiting" });
      for (const file of files) await harmed.putFile(...file);
      await harmed.drain();
      expect(await complaints(harmed, routesOf("inns"))).toEqual([]);
    });
  });

  it("in any record or file of a watch is named, harms no other, and yields to a deletion", async () => {
    const [world, rival, ours] = [new World(), await site(shop()), await site(shop())];
    await world.add({ name: "other", rivals: [rival.url] });
    const keys = await addedBy(world, async () => {
      await world.add({ rivals: [rival.url], mine: ours.url, paused: true });
      await world.client.request("PATCH", "/v1/watches/w/known", { body: { add: { terms: ["kiln"] } } });
      await world.run();
    });
    expect(keys).toHaveLength(9);
    rival.routes["/mug"] = product("mug", 9);
    const routes = ["", "/runs/1/report", "/prices", "/pages", `/pages?site=${rival.url}`];

    await withEachHarmed(world, keys, code, async (harmed, key) => {
      const named = await complaints(
        harmed,
        routes.map((route) => `/v1/watches/w${route}`),
      );
      // Damaged matches are made again.
      expect(named).toEqual(code === "corrupt-data" && key.endsWith("/matches") ? [] : [code]);
      await harmed.client.post("/v1/watches/w/runs").catch(({ problem }) => expect(problem.code).toBe(code));
      await harmed.tick();
      await harmed.drain();
      const { watches } = await harmed.client.get("/v1/watches");
      expect(watches).toMatchObject([{ name: "other", lastRun: { state: "done" } }, { name: "w" }]);
      expect(watches[1].running).toBeUndefined();
      await expectGone(harmed, "/v1/watches/w", keys);
    });
  });
});
