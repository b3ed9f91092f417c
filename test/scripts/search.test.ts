import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { inPackage } from "../../lib/platform/package-root.ts";
import { compset } from "../support/command.ts";
import { reviewedMarket } from "../support/markets.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";

async function run(script: string, ...args: string[]) {
  const command = [process.execPath, "--import", "tsx", inPackage("scripts", script)];
  const { status, stdout, stderr } = await compset(args, { command });
  expect(status, stderr).toBe(0);
  return stdout;
}

it("times every algorithm against a scan, and finds that they agree", async () => {
  const options = "--shapes recipes pairwise tags --items 200 --targets 2 --scans 2 --warm-up 1 --narrowed --cpu";
  const output = await run("bench/run.ts", ...options.split(" "));
  expect(output).toMatch(/pairwise: 200 items.*head-to-head top-10 +naive.*what if.*All answers agree/s);
});

it("times an upload, warm requests and a cold start", async () => {
  const output = await run("bench/service/run.ts", ..."--shapes flat --items 20 --requests 2 --starts 1".split(" "));
  expect(output).toMatch(/flat: 20 items.*upload to ready: \d.*over HTTP: \d.*first answer: \d+ ms.*pyramid \d+ MB/s);
});

it("reruns the paper's experiments on a market file", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFiles(folder, reviewedMarket());
  const [market, plots] = ["market.yaml", "plots"].map((name) => join(folder, name));
  const output = await run("evaluation/run.ts", "experiments", market, "--out", plots, "--targets", "2");
  expect(output).toMatch(/inns: 6 items.*Time for an item's top k.*name another item/s);
  expect(await readdir(plots)).toEqual(expect.arrayContaining(["time.svg", "pruning.svg", "neighbours.svg"]));
});
