import type { Sections } from "../../core/snapshot.ts";
import {
  type Codes,
  countUntil,
  invert,
  type Lists,
  listAt,
  nest,
  positionsByCode,
  unnest,
} from "./columns/sections.ts";
import { byCodeUnit, Strings, storeStrings } from "./columns/strings.ts";
import type { MarketInput } from "./input.ts";

/** A name as it is searched: in lower case, without accents, and with single spaces in place of punctuation. */
export function foldName(name: string): string {
  const lowered = name.toLowerCase();
  if (/^[a-z0-9]*$/.test(lowered)) return lowered;
  const words = lowered
    .normalize("NFKD")
    .replace(/[\u0300-\u036f'’]|\ufe0f/g, "")
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");
  return (words.trim() || lowered.replace(/\s+/g, " ").trim()).toLowerCase();
}

function storeVariants(groups: Iterable<ArrayLike<number>>, itemCount: number): Sections {
  const starts = [0];
  const entries: number[] = [];
  for (const group of groups) {
    for (let at = 0; at < group.length; at++) entries.push(group[at]);
    starts.push(entries.length);
  }
  if (entries.length === 0) return {};
  const members = { starts: Uint32Array.from(starts), entries: Uint32Array.from(entries) };
  return { ...nest("variantGroups", members), ...nest("variantsOf", invert(members, itemCount)) };
}

function familiesOf(groups: Lists, itemCount: number): { of: Uint32Array; members: Lists } {
  const leaders = new Uint32Array(itemCount).map((_, row) => row);
  function leaderOf(row: number): number {
    let at = row;
    for (; leaders[at] !== at; at = leaders[at]) leaders[at] = leaders[leaders[at]];
    return at;
  }
  for (let group = 0; group < groups.starts.length - 1; group++) {
    const rows = listAt(groups, group);
    for (const row of rows) leaders[leaderOf(row)] = leaderOf(rows[0]);
  }
  const of = leaders.map((_, row) => leaderOf(row));
  return { of, members: positionsByCode(of, itemCount) };
}

export function storeItems({ ids, names, urls, reviewCounts, ratings, variants = [] }: MarketInput): Sections {
  const rowsById = Uint32Array.from(Array.from(ids.keys()).sort((a, b) => byCodeUnit(ids[a], ids[b])));
  return {
    rowsById,
    ...nest("ids", storeStrings(ids)),
    ...(names && nest("names", storeStrings(names))),
    // The marks at the ends let one search of the bytes find whole names, their starts, or the starts of words.
    ...nest("folded", storeStrings(ids.map((id, row) => `\n ${foldName(names?.[row] || id)}\t`))),
    ...(urls && nest("urls", storeStrings(urls))),
    ...(reviewCounts && { reviewCounts }),
    ...(ratings && { ratings: ratings.means, ratingOutOf: Uint8Array.of(ratings.outOf) }),
    ...storeVariants(variants, ids.length),
  };
}

/** What a market knows of its items beside their features. An item's row is its place in the items file. */
export class Items {
  readonly count: number;
  readonly rowsById: Uint32Array;
  readonly #ids: Strings;
  readonly #folded: Strings;
  readonly #names?: Strings;
  readonly #urls?: Strings;
  readonly #reviewCounts?: Uint32Array;
  readonly #ratings?: { means: Float32Array; outOf: number };
  readonly #variants?: { groups: Lists; ofRow: Lists };
  #idRanks?: Uint32Array;
  #families?: { of: Uint32Array; members: Lists };

  constructor(sections: Sections) {
    const strings = (name: string) => new Strings(unnest(name, sections));
    this.rowsById = sections.rowsById as Uint32Array;
    this.count = this.rowsById.length;
    this.#ids = strings("ids");
    this.#folded = strings("folded");
    if (sections["names.utf8"]) this.#names = strings("names");
    if (sections["urls.utf8"]?.length) this.#urls = strings("urls");
    this.#reviewCounts = sections.reviewCounts as Uint32Array | undefined;
    if (sections.ratings) this.#ratings = { means: sections.ratings as Float32Array, outOf: sections.ratingOutOf[0] };
    if (sections["variantsOf.starts"]) {
      this.#variants = { groups: unnest("variantGroups", sections), ofRow: unnest("variantsOf", sections) };
    }
  }

  get hasUrls(): boolean {
    return this.#urls !== undefined;
  }

  /** Each row's place in order of id. */
  get idRanks(): Uint32Array {
    if (!this.#idRanks) {
      this.#idRanks = new Uint32Array(this.count);
      for (let rank = 0; rank < this.count; rank++) this.#idRanks[this.rowsById[rank]] = rank;
    }
    return this.#idRanks;
  }

  /** A number for each row, which it shares with its variants and with theirs. Undefined without variants. */
  get families(): { of: Uint32Array; members: Lists } | undefined {
    this.#families ??= this.#variants && familiesOf(this.#variants.groups, this.count);
    return this.#families;
  }

  id(row: number): string {
    return this.#ids.at(row);
  }

  name(row: number): string {
    return this.#names?.at(row) || this.id(row);
  }

  url(row: number): string | undefined {
    return this.#urls?.at(row) || undefined;
  }

  reviews(row: number): number {
    return this.#reviewCounts?.[row] ?? 0;
  }

  /** The mean of its reviews' stars, if any has them. */
  stars(row: number): { rating: number; ratingOutOf: number } | undefined {
    if (!this.#ratings || Number.isNaN(this.#ratings.means[row])) return undefined;
    // It is stored to about seven digits.
    return { rating: Math.round(this.#ratings.means[row] * 1e5) / 1e5, ratingOutOf: this.#ratings.outOf };
  }

  /** The groups of variants that an item is in. */
  variants(row: number): Codes[] {
    const variants = this.#variants;
    return variants ? Array.from(listAt(variants.ofRow, row), (group) => listAt(variants.groups, group)) : [];
  }

  rowOf(id: string): number | undefined {
    const row = this.rowsById[this.#idsBefore(id)];
    return row !== undefined && this.id(row) === id ? row : undefined;
  }

  *withIdStart(start: string): Generator<number> {
    for (let at = this.#idsBefore(start); at < this.count && this.id(this.rowsById[at]).startsWith(start); at++) {
      yield this.rowsById[at];
    }
  }

  named(name: string): Generator<number> {
    return this.#folded.holding(`\n ${foldName(name)}\t`);
  }

  withNameStart(start: string): Generator<number> {
    return this.#folded.holding(`\n ${foldName(start)}`);
  }

  /** Items whose names hold every word of the text, in any order: at the starts of their words, or anywhere. */
  withWords(text: string, where: "start" | "anywhere"): Generator<number> {
    const words = [...new Set(foldName(text).split(" "))];
    return this.#folded.holding(...words.map((word) => (where === "start" ? ` ${word}` : word)));
  }

  #idsBefore(id: string): number {
    return countUntil(this.count, (at) => this.id(this.rowsById[at]) >= id);
  }
}
