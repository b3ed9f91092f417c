import { LRUCache } from "lru-cache";
import { type EncodedTokens, type LanguageModel, TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { passagesOf, type Span, trimmed } from "./sentences.ts";
import { stored } from "./stored-vectors.ts";

/*
 * A text is encoded once, whatever the market, into clauses:
 *
 *   "Great food and service, but we waited an hour"
 *    └────── clause ───────┘     └──── clause ───┘     cut at punctuation, and where the polarity turns
 *    └─ run ──┘└── run ────┘     └───── run ─────┘     tokens with like topic vectors, merged
 */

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

const sum = new Float32Array(TOKEN_DIMENSIONS);

/** The direction of the sum of some tokens' vectors. */
function directionOf(matrix: Float32Array, first: number, end: number): Int8Array {
  sum.fill(0);
  for (let row = first * TOKEN_DIMENSIONS; row < end * TOKEN_DIMENSIONS; row += TOKEN_DIMENSIONS)
    for (let at = 0; at < TOKEN_DIMENSIONS; at++) sum[at] += matrix[row + at];
  return stored(sum);
}

/** The likeliest polarities of a sentence's tokens, by Viterbi's algorithm. They change only between words. */
function polarityPath(
  chances: Float32Array,
  first: number,
  end: number,
  opensWord: (token: number) => boolean,
): number[] {
  const scores = [0, 0, 0];
  const likeliest = () => scores.indexOf(Math.max(scores[PLAIN], scores[PRAISE], scores[COMPLAINT]));
  /** For each token and state, the state before. */
  const before: number[] = [];
  for (let token = first; token < end; token++) {
    const best = likeliest();
    const switched = opensWord(token) ? scores[best] - SWITCH_COST : Number.NEGATIVE_INFINITY;
    for (let state = PLAIN; state <= COMPLAINT; state++) {
      const chance = chances[4 * token + state] + (state === PLAIN ? chances[4 * token + MENTION] : 0);
      before.push(scores[state] >= switched ? state : best);
      scores[state] = Math.max(scores[state], switched) + Math.log(chance + 1e-6);
    }
  }
  const states = [likeliest()];
  for (let at = end - first - 1; at > 0; at--) states.push(before[3 * at + states[states.length - 1]]);
  return states.reverse();
}

function runsOf({ polarity, topic }: EncodedTokens, first: number, end: number): Run[] {
  const runs: Run[] = [];
  for (let from = first, to = first; from < end; from = to) {
    sum.fill(0);
    for (let squares = 0; to < end; to++) {
      const row = to * TOKEN_DIMENSIONS;
      let [shared, own] = [0, 0];
      for (let at = 0; at < TOKEN_DIMENSIONS; at++) {
        shared += sum[at] * topic[row + at];
        own += topic[row + at] * topic[row + at];
      }
      if (shared < SAME_RUN * Math.sqrt(squares * own)) break;
      for (let at = 0; at < TOKEN_DIMENSIONS; at++) sum[at] += topic[row + at];
      squares += 2 * shared + own;
    }
    const [praise, complaint, mention] = [PRAISE, COMPLAINT, MENTION].map((side) => {
      let total = 0;
      for (let token = from; token < to; token++) total += polarity[4 * token + side];
      return Math.round((255 * total) / (to - from)) / 255;
    });
    runs.push({ tokens: to - from, praise, complaint, mention, topic: stored(sum) });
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
      const meaning = directionOf(tokens.meaning, from, to);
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
  return { topic: directionOf(topic, 0, ends.length), meaning: directionOf(meaning, 1, ends.length - 1) };
});
