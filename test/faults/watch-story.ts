import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { readReport } from "../../lib/clients/api-client/watch-runs.ts";
import { article, product, shop } from "../watches/service/pages.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./cloud.ts";

const WATCH = "/v1/watches/w";
const RIVALS = ["http://one.test/", "http://two.test/"];

const SCRIPTED = `${RIVALS[1]}mug`;

/** Two made-up shops whose price only rises, ours, and a webhook. One shop's product page is drawn by a script. */
function madeUpWeb(sim) {
  const pages = new Map([...RIVALS, "http://ours.test/"].map((url) => [url, shop()]));
  const web = { prices: RIVALS.map(() => 14.5), added: RIVALS.map(() => []), alerts: [] };
  sim.web = ({ url, body }) =>
    sim.answer(url, body, () => {
      if (body) return web.alerts.push(JSON.parse(body)) && "";
      const { origin, pathname } = new URL(url);
      return url === SCRIPTED ? "<div id=root></div><script src=/shop.js></script>" : pages.get(`${origin}/`)[pathname];
    });
  sim.render = async ({ url, wantsPicture }) => {
    if (!url) return null;
    const html = pages.get(RIVALS[1])[new URL(url).pathname];
    const picture = wantsPicture ? Buffer.from(html).toString("base64") : undefined;
    return { document: gzipSync(html).toString("base64"), picture };
  };
  web.change = (site) => {
    const routes = pages.get(RIVALS[site]);
    routes["/mug"] = product("mug", ++web.prices[site]);
    if (web.added[site].length > 0) return;
    web.added[site].push(`${RIVALS[site]}courses`);
    routes["/courses"] = article("Courses", "Learn to glaze in a weekend.");
    routes["/about"] = article("About", "Our studio opens on Mondays.", "/courses");
  };
  return web;
}

const startRun = (sim) => sim.persist(() => sim.client.post(`${WATCH}/runs`));

async function create(sim) {
  const settings = { name: "w", rivals: RIVALS, mine: "http://ours.test/", delayMs: 0, every: "1h", paused: true };
  await sim.client.post("/v1/watches", { ...settings, alerts: [{ type: "webhook", url: "http://hook.test/" }] });
  await startRun(sim);
  await sim.wait(2 * MINUTE);
}

async function remove(sim) {
  await sim.persist(() => sim.client.request("DELETE", WATCH)).catch((error) => expect(error.problem.status).toBe(404));
}

/** Each change is in exactly one report, and in that report's alert. */
async function checkNews(sim, web) {
  const runs = (await sim.client.getAll(`${WATCH}/runs`, "runs")).reverse();
  expect(runs.map(({ id }) => id)).toEqual(runs.map((_, at) => at + 1));
  const reports = [];
  for (const run of runs) {
    if (run.error && sim.excuses(run.error)) continue;
    expect(run).toMatchObject({ state: "done" });
    reports.push(await readReport(sim.client, "w", run.id));
  }

  const { prices: histories } = await sim.client.get(`${WATCH}/prices`);
  for (const [site, url] of RIVALS.entries()) {
    const moves = reports.flatMap(({ sites }) => sites[site].prices);
    const seen = [14.5, ...moves.map(({ to }) => to)];
    expect([...moves.map(({ from }) => from), web.prices[site]], "A price move was lost or repeated").toEqual(seen);
    expect(histories.find((history) => history.site === url).points.map(({ price }) => price)).toEqual(seen);
    expect(reports.flatMap(({ sites }) => sites[site].added.map((page) => page.url))).toEqual(web.added[site]);
    expect(reports.flatMap(({ sites }) => sites[site].removed)).toEqual([]);
  }

  // The made-up pictures are the page's HTML, and so show which price they were taken at.
  for (const { prices, pictures } of reports.map(({ sites }) => sites[1]).filter(({ prices }) => prices.length > 0)) {
    const shown = async (id) => atob((await sim.client.get(`${WATCH}/pictures/${id}`)).base64);
    for (const { before, after } of pictures) {
      expect(await shown(before), "A picture was lost or mixed up").toContain(String(prices[0].from));
      expect(await shown(after)).not.toEqual(await shown(before));
    }
  }

  for (const { run, sites } of reports.filter(({ run }) => run.counts.prices + run.counts.added > 0)) {
    const alerts = web.alerts.filter(({ data }) => data.run.id === run.id);
    expect(run.alerts).toMatchObject([{ state: "delivered" }]);
    expect([...new Set(alerts.map(({ id }) => id))], "A change was not alerted under one id").toEqual([
      run.alerts[0].id,
    ]);
    for (const { data } of alerts) expect(data.sites).toEqual(sites);
  }
  return runs.some(({ error }) => error) ? "a run failed" : "reported";
}

async function read(sim) {
  for (let round = 0; round < 4; round++) {
    const route = sim.pick(["/prices", "/runs/latest/report", "/pages", ""]);
    await sim.client.get(WATCH + route).catch((error) => expect([404, 500, 502]).toContain(error.problem.status));
    await sim.wait(sim.anyTime(5, 400));
  }
}

export async function watchStory(sim, { rounds = sim.between(1, 3), isDeleted = sim.chance(0.3) } = {}) {
  const web = madeUpWeb(sim);
  await create(sim);
  const edit = (body) => sim.persist(() => sim.client.request("PATCH", WATCH, { body }));
  await sim.client.request("PATCH", `${WATCH}/known`, { body: { add: { terms: ["kiln"] } } });

  sim.beginFaults();
  let readers = 0;
  sim.onInvoke = (name) => name === "report" && readers++ < 4 && sim.alongside(() => read(sim));
  await edit({ paused: false });
  for (let round = 0; round < rounds; round++) {
    web.change(sim.between(0, 1));
    await startRun(sim);
    await (sim.chance(isDeleted ? 0.8 : 0.3) ? sim.ambush(sim.between(1, 40)) : sim.wait(sim.anyTime(SECOND, HOUR)));
  }

  let outcome = "deleted";
  if (isDeleted) {
    await remove(sim);
    await sim.wait(sim.anyTime(SECOND, 10 * MINUTE));
  } else {
    await edit({ paused: true });
    await sim.wait(sim.anyTime(MINUTE, 2 * HOUR));
    await sim.settle();
    expect((await sim.client.get(WATCH)).running).toBeUndefined();
    await startRun(sim);
    await sim.wait(20 * MINUTE);
    await sim.doze(DAY);
    outcome = await checkNews(sim, web);
    expect((await sim.keys()).filter((key) => /checkpoint$|changes$|^table:alerts/.test(key))).toEqual([]);
    await remove(sim);
  }
  await sim.settle();
  expect(await sim.keys()).toEqual([]);
  return outcome;
}
