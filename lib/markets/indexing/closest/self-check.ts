import { mean, sum } from "../../../core/sums.ts";
import { counted, percent } from "../../../core/wording.ts";
import { closestIn, servedBy, sharedCustomers } from "../../engine/answers/ranking.ts";
import type { Market } from "../../engine/index.ts";
import { Scope } from "../../engine/scope/scope.ts";
import { drawItems } from "../assemble/draw-items.ts";
import type { Plan } from "../plan.ts";
import type { SelfCheck } from "../report.ts";
import { sharedReviewers } from "../rival-pairs.ts";
import type { ReviewFactors } from "./review-factors.ts";

/* Scores the closest ranking on pairs that are known to compete, so that a report can say how far to trust its lists. */

const FEWEST_PAIRS = 10;
/** By how many standard errors a score must beat chance to count as better. */
const CLEAR_WIN = 2;
const K = 10;
/** These bound the work, whatever the market's size. */
const MOST_LISTS = 600;
const MOST_PAIRS = 1200;
const LIKE_ITEMS = 12;

interface Evidence extends Pick<SelfCheck, "source" | "pairs" | "chance"> {
  /** From 0 to 1, for each item with known rivals, or each pair with a reviewer in common. */
  scores: number[];
}

function viewFrom(market: Market, row: number) {
  const served = servedBy(market, { row });
  const customers = served && sharedCustomers(market, { row }, served);
  return { customers, scope: new Scope(market, { row }, {}, "closest") };
}

function knownPairs(market: Market, ids: string[], pairs: number[]): Evidence {
  const { items, closeness } = market;
  const listed = new Uint8Array(items.count);
  for (let at = 0; at < pairs.length; at += 2) listed[pairs[at]] = 1;
  const rivalsOf = new Map(drawItems(ids, listed, MOST_LISTS).map((row) => [row, new Set<number>()]));
  const familyOf = (row: number) => items.families?.of[row] ?? row;
  for (let at = 0; at < pairs.length; at += 2) {
    if (familyOf(pairs[at]) !== familyOf(pairs[at + 1])) rivalsOf.get(pairs[at])?.add(familyOf(pairs[at + 1]));
  }
  const lists = [...rivalsOf].filter(([, rivals]) => rivals.size > 0);
  const scores = lists.map(([row, rivals]) => {
    const { customers, scope } = viewFrom(market, row);
    const { found } = closestIn(market, closeness.to({ row }, customers), { k: K, scope, own: row });
    return found.filter(({ item }) => rivals.has(familyOf(item))).length / rivals.size;
  });
  const count = sum(lists.map(([, rivals]) => rivals.size));
  return { source: "known-rivals", scores, pairs: count, chance: Math.min(1, K / (items.count - 1)) };
}

/**
 * A much-reviewed item shares reviewers with everybody, so each rival is set against items with about as many reviews.
 * One person's reviews share words and dates, so they are left out of the factors that read those.
 */
function reviewerPairs(market: Market, reviews: NonNullable<Plan["reviews"]>, factors: ReviewFactors): Evidence {
  const { items } = market;
  const { people, reviews: theirReviews } = sharedReviewers(reviews.perReview);
  const byReviews = Array.from(people.length > 0 ? items.rowsById : [])
    .filter((row) => items.reviews(row) > 0)
    .sort((a, b) => items.reviews(a) - items.reviews(b));
  const places = new Map(byReviews.map((row, place) => [row, place]));
  const views = new Map<number, ReturnType<typeof viewFrom>>();
  const viewOf = (row: number) =>
    views.get(row) ?? (views.set(row, viewFrom(market, row)).get(row) as ReturnType<typeof viewFrom>);
  const admits = (row: number, other: number) => other !== row && viewOf(row).scope.against(other).length === 0;
  function lineUp(row: number, rival: number): number[] {
    const start = Math.max(0, (places.get(rival) as number) - LIKE_ITEMS / 2);
    const others = byReviews.slice(start, start + LIKE_ITEMS + 1).filter((one) => one !== rival && admits(row, one));
    return admits(row, rival) && others.length > 0 ? [rival, ...others] : [];
  }

  // One pair from each person, tried from both sides, so that the scores are independent of one another.
  const pairs = new Map<string, { row: number; rows: number[] }[]>();
  for (const own of people) {
    const [a, ...rest] = own.sort((x, y) => items.idRanks[x] - items.idRanks[y]);
    const b = rest.find((other) => admits(a, other));
    if (b === undefined || pairs.size === MOST_PAIRS) continue;
    const sides = [
      { row: a, rows: lineUp(a, b) },
      { row: b, rows: lineUp(b, a) },
    ].filter(({ rows }) => rows.length > 0);
    if (sides.length > 0) pairs.set(`${a} ${b}`, sides);
  }
  const evidence = { source: "shared-reviewers", pairs: pairs.size, chance: 0.5 } as const;
  if (pairs.size < FEWEST_PAIRS) return { ...evidence, scores: [] };

  const wanted = new Set([...pairs.values()].flat().flatMap(({ row, rows }) => [row, ...rows]));
  const closeness = market.closeness.withSections(factors.without(theirReviews, wanted));
  function shareBelow({ row, rows }: { row: number; rows: number[] }): number {
    const { customers } = viewOf(row);
    customers?.prepare(rows);
    const [own, ...others] = rows.map(closeness.to({ row }, customers).of);
    return mean(others.map((other) => (1 + Math.sign(own - other)) / 2));
  }
  return { ...evidence, scores: Array.from(pairs.values(), (sides) => mean(sides.map(shareBelow))) };
}

function standardError(values: number[]): number {
  const average = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - average) ** 2)) / Math.max(1, values.length - 1));
}

function messageOf({ source, pairs, score, chance, error }: Omit<SelfCheck, "message">, unknown = 0): string {
  const figure =
    source === "known-rivals"
      ? `Of ${counted(pairs, "known rival")}, ${percent(score)} are among their item's ${K} closest`
      : `On ${counted(pairs, "pair")} of items with a reviewer in common, the ranking puts the other item above ${percent(score)} of items with as many reviews`;
  return [
    `${figure}, where chance gives ${percent(chance)}.`,
    score - chance < CLEAR_WIN * error && "That is not clearly better than chance, so read the lists with care.",
    unknown > 0 && `Left out: ${counted(unknown, "pair")} with an item that the market lacks.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Undefined without enough pairs. */
export function selfCheck(market: Market, plan: Plan, factors?: ReviewFactors): SelfCheck | undefined {
  const evidence = plan.rivals
    ? knownPairs(market, plan.ids, plan.rivals.pairs)
    : plan.reviews && factors && reviewerPairs(market, plan.reviews, factors);
  if (!evidence?.scores.length) return undefined;
  const { scores, ...about } = evidence;
  const check = { ...about, score: mean(scores), error: standardError(scores) };
  return { ...check, message: messageOf(check, plan.rivals?.unknown) };
}
