import { packLanguage, type SentenceShard } from "../../insights/history-files.ts";
import { sentencesOf } from "../../reviews/encoding/sentences.ts";
import type { Opinion } from "../../reviews/index.ts";
import { GrowableArray } from "../growable-array.ts";

const clarityOf = ({ polarity, confidence }: Opinion): number =>
  polarity === "neutral" ? 0 : Math.max(1, Math.round(255 * confidence));

/** Collects the sentences of one part, a review at a time. */
export class SentenceWriter {
  readonly #languages = new GrowableArray(Uint16Array);
  readonly #textStarts = new GrowableArray(Uint32Array);
  readonly #lines = new GrowableArray(Uint16Array);
  readonly #clarities = new GrowableArray(Uint8Array);
  #text = Buffer.allocUnsafe(2 ** 16);
  #length = 0;

  /**
   * `opinions` has an entry for each of the review's mentions, which is empty if that is not of an opinion feature.
   * Their sentences come first, and then the rest of what was `written`, so that a search finds that too. It returns the lines.
   */
  add(language: string, opinions: readonly (Opinion | undefined)[], written: readonly string[]): string[] {
    const sentences: string[] = [];
    for (const opinion of opinions) {
      const sentence = opinion?.sentence.replaceAll("\n", " ");
      if (sentence !== undefined && !sentences.includes(sentence)) sentences.push(sentence);
      this.#lines.push(sentence === undefined ? 0 : sentences.indexOf(sentence));
      this.#clarities.push(opinion ? clarityOf(opinion) : 0);
    }
    const rest = written
      .flatMap((field) => sentencesOf(field).map(({ start, end }) => field.slice(start, end)))
      .filter((sentence) => !sentences.includes(sentence));
    this.#languages.push(packLanguage(language));
    this.#textStarts.push(this.#length);
    const lines = [...sentences, ...new Set(rest)];
    const text = lines.join("\n");
    const mostBytes = this.#length + 3 * text.length;
    if (mostBytes > this.#text.length) this.#text = Buffer.concat([this.#text], 2 * mostBytes);
    this.#length += this.#text.write(text, this.#length);
    return lines;
  }

  finish(): SentenceShard {
    this.#textStarts.push(this.#length);
    return {
      languages: this.#languages.finish(),
      textStarts: this.#textStarts.finish(),
      text: this.#text.subarray(0, this.#length),
      lines: this.#lines.finish(),
      clarities: this.#clarities.finish(),
    };
  }
}
