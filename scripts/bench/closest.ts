import { join } from "node:path";
import { parseArgs } from "node:util";
import { csvLine } from "../../lib/core/csv-writer.ts";
import { whole } from "../../lib/core/wording.ts";
import { exportEntries } from "../../lib/markets/engine/answers/export.ts";
import { exportColumns } from "../../lib/markets/engine/answers/export-columns.ts";
import { rank } from "../../lib/markets/engine/answers/ranking.ts";
import {
  buildIndex,
  competitors,
  type Market,
  type MarketInput,
  openMarket,
  portfolio,
  type RankingName,
} from "../../lib/markets/engine/index.ts";
import { minedMarket } from "../evaluation/markets/mined-market.ts";
import { drafted } from "../evaluation/markets/real-markets.ts";
import { figure } from "./measure.ts";
import { recipesScanMs } from "./recipes-scan.ts";
import { type Layout, repeated } from "./repeated.ts";

// The closest ranking on real markets repeated to size: a top-10 among places, and a portfolio and an export of listings.

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    places: { type: "string", default: "100000,1000000" },
    listings: { type: "string", default: "5000,50000" },
    layouts: { type: "string", default: "dense,tiled" },
    scan: { type: "string", default: "100000" },
    targets: { type: "string", default: "2000" },
  },
});
if (positionals.length !== 1) throw new Error("Name the data folder, which holds markets/vermont and markets/albany.");
const sizes = (list: string) => list.split(",").map(Number).filter(Boolean);
const targets = Number(values.targets);
const PORTFOLIO = 200;
const CHECKED = 3;

/** The mean processor time of one call, in milliseconds, after as many again to warm up. */
function meanMs(calls: number, work: (call: number) => unknown): number {
  for (let call = 0; call < calls; call++) work(calls + call);
  const start = process.cpuUsage();
  for (let call = 0; call < calls; call++) work(call);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / calls;
}

const rowFor = ({ items }: Market, call: number) => (call * 104_729) % items.count;

async function original(name: string, files: string[]): Promise<MarketInput> {
  return (await minedMarket(await drafted(join(positionals[0], "markets", name), files))).input;
}

function built(input: MarketInput, count: number, layout: Layout): Market {
  const market = openMarket(buildIndex(repeated(input, count, layout)));
  for (let call = 0; call < CHECKED; call++) {
    const [pruned, scored] = (["cminer++", "naive"] as const).map((algorithm) =>
      JSON.stringify(rank(market, { row: rowFor(market, call) }, { by: "closest", algorithm }).competitors),
    );
    if (pruned !== scored) throw new Error("The search and scoring every item give different lists.");
  }
  return market;
}

async function places(): Promise<void> {
  const input = await original("vermont", ["places.csv"]);
  for (const layout of values.layouts.split(",") as Layout[]) {
    let firstMs: number | undefined;
    for (const count of sizes(values.places)) {
      const market = built(input, count, layout);
      const ms = meanMs(targets, (call) => rank(market, { row: rowFor(market, call) }, { by: "closest" }));
      const loopMs = meanMs(Math.ceil(1e6 / Math.max(count, 1e5)), (call) => {
        const { of } = market.closeness.to({ row: rowFor(market, call) });
        for (let row = 0; row < count; row++) of(row);
      });
      firstMs ??= ms;
      console.log(
        `${whole(count)} places, ${layout}: a top-10 takes ${figure(ms)} ms, ${figure(ms / firstMs)} times the first size's. ` +
          `It is ${figure(scanMs / ms)} times faster than a scan, and ${figure(loopMs / ms)} than a plain loop.`,
      );
    }
  }
}

async function listings(): Promise<void> {
  const input = await original("albany", ["listings.csv", "reviews.csv.gz"]);
  for (const count of sizes(values.listings)) {
    const market = built(input, count, "dense");
    const idFor = (call: number) => market.items.id(rowFor(market, call));
    const calls = Math.ceil(targets / 10);
    const topMs = (by: RankingName) =>
      meanMs(calls, (call) => JSON.stringify(competitors(market, { item: idFor(call), by })));
    const own = Array.from({ length: Math.min(PORTFOLIO, count >> 1) }, (_, call) => idFor(call));
    const pageMs = meanMs(2, () => JSON.stringify(portfolio(market, { items: own, limit: PORTFOLIO })));
    const { cellsOf } = exportColumns(market, { by: "closest" });
    const itemMs = meanMs(calls, (call) =>
      exportEntries(market, rowFor(market, call), { by: "closest" }).map((entry) => csvLine(cellsOf(entry))),
    );
    const [closestMs, overlapMs] = [topMs("closest"), topMs("overlap")];
    console.log(
      `${whole(count)} listings: a top-10 answer takes ${figure(closestMs)} ms by closest and ${figure(overlapMs)} ms by overlap, ` +
        `before any HTTP. A portfolio page of ${own.length} takes ${figure(pageMs)} ms, as much as ${figure(pageMs / closestMs)} ` +
        `of the first. An export would take ${figure((itemMs * count) / 1000)} s, or ${figure((itemMs * count) / scanMs)} scans.`,
    );
  }
}

const scanMs = recipesScanMs(Number(values.scan), meanMs);
console.log(`A scan of recipes takes ${figure(scanMs)} ms.`);
if (sizes(values.places).length > 0) await places();
if (sizes(values.listings).length > 0) await listings();
