import { crc32 } from "node:zlib";
import { TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { openSnapshot, packSnapshot } from "../../../core/snapshot.ts";
import { cosine } from "../../reviews/encoding/stored-vectors.ts";
import type { Remark } from "../../reviews/index.ts";
import { GrowableArray } from "../growable-array.ts";

export const SIGNS = { positive: 1, negative: -1, neutral: 0 };

/** The clauses of a mined part. Their vectors are a file of their own, since they are ten times as large. */
export type RemarkArrays = {
  /** Review r's remarks run from `remarkStarts[r]` up to `remarkStarts[r + 1]`. */
  remarkStarts: Uint32Array;
  remarkSigns: Int16Array;
  /** For each remark: its line among the review's sentences, and its start and end in that line. */
  remarkPlaces: Uint16Array;
  /** For each remark, in 255ths: the chance of its side, and its generality. */
  remarkScores: Uint8Array;
  /** A hash of its side and its words. */
  remarkKeys: Uint32Array;
  /** The topics that each remark judges, as positions among the spec's needs. */
  remarkNeedStarts: Uint32Array;
  remarkNeeds: Uint32Array;
};

const VECTORS = { kind: "vectors of a mined part", version: 1 };

export const openVectors = (bytes: Uint8Array): Uint8Array =>
  openSnapshot<null, { meanings: Uint8Array }>(VECTORS, bytes).sections.meanings;

const wordsOf = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, " ")
    .trim();
const inBytes = (share: number): number => Math.round(255 * Math.min(1, Math.max(0, share)));

/** Collects the remarks of one part, a review at a time. */
export class RemarkWriter {
  readonly #overall: Int8Array;
  readonly #starts = new GrowableArray(Uint32Array, [0]);
  readonly #signs = new GrowableArray(Int16Array);
  readonly #places = new GrowableArray(Uint16Array);
  readonly #scores = new GrowableArray(Uint8Array);
  readonly #keys = new GrowableArray(Uint32Array);
  readonly #needStarts = new GrowableArray(Uint32Array, [0]);
  readonly #needs = new GrowableArray(Uint32Array);
  readonly #meanings = new GrowableArray(Uint8Array);

  /** `overall` is the topic vector of a verdict on the whole. */
  constructor(overall: Int8Array) {
    this.#overall = overall;
  }

  /** `lines` are the review's sentences as they are stored. */
  add(remarks: readonly Remark[], lines: readonly string[]): void {
    for (const { text, sentence, polarity, confidence, needs, topic, meaning } of remarks) {
      const line = lines.includes(sentence) ? lines.indexOf(sentence) : lines.findIndex((one) => one.includes(text));
      if (line < 0) continue;
      const start = Math.max(0, lines[line].indexOf(text));
      for (const number of [line, start, start + text.length]) this.#places.push(number);
      for (const score of [confidence, cosine(topic, this.#overall)]) this.#scores.push(inBytes(score));
      for (const need of needs) this.#needs.push(need);
      this.#needStarts.push(this.#needs.length);
      this.#signs.push(SIGNS[polarity]);
      this.#keys.push(crc32(`${wordsOf(text)} ${polarity}`));
      this.#meanings.withRoomFor(TOKEN_DIMENSIONS).set(meaning, this.#meanings.length);
      this.#meanings.length += TOKEN_DIMENSIONS;
    }
    this.#starts.push(this.#signs.length);
  }

  finish(): RemarkArrays {
    return {
      remarkStarts: this.#starts.finish(),
      remarkSigns: this.#signs.finish(),
      remarkPlaces: this.#places.finish(),
      remarkScores: this.#scores.finish(),
      remarkKeys: this.#keys.finish(),
      remarkNeedStarts: this.#needStarts.finish(),
      remarkNeeds: this.#needs.finish(),
    };
  }

  vectors(): Uint8Array {
    return packSnapshot(VECTORS, null, { meanings: this.#meanings.finish() });
  }
}
