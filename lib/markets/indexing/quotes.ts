import type { ReviewSpec } from "../reviews/index.ts";

const WEAKEST = 127;

export const opinionNames = (spec: ReviewSpec): string[] =>
  spec.features.filter(({ opinion }) => opinion).map(({ name }) => name);

/** A sentence behind one character for its strength, so that plain string order puts the clearest first. */
export const ranked = (sentence: string, strength: number): string =>
  String.fromCharCode(Math.round(WEAKEST * (1 - strength))) + sentence;

/** The clearest few sentences for each item, opinion and side. They are the same in whatever order they are offered. */
export class Quotes {
  readonly slots = new Map<number, string[]>();
  readonly #opinions: number;
  readonly #keep: number;

  constructor(opinions: number, keep: number) {
    this.#opinions = opinions;
    this.#keep = keep;
  }

  slotOf(item: number, opinion: number, positive: boolean): number {
    return 2 * (item * this.#opinions + opinion) + Number(positive);
  }

  offer(slot: number, quote: string): void {
    const kept = this.slots.get(slot) ?? [];
    if (kept.length === this.#keep && quote >= kept[this.#keep - 1]) return;
    const same = kept.find((other) => other.length === quote.length && other.slice(1) === quote.slice(1));
    if (same !== undefined && same <= quote) return;
    const best = [...kept.filter((other) => other !== same), quote].sort();
    this.slots.set(slot, best.slice(0, this.#keep));
  }

  /** Hands a slot's sentences over, and frees their memory. */
  take(slot: number): string[] {
    const kept = this.slots.get(slot) ?? [];
    this.slots.delete(slot);
    return kept.map((quote) => quote.slice(1));
  }
}
