import { existsSync } from "node:fs";
import { join } from "node:path";
import { competitors, type Market, type RankingName } from "../../lib/markets/engine/index.ts";
import { Scope } from "../../lib/markets/engine/scope/scope.ts";
import { readMarketFile } from "../../lib/markets/indexing/local.ts";
import type { FeatureDefinition } from "../../lib/markets/market-file/definition.ts";
import {
  coStayTrials,
  kilometres,
  type Listing,
  readCity,
  type Scorer,
  standardError,
  trialScores,
} from "./markets/co-stay.ts";
import { type MinedMarket, minedMarket } from "./markets/mined-market.ts";
import { AIRBNB_MARKET_FILE } from "./markets/real-markets.ts";
import { best, draw, mean, valueDistance } from "./markets/statistics.ts";

/** These keep a run on a large city to minutes. Albany is below both. */
const MOST_TRIALS = 20_000;
const MOST_LISTS = 1000;
/** Added to a score from 0 to 1, it puts what is in scope above all that is not. */
const IN_SCOPE = 2;

interface Ranking {
  name: string;
  scorer: Scorer;
  /** An item's top ten. The default is to sort the market by score. */
  list?(item: number): number[];
}

/** The paper's values: numbers linear between the market's extremes, plain shares, and no need that goes unsaid. */
function asInThePaper({ plan, input, build }: MinedMarket): Market {
  const features = Object.entries(plan.definition.features).map(([name, feature]): [string, FeatureDefinition] => {
    const cells = input.cells.get(name);
    const plain = { ...feature, always: false };
    if (plain.type !== "numeric" || cells?.type !== "numeric") return [name, plain];
    const known = cells.numbers.filter((number) => !Number.isNaN(number)).sort();
    return [name, { ...plain, demand: undefined, range: [known[0], Math.max(known[0] + 1, known[known.length - 1])] }];
  });
  return build({ features: Object.fromEntries(features), opinions: "paper" });
}

function served(name: string, market: Market, by: RankingName, scope: "on" | "off"): Ranking {
  const { items } = market;
  return {
    name,
    scorer(item, candidates) {
      const found = market.index.search({ target: item, k: candidates.length, candidates }).competitors;
      const scores = new Map(found.map((rival) => [rival.item, by === "overlap" ? rival.overlap : rival.headToHead]));
      const { admit } = new Scope(market, { row: item }, { scope }).filter();
      return (rival) => (scores.get(rival) ?? 0) + (admit?.(rival) ? IN_SCOPE : 0);
    },
    list: (item) =>
      competitors(market, { item: items.id(item), by, scope }).competitors.map(({ id }) => items.rowOf(id) as number),
  };
}

function rankings(mined: MinedMarket, listings: Listing[]): Ranking[] {
  const market = mined.build();
  const distance = valueDistance(market);
  const headToHead = served("head-to-head on the same values", market, "head-to-head", "off");
  // A missing price is as far from any other as prices get.
  const priceGap = (a: Listing, b: Listing) =>
    a.price > 0 && b.price > 0 ? Math.abs(Math.log(a.price / b.price)) : 10;
  const alike = (a: Listing, b: Listing) =>
    a.roomType === b.roomType && priceGap(a, b) <= Math.log(1.5) + 1e-12 && kilometres(a, b) <= 5;
  const ruleOfThumb = (a: Listing, b: Listing) =>
    2 * Number(a.roomType === b.roomType) - priceGap(a, b) - kilometres(a, b) / 10;
  return [
    served("overlap, values as in the paper", asInThePaper(mined), "overlap", "off"),
    served("overlap, smoothed opinions and rank scale", market, "overlap", "off"),
    { name: "nearest neighbour (L1) on the same values", scorer: (item) => (rival) => -distance(item, rival) },
    headToHead,
    {
      name: "head-to-head, same room type, price within 50%, within 5 km",
      scorer(item, rivals) {
        const score = headToHead.scorer(item, rivals);
        return (rival) => score(rival) + IN_SCOPE * Number(alike(listings[item], listings[rival]));
      },
    },
    {
      name: "rule of thumb, with no reviews",
      scorer: (item) => (rival) => ruleOfThumb(listings[item], listings[rival]),
    },
    served("Compset: head-to-head in the market file's scope", market, "head-to-head", "on"),
  ];
}

/** The share of top-ten lists that hold the most frequent rival. */
function mostFrequentRival({ scorer, list }: Ranking, rows: number[]): number {
  const asked = draw(rows, MOST_LISTS);
  const counts = new Map<number, number>();
  for (const item of asked) {
    const others = rows.filter((row) => row !== item);
    const rivals = list?.(item) ?? best(others, 10, scorer(item, others));
    for (const rival of rivals) counts.set(rival, (counts.get(rival) ?? 0) + 1);
  }
  return Math.max(...counts.values()) / asked.length;
}

/**
 * Checks rankings against guests who stayed at two listings of different hosts. The folder is the data folder, or any
 * that holds a city's listings.csv and reviews.csv.gz. A further argument names another market file.
 */
export async function evaluate(dataFolder: string, [marketFile = AIRBNB_MARKET_FILE]: string[]): Promise<void> {
  const folder = existsSync(join(dataFolder, "listings.csv")) ? dataFolder : join(dataFolder, "markets", "albany");
  const mined = await minedMarket({ ...(await readMarketFile(marketFile)), folder });
  const { listings, guests } = await readCity(folder, mined.plan.ids);
  const trials = draw(coStayTrials(listings, guests), MOST_TRIALS);
  if (trials.length === 0) throw new Error("No guest stayed at two priced listings of different hosts.");

  const rows = rankings(mined, listings).map((ranking) => ({ ranking, scores: trialScores(trials, ranking.scorer) }));
  console.log(`${listings.length} listings; ${trials.length} ordered pairs share a guest.\n`);
  console.log(`${"Ranking".padEnd(62)}Most frequent rival   Co-stay AUC`);
  for (const { ranking, scores } of rows) {
    const share = `${(100 * mostFrequentRival(ranking, [...listings.keys()])).toFixed(1)}%`;
    const auc = `${mean(scores).toFixed(3)} ± ${standardError(trials, scores).toFixed(3)}`;
    console.log(`${ranking.name.padEnd(62)}${share.padStart(19)}   ${auc}`);
  }
  const [thumb, ours] = rows.slice(-2);
  const lead = ours.scores.map((score, at) => score - thumb.scores[at]);
  console.log(
    `\nCompset less the rule of thumb: ${mean(lead).toFixed(3)} ± ${standardError(trials, lead).toFixed(3)} (one standard error).`,
  );
}
