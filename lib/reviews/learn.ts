import english from "./data/english.json" with { type: "json" };
import lexicon from "./data/lexicon.json" with { type: "json" };
import type { ReviewSpec } from "./spec.ts";
import { Tokeniser } from "./tokeniser.ts";

export interface SampleReview {
  text: string;
  title?: string;
  /** The reviewer's overall rating, on any scale where more is better. */
  rating?: number;
}

/** What a market's own reviews teach. It is plain JSON. */
export interface Learnt {
  /** Changes to the weights of words. */
  words: [word: string, change: number][];
}

export const NOTHING_LEARNT: Learnt = { words: [] };

/** Learns from a sample of at most `LEARNING_SAMPLE` reviews. The same sample gives the same result. */
export function learn(_spec: ReviewSpec, sample: readonly SampleReview[]): Learnt {
  const tokens = new Tokeniser();
  const rated = sample.filter(({ rating }) => rating !== undefined);
  const mean = rated.reduce((sum, { rating = 0 }) => sum + rating, 0) / rated.length;
  const known = new Set([...english.functionWords, ...lexicon.positive, ...lexicon.negative]);
  const tallies = new Map<number, { count: number; above: number }>();
  for (const { text, rating = 0 } of rated) {
    for (const word of new Set(tokens.intern(text))) {
      const { count, above } = tallies.get(word) ?? { count: 0, above: 0 };
      tallies.set(word, { count: count + 1, above: above + Math.sign(rating - mean) });
    }
  }
  const words = [...tallies]
    .map(([word, { count, above }]): [string, number] => [tokens.table.spellings[word], above / (count + 10)])
    .filter(([word, change]) => change < -0.7 && !known.has(word));
  return { words };
}
