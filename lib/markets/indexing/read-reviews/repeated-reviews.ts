import { ABSENT, asNumber, type Fingerprint, FingerprintMap, fingerprintOfValues as printOf } from "../fingerprint.ts";
import { IDENTIFYING_LENGTH, TELLING_LENGTH, TELLING_REVIEWS } from "../limits.ts";
import { findCopiedRuns } from "./copied-runs.ts";
import type { RowDays } from "./review-days.ts";
import { type FileFacts, NO_DAY, NO_HASH, type RowFacts } from "./row-facts.ts";

/*
 * A row is a copy of an earlier review of the same item if, in this order:
 *
 *   1. it has the same id. Its text may have been edited, unless the ids are only row numbers;
 *   2. it lies in a run of rows that all came before, in that order;
 *   3. it has the same long text, or the same content with the same reviewer or minute;
 *   4. an earlier file has the same content on that day. "Good" three times after "Good" twice is one new review;
 *   5. an earlier file has the same text and nothing that speaks against it, and either the text or the reviewer is
 *      telling, or most of the file is old. This finds an export that has lost a column, or counts from another day.
 *
 * Two rows with different ids are never one review, where the ids can be trusted.
 */

/** The kinds of key in the one map. */
const [ID, ID_AND_TEXT, ID_AND_ITEM, COPY, LONG_TEXT, CONTENT, WORDING, COUNT, SEEN] = Array(9).keys();

/** Ids are taken for row numbers once this many stand for another text than before. */
const FEWEST_CLASHES = 3;
/** Ids that don't count up are no reviews' own if over this share of a file's rows reuse one for another text. */
const MOST_CLASHING = 0.2;

class RepeatFinder {
  readonly firstRows: Int32Array;
  readonly #facts: RowFacts;
  readonly #dates: RowDays;
  readonly #files: readonly FileFacts[];
  /** For each row, hashes of its item with its text, and of those with all else that a copy has too. */
  readonly #wordings: Float64Array;
  readonly #contents: Float64Array;
  readonly #runs: Int32Array;
  /** For each first row, the id that any copy had, and the latest copy. */
  readonly #ids: Float64Array;
  readonly #lastRows: Int32Array;
  readonly #seen = new FingerprintMap();
  /** For each layout, the row at which its ids last began anew. A later file goes on with those. */
  readonly #renumberedAt = new Map<number, number>();

  constructor(facts: RowFacts, files: readonly FileFacts[], dates: RowDays, itemHashes: Float64Array) {
    const { items, texts, titles, marks, reviewers, minutes } = facts;
    this.#facts = facts;
    this.#dates = dates;
    this.#files = files;
    // In a single file with an id on every row, only the ids count.
    const goesByContent = files.length > 1 || facts.ids.includes(NO_HASH);
    this.#wordings = (goesByContent ? texts : new Float64Array()).map((text, row) =>
      asNumber(printOf(WORDING, itemHashes[items[row]] ?? 0, text || marks[row])),
    );
    this.#contents = this.#wordings.map((wording, row) =>
      asNumber(printOf(CONTENT, wording, titles[row], marks[row], dates.days[row], reviewers[row], minutes[row])),
    );
    const isIdentified = (row: number) => this.#isIdentified(row);
    const runRows = { contents: this.#contents, days: dates.days, isIdentified };
    this.#runs = findCopiedRuns(facts, goesByContent ? files : [], runRows);
    this.#ids = facts.ids.slice();
    this.#lastRows = new Int32Array(items.length);
    this.firstRows = new Int32Array(items.length);
    for (const file of files) this.#readFile(file, goesByContent);
  }

  #isIdentified(row: number): boolean {
    const { lengths, reviewers, minutes } = this.#facts;
    const isSigned = this.#dates.precisions[row] === 1 && (reviewers[row] !== NO_HASH || minutes[row] > 0);
    return isSigned || lengths[row] >= IDENTIFYING_LENGTH;
  }

  /** Two exports that each number their rows from 1 share ids, and no reviews. */
  #hasOwnIds({ first, end, idsCountUp }: FileFacts): boolean {
    const { ids, texts } = this.#facts;
    let [agreeing, clashing, clashingInFile] = [0, 0, 0];
    for (let row = first; row < end; row++) {
      if (ids[row] === NO_HASH) continue;
      const [id, idAndText] = [printOf(ID, ids[row]), printOf(ID_AND_TEXT, ids[row], texts[row])];
      const before = this.#seen.get(id);
      if (before !== ABSENT && this.#seen.get(idAndText) !== ABSENT) agreeing++;
      else if (before !== ABSENT) {
        clashing++;
        if (before >= first) clashingInFile++;
      }
      this.#seen.set(id, row);
      this.#seen.set(idAndText, row);
    }
    if (clashing < FEWEST_CLASHES || clashing <= agreeing) return true;
    return !idsCountUp && clashingInFile <= MOST_CLASHING * (end - first);
  }

  /** Whether most of what a file says was in earlier ones. */
  #isMostlyOld({ first, end }: FileFacts): boolean {
    let [old, all] = [0, 0];
    for (let row = first; row < end; row++) {
      const print = printOf(SEEN, this.#wordings[row]);
      const before = this.#seen.get(print);
      if (before >= first) continue;
      all++;
      if (before !== ABSENT) old++;
      this.#seen.set(print, row);
    }
    return old >= TELLING_REVIEWS && 2 * old >= all;
  }

  /** Whether nothing says that two rows with one text are two reviews. */
  #mayBeOne(row: number, other: number): boolean {
    const { days, precisions } = this.#dates;
    const differ = (hashes: Float64Array) => hashes[row] !== hashes[other] && hashes[row] && hashes[other];
    const isApart = Math.abs(days[row] - days[other]) >= Math.max(precisions[row], precisions[other]);
    return !(
      differ(this.#facts.reviewers) ||
      differ(this.#facts.titles) ||
      (isApart && days[row] !== NO_DAY && days[other] !== NO_DAY)
    );
  }

  #readFile(file: FileFacts, goesByContent: boolean): void {
    const { ids, items, texts, lengths, reviewers } = this.#facts;
    const seen = this.#seen;
    const hasOwnIds = this.#hasOwnIds(file);
    if (!hasOwnIds) this.#renumberedAt.set(file.layout, file.first);
    const renumberedAt = this.#renumberedAt.get(file.layout) ?? 0;
    const isOneOfSeveral = this.#files.length > 1;
    const isMostlyOld = isOneOfSeveral && this.#isMostlyOld(file);
    const isInFile = (review: number) => this.#lastRows[review] >= file.first;
    /** The key of the nth row of this file, or of all, with this hash and detail. */
    const numbered = (scope: number, kind: number, hash: number, detail = 0) =>
      printOf(kind, hash, detail, seen.increment(printOf(COUNT, kind, hash, detail, scope)));

    for (let row = file.first; row < file.end; row++) {
      const hasId = ids[row] !== NO_HASH;
      const keys: Fingerprint[] = [];
      let review = ABSENT;
      const accept = (earlier: number) => {
        if (review !== ABSENT || earlier === ABSENT) return;
        if (!hasId || this.#ids[earlier] === NO_HASH || (!hasOwnIds && !isInFile(earlier))) review = earlier;
      };
      /** Files the review under this key, and gives the one that had it. */
      const under = (key: Fingerprint) => seen.get(keys[keys.push(key) - 1]);

      if (hasId) {
        const copy = under(printOf(COPY, ids[row], items[row], texts[row]));
        const edited = under(printOf(ID_AND_ITEM, ids[row], items[row]));
        review = copy === ABSENT && hasOwnIds && this.#lastRows[edited] >= renumberedAt ? edited : copy;
      }
      if (goesByContent) {
        if (this.#runs[row] !== ABSENT) accept(this.firstRows[this.#runs[row]]);
        if (lengths[row] >= IDENTIFYING_LENGTH) accept(under(printOf(LONG_TEXT, this.#wordings[row])));
        else if (this.#isIdentified(row)) accept(under(printOf(CONTENT, this.#contents[row])));
      }
      // A second copy in one file takes no number, which leaves the next one free for a review that is new.
      if (goesByContent && (review === ABSENT || !isInFile(review))) {
        const day = this.#dates.days[row];
        const sameDay = under(numbered(day === NO_DAY ? -1 : file.first, CONTENT, this.#contents[row]));
        if (!isInFile(sameDay)) accept(sameDay);
        // Of the many that say "Good", the copy is likeliest to be one with this reviewer or this day.
        for (const detail of isOneOfSeveral ? [...[reviewers[row], day === NO_DAY ? 0 : day].filter(Boolean), 0] : []) {
          const sameText = under(numbered(file.first, WORDING, this.#wordings[row], detail));
          if (sameText === ABSENT || isInFile(sameText) || !this.#mayBeOne(row, sameText)) continue;
          const isSigned = reviewers[row] !== NO_HASH && reviewers[sameText] !== NO_HASH;
          if (isMostlyOld || isSigned || lengths[row] >= TELLING_LENGTH) accept(sameText);
        }
      }
      if (review === ABSENT) review = row;
      for (const key of keys) seen.set(key, review);
      this.firstRows[row] = review;
      this.#lastRows[review] = row;
      this.#ids[review] ||= ids[row];
    }
  }
}

/** Gives each row the first row of its review. `itemHashes` has a hash of each item's id. */
export const findRepeats = (
  facts: RowFacts,
  files: readonly FileFacts[],
  dates: RowDays,
  itemHashes: Float64Array,
): Int32Array => new RepeatFinder(facts, files, dates, itemHashes).firstRows;
