import { describe, expect, it } from "vitest";
import { seededRandom } from "../../lib/core/random.ts";
import { readReport } from "../../lib/watches/client.ts";
import { MINUTE, newsIn, product, shop, site, startWorld } from "./world.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 6);

describe("a run that meets faults", () => {
  it("still reports and alerts each change, in exactly one run", async () => {
    const [world, rival, other, hook] = await Promise.all([
      startWorld(),
      site(shop()),
      site(shop()),
      site({ "*": "ok" }),
    ]);
    await world.add({ rivals: [rival.url, other.url], paused: true, alerts: [{ type: "webhook", url: hook.url }] });
    await world.run();
    const random = seededRandom(1);
    const delivered = [];
    const pick = (list) => list[Math.floor(random() * list.length)];
    const faulty = async (act) => {
      if (random() < 0.08) throw new Error("A crash before the write");
      const result = await act();
      if (random() < 0.08) throw new Error("A write that lost its reply");
      return result;
    };

    for (let price = 1; price <= ROUNDS; price++) {
      rival.routes["/mug"] = product("mug", price);
      world.aroundWrite = faulty;
      const { id } = await world.client.post("/v1/watches/w/runs");
      for (let turn = 0; turn < 25; turn++) {
        const message = pick(world.due());
        if (!message) await world.tick(21 * MINUTE);
        else if (random() < 0.1) world.queued.splice(world.queued.indexOf(message), 1);
        else if (random() < 0.2) await world.deliver({ ...pick([...delivered, message]) });
        else await world.deliver(message).then(() => delivered.push(message));
      }
      world.aroundWrite = (act) => act();
      await world.tick(21 * MINUTE).then(world.drain);

      const faulted = await world.get(`/runs/${id}`);
      expect(faulted.state).toMatch(/done|failed/);
      const reports = [...(faulted.error ? [] : [await readReport(world.client, "w", id)]), await world.run()];
      expect(reports.flatMap(({ sites }) => sites[0].prices.map(({ to }) => to))).toEqual([price]);
      const alerts = hook.requests.splice(0).map(({ body }) => JSON.parse(body));
      expect(new Set(alerts.map((alert) => alert.id)).size).toBe(1);
      expect(alerts[0].data.sites[0].prices).toMatchObject([{ to: price }]);
    }
    expect((await world.get("/prices")).prices[0].points).toHaveLength(ROUNDS + 1);
  });

  it("gives up a site whose crawl keeps dying, reports the others, and loses nothing", async () => {
    const [world, rival, other] = await Promise.all([startWorld(), site(shop()), site(shop())]);
    await world.add({ rivals: [rival.url, other.url], paused: true });
    await world.run();
    for (const { routes } of [rival, other]) routes["/mug"] = product("mug", 5);
    await world.client.post("/v1/watches/w/runs");
    const isFatal = ({ body }) => JSON.parse(body).site === 0;
    while ((await world.get()).running) {
      for (const message of world.due()) {
        // The function claims its step, and is then stopped for good.
        let writes = 0;
        world.aroundWrite = (act) => (isFatal(message) && writes++ > 0 ? Promise.reject(new Error("Stopped")) : act());
        await world.deliver(message);
        world.queued = world.queued.filter((queued) => queued !== message);
      }
      world.aroundWrite = (act) => act();
      if (world.due().length === 0) await world.tick(21 * MINUTE);
    }
    expect((await world.get("/runs/2/report")).sites).toMatchObject([
      { state: "unreachable", reasons: [expect.stringContaining("stopped without a word")] },
      { state: "ok", prices: [{ to: 5 }] },
    ]);
    expect(newsIn(await world.run())).toEqual({ prices: 1 });
  });

  it("ends as failed if no message ever arrives", async () => {
    const [world, rival] = await Promise.all([startWorld(), site(shop())]);
    await world.add({ rivals: [rival.url], every: "1w" });
    for (let turn = 0; turn < 21; turn++) await world.tick(21 * MINUTE);
    expect(await world.get("/runs/1")).toMatchObject({ state: "failed", error: { code: "stalled" } });
    expect((await world.run()).run).toMatchObject({ id: 2, state: "done" });
  });
});
