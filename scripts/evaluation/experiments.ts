import { mkdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type LocalMarket, readMarketFile } from "../../lib/markets/indexing/local.ts";
import { minedMarket } from "./markets/mined-market.ts";
import { type Chart, drawChart, type Point } from "./markets/plots.ts";
import { REAL_MARKETS, realMarket } from "./markets/real-markets.ts";
import { type Comparisons, comparisons, convergence } from "./markets/review-experiments.ts";
import * as search from "./markets/search-experiments.ts";
import { draw } from "./markets/statistics.ts";

const EXPERIMENTS = [
  search.layers,
  search.times,
  search.orderings,
  search.pruning,
  search.rareSegments,
  search.topCandidates,
  search.nearestNeighbours,
  convergence,
];

const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

function printResult({ chart, points }: search.Result): void {
  const row = (label: string, values: number[]) =>
    console.log(`  ${label.padEnd(26)}${values.map((value) => figure(value).padStart(11)).join("")}`);
  console.log(`\n${chart.title} (${chart.y})`);
  row(chart.x, [...new Set(points.map(({ x }) => x))]);
  for (const name of new Set(points.map(({ series }) => series))) {
    row(
      name,
      points.filter(({ series }) => series === name).map(({ y }) => y),
    );
  }
}

function printComparisons({ reviews, naming, comparing, pairs, pairsCompared }: Comparisons): void {
  const part = (count: number, whole: number) => `${count.toLocaleString("en")} (${figure((100 * count) / whole)}%)`;
  console.log(`\nOf ${reviews.toLocaleString("en")} different texts, ${part(naming, reviews)} name another item`);
  console.log(
    `and ${part(comparing, reviews)} compare with one. Pairs of names compared: ${part(pairsCompared, pairs)}.`,
  );
}

async function* marketsAt(path: string): AsyncGenerator<LocalMarket> {
  if ((await stat(path)).isFile()) yield readMarketFile(path);
  else for (const name of REAL_MARKETS) yield realMarket(name, path);
}

/**
 * Reruns the paper's experiments on a market file, or on the data folder's four markets, with the scope off.
 * `--out` names the folder for the plots, and `--targets` is how many random items are asked about.
 */
export async function evaluate(path: string, args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { out: { type: "string", default: "plots" }, targets: { type: "string", default: "40" } },
  });
  if (!/^[1-9]\d*$/.test(values.targets)) throw new Error("--targets takes a whole number above 0.");
  const charts = new Map<string, { chart: Chart; points: (Point & { market: string })[] }>();

  for await (const local of marketsAt(path)) {
    const mined = await minedMarket(local);
    const market = mined.build();
    const { itemCount, segmentCount, layerSizes } = market.index;
    const name = local.definition.market;
    const size = `${itemCount} items, ${market.features.length} features, ${market.needs.length} needs`;
    console.log(`\n== ${name}: ${size}, ${segmentCount} segments, ${layerSizes.length} layers`);

    const subject = { mined, market, targets: draw([...market.items.rowsById], Number(values.targets)) };
    for (const experiment of EXPERIMENTS) {
      for (const { chart, points } of experiment(subject).filter((result) => result.points.length > 0)) {
        printResult({ chart, points });
        const earlier = charts.get(chart.name)?.points ?? [];
        charts.set(chart.name, { chart, points: [...earlier, ...points.map((point) => ({ ...point, market: name }))] });
      }
    }
    const compared = await comparisons(local, mined);
    if (compared) printComparisons(compared);
  }

  await mkdir(values.out, { recursive: true });
  for (const [name, { chart, points }] of charts)
    await writeFile(join(values.out, `${name}.svg`), drawChart(chart, points));
  console.log(`\n${charts.size} plots are in ${values.out}.`);
}
