import { expect } from "vitest";
import { reviewedMarket } from "../support/markets.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./cloud.ts";

const MARKET = "/v1/markets/inns";
const BASE_REVIEWS = 20;

/** The sizes are powers of two, so a count of reviews tells which files are in it, and that none is there twice. */
function reviewsFile(number: number) {
  const rows = Array.from(
    { length: 2 ** number },
    (_, row) => `new-${number}-${row},a1,Rude staff on visit ${number}-${row}.`,
  );
  return `id,inn,text\n${rows.join("\n")}\n`;
}

/** Gives whether an upload was built. Only faults excuse one that failed. */
async function follow(sim, id) {
  for (;;) {
    await sim.wait(sim.anyTime(SECOND, 10 * MINUTE));
    const { pending, ended } = await sim.persist(() => sim.client.get(MARKET));
    if (pending.includes(id)) continue;
    const { error } = ended.find(({ upload }) => upload === id) ?? expect.unreachable("An upload was cancelled");
    expect(!error || sim.excuses(error), error?.message).toBe(true);
    return !error;
  }
}

async function beginAdding(sim, number: number) {
  const text = reviewsFile(number);
  const body = { files: [{ name: "new.csv", size: text.length }] };
  const { id, files } = await sim.persist(() => sim.client.post(`${MARKET}/reviews`, body));
  return { id, send: () => sim.putFile(files[0].url, text) };
}

/** Gives whether the user was told that the reviews are in. The first try may be broken off, before or after sending. */
async function addReviews(sim, number: number) {
  if (sim.chance(0.3)) {
    const { send } = await beginAdding(sim, number);
    if (sim.chance(0.5)) await send();
  }
  const { id, send } = await beginAdding(sim, number);
  await send();
  return follow(sim, id);
}

/** What somebody else may do meanwhile. None of it changes which reviews the market should have. */
const MEANWHILE = {
  async nothing() {},
  async sync(sim, files) {
    await sim.putFile("markets/inns/inns.csv", files["inns.csv"]);
  },
  async "change of settings"(sim, files) {
    const marketFile = { name: "market.yaml", size: Buffer.byteLength(files["market.yaml"]) };
    const { version } = await sim.persist(() => sim.client.get(MARKET));
    const begin = () => sim.client.post(`${MARKET}/uploads`, { marketFile, files: [], keepFilesOf: version });
    const upload = await sim.persist(begin).catch((error) => void expect(error.problem?.status).toBe(409));
    await sim.wait(sim.anyTime(20, 20 * MINUTE));
    if (upload?.marketFile) await sim.putFile(upload.marketFile.url, files["market.yaml"]);
  },
  async "upload that is never finished"(sim, files) {
    await sim.persist(() => sim.announce("inns", files));
  },
};

async function checkJob(sim, id, check) {
  const job = await sim.client.get(`/v1/jobs/${id}`);
  if (job.error && sim.excuses(job.error)) return;
  expect(job).toMatchObject({ state: "done" });
  const files = await Promise.all(job.files.map(async ({ url }) => new TextDecoder().decode(await sim.download(url))));
  check(job, files);
}

async function startWith(sim, size) {
  for (const file of await sim.announce("inns", reviewedMarket(size))) await sim.putFile(...file);
  await sim.wait(MINUTE);
}

async function deleteAll(sim) {
  await sim.client.request("DELETE", MARKET);
  await sim.doze(DAY);
  expect(await sim.keys()).toEqual([]);
}

/** Users add reviews, at times at once or twice, while a brief is made and somebody else works on the market. */
export async function growthStory(sim, users = sim.between(1, 3)) {
  const size = { items: 3, reviews: BASE_REVIEWS };
  const [files, meanwhile] = [reviewedMarket(size), sim.pick(Object.keys(MEANWHILE))];
  if (meanwhile === "sync") {
    for (const [name, text] of Object.entries(files)) await sim.putFile(`markets/inns/${name}`, text);
    await sim.wait(5 * MINUTE);
  } else await startWith(sim, size);
  sim.beginFaults();
  const briefing = sim.persist(() => sim.client.post(`${MARKET}/briefs`, { item: ["a0"] }));
  const pause = () => (sim.chance(0.6) ? sim.ambush(sim.between(1, 25)) : sim.wait(sim.anyTime(20, HOUR)));
  const other = pause().then(() => MEANWHILE[meanwhile](sim, files));
  const told = await Promise.all(Array.from({ length: users }, (_, user) => pause().then(() => addReviews(sim, user))));
  const [brief] = await Promise.all([briefing, other]);
  await sim.wait(2 * HOUR);
  await sim.settle();

  expect((await sim.client.get(MARKET)).pending, "An upload is stuck").toEqual([]);
  const added = (await sim.client.get(MARKET)).reviews - BASE_REVIEWS;
  expect(added >= 0 && added < 2 ** users, `${added} reviews came from nowhere`).toBe(true);
  for (const [user, isIn] of told.entries())
    expect(!isIn || (added & (2 ** user)) > 0, "Added reviews were lost").toBe(true);
  await checkJob(sim, brief.id, ({ files }, [page]) => {
    expect(files.map(({ name }) => name.split(".")[1])).toEqual(["html", "xlsx"]);
    expect(page).toContain("Inn a0");
  });
  await deleteAll(sim);
  return added > 0 ? "grown" : "not grown";
}

/** An export in two parts, beside one that is cancelled at any moment. */
export async function exportStory(sim) {
  const items = 2001;
  await startWith(sim, { items, reviews: BASE_REVIEWS });
  sim.beginFaults();
  const start = () => sim.persist(() => sim.client.post(`${MARKET}/exports`, { k: 1 }));
  const [wanted, unwanted] = await Promise.all([start(), start()]);
  await sim.wait(sim.anyTime(20, 5 * SECOND));
  const told = await sim.persist(() => sim.client.post(`/v1/jobs/${unwanted.id}/cancel`));
  await sim.wait(sim.anyTime(MINUTE, HOUR));
  await sim.settle();

  await checkJob(sim, wanted.id, ({ result }, [csv]) => {
    const lines = csv.trim().split("\n").slice(1);
    expect([result.rows, lines.length, new Set(lines).size]).toEqual([items, items, items]);
  });
  expect((await sim.client.get(`/v1/jobs/${unwanted.id}`)).state, "A job went on after it was cancelled").toBe(
    told.state,
  );
  await deleteAll(sim);
  return "exported";
}
