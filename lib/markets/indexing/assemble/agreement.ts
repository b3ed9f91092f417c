import { InputError } from "../../../core/errors.ts";
import { percent, whole } from "../../../core/wording.ts";
import { buildIndex, competitors, type FeatureCells, type Market, openMarket } from "../../engine/index.ts";
import { fingerprint } from "../fingerprint.ts";
import type { Plan } from "../plan.ts";
import { SECOND_HALF } from "../read-reviews/distinct-reviews.ts";
import type { Agreement } from "../report.ts";
import { drawItems } from "./draw-items.ts";
import { marketInput } from "./market-input.ts";
import type { MinedReviews } from "./mined-reviews.ts";

/*
 * "Do I have enough reviews?" The market is built twice more, each time from half of the reviews, and the two are
 * asked for the same items' head-to-head rivals. The scope's rules are left out, since a narrow one would make any two lists agree.
 */

const K = 10;
const FEWEST_ITEMS = 5;
const FEWEST_IN_A_HALF = 2;
/** The work is items × segments, for a build and for each list. These bound it, whatever the market's size. */
const POOL = { work: 400e6, least: 500, most: 20_000 };
const LISTS = { work: 4e9, least: 20, most: 100 };
/** How far the halves must get from chance towards full agreement. All the reviews together are steadier than a half. */
const ENOUGH = 0.5;
const NEARLY = 0.25;

const affordable = ({ work, least, most }: typeof POOL, costOfOne: number): number =>
  Math.max(least, Math.min(most, Math.floor(work / costOfOne)));

function cellsOf(cells: FeatureCells, items: number[]): FeatureCells {
  switch (cells.type) {
    case "binary":
      return { ...cells, flags: Uint8Array.from(items, (item) => cells.flags[item]) };
    case "ordinal":
      return { ...cells, positions: Uint16Array.from(items, (item) => cells.positions[item]) };
    case "numeric":
      return { ...cells, numbers: Float64Array.from(items, (item) => cells.numbers[item]) };
    case "categorical": {
      const sets = items.map((item) => [...cells.codes.subarray(cells.starts[item], cells.starts[item + 1])]);
      const starts = new Uint32Array(items.length + 1);
      for (const [at, set] of sets.entries()) starts[at + 1] = starts[at] + set.length;
      return { ...cells, starts, codes: Uint32Array.from(sets.flat()) };
    }
    default:
      return cells;
  }
}

/** Ties go by id, and two lists must not agree for that alone. So each half has the ids in an order of its own. */
const idInHalf = (id: string, half: number): string => `${fingerprint(`${half} ${id}`)[0]} ${id}`;

/** Undefined where the half is too thin to make a market. */
function buildHalf(plan: Plan, mined: MinedReviews, items: number[], half: number): Market | undefined {
  const { scope, portfolio, closest, minCustomers = 0, ...definition } = plan.definition;
  const positions = new Map(items.map((item, position) => [item, position]));
  const smaller: Plan = {
    ...plan,
    definition: { ...definition, items: { ...definition.items, brand: undefined }, minCustomers: minCustomers / 2 },
    ids: items.map((item) => idInHalf(plan.ids[item], half)),
    names: undefined,
    urls: undefined,
    about: plan.about && items.map((item) => plan.about?.[item] ?? ""),
    cells: plan.cells.map(([name, cells]) => [name, cellsOf(cells, items)]),
    variants: plan.variants.map((group) => group.flatMap((item) => positions.get(item) ?? [])),
    segmentRows: plan.segmentRows.map((row) => ({ ...row, customers: row.customers / 2 })),
  };
  try {
    return openMarket(buildIndex(marketInput(smaller, mined.read({ half, items })), { withClosest: false }));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function headToHeadRivals(market: Market | undefined, item: string, k: number): string[] {
  return market?.hasSegments
    ? competitors(market, { item, k, by: "head-to-head" }).competitors.map(({ id }) => id.slice(id.indexOf(" ") + 1))
    : [];
}

const ADVICE = {
  enough: "You have enough reviews.",
  nearly: "You have nearly enough reviews: trust a list as a whole, but not its exact order.",
  "too-few":
    "You have too few reviews for steady lists: add reviews, use fewer opinion features, or add a segments file.",
};

/** 1 for each item with a few reviews in both halves. Those that a half says next to nothing of all look alike there. */
function inBothHalves({ ids, reviews }: Plan): Uint32Array {
  const [first, second] = [new Uint32Array(ids.length), new Uint32Array(ids.length)];
  const { items = [], flags = [] } = reviews?.perReview ?? {};
  for (let at = 0; at < items.length; at++) if (items[at] >= 0) (flags[at] & SECOND_HALF ? second : first)[items[at]]++;
  return first.map((count, item) => Number(Math.min(count, second[item]) >= FEWEST_IN_A_HALF));
}

export function agreementOfHalves(plan: Plan, mined: MinedReviews, segments: number): Agreement | undefined {
  const reviewCounts = plan.reviews?.counts ?? new Uint32Array();
  const reviewed = reviewCounts.filter(Boolean).length;
  if (reviewed < FEWEST_ITEMS) return undefined;
  const items = drawItems(plan.ids, inBothHalves(plan), affordable(POOL, segments));
  if (items.length < FEWEST_ITEMS) {
    return { verdict: "too-few", message: ADVICE["too-few"], agreement: 0, chance: 0, k: 0, itemsCompared: 0 };
  }
  const k = Math.min(K, Math.floor((items.length - 1) / 2));
  const asked = items.slice(0, affordable(LISTS, items.length * segments)).map((item) => plan.ids[item]);
  const [first, second] = [0, SECOND_HALF].map((half) => {
    const market = buildHalf(plan, mined, items, half);
    return asked.map((id) => headToHeadRivals(market, idInHalf(id, half), k));
  });

  const common = first.flatMap((rivals, at) => rivals.filter((id) => second[at].includes(id))).length;
  const places = first.reduce((sum, rivals, at) => sum + Math.max(rivals.length, second[at].length), 0);
  const agreement = places === 0 ? 0 : common / places;
  const chance = k / (items.length - 1);
  const beyondChance = (agreement - chance) / (1 - chance);
  const verdict = beyondChance >= ENOUGH ? "enough" : beyondChance >= NEARLY ? "nearly" : "too-few";
  const among = items.length < reviewed ? ` among ${whole(items.length)} items with reviews in both` : "";
  const figures = `Two halves of them agree on ${percent(agreement)} of an item's ${k} head-to-head rivals${among}, where chance gives ${percent(chance)}.`;
  return { verdict, message: `${ADVICE[verdict]} ${figures}`, agreement, chance, k, itemsCompared: asked.length };
}
