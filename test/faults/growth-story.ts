import { expect } from "vitest";
import { reviewedMarket } from "../support/markets.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./cloud.ts";

const MARKET = "/v1/markets/inns";
const BASE_REVIEWS = 20;

const unless =
  (...statuses) =>
  (error) => {
    if (!statuses.includes(error.problem?.status)) throw error;
  };

/** The sizes are powers of two, so a count of reviews tells which files are in it, and that none is there twice. */
function reviewsFile(number: number) {
  const rows = Array.from(
    { length: 2 ** number },
    (_, row) => `new-${number}-${row},a1,Rude staff on visit ${number}-${row}.`,
  );
  return `id,inn,text\n${rows.join("\n")}\n`;
}

/** Gives whether the user was told that the reviews are in. */
async function addReviews(sim, number: number) {
  const text = reviewsFile(number);
  const body = { files: [{ name: "new.csv", size: text.length }] };
  const status = () => sim.persist(() => sim.client.get(MARKET));
  const upload = await sim.persist(() => sim.client.post(`${MARKET}/reviews`, body)).catch(unless(409));
  if (!upload) return false;
  await sim.putFile(upload.files[0].url, text);
  for (;;) {
    await sim.wait(sim.anyTime(SECOND, 10 * MINUTE));
    const { state, error, upload: id } = await status();
    if (id !== upload.id || state === "ready") return id === upload.id;
    if (state !== "failed") continue;
    expect(sim.excuses(error), error.message).toBe(true);
    return false;
  }
}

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

/** Users add reviews, at times at once, while a brief is made. */
export async function growthStory(sim, users = sim.between(1, 3)) {
  await startWith(sim, { items: 3, reviews: BASE_REVIEWS });
  sim.beginFaults();
  const briefing = sim.persist(() => sim.client.post(`${MARKET}/briefs`, { item: ["a0"] }));
  const told = await Promise.all(
    Array.from({ length: users }, (_, user) => sim.wait(sim.anyTime(20, HOUR)).then(() => addReviews(sim, user))),
  );
  const brief = await briefing;
  await sim.settle();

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
