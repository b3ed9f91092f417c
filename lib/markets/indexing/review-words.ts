import { isStopWord } from "../engine/closest/words.ts";
import { type Codes, codesUpTo, positionsByCode } from "../engine/columns/sections.ts";
import { NO_ITEM } from "../engine/tally.ts";
import { Growing } from "./growing.ts";

/* The different words of each review: listed while a part is mined, and counted by item when the parts are joined. */

/** Two letters of a script without spaces, or a word of any other. Ranges are far quicker here than Unicode's classes. */
const WORD = /[\u0e00-\u0e7f\u3040-\u9fff]{2}|[A-Za-z\u00c0-\u0dff\u1000-\u1fff\uac00-\ud7af]{3,}(?:['’][a-z]+)?/g;
const MOST_CHARACTERS = 1500;
const NO_WORD = -1;
const UNKNOWN_LANGUAGE = 0;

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
  /** Twice a word's number, and 1 more if it is written with a capital. */
  readonly #byWriting = new Map<string, number>();
  readonly #numbers = new Map<string, number>();
  readonly #capitals: number[] = [];
  readonly #lastReview: number[] = [];
  readonly #starts: number[] = [0];
  readonly #words = new Growing(Uint32Array);

  add(texts: readonly string[]): void {
    const review = this.#starts.length;
    for (const text of texts) {
      for (const written of text.slice(0, MOST_CHARACTERS).match(WORD) ?? []) {
        const code = this.#byWriting.get(written) ?? this.#learn(written);
        if (code === NO_WORD || this.#lastReview[code >> 1] === review) continue;
        this.#lastReview[code >> 1] = review;
        this.#capitals[code >> 1] += code & 1 ? 1 : -1;
        this.#words.push(code >> 1);
      }
    }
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

  #learn(written: string): number {
    const word = written.toLowerCase().replace("’", "'");
    if (!this.#numbers.has(word) && !isStopWord(word)) {
      this.#numbers.set(word, this.#capitals.push(0) - 1);
      this.#lastReview.push(0);
    }
    const number = this.#numbers.get(word);
    const code = number === undefined ? NO_WORD : 2 * number + Number(word[0] !== written[0]);
    this.#byWriting.set(written, code);
    return code;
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
