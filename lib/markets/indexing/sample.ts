import { LEARNING_SAMPLE, type SampleReview } from "../reviews/index.ts";
import { detach, parseNumber } from "../tables/index.ts";
import type { Fingerprint } from "./fingerprint.ts";

const KEPT_LENGTH = 2000;

/** Keeps the reviews with the smallest fingerprints: a fair draw that is the same in whatever order they come. */
export class Sample {
  readonly #kept: { print: Fingerprint; review: SampleReview }[] = [];
  #largest = Number.POSITIVE_INFINITY;

  offer(print: Fingerprint, { text, title, rating }: { text: string; title: string; rating: string }): void {
    if (print[0] > this.#largest || text === "") return;
    const review = {
      text: detach(text.slice(0, KEPT_LENGTH)),
      title: detach(title.slice(0, KEPT_LENGTH)) || undefined,
      rating: parseNumber(rating)?.value,
    };
    if (this.#kept.push({ print, review }) === 2 * LEARNING_SAMPLE) this.#trim();
  }

  finish(): SampleReview[] {
    this.#trim();
    return this.#kept.map(({ review }) => review);
  }

  #trim(): void {
    this.#kept.sort((a, b) => a.print[0] - b.print[0] || a.print[1] - b.print[1]).splice(LEARNING_SAMPLE);
    if (this.#kept.length === LEARNING_SAMPLE) this.#largest = this.#kept[LEARNING_SAMPLE - 1].print[0];
  }
}
