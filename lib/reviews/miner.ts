import english from "./data/english.json" with { type: "json" };
import lexicon from "./data/lexicon.json" with { type: "json" };
import { createEnglishTest } from "./language.ts";
import type { Learnt } from "./learn.ts";
import { MAX_EVIDENCE_LENGTH } from "./limits.ts";
import { createNeedMatcher } from "./mentions.ts";
import { type Need, needsOf, type ReviewSpec } from "./spec.ts";
import { FULL_STOP, Tokeniser } from "./tokeniser.ts";

export type Polarity = "positive" | "negative" | "neutral";

export interface Opinion {
  feature: string;
  /** The feature's position in `Miner.needs`. */
  need: number;
  polarity: Polarity;
  /** The sentence that best shows the polarity. */
  sentence: string;
  /** How clearly that sentence shows it, from 0 to 1. */
  strength: number;
}

export interface MinedReview {
  /** A review in another language has no needs and no opinions. */
  english: boolean;
  /** Positions in `Miner.needs`, rising. */
  needs: number[];
  /** One for each opinion feature that the review mentions, in the same order. */
  opinions: Opinion[];
}

export interface Miner {
  readonly needs: readonly Need[];
  mine(text: string, title?: string): MinedReview;
}

export function createMiner(spec: ReviewSpec, learnt: Learnt): Miner {
  const tokens = new Tokeniser();
  const isEnglish = createEnglishTest(tokens);
  const matcher = createNeedMatcher(spec, tokens);
  const needs = needsOf(spec);
  const isOpinion = spec.features.flatMap(({ opinion, values }) => [opinion, ...values.map(() => false)]);
  const weights = new Map<number, number>();
  for (const [word, weight] of [
    ...lexicon.positive.map((word) => [word, 1] as const),
    ...lexicon.negative.map((word) => [word, -1] as const),
    ...learnt.words,
  ]) {
    const ids = tokens.intern(word);
    if (ids.length === 1) weights.set(ids[0], weight);
  }
  const negators = new Set(english.negators.map((word) => tokens.intern(word)[0]));

  function judge(text: string, match: number): { score: number; sentence: string } {
    const { words, gaps, count } = tokens;
    const at = matcher.starts[match];
    let first = at;
    let last = at;
    while (at - first < 30 && gaps[first] !== FULL_STOP) first--;
    while (last - at < 30 && last + 1 < count && gaps[last + 1] !== FULL_STOP) last++;
    let score = 0;
    let negatedUntil = -1;
    for (let token = first; token <= last; token++) {
      if (negators.has(words[token])) negatedUntil = token + 3;
      const weight = (token === at && matcher.polarities[match]) || (weights.get(words[token]) ?? 0);
      score += (token <= negatedUntil ? -weight : weight) / (1 + Math.abs(token - at));
    }
    return { score, sentence: text.slice(tokens.starts[first], tokens.ends[last]).slice(0, MAX_EVIDENCE_LENGTH) };
  }

  function mine(body: string, title?: string): MinedReview {
    const text = title ? `${title}\n${body}` : body;
    tokens.read(text);
    if (!isEnglish()) return { english: false, needs: [], opinions: [] };
    matcher.match();
    const targets = Array.from(matcher.targets.subarray(0, matcher.count));
    const mentioned = [...new Set(targets)].sort((a, b) => a - b);
    const opinions = mentioned
      .filter((need) => isOpinion[need])
      .map((need): Opinion => {
        const judged = targets.flatMap((target, match) => (target === need ? [judge(text, match)] : []));
        const sign = Math.sign(judged.reduce((sum, { score }) => sum + score, 0));
        const best = judged.reduce((a, b) => (b.score * sign > a.score * sign ? b : a));
        const polarity = sign > 0 ? "positive" : sign < 0 ? "negative" : "neutral";
        const strength = Math.tanh(best.score * sign);
        return { feature: needs[need].feature, need, polarity, sentence: best.sentence, strength };
      });
    return { english: true, needs: mentioned, opinions };
  }

  return { needs, mine };
}
