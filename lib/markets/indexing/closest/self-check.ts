import { mean } from "../../../core/sums.ts";
import { counted, percent } from "../../../core/wording.ts";
import { closestIn, servedBy, sharedCustomers } from "../../engine/answers/ranking.ts";
import type { Closeness } from "../../engine/closest/closeness.ts";
import type { Weights } from "../../engine/closest/store.ts";
import type { Market } from "../../engine/index.ts";
import { Scope } from "../../engine/scope/scope.ts";
import { drawItems } from "../assemble/draw-items.ts";
import type { Plan } from "../plan.ts";
import type { SelfCheck } from "../report.ts";
import { sharedReviewers } from "../rival-pairs.ts";
import { type Choice, fitWeights, scoresOf } from "./fit-weights.ts";
import type { ReviewFactors } from "./review-factors.ts";

/*
 * "Can I believe these lists?" The closest ranking is tried on pairs that are known to compete. With enough of them,
 * weights are fitted on one half, and kept only if they clearly beat the given ones on the other.
 */

const FEWEST_PAIRS = 10;
const FEWEST_TO_FIT = 100;
/** By how many standard errors fitted weights must win. */
const CLEAR_WIN = 2;
const K = 10;
/** These bound the work, whatever the market's size. */
const MOST_LISTS = 600;
const CANDIDATES = 40;
const MOST_PAIRS = 1200;
const LIKE_ITEMS = 12;

/** One piece of evidence: an item and its known rivals, or two items and their shared reviewer. */
interface Trial {
  pairs: number;
  choices(): Choice[];
  /** From 0 to 1, under these weights. */
  score(weights: number[]): number;
}

interface Evidence {
  source: SelfCheck["source"];
  trials: Trial[];
  chance: number;
  /** Factors whose worth the trials cannot show. */
  blindTo: string[];
}

const byName = ({ factors }: Closeness, weights: number[]): Weights =>
  Object.fromEntries(factors.map(({ factor }, at) => [factor, weights[at]]));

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
  const reweighed = new Map<number[], Closeness>();
  const trials = [...rivalsOf].flatMap(([row, rivals]): Trial[] => {
    function search(factors: Closeness, k: number) {
      const { customers, scope } = viewFrom(market, row);
      const to = factors.to({ row }, customers);
      const rows = closestIn({ items, closeness: factors }, to, { k, scope, own: row }).found.map(({ item }) => item);
      return { to, rows, found: [...rows.keys()].filter((at) => rivals.has(familyOf(rows[at]))) };
    }
    const trial: Trial = {
      pairs: rivals.size,
      choices() {
        const { to, rows, found } = search(closeness, CANDIDATES);
        return found.length > 0
          ? [{ logs: rows.map((rival) => to.likenessesOf(rival).map(Math.log)), rivals: found }]
          : [];
      },
      score(weights) {
        const factors = reweighed.get(weights) ?? closeness.with({ fitted: byName(closeness, weights) });
        reweighed.set(weights, factors);
        return search(factors, K).found.length / rivals.size;
      },
    };
    return rivals.size > 0 ? [trial] : [];
  });
  return { source: "known-rivals", trials, chance: Math.min(1, K / (items.count - 1)), blindTo: [] };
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

  // One pair from each person, tried from both sides, so that trials are independent of one another.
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
  const evidence: Evidence = { source: "shared-reviewers", trials: [], chance: 0.5, blindTo: ["fame"] };
  if (pairs.size < FEWEST_PAIRS) return evidence;

  const wanted = new Set([...pairs.values()].flat().flatMap(({ row, rows }) => [row, ...rows]));
  const closeness = market.closeness.with({ sections: factors.without(theirReviews, wanted) });
  evidence.trials = Array.from(pairs.values(), (sides) => {
    const choices = sides.map(({ row, rows }) => {
      const { customers } = viewOf(row);
      customers?.prepare(rows);
      const to = closeness.to({ row }, customers);
      return { logs: rows.map((rival) => to.likenessesOf(rival).map(Math.log)), rivals: [0] };
    });
    const shareBelow = ([own, ...others]: number[]) => mean(others.map((other) => (1 + Math.sign(own - other)) / 2));
    return {
      pairs: 1,
      choices: () => choices,
      score: (weights) => mean(choices.map((choice) => shareBelow(scoresOf(choice, weights)))),
    };
  });
  return evidence;
}

function standardError(values: number[]): number {
  const average = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - average) ** 2)) / Math.max(1, values.length - 1));
}

function messageOf({ source, pairs, score, chance, error, fitting }: Omit<SelfCheck, "message">, unknown = 0): string {
  const figure =
    source === "known-rivals"
      ? `Of ${counted(pairs, "known rival")} that the ranking did not learn from, ${percent(score)} are among their item's ${K} closest`
      : `On ${counted(pairs, "pair")} of items with a reviewer in common, which the ranking did not learn from, it puts the other item above ${percent(score)} of items with as many reviews`;
  const weights = Object.entries(fitting?.weights ?? {}).filter(([, weight]) => weight !== 1);
  const fitted = weights.map(([factor, weight]) => `${factor} ${weight}`).join(", ");
  return [
    `${figure}, where chance gives ${percent(chance)}.`,
    score - chance < CLEAR_WIN * error && "That is not clearly better than chance, so read the lists with care.",
    fitting?.kept &&
      `Its weights were fitted to this market (${fitted}), since the given ones reached ${percent(fitting.given)}.`,
    fitting?.kept === false &&
      `Weights fitted to this market reached ${percent(fitting.fitted)}, which is no clear gain, so the given ones stay.`,
    unknown > 0 && `Left out: ${counted(unknown, "pair")} with an item that the market lacks.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Undefined without enough pairs. A weight other than 1 is the user's own, and is never fitted. */
export function selfCheck(market: Market, plan: Plan, factors?: ReviewFactors): SelfCheck | undefined {
  const evidence = plan.rivals
    ? knownPairs(market, plan.ids, plan.rivals.pairs)
    : plan.reviews && factors && reviewerPairs(market, plan.reviews, factors);
  if (!evidence?.trials.length) return undefined;
  const { source, trials, chance, blindTo } = evidence;
  const { closeness } = market;
  const given = closeness.factors.map(({ weight }) => weight);
  const isFree = closeness.factors.map(({ factor, weight }) => weight === 1 && !blindTo.includes(factor));
  const fits = trials.length >= 2 * FEWEST_TO_FIT && given.length > 1 && isFree.includes(true);
  const heldOut = trials.filter((_, at) => !fits || at % 2 === 1);
  let scores = heldOut.map((trial) => trial.score(given));
  let fitting: SelfCheck["fitting"];
  if (fits) {
    const choices = trials.flatMap((trial, at) => (at % 2 === 0 ? trial.choices() : []));
    const weights = fitWeights(choices, given, isFree);
    const fitted = heldOut.map((trial) => trial.score(weights));
    const gains = fitted.map((score, at) => score - scores[at]);
    const kept = mean(gains) > CLEAR_WIN * standardError(gains);
    fitting = { kept, given: mean(scores), fitted: mean(fitted), weights: byName(closeness, weights) };
    if (kept) scores = fitted;
  }
  const pairs = heldOut.reduce((sum, trial) => sum + trial.pairs, 0);
  const check = { source, pairs, score: mean(scores), chance, error: standardError(scores), fitting };
  return { ...check, message: messageOf(check, plan.rivals?.unknown) };
}
