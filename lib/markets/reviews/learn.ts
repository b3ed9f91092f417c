import { Reader } from "./reader.ts";
import { type Example, fitWeights } from "./regression.ts";
import type { ReviewSpec } from "./spec.ts";
import { type FeatureWord, Votes } from "./votes.ts";
import { TRAINED_WEIGHTS } from "./weights.ts";
import * as Role from "./word-roles.ts";

export interface SampleReview {
  text: string;
  title?: string;
  /** The reviewer's overall rating, on any scale where more is better. */
  rating?: number;
}

/** What a market's own reviews teach. It is plain JSON. */
export interface Learnt {
  /** Words that are good or bad for one feature. */
  featureWords: FeatureWord[];
  /** Changes to the trained weights, from the market's ratings. */
  cues: [cue: string, change: number][];
}

export const NOTHING_LEARNT: Learnt = { featureWords: [], cues: [] };

/** Only the start of a long review is learnt from, which bounds the time and memory that learning takes. */
const LEARNT_LENGTH = 1000;
const FEWEST_RATED = 20;
const MOST_CUES = 2000;
/** A rating is of the whole review, so what it says of one word is only half believed. */
const TRUST = 0.5;

/** Learns from a sample of at most `LEARNING_SAMPLE` reviews. The same sample gives the same result. */
export function learn(spec: ReviewSpec, sample: readonly SampleReview[]): Learnt {
  if (sample.length === 0 || !spec.features.some(({ opinion }) => opinion)) return NOTHING_LEARNT;
  const reader = new Reader(spec, [TRAINED_WEIGHTS]);
  const verdictOf = verdicts(sample);
  const votes = new Votes(reader);
  const examples: Example[] = [];
  for (const { text, title, rating } of sample) {
    const verdict = verdictOf(rating);
    if (!reader.read(text.slice(0, LEARNT_LENGTH), title?.slice(0, LEARNT_LENGTH), verdict !== 0)) continue;
    if (verdict === 0) {
      reader.cues.listener = undefined;
      reader.weigh();
    } else examples.push(ratedExample(reader, verdict));
    votes.collect(verdict);
  }
  return { featureWords: votes.result(), cues: cuesFromRatings(reader, examples) };
}

/** 1 for a rating in the top quarter of the scale in use, -1 for one in the bottom 40%, and otherwise 0. */
function verdicts(sample: readonly SampleReview[]): (rating: number | undefined) => number {
  const ratings = Float64Array.from(sample.flatMap(({ rating }) => (Number.isFinite(rating) ? [rating] : []))).sort();
  // A few stray numbers must not stretch the scale.
  const stray = Math.floor(ratings.length / 200);
  const [low, high] = [ratings[stray], ratings[ratings.length - 1 - stray]];
  return (rating) => {
    const share = ((rating ?? Number.NaN) - low) / (high - low);
    return high > low && share >= 0.75 ? 1 : high > low && share <= 0.4 ? -1 : 0;
  };
}

function ratedExample(reader: Reader, verdict: number): Example {
  const scale = 2 / Math.sqrt(reader.tokens.count + 4);
  const example: Example = { cues: [], amounts: [], offset: 0, target: verdict > 0 ? 1 : 0, importance: 1 };
  const { mentions, grammar, cues } = reader;
  const named = new Uint8Array(reader.tokens.count);
  for (let at = 0; at < mentions.count; at++) named.fill(1, mentions.starts[at], mentions.ends[at]);
  cues.listener = (token, cue, factor) => {
    if (grammar.roles[token] & Role.FUNCTION_WORD || named[token] || cues.ruled[token] !== 0) return;
    example.cues.push(cue);
    example.amounts.push(factor * scale);
  };
  reader.weigh();
  for (let at = 0; at < reader.tokens.count; at++) example.offset += reader.cues.scores[at] * scale;
  return example;
}

/** Ratings never overturn a known word: "a bit slow" mostly stands in five-star reviews, and is still a complaint. */
function cuesFromRatings(reader: Reader, examples: Example[]): Learnt["cues"] {
  const liked = examples.filter(({ target }) => target === 1).length;
  const counts = [examples.length - liked, liked];
  if (Math.min(...counts) < FEWEST_RATED) return [];
  // Both verdicts weigh the same in all, or every common word would take on the market's usual one.
  for (const example of examples) example.importance = Math.sqrt(counts[0] * counts[1]) / counts[example.target];
  return [...fitWeights(examples, { passes: 4, fewestExamples: 5, ridge: 2, lasso: 0.3 })]
    .filter(([cue, change]) => change * reader.cues.weightOf(cue) >= 0)
    .sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]))
    .slice(0, MOST_CUES)
    .map(([cue, change]) => [reader.cues.nameOf(cue), change * TRUST]);
}
