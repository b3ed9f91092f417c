import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { buildSearchIndex } from "../../lib/markets/engine/search/build/build.ts";
import { openSearchIndex } from "../../lib/markets/engine/search/open.ts";
import { ALGORITHMS } from "../../lib/markets/engine/search/types.ts";
import { buildMarketFromFile } from "../../lib/markets/indexing/local.ts";
import { REAL_MARKETS, type RealMarket, realMarket } from "../evaluation/markets/real-markets.ts";
import { type BenchMarket, measure, timed } from "./measure.ts";
import { searchIndexOf } from "./scan.ts";
import { generateSetShape, generateShape, SET_SHAPES, SHAPES } from "./shapes.ts";

const WARM_UP_ITEMS = 20_000;
const ALL_SHAPES = { ...SHAPES, ...SET_SHAPES };

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

const program = new Command("npm run bench --")
  .description("Times top-k searches against a brute-force scan, and checks that all their answers agree.")
  .argument("[DATA_FOLDER]", "a folder with the real markets under markets/")
  .addOption(new Option("--markets <names...>", "real markets (default: cameras foods)").choices(REAL_MARKETS))
  .addOption(new Option("--shapes <names...>", "the made-up markets to run").choices(Object.keys(ALL_SHAPES)))
  .addOption(new Option("--algorithms <names...>", "the algorithms to run").choices(ALGORITHMS))
  .option("--items <counts...>", "run each shape at these sizes", (text, all: number[] = []) => [...all, count(text)])
  .option("--targets <count>", "random items to ask about", count, 200)
  .option("--scans <count>", "how many of them to scan as well", count, 20)
  .option("--warm-up <ms>", "how long to run each kind of query before timing it", count, 400)
  .option("--narrowed", "add head-to-head queries with a scope, an audience and a what-if item")
  .option("--sweep", "try k from 1 to half the market, under both rankings")
  .option("--cpu", "measure processor time, for a busy machine")
  .parse();
const options = program.opts();
// npm runs scripts in the package's folder, and paths are meant from where the user stands.
const dataFolder = program.args[0] && resolve(process.env.INIT_CWD ?? ".", program.args[0]);
if (options.markets && !dataFolder) program.error("--markets needs DATA_FOLDER, before the options.");

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
const clock = options.cpu ? processorMs : () => performance.now();

function shapeMarket(name: string, items: number): BenchMarket {
  const generate = (items: number) =>
    name in SET_SHAPES ? generateSetShape({ ...SET_SHAPES[name], items }) : generateShape({ ...SHAPES[name], items });
  buildSearchIndex(generate(Math.min(items, WARM_UP_ITEMS)));
  const input = generate(items);
  const [stored, buildMs] = timed(clock, () => buildSearchIndex(input));
  const [index, openMs] = timed(clock, () => openSearchIndex(stored));
  const indexBytes = Object.values(stored.sections).reduce((sum, section) => sum + section.byteLength, 0);
  return { name, index, needs: stored.header.needs, buildMs, openMs, indexBytes };
}

async function minedMarket(name: RealMarket): Promise<BenchMarket> {
  const built = await buildMarketFromFile(await realMarket(name, dataFolder));
  return { name: `real ${name}`, ...searchIndexOf(built.index) };
}

const { targets, scans, warmUp, sweep = false, narrowed = false, algorithms = [...ALGORITHMS] } = options;
const settings = { clock, algorithms, targets, scans, warmUpMs: warmUp, sweep, narrowed };
let disagreements = 0;
for (const name of options.shapes ?? (options.markets ? [] : Object.keys(ALL_SHAPES))) {
  for (const items of options.items ?? [ALL_SHAPES[name].items]) {
    disagreements += measure(shapeMarket(name, items), settings);
  }
}
for (const name of options.markets ?? (dataFolder && !options.shapes ? ["cameras", "foods"] : [])) {
  disagreements += measure(await minedMarket(name), settings);
}
console.log(disagreements === 0 ? "\nAll answers agree." : `\n${disagreements} answers disagree.`);
if (disagreements > 0) process.exitCode = 1;
