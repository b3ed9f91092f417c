import { isStopWord } from "../../engine/closest/factors/words.ts";
import { type Codes, codesUpTo, positionsByCode } from "../../engine/columns/sections.ts";
import { NO_ITEM } from "../../engine/tally.ts";
import { ABSENT, FingerprintMap } from "../fingerprint.ts";
import { GrowableArray } from "../growable-array.ts";

/* The different words of each review: listed while a part is mined, and counted by item when the parts are joined. */

const FEWEST_LETTERS = 3;
const MOST_CHARACTERS = 1500;
const NO_WORD = -1;
const UNKNOWN_LANGUAGE = 0;

const [OTHER, LETTER, UNSPACED, APOSTROPHE] = [0, 1, 2, 3];
/** By code unit. A table is far quicker here than a pattern with Unicode's classes. */
const CLASSES = new Uint8Array(2 ** 16);
for (const [kind, first, last] of [
  [LETTER, 0x41, 0x5a],
  [LETTER, 0x61, 0x7a],
  [LETTER, 0xc0, 0xdff],
  [LETTER, 0x1000, 0x1fff],
  [LETTER, 0xac00, 0xd7af],
  [UNSPACED, 0xe00, 0xe7f],
  [UNSPACED, 0x3040, 0x9fff],
  [APOSTROPHE, 0x27, 0x27],
  [APOSTROPHE, 0x2019, 0x2019],
])
  CLASSES.fill(kind, first, last + 1);

export type WordArrays = {
  /** Review r's words run from `wordStarts[r]` up to `wordStarts[r + 1]`, as lines of the vocabulary. */
  wordStarts: Uint32Array;
  words: Codes;
  /** A line for each word, in lower case. */
  vocabulary: Uint8Array;
  /** For each word, its uses with a capital letter less those without. */
  capitals: Int32Array;
};

export class WordWriter {
  /** Each writing's position in `#codes`, by two hashes of it, so that looking it up builds no string. */
  readonly #writings = new FingerprintMap();
  /** For each writing, twice its word's number, and 1 more if it has a capital. */
  readonly #codes: number[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #capitals: number[] = [];
  readonly #lastReview: number[] = [];
  readonly #starts: number[] = [0];
  readonly #words = new GrowableArray(Uint32Array);

  add(texts: readonly string[]): void {
    for (const text of texts) this.#read(text, this.#starts.length);
    this.#starts.push(this.#words.length);
  }

  finish(): WordArrays {
    const words = codesUpTo(this.#numbers.size, this.#words.length);
    words.set(this.#words.finish());
    return {
      wordStarts: Uint32Array.from(this.#starts),
      words,
      vocabulary: new TextEncoder().encode([...this.#numbers.keys()].join("\n")),
      capitals: Int32Array.from(this.#capitals),
    };
  }

  /** A word is two letters of a script without spaces, or three or more of any other, with an ending such as 's. */
  #read(text: string, review: number): void {
    const length = Math.min(text.length, MOST_CHARACTERS);
    const words = this.#words.withRoomFor(length);
    for (let at = 0; at < length; ) {
      const start = at;
      const kind = CLASSES[text.charCodeAt(at)];
      if (kind === OTHER || kind === APOSTROPHE) {
        at++;
        continue;
      }
      const limit = kind === UNSPACED ? Math.min(length, start + 2) : length;
      let first = 0;
      let second = 0;
      for (; at < limit; at++) {
        const unit = text.charCodeAt(at);
        if (CLASSES[unit] !== kind) {
          const joins = CLASSES[unit] === APOSTROPHE && at - start >= FEWEST_LETTERS && at + 1 < limit;
          if (!joins || CLASSES[text.charCodeAt(at + 1)] !== LETTER) break;
        }
        first = Math.imul(first ^ unit, 0x9e3779b1);
        second = Math.imul(second + unit, 0x85ebca6b) ^ (second >>> 15);
      }
      if (at - start < (kind === UNSPACED ? 2 : FEWEST_LETTERS)) continue;
      let writing = this.#writings.get([first, second]);
      if (writing === ABSENT) {
        writing = this.#codes.push(this.#learn(text.slice(start, at))) - 1;
        this.#writings.set([first, second], writing);
      }
      const code = this.#codes[writing];
      if (code === NO_WORD || this.#lastReview[code >> 1] === review) continue;
      this.#lastReview[code >> 1] = review;
      this.#capitals[code >> 1] += code & 1 ? 1 : -1;
      words[this.#words.length++] = code >> 1;
    }
  }

  #learn(written: string): number {
    const word = written.toLowerCase().replace("’", "'");
    if (!this.#numbers.has(word) && !isStopWord(word)) {
      this.#numbers.set(word, this.#capitals.push(0) - 1);
      this.#lastReview.push(0);
    }
    const number = this.#numbers.get(word);
    return number === undefined ? NO_WORD : 2 * number + Number(word[0] !== written[0]);
  }
}

/** How many of an item's reviews use each word. */
export interface WordCounts {
  words: number[];
  counts: number[];
  reviews: number;
}

type MinedWords = WordArrays & { first: number; languages: Uint16Array };

function commonestLanguage(parts: readonly MinedWords[]): number {
  const counts = new Uint32Array(2 ** 16);
  for (const { languages } of parts)
    for (const language of languages) if (language !== UNKNOWN_LANGUAGE) counts[language]++;
  return counts.indexOf(counts.reduce((most, count) => Math.max(most, count)));
}

/** Of the reviews in the market's main language only: the others would make items alike by their reviewers' tongue. */
export class ReviewWords {
  /** By word. */
  readonly spellings: string[] = [];
  readonly capitals: number[] = [];
  readonly #parts: (MinedWords & { numbers: Uint32Array })[];
  readonly #partOf: Uint32Array;
  readonly #byItem: { starts: Uint32Array; entries: Codes };
  readonly #counts: Uint32Array;
  readonly #language: number;

  constructor(parts: readonly MinedWords[], items: Int32Array, itemCount: number) {
    const bySpelling = new Map<string, number>();
    this.#partOf = new Uint32Array(items.length);
    this.#parts = parts.map((part, number) => {
      this.#partOf.fill(number, part.first, part.first + part.wordStarts.length - 1);
      const lines = new TextDecoder().decode(part.vocabulary).split("\n");
      const numbers = new Uint32Array(part.capitals.length).map((_, line) => {
        let word = bySpelling.get(lines[line]);
        if (word === undefined) {
          word = this.spellings.push(lines[line]) - 1;
          bySpelling.set(lines[line], word);
          this.capitals.push(0);
        }
        this.capitals[word] += part.capitals[line];
        return word;
      });
      return { ...part, numbers };
    });
    const known = new Uint32Array(items.length).map((_, at) => (items[at] === NO_ITEM ? itemCount : items[at]));
    this.#byItem = positionsByCode(known, itemCount + 1);
    this.#language = commonestLanguage(parts);
    this.#counts = new Uint32Array(this.spellings.length);
  }

  /** `skipped` has 1 for each review to leave out. */
  of(item: number, skipped?: Uint8Array): WordCounts {
    const { starts, entries } = this.#byItem;
    const tally = this.#counts;
    const found: number[] = [];
    let reviews = 0;
    for (let entry = starts[item]; entry < starts[item + 1]; entry++) {
      const review = entries[entry];
      const { first, wordStarts, words, numbers, languages } = this.#parts[this.#partOf[review]];
      const language = languages[review - first];
      if (skipped?.[review] || (language !== this.#language && language !== UNKNOWN_LANGUAGE)) continue;
      const [start, end] = [wordStarts[review - first], wordStarts[review - first + 1]];
      if (end > start) reviews++;
      for (let at = start; at < end; at++) if (tally[numbers[words[at]]]++ === 0) found.push(numbers[words[at]]);
    }
    const counts = found.map((word) => tally[word]);
    for (const word of found) tally[word] = 0;
    return { words: found, counts, reviews };
  }
}
