import { join } from "node:path";
import { mean } from "../../../lib/core/sums.ts";
import { servedBy, sharedCustomers } from "../../../lib/markets/engine/answers/ranking.ts";
import { competitors, type Market, type RankingName } from "../../../lib/markets/engine/index.ts";
import { Scope } from "../../../lib/markets/engine/scope/scope.ts";
import type { FeatureDefinition } from "../../../lib/markets/market-file/definition.ts";
import {
  coStayTrials,
  kilometres,
  type Listing,
  readCity,
  type Scorer,
  standardError,
  trialScores,
  writeWithoutRepeatGuests,
} from "./co-stay.ts";
import { ablations, type MinedMarket, minedMarket } from "./mined-market.ts";
import { drafted, scratchFolder } from "./real-markets.ts";
import { best, draw } from "./statistics.ts";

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

function scorerOf(market: Market, by: RankingName): Scorer {
  return (row, candidates) => {
    if (by === "closest") {
      const served = servedBy(market, { row });
      const customers = served && sharedCustomers(market, { row }, served);
      customers?.prepare(candidates);
      return market.closeness.to({ row }, customers).of;
    }
    const found = market.index.search({ target: row, k: candidates.length, candidates }).competitors;
    const scores = new Map(found.map((rival) => [rival.item, by === "overlap" ? rival.overlap : rival.headToHead]));
    return (rival) => scores.get(rival) ?? 0;
  };
}

function served(name: string, market: Market, by: RankingName, scope: "on" | "off" = "on"): Ranking {
  const { items } = market;
  return {
    name,
    scorer(row, candidates) {
      const score = scorerOf(market, by)(row, candidates);
      const rules = new Scope(market, { row }, { scope }, by);
      return (rival) => score(rival) + (rules.against(rival).length === 0 ? IN_SCOPE : 0);
    },
    list: (item) =>
      competitors(market, { item: items.id(item), by, scope }).competitors.map(({ id }) => items.rowOf(id) as number),
  };
}

function rankings(mined: MinedMarket, listings: Listing[]): Ranking[] {
  const market = mined.build();
  // A missing price is as far from any other as prices get.
  const priceGap = (a: Listing, b: Listing) =>
    a.price > 0 && b.price > 0 ? Math.abs(Math.log(a.price / b.price)) : 10;
  const ruleOfThumb = (a: Listing, b: Listing) =>
    2 * Number(a.roomType === b.roomType) - priceGap(a, b) - kilometres(a, b) / 10;
  const byNeeds = () => [
    served("overlap, values as in the paper, no scope", asInThePaper(mined), "overlap", "off"),
    served("overlap", market, "overlap"),
    served("head-to-head", market, "head-to-head"),
  ];
  return [
    ...(market.hasSegments ? byNeeds() : []),
    ...ablations(mined).map(([name, ablated]) => served(name, ablated, "closest")),
    { name: "rule of thumb", scorer: (item) => (rival) => ruleOfThumb(listings[item], listings[rival]) },
    served("closest", market, "closest"),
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

/** Checks rankings against guests who stayed at two listings of different hosts, whose reviews no ranking sees. */
export async function checkCity(folder: string): Promise<void> {
  const reviews = join(scratchFolder(), "reviews.csv");
  await writeWithoutRepeatGuests(folder, reviews);
  const mined = await minedMarket(await drafted(folder, ["listings.csv", reviews]));
  const { listings, guests } = await readCity(folder, mined.plan.ids);
  const trials = draw(coStayTrials(listings, guests), MOST_TRIALS);
  if (trials.length === 0) throw new Error("No guest stayed at two priced listings of different hosts.");

  const rows = rankings(mined, listings).map((ranking) => ({ ranking, scores: trialScores(trials, ranking.scorer) }));
  console.log(`${listings.length} listings; ${trials.length} ordered pairs share a guest.\n`);
  console.log(`${"Ranking".padEnd(44)}Most frequent rival   Co-stay AUC`);
  for (const { ranking, scores } of rows) {
    const share = `${(100 * mostFrequentRival(ranking, [...listings.keys()])).toFixed(1)}%`;
    const auc = `${mean(scores).toFixed(3)} ± ${standardError(trials, scores).toFixed(3)}`;
    console.log(`${ranking.name.padEnd(44)}${share.padStart(19)}   ${auc}`);
  }
  const [thumb, ours] = rows.slice(-2);
  const lead = ours.scores.map((score, at) => score - thumb.scores[at]);
  console.log(
    `\nClosest less the rule of thumb: ${mean(lead).toFixed(3)} ± ${standardError(trials, lead).toFixed(3)} (one standard error).`,
  );
}
