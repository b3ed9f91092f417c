import { readdirSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, it, onTestFinished } from "vitest";
import { addReviews } from "../../lib/clients/api-client/upload.ts";
import { runWatch } from "../../lib/clients/api-client/watch-runs.ts";
import { ensureSecrets } from "../../lib/hosts/embedded/secrets.ts";
import manifest from "../../package.json" with { type: "json" };
import { reviewedMarket } from "../support/markets.ts";
import { startTestService, temporaryFolder, writeFiles } from "../support/service.ts";
import { comparable, FIXTURES, servePotteries } from "./frozen.ts";

const releases = readdirSync(FIXTURES).flatMap((name) => /^(.*)\.zip$/.exec(name)?.[1] ?? []);

/**
 * Release 0.2.0 marked some sentences as unsure, and left them out of a phrase's count. One of its verdicts was too
 * narrow to stand among six topics, and it worded a likeness of needs as if customers had been counted.
 */
function sinceChanged(name, value) {
  if (name === "sure") return undefined;
  if (typeof value === "string")
    return value.replace("of their customers in common", "alike in the customers that they can serve");
  if (value?.gap === -0.0856508028) return { ...value, verdict: "level" };
  if (!value?.phrase) return value;
  return { ...value, count: expect.toSatisfy((count) => count >= value.count) };
}

it("this release has a frozen data folder", () => {
  expect(releases, "Run: npx tsx scripts/freeze-stored-data.ts").toContain(manifest.version);
});

it.each(releases)("the data folder of release %s gives the same answers, and work goes on in it", async (release) => {
  const read = (extension) => readFile(new URL(`${release}.${extension}`, FIXTURES));
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFiles(folder, unzipSync(await read("zip")));
  const service = await startTestService({ folder, allowHosts: ["127.0.0.1"] });
  onTestFinished(() => service.close());
  const { client } = service;
  expect(await ensureSecrets(service.layout)).toMatchObject({ admin: "frozen-admin", read: "frozen-read" });

  // A later release may add members to an answer.
  for (const [route, answer] of Object.entries(JSON.parse(await read("json"), sinceChanged))) {
    expect(comparable(await client.get(route)), route).toMatchObject(answer);
  }

  const brief = await client.get("/v1/markets/inns/brief", { item: "a0" });
  const { values } = await client.get("/v1/markets/inns/item", { item: "a0" });
  const { feature, mentions, positive } = brief.opinions.topics[0];
  expect(mentions).toBeGreaterThan(0);
  expect(values).toContainEqual(expect.objectContaining({ feature, mentions, positive }));
  if (release === "0.1.0")
    expect(brief.trend).toMatchObject({ periods: [], notes: [expect.stringContaining("Upload it again")] });

  const sites = await servePotteries();
  onTestFinished(sites.close);
  sites.price = 10;
  const { run, sites: reported } = await runWatch(client, "pots");
  expect(run.id).toBe(3);
  expect(reported).toMatchObject([{ first: false, prices: [{ from: 12, to: 10 }], added: [], changed: [] }]);
  expect(JSON.stringify(reported[0].unexpected)).not.toContain('"raku"');

  const before = await client.get("/v1/markets/inns");
  await writeFiles(folder, { "more.csv": "id,inn,text\nnew,a0,The staff were lovely.\n" });
  expect((await addReviews(client, "inns", [join(folder, "more.csv")])).reviews).toBe(before.reviews + 1);
  expect((await client.post("/v1/markets/inns/restore", {})).version).toBe(before.version);

  await service.upload(reviewedMarket({ items: 4 }));
  const { competitors } = await client.get("/v1/markets/inns/competitors", { item: "a0" });
  expect(competitors.map(({ id }) => id).sort()).toEqual(["a1", "a2"]);
});
