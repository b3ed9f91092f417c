import { logistic } from "../../core/chances.ts";
import { dot, positionOfMost } from "../../core/vectors.ts";
import calibration from "./data/calibration.json" with { type: "json" };
import type { Run } from "./encoding/clauses.ts";

/* The chance that a clause praises, faults or mentions a topic: a logistic regression on a few signals, for each. */

export const SIDES = ["praise", "complaint", "mention"] as const;
export type Side = (typeof SIDES)[number];

/** The cosine at which the reader was trained to give even odds that a token is about a topic, and the odds' slope. */
const [EVEN, SLOPE] = [0.5, 12];
/** A clause that lies no nearer than this to a topic has no chance worth working out. */
const REMOTE = EVEN - 0.22;
/** The reader was trained so that a text's best three tokens speak for it. */
const BEST_TOKENS = 3;
/** The log odds by which the top rating favours praise over a complaint, and by which a column of likes does. */
const [STARS, COLUMN] = [1.2, 3];
/** In a column of likes or dislikes, this share of what reads as plain ("The breakfast") takes the column's side. */
const IMPLIED = 0.8;

const logit = (chance: number): number => Math.log((chance + 0.005) / (1.005 - chance));

/** Weighs in what is known beside the text. Stars only shift the balance of praise and complaint, so a fact stays one. */
export function withEvidence(run: Run, side: number, rating = Number.NaN): Run {
  const tilt = Math.exp(COLUMN * side + (Number.isNaN(rating) ? 0 : STARS * (2 * rating - 1)));
  const judging = run.praise + run.complaint;
  const praise = (judging * run.praise * tilt) / (run.praise * tilt + run.complaint || 1);
  const implied = IMPLIED * Math.abs(side) * Math.max(0, 1 - judging);
  return { ...run, praise: praise + (side > 0 ? implied : 0), complaint: judging - praise + (side < 0 ? implied : 0) };
}

/** The mean of a value over the tokens of a clause that have most of it. */
export function meanOfBest(runs: readonly Run[], values: readonly number[]): number {
  let [sum, taken] = [0, 0];
  const left = values.slice();
  for (let round = 0; round < runs.length && taken < BEST_TOKENS; round++) {
    const at = positionOfMost(left);
    const tokens = Math.min(runs[at].tokens, BEST_TOKENS - taken);
    sum += tokens * left[at];
    taken += tokens;
    left[at] = -1;
  }
  return sum / taken;
}

export interface Candidate {
  runs: readonly Run[];
  /** The cosine of the clause's meaning with the nearest of the topic's words, and with the nearest of any topic's. */
  likeness: number;
  bestLikeness: number;
  /** For each run, its cosine with this topic, with the nearest of its words, and with the nearest other topic. */
  cosines: number[];
  wordCosines: number[];
  others: number[];
  /** Whether the clause holds one of the words that the market file gives the topic. */
  isNamed: boolean;
  /** Whether the sentence holds its name or any word that describes it, and whether it holds only those of other topics. */
  isWorded: boolean;
  isOtherWorded: boolean;
}

export const isRemote = (cosines: readonly number[]): boolean => cosines.every((value) => value < REMOTE);

export function signalsOf(candidate: Candidate, side: Side): number[] {
  const { runs, cosines, wordCosines, others, likeness, bestLikeness, isNamed, isWorded, isOtherWorded } = candidate;
  const strengths = runs.map((run) =>
    side === "mention" ? Math.min(1, run.praise + run.complaint + run.mention) : run[side],
  );
  const joint = strengths.map((strength, at) => strength * logistic(SLOPE * (cosines[at] - EVEN)));
  const best = positionOfMost(joint);
  const run = runs[best];
  const tokens = runs.reduce((sum, { tokens }) => sum + tokens, 0);
  return [
    1,
    logit(meanOfBest(runs, joint)),
    logit(strengths[best]),
    SLOPE * (cosines[best] - EVEN),
    SLOPE * (wordCosines[best] - EVEN),
    // A run that lies nearer to another of the market's topics is less likely about this one.
    SLOPE * Math.min(0, cosines[best] - others[best]),
    Math.log(run.tokens),
    run.tokens / tokens,
    Number(isNamed),
    5 * likeness,
    5 * (likeness - bestLikeness),
    Number(isWorded),
    Number(isOtherWorded),
  ];
}

export const chanceOf = (candidate: Candidate, side: Side): number =>
  logistic(dot(calibration[side], signalsOf(candidate, side)));
