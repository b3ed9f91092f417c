import { describe, expect, it } from "vitest";
import { MINUTE, newsIn, product, shop, site, World } from "./world.ts";

describe("a run that meets faults", () => {
  it("gives up a site whose crawl keeps dying, reports the others, and loses nothing", async () => {
    const [world, rival, other] = await Promise.all([new World(), site(shop()), site(shop())]);
    await world.add({ rivals: [rival.url, other.url], paused: true });
    await world.run();
    for (const { routes } of [rival, other]) routes["/mug"] = product("mug", 5);
    await world.client.post("/v1/watches/w/runs");
    const isFatal = ({ body }) => JSON.parse(body).site === 0;
    while ((await world.get()).running) {
      for (const message of world.due()) {
        // The function claims its step, and is then stopped for good.
        let writes = 0;
        world.around = ({ isWrite }, act) =>
          isWrite && isFatal(message) && writes++ > 0 ? Promise.reject(new Error("Stopped")) : act();
        await world.deliver(message);
        world.queued = world.queued.filter((queued) => queued !== message);
      }
      world.around = (_, act) => act();
      if (world.due().length === 0) await world.tick(21 * MINUTE);
    }
    expect((await world.get("/runs/2/report")).sites).toMatchObject([
      { state: "unreachable", reasons: [expect.stringContaining("stopped without a word")] },
      { state: "ok", prices: [{ to: 5 }] },
    ]);
    expect(newsIn(await world.run())).toEqual({ prices: 1 });
  });

  it("ends as failed if no message ever arrives", async () => {
    const [world, rival] = await Promise.all([new World(), site(shop())]);
    await world.add({ rivals: [rival.url], every: "1w" });
    for (let turn = 0; turn < 21; turn++) await world.tick(21 * MINUTE);
    expect(await world.get("/runs/1")).toMatchObject({ state: "failed", error: { code: "stalled" } });
    expect((await world.run()).run).toMatchObject({ id: 2, state: "done" });
    expect(world.metrics.map(([name]) => name).filter((name) => name.startsWith("WatchRuns"))).toEqual([
      "WatchRuns",
      "WatchRunsFailed",
      "WatchRuns",
    ]);
  });
});
