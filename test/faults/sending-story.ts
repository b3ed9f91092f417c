import { expect } from "vitest";
import { reviewedMarket } from "../support/markets.ts";
import { product, shop } from "../watches/service/pages.ts";
import { DAY, HOUR, MINUTE } from "./cloud.ts";

const WATCH = "/v1/watches/w";
const RIVAL = "http://one.test/";
/** Two hours after the simulation starts. */
const SEND_AT = { weekday: "tuesday", time: "02:00" };

/** Every run with news is in exactly one alert to a target, and an alert says the same whenever it is repeated. */
function checkDigests(runs, alerts, target) {
  const runsById = new Map();
  for (const { id, data } of alerts.filter(({ type }) => type !== "watch.brief")) {
    const carried = (data.runs ?? [data.run]).map((run) => run.id);
    expect(runsById.get(id) ?? carried, "One id was given to two digests").toEqual(carried);
    runsById.set(id, carried);
  }
  const withNews = runs.filter(({ counts }) => counts.prices > 0);
  expect([...runsById.values()].flat().sort(), "A run's news was lost or repeated").toEqual(
    withNews.map(({ id }) => id).sort(),
  );
  for (const run of withNews) {
    const { id, state } = run.alerts[target];
    expect([state, runsById.get(id)]).toEqual(["delivered", expect.arrayContaining([run.id])]);
  }
}

/** A watch with two hooks, a daily digest and a weekly brief, whose rival's price moves around the time of sending. */
export async function sendingStory(sim, { moves = sim.between(2, 4), isDeleted = sim.chance(0.2) } = {}) {
  const pages = shop();
  const hooks = new Map(["http://a.test/", "http://b.test/"].map((url) => [url, []]));
  sim.web = ({ url, body }) =>
    sim.answer(url, body, () => (body ? hooks.get(url).push(JSON.parse(body)) && "" : pages[new URL(url).pathname]));
  for (const file of await sim.announce("inns", reviewedMarket({ items: 3, reviews: 12 }))) await sim.putFile(...file);
  await sim.wait(MINUTE);
  await sim.client.post("/v1/watches", {
    name: "w",
    rivals: [RIVAL],
    follow: { market: "inns", items: ["a0"], crawl: false },
    alerts: [...hooks.keys()].map((url) => ({ type: "webhook", url })),
    ...{ delayMs: 0, every: "52w", digest: "daily", brief: "weekly", sendAt: SEND_AT },
  });
  const sendingAt = sim.now() - (sim.now() % DAY) + 2 * HOUR;
  await sim.wait(HOUR);

  sim.beginFaults();
  for (let move = 1; move <= moves; move++) {
    // The last run ends just as the digest is due, or later.
    await sim.wait(
      move < moves ? sim.anyTime(MINUTE, 20 * MINUTE) : Math.max(0, sendingAt - sim.now() - sim.between(-5000, 9000)),
    );
    pages["/mug"] = product("mug", 20 + move);
    await sim.persist(() => sim.client.post(`${WATCH}/runs`));
  }
  await sim.wait(isDeleted ? sim.anyTime(MINUTE, HOUR) : HOUR);

  if (!isDeleted) {
    await sim.settle();
    for (const _ of [1, 2]) await sim.doze(DAY);
    const runs = await sim.client.getAll(`${WATCH}/runs`, "runs");
    const { lastBrief } = await sim.client.get(WATCH);
    expect(lastBrief.alerts).toMatchObject([{ state: "delivered" }, { state: "delivered" }]);
    for (const [target, alerts] of [...hooks.values()].entries()) {
      checkDigests(runs, alerts, target);
      const briefs = alerts.filter(({ type }) => type === "watch.brief");
      expect([...new Set(briefs.map(({ id }) => id))]).toEqual([lastBrief.alerts[0].id]);
    }
  }
  await sim.persist(() => sim.client.request("DELETE", WATCH)).catch((error) => expect(error.problem.status).toBe(404));
  await sim.settle();
  await sim.wait(HOUR);
  expect((await sim.keys()).filter((key) => !/^\w+:(markets?|uploads)\b/.test(key))).toEqual([]);
  return isDeleted ? "deleted" : "sent";
}
