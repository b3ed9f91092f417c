import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { followUpload } from "../../../lib/clients/api-client/follow-upload.ts";
import { addReviews, uploadMarket } from "../../../lib/clients/api-client/upload.ts";
import { buildStep, changeUpload } from "../../../lib/markets/service/build-step.ts";
import { announceUpload } from "../../../lib/markets/service/uploads.ts";
import { PAPER_MARKET, reviewedMarket } from "../../support/markets.ts";
import { startTestService, type TestService, temporaryFolder, writeFiles } from "../../support/service.ts";

let service: TestService;
let scratch: string;
beforeAll(async () => {
  scratch = await temporaryFolder();
  service = await startTestService({ folder: join(scratch, "data"), quietSeconds: 0 });
});
afterAll(async () => {
  await service.close();
  await rm(scratch, { recursive: true });
});

const status = (market: string, { client } = service) => client.get(`/v1/markets/${market}`);
const top = async (market: string) =>
  (await service.client.get(`/v1/markets/${market}/competitors`, { item: "a0" })).competitors;
const FILE = { name: "market.yaml", size: 1 };

async function saved(files: Record<string, string>) {
  const folder = await mkdtemp(join(scratch, "files-"));
  await writeFiles(folder, files);
  return Object.keys(files).map((name) => join(folder, name));
}

/** The reviews from one number up to another. */
function reviews(from: number, to: number) {
  const [header, ...rows] = reviewedMarket({ reviews: to })["reviews.csv"].split("\n");
  return [header, ...rows.slice(from)].join("\n");
}

async function sync(market: string, files: Record<string, string>) {
  const before = await status(market).catch(() => undefined);
  await writeFiles(join(service.layout.uploads, "markets", market), files);
  const isOver = ({ state, upload }) => upload !== before?.upload && state === "ready";
  await expect.poll(() => status(market).then(isOver, () => false), { timeout: 60_000 }).toBe(true);
  return status(market);
}

describe("added reviews", () => {
  it("count once where they overlap, give what one upload gives, and outlast a change of settings", async () => {
    const files = reviewedMarket();
    const first = await service.upload(
      { ...files, "market.yaml": files["market.yaml"].replace("reviews.csv", "r*.csv") },
      "grown",
    );
    await addReviews(service.client, "grown", await saved({ "reviews.csv": reviews(40, 80) }));
    const last = await addReviews(service.client, "grown", await saved({ "reviews.csv": reviews(70, 100) }));
    const whole = await service.upload(reviewedMarket({ reviews: 100 }), "whole");
    expect([last.reviews, last.report.topNeeds]).toEqual([100, whole.report.topNeeds]);
    expect(await top("grown")).toEqual(await top("whole"));
    const mined = await service.platform.data.list("markets/grown/mined/");
    expect(mined.flatMap(({ key }) => /(?<=\/)\d+$/.exec(key) ?? []).sort()).toEqual(["0", "1", "2"]);

    const { definition } = await service.client.get("/v1/markets/grown/settings");
    delete definition.features.location;
    const [marketFile] = await saved({ "market.yaml": stringify(definition) });
    const keeping = { keepFiles: true };
    const changed = await uploadMarket(service.client, marketFile, keeping);
    expect(changed).toMatchObject({ state: "ready", reviews: 100 });
    expect(changed.report.features.map(({ name }) => name)).toEqual(["price", "staff", "cleanliness"]);
    expect(changed.earlier.at(-1).version).toBe(first.version);

    const { result } = await service.client.finish(await service.client.post("/v1/markets/grown/drafts"));
    expect(result.definition.items.file).toBe("inns.csv");

    const [original] = await saved({ "market.yaml": files["market.yaml"] });
    expect((await uploadMarket(service.client, original, { ...keeping, market: "grown" })).reviews).toBe(100);
    const leaveOut = ["added-3/reviews.csv"];
    expect((await uploadMarket(service.client, original, { ...keeping, leaveOut, market: "grown" })).reviews).toBe(80);
  });

  it("wait their turn, are not held up by an upload that is still being sent, and outlast it", async () => {
    const files = reviewedMarket({ reviews: 30 });
    await service.upload(reviewedMarket({ reviews: 20 }), "busy");
    const sized = (name) => ({ name, size: Buffer.byteLength(files[name]) });
    const body = { marketFile: sized("market.yaml"), files: ["inns.csv", "reviews.csv"].map(sized) };
    const slow = await service.client.post("/v1/markets/busy/uploads", body);
    const contents = [reviews(30, 35), "shelf,count\n1,2\n", reviews(35, 42)];
    const added = await Promise.all(
      contents.map(async (text) => addReviews(service.client, "busy", await saved({ "reviews.csv": text }))),
    );
    expect(added).toMatchObject([{ newReviews: 5 }, { state: "failed" }, { newReviews: 7 }]);
    for (const { name, url } of [...slow.files, slow.marketFile])
      await fetch(url, { method: "PUT", body: files[name] });
    expect(await followUpload(service.client, "busy", slow.id)).toMatchObject({ state: "ready", reviews: 42 });
  });

  it("that cannot be read leave the market as it was, and the failure can be dismissed", async () => {
    const { version } = await status("whole");
    const failed = await addReviews(service.client, "whole", await saved({ "stock.csv": "shelf,count\n1,2\n" }));
    expect(failed).toMatchObject({ state: "failed", version, error: { file: "stock.csv" } });
    expect(await service.client.post("/v1/markets/whole/restore", { version })).toMatchObject({
      state: "ready",
      error: null,
      version,
      earlier: [],
    });
  });
});

describe("a name in use", () => {
  it("says what an upload replaces, which can be brought back", async () => {
    const before = await status("whole");
    const replaced = [];
    const [marketFile] = await saved(PAPER_MARKET);
    await uploadMarket(service.client, marketFile, { market: "whole", onReplacing: (_, old) => replaced.push(old) });
    expect(replaced).toMatchObject([{ version: before.version, items: 6, reviews: 100 }]);
    await service.idle();
    const restored = await service.client.post("/v1/markets/whole/restore", {});
    expect(restored).toMatchObject({ version: before.version, report: before.report, earlier: [{ items: 3 }] });
    expect((await addReviews(service.client, "whole", await saved({ "more.csv": reviews(100, 105) }))).reviews).toBe(
      105,
    );
  });

  it("is not written over by someone who has not seen its last change", async () => {
    const begin = (ifUpload) =>
      service.client.post("/v1/markets/whole/uploads", { marketFile: FILE, files: [], ifUpload });
    const { upload, earlier } = await status("whole");
    for (const stale of [null, earlier[0].version])
      await expect(begin(stale)).rejects.toMatchObject({ problem: { status: 409 } });
    expect(await status("whole")).toMatchObject({ state: "ready", upload });
    expect((await begin(upload)).replaces.version).toBe(upload);
  });
});

it("builds from the files of a first upload that failed, once its settings are put right", async () => {
  const files = reviewedMarket();
  const failed = await service.upload({
    ...files,
    "market.yaml": files["market.yaml"].replace("text: text", "text: txt"),
  });
  await service.idle();
  const [marketFile] = await saved({ "market.yaml": files["market.yaml"] });
  expect([failed.state, (await uploadMarket(service.client, marketFile, { keepFiles: true })).reviews]).toEqual([
    "failed",
    60,
  ]);
});

it("fails a build with a reason when its message comes for the last time", async () => {
  const { id } = await announceUpload(service.platform, "killed", { marketFile: FILE, files: [] });
  const build = { market: "killed", upload: id };
  await changeUpload(service.platform, build, () => ({ state: "building", stage: "indexing", claimedBy: "m" }));
  const delivery = { messageId: "m", attempt: 5, isLastAttempt: true, deadline: Infinity };
  await expect(buildStep(service.platform, build, delivery, () => new Promise(() => {}))).rejects.toThrow("cut off");
  expect(await status("killed")).toMatchObject({ state: "failed", error: { code: "stalled" } });
});

describe("files synced by hand", () => {
  it("are said to have shrunk when a copy stops short", async () => {
    await sync("short", reviewedMarket());
    const { report } = await sync("short", { "reviews.csv": reviews(0, 25) });
    expect(report.findings[0]).toMatchObject({ code: "shrunk-files", examples: [{ text: "25 rows, down from 60" }] });
  });

  it("do not replace a later version in a copy of the data folder", async () => {
    const { version } = await addReviews(service.client, "short", await saved({ "more.csv": reviews(25, 90) }));
    await service.idle();
    await service.close();
    execFileSync("cp", ["-r", "data", "copy"], { cwd: scratch });
    service = await startTestService({ folder: join(scratch, "copy"), quietSeconds: 0 });
    const record = () => service.platform.records.get({ partition: "markets", id: "short", format: 1 });
    await expect
      .poll(async () => (await record()).served.indexedAt > (await record()).served.publishedAt, { timeout: 60_000 })
      .toBe(true);
    await service.idle();
    expect(await status("short")).toMatchObject({ state: "ready", version, reviews: 90 });
  });

  it("keep the reviews that were added, also under the name of a file that is synced later", async () => {
    const marketFile = reviewedMarket()["market.yaml"].replace("reviews.csv", '"*re*.csv"');
    expect((await sync("short", { "more.csv": reviews(90, 91), "market.yaml": marketFile })).reviews).toBe(91);
    await writeFiles(join(service.layout.uploads, "markets", "short"), { "more.csv": reviews(90, 93) });
    expect((await addReviews(service.client, "short", await saved({ "x.csv": reviews(93, 97) }))).reviews).toBe(97);
  });
});
