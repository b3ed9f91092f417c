import { NO_ITEM } from "../engine/tally.ts";
import { CopiedRuns, type RunRow, type StoredRuns } from "./copied-runs.ts";
import { ABSENT, type Fingerprint, FingerprintMap, fingerprint } from "./fingerprint.ts";
import { Growing } from "./growing.ts";
import { IDENTIFYING_LENGTH } from "./limits.ts";

/** The review is in the second of two halves, drawn by its fingerprint. */
export const SECOND_HALF = 1;
/** The review stands for a customer. Of a review that several items share, only one copy does. */
export const CUSTOMER = 2;

export const NO_DAY = -0x80000000;
export const NO_REVIEWER = 0;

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

/** What tells one review from another. A text is empty where the file has none. */
export interface ReviewIdentity {
  /** A position among the items, or NO_ITEM. */
  item: number;
  id: string;
  title: string;
  text: string;
  liked: string;
  disliked: string;
  reviewer: string;
  rating: number;
  /** As written. */
  date: string;
  /** With the day first and with the month first. */
  days: readonly [number, number];
}

/** `shared` repeats a review of another item, and `duplicate` one of the same item. */
export type Novelty = "new" | "shared" | "duplicate";

export interface SharedReview {
  items: number[];
  /** The position of the copy that stands for the customer. */
  customer: number;
}

export interface StoredDistinct extends Pick<PerReview, "items" | "flags"> {
  seen: Int32Array;
  runs: StoredRuns;
  files: number;
}

interface Unnumbered<Review> extends RunRow {
  review: Review;
  /** What a repeat has too. For a review that many could have written, it lacks its running number. */
  identity: Fingerprint;
  isDated: boolean;
}

/** Exports that know only the day write midnight or noon. */
const TIME_OF_DAY = /(?:^|[ T])\d\d?:(?!00)\d\d/;

/**
 * Tells new reviews from repeats, and hands each row to `onReview`, in order. Without an id, a review is known by a
 * long text, or by its reviewer or its minute. Many guests write "Great stay", so any other is a repeat only among
 * rows that are copies too, or where an earlier file has as many of it on that day.
 */
export class DistinctReviews<Review extends ReviewIdentity> {
  /** The reviews that several items have, by the position of the first copy. */
  readonly shared: Map<number, SharedReview>;
  readonly #ids: readonly string[];
  readonly #onReview: (review: Review, novelty: Novelty) => void;
  readonly #seen: FingerprintMap;
  readonly #items: Growing<Int32Array>;
  readonly #flags: Growing<Uint8Array>;
  readonly #runs: CopiedRuns<Unnumbered<Review>>;
  #files: number;

  constructor(
    itemIds: readonly string[],
    onReview: (review: Review, novelty: Novelty) => void,
    stored?: { distinct: StoredDistinct; shared: [number, SharedReview][] },
  ) {
    const { seen, items, flags, runs, files = 0 } = stored?.distinct ?? {};
    this.shared = new Map(stored?.shared);
    this.#ids = itemIds;
    this.#onReview = onReview;
    this.#seen = new FingerprintMap(seen);
    this.#items = new Growing(Int32Array, items);
    this.#flags = new Growing(Uint8Array, flags);
    this.#runs = new CopiedRuns((row, original) => this.#settle(row, original), runs);
    this.#files = files;
  }

  add(review: Review): void {
    const { item, id, title, liked, disliked, reviewer, rating, date, days } = review;
    const text = liked || disliked ? `${review.text}\0${liked}\0${disliked}` : review.text;
    const content = fingerprint(text, fingerprint(title, fingerprint(id)));
    if (id !== "") {
      this.#runs.flush();
      this.#enter(review, content);
      return;
    }
    const day = days[0] === NO_DAY ? days[1] : days[0];
    const isDated = day !== NO_DAY;
    const print = fingerprint(`${item === NO_ITEM ? "" : this.#ids[item]} ${day} ${rating}`, content);
    const mark = isDated ? reviewer + (TIME_OF_DAY.exec(date)?.[0].slice(-5) ?? "") : "";
    const isLong = text.length >= IDENTIFYING_LENGTH;
    const own = mark || reviewer ? fingerprint(mark || reviewer, print) : print;
    const isIdentified = isLong || mark !== "";
    this.#runs.add({
      review,
      print: own,
      wording: content[0] ^ day,
      length: text.length,
      isIdentified,
      isDated,
      identity: isLong ? content : own,
    });
  }

  endFile(): void {
    this.#runs.endFile();
    this.#files++;
  }

  store(): StoredDistinct {
    const [items, flags] = [this.#items.finish(), this.#flags.finish()];
    return { items, flags, seen: this.#seen.store(), runs: this.#runs.store(), files: this.#files };
  }

  #settle(row: Unnumbered<Review>, original: number | undefined): void {
    if (original === undefined) {
      this.#enter(row.review, row.isIdentified ? row.identity : this.#numbered(row));
      return;
    }
    // The copy takes its original's number, which leaves the next one free for a review that is new.
    if (!row.isIdentified && row.isDated && this.#runs.isInEarlierFile(original)) this.#numbered(row);
    this.#onReview(row.review, "duplicate");
  }

  #numbered({ identity, isDated }: Unnumbered<Review>): Fingerprint {
    const counter = fingerprint(isDated ? `in file ${this.#files}` : "in all", identity);
    const number = this.#seen.get(counter) + 1;
    this.#seen.set(counter, number);
    return fingerprint(String(number), identity);
  }

  #enter(review: Review, print: Fingerprint): void {
    this.#onReview(review, this.#noveltyOf(print, review.item));
  }

  #noveltyOf(print: Fingerprint, item: number): Novelty {
    const first = this.#seen.get(print);
    const half = print[1] < 0 ? SECOND_HALF : 0;
    if (first === ABSENT) {
      this.#seen.set(print, this.#items.length);
      this.#push(item, half | CUSTOMER);
      return "new";
    }
    const copy = fingerprint(`item ${item}`, print);
    if (this.#items.array[first] === item || this.#seen.get(copy) !== ABSENT) return "duplicate";
    this.#seen.set(copy, first);
    this.#push(item, half);
    this.#share(first, item);
    return "shared";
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
