import { NO_ITEM } from "../engine/tally.ts";
import { ABSENT, type Fingerprint, FingerprintMap, fingerprint } from "./fingerprint.ts";
import { Growing } from "./growing.ts";
import { IDENTIFYING_LENGTH } from "./limits.ts";

/** The review is in the second of two halves, drawn by its fingerprint. */
export const SECOND_HALF = 1;
/** The review stands for a customer. Of a review that several items share, only one copy does. */
export const CUSTOMER = 2;

/** An entry for each review that is mined, in the order of the parts. */
export interface PerReview {
  /** The position of the review's item, or NO_ITEM. */
  items: Int32Array;
  flags: Uint8Array;
  /** Days since 1970-01-01, or NO_DAY. */
  days: Int32Array;
  /** On the plan's `ratingScale`, or NaN. */
  ratings: Float32Array;
  /** A 52-bit hash of the reviewer's cell, or NO_REVIEWER. It is for comparing, and stays out of the index. */
  reviewers: Float64Array;
}

export const NO_DAY = -0x80000000;
export const NO_REVIEWER = 0;

export interface ReviewIdentity {
  id: string;
  title: string;
  text: string;
  liked: string;
  disliked: string;
}

export type Entry = { kind: "new"; print: Fingerprint } | { kind: "shared" | "duplicate" };

/** Tells new reviews from repeats. No choice that it makes depends on the order in which they come. */
export class DistinctReviews {
  /** The items of each review that has several. */
  readonly shared = new Map<number, { items: number[]; customer: number }>();
  readonly #ids: readonly string[];
  readonly #seen = new FingerprintMap();
  readonly #items = new Growing(Int32Array);
  readonly #flags = new Growing(Uint8Array);

  constructor(itemIds: readonly string[]) {
    this.#ids = itemIds;
  }

  enter({ id, title, text: plain, liked, disliked }: ReviewIdentity, item: number): Entry {
    const text = liked || disliked ? `${plain}\0${liked}\0${disliked}` : plain;
    const content = fingerprint(text, fingerprint(title, fingerprint(id)));
    const print = id !== "" || text.length >= IDENTIFYING_LENGTH ? content : this.#numbered(content, item);
    const first = this.#seen.get(print);
    const half = print[1] < 0 ? SECOND_HALF : 0;
    if (first === ABSENT) {
      this.#seen.set(print, this.#items.length);
      this.#push(item, half | CUSTOMER);
      return { kind: "new", print };
    }
    const copy = fingerprint(`item ${item}`, print);
    if (this.#items.array[first] === item || this.#seen.get(copy) !== ABSENT) return { kind: "duplicate" };
    this.#seen.set(copy, first);
    this.#push(item, half);
    this.#share(first, item);
    return { kind: "shared" };
  }

  finish(): Pick<PerReview, "items" | "flags"> {
    return { items: this.#items.finish(), flags: this.#flags.finish() };
  }

  /** Many guests write "Great stay", so without an id each such review is told apart by a running number. */
  #numbered(content: Fingerprint, item: number): Fingerprint {
    const key = fingerprint(item === NO_ITEM ? "" : this.#ids[item], content);
    const number = this.#seen.get(key) + 1;
    this.#seen.set(key, number);
    return fingerprint(String(number), key);
  }

  #push(item: number, flags: number): void {
    this.#items.push(item);
    this.#flags.push(flags);
  }

  /** The customer goes with the known item that has the smallest id, wherever its row stands. */
  #share(first: number, item: number): void {
    const review = this.shared.get(first) ?? { items: [this.#items.array[first]], customer: first };
    this.shared.set(first, review);
    review.items.push(item);
    const holder = this.#items.array[review.customer];
    if (item === NO_ITEM || (holder !== NO_ITEM && this.#ids[holder] < this.#ids[item])) return;
    this.#flags.array[review.customer] ^= CUSTOMER;
    review.customer = this.#items.length - 1;
    this.#flags.array[review.customer] ^= CUSTOMER;
  }
}
