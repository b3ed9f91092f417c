import { expect, it, onTestFinished } from "vitest";
import { uploadMarket } from "../../../lib/clients/api-client/upload.ts";
import { MAX_EARLIER_VERSIONS } from "../../../lib/markets/service/limits.ts";
import { inPackage } from "../../../lib/platform/package-root.ts";
import { PAPER_MARKET, reviewedMarket } from "../../support/markets.ts";
import { startTestService } from "../../support/service.ts";
import { site } from "../../watches/service/world.ts";
import { DAY, type Deployment, MINUTE } from "./deployment.ts";

const SAMPLE = inPackage("examples", "sample", "market.yaml");
const BUILDING = { only: ["uploads", "parts", "builds"] };

const announced = (name: string, content: string) => ({ name, size: Buffer.byteLength(content) });

async function put(url: string, body: string) {
  const reply = await fetch(url, { method: "PUT", body });
  expect([reply.status, await reply.text()]).toEqual([200, ""]);
}

function announce({ client }: Deployment, market: string, { "market.yaml": yaml, ...tables }: Record<string, string>) {
  const files = Object.entries(tables).map(([name, content]) => announced(name, content));
  return client.post(`/v1/markets/${market}/uploads`, { marketFile: announced("market.yaml", yaml), files });
}

/** Uploads files, and delivers messages until the market's status has that state or stage. */
export async function upload(aws: Deployment, market: string, files, { to = "ready", only = BUILDING.only } = {}) {
  const addresses = await announce(aws, market, files);
  for (const { name, url } of [addresses.marketFile, ...addresses.files]) await put(url, files[name]);
  const status = () => aws.client.get(`/v1/markets/${market}`);
  await aws.deliverUntil(() => status().then(({ state, stage }) => state === to || stage === to), { only });
  return status();
}

const uploadUpToMining = (aws: Deployment, market: string) =>
  upload(aws, market, reviewedMarket(), { to: "mining", only: ["uploads"] });

const top = async ({ client }, market: string, item: string) =>
  (await client.get(`/v1/markets/${market}/competitors`, { item })).competitors;

const storedOf = async (aws: Deployment, word: string) => (await aws.stored()).filter((key) => key.includes(word));

/** A market with some of everything that can be stored about one. */
async function furnish(aws: Deployment, market: string) {
  await aws.uploads.put(`markets/${market}/notes.txt`, Buffer.from("Synced by hand."));
  await upload(aws, market, PAPER_MARKET);
  await aws.client.request("PUT", `/v1/markets/${market}/not-rivals`, { query: { rival: "Westin" } });
  const job = await aws.client.post(`/v1/markets/${market}/exports`);
  await aws.deliver();
  expect(await storedOf(aws, job.id)).toHaveLength(3);
  return job;
}

export function uploadJourney(deployed: () => Deployment) {
  it("takes the tokens from Secrets Manager, and answers an unknown route with a problem", async () => {
    const { clientWith, tokens } = deployed();
    await expect(clientWith("wrong").get("/v1/markets")).rejects.toMatchObject({ problem: { status: 401 } });
    const reader = clientWith(tokens.read);
    expect(await reader.get("/v1/markets")).toHaveProperty("markets");
    await expect(reader.request("DELETE", "/v1/watches/w")).rejects.toMatchObject({ problem: { status: 403 } });
    await expect(reader.get("/v1/nowhere")).rejects.toMatchObject({ problem: { code: "not-found" } });
  });

  it("goes from a presigned upload to the answers that the embedded service gives", async () => {
    const aws = deployed();
    const embedded = await startTestService();
    onTestFinished(() => embedded.close());
    const [status] = await Promise.all([
      aws.deliverDuring(uploadMarket(aws.client, SAMPLE)),
      uploadMarket(embedded.client, SAMPLE),
    ]);
    expect(status).toMatchObject({ state: "ready", error: null });
    const rivals = await top(aws, "sample", "harbour-view");
    expect(rivals).toHaveLength(10);
    expect(rivals).toEqual(await top(embedded, "sample", "harbour-view"));

    const question = { item: "harbour-view", rival: rivals[0].id };
    const { version, ...versus } = await aws.client.get("/v1/markets/sample/versus", question);
    expect(version).toBe(status.version);
    expect(JSON.stringify(versus)).toMatch(/"praise":\["\w/);
    expect(await embedded.client.get("/v1/markets/sample/versus", question)).toMatchObject(versus);
  });

  it("signs an address for the announced size alone", async () => {
    const { items } = await deployed().client.post("/v1/drafts", { items: announced("a.csv", "a,b") });
    expect((await fetch(items.url, { method: "PUT", body: "a,b,c" })).status).toBe(403);
  });

  it("leaves out an item that is saved as not a rival, until it is let back", async () => {
    const aws = deployed();
    await upload(aws, "paper", PAPER_MARKET);
    const rivals = async () => (await top(aws, "paper", "Hilton")).map(({ id }) => id);
    await aws.client.request("PUT", "/v1/markets/paper/not-rivals", { query: { rival: "Marriot" } });
    expect(await rivals()).toEqual(["Westin"]);
    await aws.client.request("DELETE", "/v1/markets/paper/not-rivals", { query: { rival: "Marriot" } });
    expect(await rivals()).toEqual(["Westin", "Marriot"]);
  });

  it("drafts a market file", async () => {
    const aws = deployed();
    const table = reviewedMarket()["inns.csv"];
    const { id, items } = await aws.client.post("/v1/drafts", { items: announced("inns.csv", table) });
    await put(items.url, table);
    const job = await aws.client.post(`/v1/drafts/${id}`, { items: "inns.csv" });
    await aws.deliver();
    expect((await aws.client.finish(job)).result.definition.features).toHaveProperty("price");
  });

  it("exports the version that was asked of, even after another is published, as a download", async () => {
    const aws = deployed();
    const { version } = await upload(aws, "exported", PAPER_MARKET);
    const job = await aws.client.post("/v1/markets/exported/exports");
    await upload(aws, "exported", reviewedMarket());
    await aws.deliver();
    const { result, files } = await aws.client.finish(job);
    expect(result).toMatchObject({ version, rows: 6 });
    const download = await fetch(files[0].url);
    expect(download.headers.get("content-disposition")).toBe('attachment; filename="exported-top-10-by-overlap.csv"');
    expect(await download.text()).toContain("Marriot");
  });

  it("spreads a large export over functions, through lost messages and a new version, and cancels another", async () => {
    const aws = deployed();
    await upload(aws, "large", reviewedMarket({ items: 17_000 }));
    const start = () => aws.client.post("/v1/markets/large/exports", { k: 1 });
    const [job, unwanted] = [await start(), await start()];
    await aws.deliver({ only: ["jobs"] });
    for (let more = 0; more <= MAX_EARLIER_VERSIONS; more++) await upload(aws, "large", PAPER_MARKET);
    await aws.lose("job-parts");
    await aws.tick("housekeeper", 21 * MINUTE);
    await aws.client.post(`/v1/jobs/${unwanted.id}/cancel`);
    await aws.data.put(`jobs/${unwanted.id}/scratch/late`, Buffer.from("late"));
    await aws.deliver({ only: ["job-parts"] });
    await aws.deliver();
    expect((await aws.client.finish(job)).result).toMatchObject({ items: 17_000, rows: 17_000 });
    expect(await storedOf(aws, unwanted.id)).toEqual([`jobs ${unwanted.id}`]);
    await aws.client.request("DELETE", "/v1/markets/large");
  });

  it("drops the work of an upload that is replaced, and names the place of a fault", async () => {
    const aws = deployed();
    await uploadUpToMining(aws, "replaced");
    await announce(aws, "replaced", reviewedMarket());
    await aws.deliver({ only: ["parts"] });
    expect(await aws.data.list("markets/replaced/")).toEqual([]);

    const second = await uploadUpToMining(aws, "replaced");
    const faulty = { ...reviewedMarket(), "inns.csv": "id,name,price\na0,Inn,80\na1,Lodge,dear\n" };
    const { error } = await upload(aws, "replaced", faulty, { to: "failed", only: ["uploads"] });
    expect(error).toMatchObject({ file: "inns.csv", row: 3, column: "price" });
    expect(await storedOf(aws, second.upload)).toEqual([]);
  });

  it("fetches a source's reviews when they are due", async () => {
    const aws = deployed();
    await upload(aws, "fetched", reviewedMarket({ reviews: 20 }));
    const { url } = await site({ "*": reviewedMarket({ reviews: 30 })["reviews.csv"] });
    await aws.client.post("/v1/markets/fetched/sources", { url: `${url}reviews.csv?key=made-up secret` });
    await aws.tick("scheduler");
    await aws.deliver();
    expect(await aws.client.get("/v1/markets/fetched")).toMatchObject({ state: "ready", reviews: 30 });
    await aws.client.request("DELETE", "/v1/markets/fetched");
  });

  it("deletes a market with all of its data, and what a job in flight still writes", async () => {
    const aws = deployed();
    const done = await furnish(aws, "deleted");
    const late = await aws.client.post("/v1/markets/deleted/exports");
    await aws.client.request("DELETE", "/v1/markets/deleted");
    await aws.data.put(`jobs/${late.id}/files/late.csv`, Buffer.from("late"));
    await aws.deliver();
    await expect(top(aws, "deleted", "Hilton")).rejects.toThrow("There is no market");
    expect(await storedOf(aws, "deleted")).toEqual(["markets deleted"]);
    expect([...(await storedOf(aws, done.id)), ...(await storedOf(aws, late.id))]).toEqual([]);
  });
}

/** Does what `aws s3 sync` does. Gives the check of its outcome, so that other tests can fill the quiet minute. */
export async function beginSync(aws: Deployment) {
  const files = reviewedMarket();
  const sync = (name: string, content: string) => aws.uploads.put(`markets/synced/${name}`, Buffer.from(content));
  const status = () => aws.client.get("/v1/markets/synced").catch(() => ({}));
  await sync("reviews.csv", files["reviews.csv"]);
  await sync("market.yaml", files["market.yaml"].replace("inns.csv", "our inns+cafés.csv"));
  await aws.deliverUntil(async () => String((await status()).missing) === "our inns+cafés.csv");
  const lastFileAt = Date.now();
  await sync("our inns+cafés.csv", files["inns.csv"]);
  await aws.deliverUntil(async () => (await status()).missing?.length === 0);

  return async () => {
    await aws.deliverUntil(async () => (await status()).state === "ready");
    const { publishedAt, reviews } = await status();
    expect(Date.parse(publishedAt) - lastFileAt).toBeGreaterThan(aws.environment.COMPSET_QUIET_SECONDS * 1000);
    expect(reviews).toBe(60);
    expect(await top(aws, "synced", "a0")).toHaveLength(5);

    const more = reviewedMarket({ reviews: 70 })["reviews.csv"];
    const added = await aws.client.post("/v1/markets/synced/reviews", { files: [announced("more.csv", more)] });
    await put(added.files[0].url, more);
    await aws.deliverUntil(async () => (await status()).reviews === 70, BUILDING);
    const job = await aws.client.post("/v1/markets/synced/drafts");
    await aws.deliver({ only: ["jobs"] });
    expect((await aws.client.finish(job)).result.definition.items.file).toBe("our inns+cafés.csv");
  };
}

export function housekeeping(deployed: () => Deployment) {
  it("restarts a build and a job whose messages were lost", async () => {
    const aws = deployed();
    await uploadUpToMining(aws, "stalled");
    const job = await aws.client.post("/v1/markets/paper/exports");
    await Promise.all([aws.lose("parts"), aws.lose("jobs")]);
    await aws.tick("housekeeper", 21 * MINUTE);
    await aws.deliver();
    expect(await aws.client.get("/v1/markets/stalled")).toMatchObject({ state: "ready" });
    expect(await aws.client.get(`/v1/jobs/${job.id}`)).toMatchObject({ state: "done" });
  });

  it("finishes a deletion that was cut short", async () => {
    const aws = deployed();
    const job = await furnish(aws, "halfway");
    aws.recorder.breaks = ({ caller, action }) => caller === "markets" && action === "dynamodb:Query";
    await expect(aws.client.request("DELETE", "/v1/markets/halfway")).rejects.toThrow("Something went wrong");
    await aws.tick("housekeeper");
    expect(await storedOf(aws, "halfway")).toEqual(["markets halfway"]);
    expect(await storedOf(aws, job.id)).toEqual([]);
  });

  it("leaves only what is being served or can be brought back, two days on", async () => {
    const aws = deployed();
    for (const name of ["housekeeper", "scheduler"]) await aws.tick(name, 2 * DAY);
    const listed = (await aws.client.get("/v1/markets")).markets;
    const markets = await Promise.all(listed.map(({ market }) => aws.client.get(`/v1/markets/${market}`)));
    const isServed = (key: string) =>
      markets.some(
        (status) =>
          key === `markets ${status.market}` ||
          [status, ...status.earlier].some(({ version }) => key.includes(`/${version}`)),
      );
    const rest = (await aws.stored()).filter((key) => !isServed(key) && !key.startsWith("markets/synced/"));
    expect(rest).toEqual([]);
    expect(await top(aws, "exported", "a0")).toHaveLength(5);
  });
}
