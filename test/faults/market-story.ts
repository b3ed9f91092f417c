import { expect } from "vitest";
import { marketKey } from "../../lib/markets/service/market-record.ts";
import { reviewedMarket } from "../support/markets.ts";
import { DAY, HOUR, MINUTE, QUIET_SECONDS, SECOND } from "./cloud.ts";
import { Simulation } from "./simulation.ts";

const MARKET = "/v1/markets/inns";

/** The same inns, with more of them and more reviews each time. */
const EDITIONS = [0, 1, 2, 3, 4].map((number) => {
  const size = { items: 3 + number, reviews: 22 + 5 * number };
  return { ...size, files: reviewedMarket(size) };
});

async function versus({ client }) {
  const { version, ...answer } = await client.get(`${MARKET}/versus`, { item: "a0", rival: "a1" });
  return { version, answer: JSON.stringify(answer) };
}

async function putAll(sim, files, longestGap) {
  for (const file of sim.shuffled(files)) {
    await sim.wait(sim.between(5, longestGap));
    await sim.putFile(...file);
  }
}

/** What each edition answers when nothing goes wrong. */
export async function learnAnswers() {
  for (const edition of EDITIONS) {
    edition.answer = await new Simulation(0).run(async (sim) => {
      await putAll(sim, await sim.announce("inns", edition.files), 10);
      await sim.wait(MINUTE);
      return (await versus(sim)).answer;
    });
  }
  expect(new Set(EDITIONS.map(({ answer }) => answer)).size).toBe(EDITIONS.length);
}

/** Each calls `done` at the moment from which it counts as the market's last word. */
const ACTIONS = {
  async upload(sim, { files }, done) {
    const addressed = await sim.persist(() => sim.announce("inns", files));
    done();
    await putAll(sim, addressed, sim.anyTime(10, 2 * SECOND));
  },
  async "faulty upload"(sim, { files }, done) {
    await ACTIONS.upload(sim, { files: { ...files, "inns.csv": files["inns.csv"].replace("a1,", "a0,") } }, done);
  },
  async sync(sim, { files }, done) {
    const named = Object.entries(files).map(([name, text]) => [`markets/inns/${name}`, text]);
    await putAll(sim, named, sim.pick([0.01, 0.5, 0.5]) * QUIET_SECONDS * SECOND);
    done();
  },
  async delete(sim, _edition, done) {
    await sim.persist(() => sim.client.request("DELETE", MARKET)).catch(unless(404));
    done();
  },
};

const unless =
  (...statuses) =>
  (error) => {
    if (!statuses.includes(error.problem?.status)) throw error;
  };

function checkCounts({ items, reviews }) {
  const isOfOneEdition = EDITIONS.some((edition) => edition.items === items && edition.reviews === reviews);
  expect(isOfOneEdition, "Files of two uploads were mixed, or reviews miscounted").toBe(true);
}

/** Does the users' actions, and keeps what they may expect. */
function users(sim) {
  const history = [];
  const editionOf = new Map();
  /** Versions that a status has named, each with its time of publication. */
  const published = new Map();
  const isDeletedSince = (time) => history.some(({ kind, to }) => kind === "delete" && to >= time);
  let toldOf: { publishedAt: string; askedAt: number } | undefined;

  async function act(kind) {
    const action = { kind, edition: EDITIONS[history.length], from: sim.now(), to: Infinity };
    history.push(action);
    await ACTIONS[kind](sim, action.edition, () => {
      action.to = sim.now();
    });
  }

  async function readStatus() {
    const askedAt = sim.now();
    const status = await sim.client.get(MARKET).catch(unless(404, 500, 502));
    if (!status?.version) return;
    published.set(status.version, status.publishedAt);
    if (!(toldOf?.publishedAt > status.publishedAt)) toldOf = { ...status, askedAt };
    checkCounts(status.report);
  }

  async function readAnswer() {
    const before = toldOf;
    const reply = await versus(sim).catch((error) => {
      const mayBeAbsent = !before || isDeletedSince(before.askedAt);
      unless(500, 502, ...(mayBeAbsent ? [404, 409] : []))(error);
    });
    if (!reply) return;
    const edition = EDITIONS.findIndex(({ answer }) => answer === reply.answer);
    expect(edition, "An answer belongs to no upload").not.toBe(-1);
    expect(editionOf.get(reply.version) ?? edition, "One version gave two answers").toBe(edition);
    editionOf.set(reply.version, edition);
    expect(published.get(reply.version) < before?.publishedAt, "An answer was older than the status").toBe(false);
  }

  let exports = 0;
  const jobs = [];
  async function saveAndExport() {
    const refusals = unless(404, 409, 500, 502);
    const query = { item: "a2", rival: "a0" };
    if (exports++ > 1) return;
    await sim.client.request("PUT", `${MARKET}/not-rivals`, { query }).catch(refusals);
    const job = await sim.client.post(`${MARKET}/exports`, { k: 1 }).catch(refusals);
    if (job) jobs.push(job.id);
  }

  return { history, jobs, act, readStatus, readAnswer, saveAndExport, isDeletedSince };
}

/** Of actions that overlap, any may have been the last. */
async function checkLastWord(sim, { history }) {
  const last = history.filter(({ to }) => !history.some(({ from }) => from > to));
  const status = await sim.client.get(MARKET).catch(unless(404));
  const answer = status?.state === "ready" && (await versus(sim)).answer;
  const overlapsDeletion = ({ from, to }) =>
    history.some((other) => other.kind === "delete" && other.from <= to && other.to >= from);
  const explains = (action) => {
    if (action.kind === "delete" || !status) return action.kind === "delete" && !status;
    if (action.kind === "sync" && overlapsDeletion(action) && status.missing?.length > 0) return true;
    if (status.state === "ready") return answer === action.edition.answer && status.version === status.upload;
    const isBadInput = action.kind === "faulty upload" && status.error?.code === "bad-input";
    return status.state === "failed" && (isBadInput || sim.excuses(status.error));
  };
  const actions = history.map(({ kind, edition, from, to }) => [kind, edition.items, from, to]);
  expect(last.some(explains), JSON.stringify({ ...status, report: undefined, actions })).toBe(true);
  return status;
}

async function checkJobs(sim, { jobs, isDeletedSince }) {
  for (const id of jobs) {
    const job = await sim.client.get(`/v1/jobs/${id}`).catch(unless(...(isDeletedSince(0) ? [404] : [])));
    if (!job || job.error?.code === "conflict" || (job.error && sim.excuses(job.error))) continue;
    expect(job).toMatchObject({ state: "done" });
    const lines = new TextDecoder().decode(await sim.download(job.files[0].url)).split("\n");
    expect(lines).toHaveLength(job.result.rows + 2);
  }
}

/**
 * `cast` gives each user's actions, and `cutInAt` the write at which the second user begins. By default the dice decide.
 * Only the first user syncs by hand: two who did so at once would mix their own files.
 */
export async function marketStory(sim, cast, cutInAt) {
  const others = ["upload", "upload", "faulty upload", "delete"];
  const some = (kinds) => Array.from({ length: sim.between(1, 2) }, () => sim.pick(kinds));
  const people = users(sim);
  if (cast || sim.chance(0.7)) {
    await people.act(cast ? "upload" : sim.pick(["upload", "sync"]));
    await sim.wait(MINUTE);
    await people.readStatus();
  }

  sim.beginFaults();
  // Readers come when it matters: while a version is being published or removed.
  let readers = 0;
  sim.onInvoke = (name) => {
    // Also a version that is replaced before any reader comes.
    sim.alongside(async () => checkCounts((await sim.records.get(marketKey("inns")))?.served ?? EDITIONS[0]));
    if (name !== "pyramid" || readers++ > 2) return;
    sim.alongside(people.saveAndExport);
    if (cast) return;
    for (const read of [people.readStatus, people.readAnswer, people.readAnswer]) {
      sim.alongside(async () => {
        for (let round = 0; round < 8; round++) await read().then(() => sim.wait(sim.anyTime(20, 400)));
      });
    }
  };
  const pause = () => {
    if (cast) return sim.ambush(cutInAt);
    return sim.chance(0.6) ? sim.ambush(sim.between(1, 25)) : sim.wait(sim.anyTime(20, 2 * HOUR));
  };
  await Promise.all(
    (cast ?? [some([...others, "sync", "sync", "sync"]), some(others)]).map(async (kinds, user) => {
      for (const [turn, kind] of kinds.entries()) {
        if (user + turn > 0) await pause();
        await people.act(kind);
      }
    }),
  );
  await sim.wait(cast ? MINUTE : sim.anyTime(MINUTE, 2 * HOUR));
  await sim.settle();

  await checkJobs(sim, people);
  const status = await checkLastWord(sim, people);
  await people.readStatus().then(people.readAnswer);
  await sim.doze(DAY);
  const kept = status ? [status, ...status.earlier] : [];
  const isInUse = (key) =>
    status &&
    // What a failed upload had encoded is kept for the next.
    ((status.state === "failed" && key.includes("/encoded/")) ||
      kept.some(({ version }) => key.includes(`/${version}/`)) ||
      /^(table:market|uploads:markets\/)/.test(key));
  expect((await sim.keys()).filter((key) => !isInUse(key) || key.includes("/work/"))).toEqual([]);

  await ACTIONS.delete(sim, undefined, () => {});
  await sim.doze(2 * HOUR);
  expect(await sim.keys()).toEqual([]);
  return status?.state ?? "deleted";
}
