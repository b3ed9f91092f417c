import { LRUCache } from "lru-cache";
import { type EncodedTokens, type LanguageModel, TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { dot, normalised, sumOfRows } from "../../../core/vectors.ts";
import { passagesOf, type Span, trimmed } from "./sentences.ts";

/*
 * A text is encoded once, whatever the market, into clauses:
 *
 *   "Great food and service, but we waited an hour"
 *    └────── clause ───────┘     └──── clause ───┘     cut at punctuation, and where the polarity turns
 *    └─ run ──┘└── run ────┘     └───── run ─────┘     tokens with like topic vectors, merged
 */

/** A stored vector is a unit vector times this, rounded. */
export const UNIT = 127;

export interface Run {
  tokens: number;
  /** The mean chances of its tokens, in steps of 1/255. */
  praise: number;
  complaint: number;
  mention: number;
  topic: Int8Array;
}

export interface Clause extends Span {
  sentence: Span;
  meaning: Int8Array;
  runs: Run[];
}

/** The log odds that a change of polarity must gain, so that one doubtful word doesn't cut a clause in three. */
const SWITCH_COST = 2;
/** A comma cuts only after this many tokens. */
const SHORTEST_CLAUSE = 3;
/** The cosine at which a token joins the run before it. */
const SAME_RUN = 0.8;
const REMEMBERED_CHARACTERS = 400_000;
const [PLAIN, PRAISE, COMPLAINT, MENTION] = [0, 1, 2, 3];

export const stored = (vector: Float32Array): Int8Array =>
  Int8Array.from(normalised(vector), (value) => Math.round(value * UNIT));

const rowsOf = (matrix: Float32Array, first: number, end: number): Float32Array =>
  matrix.subarray(first * TOKEN_DIMENSIONS, end * TOKEN_DIMENSIONS);

/** The likeliest polarities of a sentence's tokens, by Viterbi's algorithm. They change only between words. */
function polarityPath(
  chances: Float32Array,
  first: number,
  end: number,
  opensWord: (token: number) => boolean,
): number[] {
  let paths = [PLAIN, PRAISE, COMPLAINT].map(() => ({ score: 0, states: [] as number[] }));
  for (let token = first; token < end; token++) {
    const best = paths.reduce((a, b) => (b.score > a.score ? b : a));
    const switched = opensWord(token) ? best.score - SWITCH_COST : Number.NEGATIVE_INFINITY;
    paths = paths.map(({ score, states }, state) => {
      const chance = chances[4 * token + state] + (state === PLAIN ? chances[4 * token + MENTION] : 0);
      return {
        score: Math.max(score, switched) + Math.log(chance + 1e-6),
        states: [...(score >= switched ? states : best.states), state],
      };
    });
  }
  return paths.reduce((a, b) => (b.score > a.score ? b : a)).states;
}

function runsOf({ polarity, topic }: EncodedTokens, first: number, end: number): Run[] {
  const runs: Run[] = [];
  for (let from = first; from < end; ) {
    const sum = Float32Array.from(rowsOf(topic, from, from + 1));
    let to = from + 1;
    for (; to < end; to++) {
      const next = rowsOf(topic, to, to + 1);
      if (dot(sum, next) < SAME_RUN * Math.sqrt(dot(sum, sum) * dot(next, next))) break;
      for (let at = 0; at < TOKEN_DIMENSIONS; at++) sum[at] += next[at];
    }
    const sums = sumOfRows(polarity.subarray(4 * from, 4 * to), 4);
    const [, praise, complaint, mention] = Array.from(sums, (total) => Math.round((255 * total) / (to - from)) / 255);
    runs.push({ tokens: to - from, praise, complaint, mention, topic: stored(sum) });
    from = to;
  }
  return runs;
}

function clausesOf(text: string, sentence: Span, tokens: EncodedTokens, ends: number[]): Clause[] {
  const first = ends.findIndex((end, token) => token > 0 && end > sentence.start);
  const end = ends.findLastIndex((end, token) => token < ends.length - 1 && end <= sentence.end) + 1;
  if (first < 0) return [];
  const opensWord = (token: number) =>
    /[\s\p{P}\u0e00-\u0e7f\u3040-\u9fff]/u.test(text.slice(ends[token - 1] - 1, ends[token - 1] + 1));
  const states = polarityPath(tokens.polarity, first, end, opensWord);
  const clauses: Clause[] = [];
  for (let from = first, to = first + 1; to <= end; to++) {
    const atComma =
      to - from >= SHORTEST_CLAUSE && /^(?:[,;]\D|[，；،])/.test(text.slice(ends[to - 1] - 1, ends[to - 1] + 1));
    if (to < end && states[to - first] === states[from - first] && !atComma) continue;
    const span = trimmed(text, { start: Math.max(sentence.start, ends[from - 1]), end: ends[to - 1] });
    // What lies between two remarks is mostly a comma or an "and".
    const isJoint = states[from - first] === PLAIN && to - from < SHORTEST_CLAUSE && to - from < end - first - 1;
    if (!isJoint && /[^\s\p{P}]/u.test(text.slice(span.start, span.end))) {
      const meaning = stored(sumOfRows(rowsOf(tokens.meaning, from, to), TOKEN_DIMENSIONS));
      clauses.push({ ...span, sentence, meaning, runs: runsOf(tokens, from, to) });
    }
    from = to;
  }
  return clauses;
}

/** Remembers a model's latest results, since topics' names and short reviews come again and again. */
function remembered<Value extends object>(encode: (model: LanguageModel, text: string) => Promise<Value>) {
  const caches = new WeakMap<LanguageModel, LRUCache<string, Value>>();
  return async (model: LanguageModel, text: string): Promise<Value> => {
    const cache = caches.get(model) ?? new LRUCache<string, Value>({ maxSize: REMEMBERED_CHARACTERS });
    caches.set(model, cache);
    const value = cache.get(text) ?? (await encode(model, text));
    cache.set(text, value, { size: text.length + 1 });
    return value;
  };
}

export const encodeText = remembered(async (model, text) => {
  const clauses: Clause[] = [];
  for (const sentences of passagesOf(text)) {
    const { start } = sentences[0];
    const tokens = await model.encode(text.slice(start, sentences[sentences.length - 1].end));
    const ends = tokens.ends.map((end) => start + end);
    for (const sentence of sentences) clauses.push(...clausesOf(text, sentence, tokens, ends));
  }
  return clauses;
});

/** The vectors of a name or a search, to compare with those of clauses. */
export const encodePhrase = remembered(async (model, phrase) => {
  const { topic, meaning, ends } = await model.encode(phrase);
  const words = rowsOf(meaning, 1, ends.length - 1);
  return { topic: stored(sumOfRows(topic, TOKEN_DIMENSIONS)), meaning: stored(sumOfRows(words, TOKEN_DIMENSIONS)) };
});

/** The cosine of two stored vectors. */
export function cosine(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < TOKEN_DIMENSIONS; at += 4) {
    sum = (sum + a[at] * b[at] + a[at + 1] * b[at + 1] + a[at + 2] * b[at + 2] + a[at + 3] * b[at + 3]) | 0;
  }
  return sum / UNIT ** 2;
}
