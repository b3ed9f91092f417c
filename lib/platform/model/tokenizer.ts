import { LRUCache } from "lru-cache";

const [OPENING, CLOSING, UNKNOWN] = [0, 2, 3];
/** SentencePiece scores a character that it doesn't know below every piece. */
const UNKNOWN_SCORE = -30;
const LONGEST_PIECE = 16;
const WORD_START = "▁";
export const MOST_TOKENS = 128;

export interface Tokens {
  ids: number[];
  /** Where each token ends in the text. */
  ends: number[];
}

/**
 * SentencePiece's unigram tokeniser. The library for it gives no offsets, which quotes need, and takes ten times as
 * long to load; the tests hold this one against it.
 */
export class UnigramTokenizer {
  readonly #ids = new Map<string, number>();
  readonly #scores: Float64Array;
  readonly #words = new LRUCache<string, Tokens>({ max: 50_000 });

  constructor(vocabulary: [piece: string, score: number][]) {
    this.#scores = Float64Array.from(vocabulary, ([, score]) => score);
    for (let id = UNKNOWN + 1; id < vocabulary.length; id++) this.#ids.set(vocabulary[id][0], id);
  }

  tokenize(text: string): Tokens {
    const tokens: Tokens = { ids: [OPENING], ends: [0] };
    // No word of this length fits in one passage.
    for (const { 0: word, index } of text.matchAll(/[^\s\u200b-\u200f\p{Cc}]{1,500}/gu)) {
      const pieces = this.#words.get(word) ?? this.#split(word);
      this.#words.set(word, pieces);
      const fitting = Math.min(pieces.ids.length, MOST_TOKENS - 1 - tokens.ids.length);
      for (let at = 0; at < fitting; at++) {
        tokens.ids.push(pieces.ids[at]);
        tokens.ends.push(index + pieces.ends[at]);
      }
      if (fitting < pieces.ids.length) break;
    }
    tokens.ids.push(CLOSING);
    tokens.ends.push(tokens.ends[tokens.ends.length - 1]);
    return tokens;
  }

  /** Finds the likeliest pieces of one word, by Viterbi's algorithm. */
  #split(word: string): Tokens {
    // Normalising can change a word's length, so each of its code units notes where its source ends.
    let text = WORD_START;
    const sourceEnds = [0, 0];
    for (const { 0: character, index } of word.matchAll(/\P{M}\p{M}*|\p{M}+/gu)) {
      text += character.normalize("NFKC").replaceAll(" ", WORD_START);
      while (sourceEnds.length <= text.length) sourceEnds.push(index + character.length);
    }
    const best = [{ score: 0, start: 0, id: UNKNOWN }];
    for (let start = 0; start < text.length; start++) {
      if (!best[start]) continue;
      const firstEnd = start + ((text.codePointAt(start) as number) > 0xffff ? 2 : 1);
      for (let end = firstEnd; end <= Math.min(text.length, start + LONGEST_PIECE); end++) {
        const id = this.#ids.get(text.slice(start, end)) ?? UNKNOWN;
        if (id === UNKNOWN && end > firstEnd) continue;
        const score = best[start].score + (id === UNKNOWN ? UNKNOWN_SCORE : this.#scores[id]);
        if (!best[end] || score > best[end].score) best[end] = { score, start, id };
      }
    }
    const pieces: Tokens = { ids: [], ends: [] };
    for (let end = text.length; end > 0; end = best[end].start) {
      // A run of unknown characters is one token.
      if (best[end].id === UNKNOWN && pieces.ids[0] === UNKNOWN) continue;
      pieces.ids.unshift(best[end].id);
      pieces.ends.unshift(sourceEnds[end]);
    }
    return pieces;
  }
}
