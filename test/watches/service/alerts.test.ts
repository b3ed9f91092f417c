import { createHmac } from "node:crypto";
import { describe, expect, it } from "vitest";
import { MailError } from "../../../lib/platform/email/email.ts";
import { reviewedMarket } from "../../support/markets.ts";
import { article, DAY, MINUTE, product, shop, site, World } from "./world.ts";

async function alerting(targets, settings = {}) {
  const [world, rival, hook] = await Promise.all([new World(), site(shop()), site({ "*": "ok" })]);
  const saved = await world.add({ rivals: [rival.url], paused: true, alerts: targets(hook.url), ...settings });
  await world.run();
  const reprice = (price) => {
    rival.routes["/mug"] = product("mug", price);
    return world.run();
  };
  return { world, rival, hook, saved, reprice };
}

describe("alerts", () => {
  it("go out for news alone, signed with a secret that is shown once", async () => {
    const { world, hook, saved, reprice } = await alerting((url) => [
      { type: "webhook", url: `${url}hidden-path` },
      { type: "slack", url: `${url}hidden-slack` },
      { type: "email", address: "owner@example.com" },
    ]);
    await world.run();
    expect([hook.requests, world.emails]).toEqual([[], []]);

    const edited = await world.edit({ alerts: saved.alerts.map(({ id }) => ({ type: "saved", id })) });
    const report = await reprice(12);
    expect(report.run.alerts.map(({ state }) => state)).toEqual(["delivered", "delivered", "delivered"]);
    const [{ headers, body }, chat] = hook.requests;
    const { secret } = saved.alerts[0];
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    const signature = createHmac("sha256", Buffer.from(secret.slice(6), "base64"))
      .update(signed)
      .digest("base64");
    expect(headers["webhook-signature"]).toBe(`v1,${signature}`);
    expect(JSON.parse(body).data.sites).toEqual(report.sites);
    expect(chat.body).toContain("14.50 → 12.00 EUR");
    expect(world.emails).toEqual([
      ["owner@example.com", "Compset: w: 1 price change", expect.stringContaining("/watches/w/runs/3")],
    ]);

    const shown = JSON.stringify([edited, report, world.log, await world.get(), await world.client.get("/v1/watches")]);
    expect(shown).not.toContain(secret);
    expect(shown + JSON.stringify(saved)).not.toContain("hidden-");
  });

  it("keep to the kinds of news that the watch chose", async () => {
    const { world, rival, hook } = await alerting((url) => [{ type: "webhook", url }], { alertOn: ["added"] });
    rival.routes["/about"] = { status: 410 };
    expect((await world.run()).run).toMatchObject({ counts: { removed: 1 }, alerts: [] });
    rival.routes["/"] = article("Pottery", "Now with courses.", "/mug", "/courses");
    rival.routes["/courses"] = article("Courses", "Learn to glaze in a weekend.");
    await world.run();
    expect(hook.requests.map(({ body }) => JSON.parse(body).summary)).toEqual([[expect.stringContaining("new page")]]);
  });

  it("are retried under one id, and not before the receiver asked", async () => {
    const { world, hook, reprice } = await alerting((url) => [{ type: "webhook", url }]);
    hook.routes["*"] = { status: 429, headers: { "retry-after": "3600" } };
    expect((await reprice(12)).run.alerts).toMatchObject([
      { state: "pending", reason: expect.stringContaining("429") },
    ]);
    hook.routes["*"] = "ok";
    for (const requests of [1, 2, 2]) {
      await world.tick(40 * MINUTE);
      await world.drain();
      expect(hook.requests).toHaveLength(requests);
    }
    expect(hook.requests[1].body).toBe(hook.requests[0].body);
    expect((await world.get("/runs/2")).alerts).toMatchObject([{ state: "delivered", attempts: 2 }]);
  });

  it("show in the run when they fail for good", async () => {
    const { world, hook, reprice } = await alerting((url) => [
      { type: "webhook", url },
      { type: "email", address: "owner@example.com" },
    ]);
    hook.routes["*"] = { status: 500 };
    world.mailError = new MailError("The address has not confirmed.", { mayPass: true });
    await reprice(12);
    for (let day = 0; day < 12; day++) await world.tick(DAY).then(() => world.drain());
    expect((await world.get("/runs/2")).alerts).toMatchObject([
      { state: "failed", attempts: 11, reason: expect.stringContaining("answered 500") },
      { state: "failed", reason: expect.stringContaining("has not confirmed") },
    ]);
    expect(world.metrics.filter(([name]) => name === "AlertsFailed")).toHaveLength(2);
    expect((await world.client.post("/v1/watches/w/test-alert")).alerts).toMatchObject([
      { state: "failed" },
      { state: "failed" },
    ]);
  });
});

describe("a digest", () => {
  /** Due in about twelve hours, whenever the test runs. */
  const daily = { digest: "daily", sendAt: { time: new Date(Date.now() + DAY / 2).toISOString().slice(11, 16) } };
  const pass = (world, milliseconds) => world.tick(milliseconds).then(() => world.drain());

  it("carries the news of every run since the last, once, and a quiet day sends none", async () => {
    const { world, hook, reprice } = await alerting((url) => [{ type: "webhook", url }], daily);
    expect((await reprice(12)).run.alerts).toMatchObject([
      { state: "pending", digestAt: expect.stringContaining(daily.sendAt.time) },
    ]);
    await world.run();
    await reprice(11);
    await pass(world, DAY / 4);
    expect(hook.requests).toEqual([]);

    await pass(world, DAY / 2);
    const digest = JSON.parse(hook.requests[0].body);
    expect(digest).toMatchObject({
      type: "watch.digest",
      title: "w, digest of 2 runs: 2 price changes",
      summary: [expect.stringMatching(/^\d+ \w+: .*12 → 11/), expect.stringContaining("14.50 → 12.00")],
      data: { runs: [{ id: 2 }, { id: 4 }] },
    });
    for (const run of [2, 4])
      expect((await world.get(`/runs/${run}`)).alerts).toMatchObject([{ id: digest.id, state: "delivered" }]);
    await pass(world, DAY);
    expect(hook.requests).toHaveLength(1);
  });

  it("stays the same while it is retried, and still goes out once digests are switched off", async () => {
    const { world, hook, reprice } = await alerting((url) => [{ type: "webhook", url }], daily);
    await reprice(12);
    hook.routes["*"] = () => ({ status: hook.requests.length === 1 ? 503 : 200 });
    await pass(world, DAY * 0.6);
    await reprice(11);
    await world.edit({ digest: null });
    await pass(world, MINUTE);
    await reprice(10);
    await pass(world, DAY);
    const sent = hook.requests
      .map(({ body }) => JSON.parse(body).data)
      .map(({ run, runs }) => run?.id ?? runs.map(({ id }) => id));
    expect(sent).toEqual([[2], [2], 4, [3]]);
  });
});

describe("a scheduled brief", () => {
  async function briefing() {
    const [world, hook] = await Promise.all([new World(), site({ "*": "ok" })]);
    await world.upload(reviewedMarket());
    const follow = { market: "inns", items: ["a0"], crawl: false };
    await world.add({ follow, brief: "weekly", every: "52w", alerts: [{ type: "webhook", url: hook.url }] });
    const pass = (days) => world.tick(days * DAY).then(() => world.drain());
    await pass(0);
    return { world, hook, pass, sent: () => hook.requests.map(({ body }) => JSON.parse(body)) };
  }

  it("goes out once a week with its page, and just once after weeks without a service", async () => {
    const { world, pass, sent } = await briefing();
    for (let day = 0; day < 14; day++) await pass(1.001);
    const brief = { type: "watch.brief", document: { name: "brief.html", html: expect.stringContaining("<h1") } };
    expect(sent()).toMatchObject([brief, brief]);
    const { at, alerts } = (await world.get()).lastBrief;
    expect([new Date(at).getUTCDay(), at.slice(11, 16)]).toEqual([1, "08:00"]);
    expect(alerts).toMatchObject([{ id: sent()[1].id, state: "delivered" }]);
    for (const days of [30, 0]) await pass(days);
    expect(new Set(sent().map(({ id }) => id)).size).toBe(3);
    expect(sent()).toHaveLength(3);
  });

  it("keeps to a schedule that has been changed, and says why it cannot be made", async () => {
    const { world, pass, sent } = await briefing();
    await world.edit({ sendAt: { time: "17:45" } });
    await world.client.request("DELETE", "/v1/markets/inns");
    for (const days of [0, 7.001]) await pass(days);
    expect(sent()).toEqual([]);
    expect((await world.get()).lastBrief).toMatchObject({
      at: expect.stringContaining("17:45"),
      alerts: [{ state: "failed", reason: expect.stringContaining("no market") }],
    });
    expect(world.metrics.filter(([name]) => name === "AlertsFailed")).toHaveLength(1);
    await expect(world.edit({ follow: null, rivals: ["https://shop.test/"] })).rejects.toThrow("turn the brief off");
  });
});
