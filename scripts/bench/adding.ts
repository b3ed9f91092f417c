import { statSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { wholeNumber } from "../../lib/clients/command/options.ts";
import { percent, whole } from "../../lib/core/wording.ts";
import { withAddedReviews } from "../../lib/markets/draft/added-reviews.ts";
import { openMarket } from "../../lib/markets/engine/index.ts";
import { assembleMarket } from "../../lib/markets/indexing/assemble/assemble.ts";
import { readMarketFile } from "../../lib/markets/indexing/local.ts";
import { minePart } from "../../lib/markets/indexing/mine/mine-part.ts";
import type { MinedPart } from "../../lib/markets/indexing/mine/parts.ts";
import { prepareMarket } from "../../lib/markets/indexing/prepare.ts";
import type { MarketDefinition } from "../../lib/markets/market-file/definition.ts";
import { fileSource } from "../../lib/markets/tables/index.ts";
import { languageModel } from "../../lib/platform/model/language-model.ts";
import { writeCity, writeMoreReviews } from "./service/city.ts";

const program = new Command("npm run bench:adding --")
  .description("Compares the processor time of adding 1% more reviews with that of a whole build, stage by stage.")
  .argument("<CITY_FOLDER>", "a folder with Inside Airbnb's listings.csv and reviews.csv.gz")
  .option("--reviews <count>", "repeat the city until it has this many", wholeNumber(1, 10_000_000), 1_000_000)
  .parse();

const folder = await mkdtemp(join(tmpdir(), "compset-adding-"));
const open = (name: string) => ({ ...fileSource(join(folder, name), name), size: statSync(join(folder, name)).size });
const mined: MinedPart[] = [];

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function build(title: string, define: () => Promise<MarketDefinition>, earlier?: Uint8Array) {
  const times = [cpuSeconds()];
  const parts = new Map<number, Uint8Array>();
  const savePart = async (number: number, bytes: Uint8Array) => void parts.set(number, bytes);
  const { plan, minerSetup, checkpoint } = await prepareMarket({ definition: await define(), open, savePart, earlier });
  times.push(cpuSeconds());
  for (const [number, part] of parts) mined[number] = await minePart(minerSetup, part, languageModel);
  parts.clear();
  times.push(cpuSeconds());
  const { index, history, report } = await assembleMarket(plan, mined);
  let bytes = index.length;
  for await (const [, file] of history?.() ?? []) bytes += file.length;
  times.push(cpuSeconds());
  const stages = ["reading", "mining", "indexing"].map(
    (stage, at) => `${stage} ${(times[at + 1] - times[at]).toFixed(1)} s`,
  );
  console.log(`${title}: ${whole(report.reviews)} reviews, ${whole(bytes / 2 ** 20)} MB; ${stages.join(", ")}`);
  return { index, checkpoint, reviews: report.reviews, seconds: times[3] - times[0] };
}

try {
  const [source] = program.args;
  const { definition } = await readMarketFile(await writeCity(source, folder, program.opts().reviews));
  const first = await build("Whole", async () => definition);
  await writeMoreReviews(source, join(folder, "more.csv"), Math.ceil(first.reviews / 100));
  const withMore = () => withAddedReviews(openMarket(first.index), [open("more.csv")]);
  const second = await build("Added", withMore, first.checkpoint);
  console.log(`Adding took ${percent(second.seconds / first.seconds)} of the whole.`);
} finally {
  await rm(folder, { recursive: true });
}
