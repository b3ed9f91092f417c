import { rm } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { measure, readSets } from "../../scripts/evaluation/matches.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";

it("scores sure pairs among the labelled and among all, and the queue's first", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const shop = ["Mug", "Jug", "Pan", "Mat"].map((title) => ({ title, price: "5" }));
  const same = [0, 1, 2].map((at) => [at, at]);
  await writeFiles(folder, { "matches/a.json.gz": gzipSync(JSON.stringify({ ours: shop, theirs: shop, same })) });
  const pair = (ours, theirs) => ({ ours: `o${ours}`, theirs: `t${theirs}` });
  const found = { sure: [pair(0, 0), pair(1, 2), pair(3, 3)], doubtful: [pair(2, 2)] };
  expect(measure([...readSets(folder).values()], () => found)).toEqual({
    right: 0.5,
    rightOfAll: 0.333,
    found: 0.333,
    foundOrFirst: 0.667,
    queued: 1,
  });
});
