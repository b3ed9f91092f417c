import type { Sections } from "../../../../core/snapshot.ts";
import { codesUpTo, countUntil, type Lists, nest, unnest } from "../../columns/sections.ts";
import { byCodeUnit, Strings, storeStrings } from "../../columns/strings.ts";
import type { Tree } from "../tree.ts";
import type { Comparison } from "./factor.ts";

/* Items as tf-idf vectors of terms, which may be words or things that an item has. */

/** An item's terms: those of its name, and those of its description, which together never outweigh the name's. */
export interface ItemTerms {
  main: Iterable<number>;
  /** A term comes once for each time that it is used. */
  passing?: Iterable<number>;
}

interface Vector {
  terms: number[];
  weights: number[];
}

const MOST_TERMS = 48;
const PASSING_WEIGHT = 0.5;
const FULL_WEIGHT = 255;
/** A node of the tree marks its terms in at least this many words of 32 bits. */
const FEWEST_MARK_WORDS = 8;

function lengthOf(weights: ReadonlyMap<number, number>): number {
  let squares = 0;
  for (const weight of weights.values()) squares += weight * weight;
  return Math.sqrt(squares);
}

/**
 * An item's weightiest terms among those below `sharedCount`, in order of term. Terms that no other item has are
 * dropped first: they are the rarest, and would otherwise crowd all the rest out of a long description. They still
 * count towards the vector's length of 1, or a scrap in common would count as a whole.
 */
function vectorOf({ main, passing = [] }: ItemTerms, rarities: ArrayLike<number>, sharedCount: number): Vector {
  const weights = new Map<number, number>();
  for (const term of main) if (rarities[term] > 0) weights.set(term, rarities[term]);
  const uses = new Map<number, number>();
  for (const term of passing) if (rarities[term] > 0 && !weights.has(term)) uses.set(term, (uses.get(term) ?? 0) + 1);
  const others = new Map(Array.from(uses, ([term, count]) => [term, rarities[term] * (1 + Math.log(count))]));
  const scale = weights.size > 0 ? Math.min(PASSING_WEIGHT, lengthOf(weights) / lengthOf(others)) : 1;
  for (const [term, weight] of others) weights.set(term, weight * scale);
  const weightOf = (term: number) => weights.get(term) as number;
  const terms = [...weights.keys()].filter((term) => term < sharedCount);
  if (terms.length > MOST_TERMS) terms.sort((a, b) => weightOf(b) - weightOf(a) || a - b).length = MOST_TERMS;
  terms.sort((a, b) => a - b);
  const length = lengthOf(weights);
  return { terms, weights: terms.map((term) => Math.floor((FULL_WEIGHT * weightOf(term)) / length)) };
}

/** Numbers the terms as they come, and keeps the first spelling of each by code unit. */
export class TermNumbers {
  readonly keys: string[] = [];
  readonly spellings: string[] = [];
  readonly #numbers = new Map<string, number>();

  of(key: string, spelling: string): number {
    let number = this.#numbers.get(key);
    if (number === undefined) {
      number = this.keys.push(key) - 1;
      this.#numbers.set(key, number);
    }
    if (!(this.spellings[number] <= spelling)) this.spellings[number] = spelling;
    return number;
  }
}

/** Undefined if no two items share a term. `ignored` holds the numbers of terms that must match nothing. */
export function storeTerms(
  items: readonly { main: number[]; passing?: number[] }[],
  { keys, spellings }: TermNumbers,
  ignored: ReadonlySet<number> = new Set(),
): Sections | undefined {
  const holders = new Uint32Array(keys.length);
  const lastHolder = new Int32Array(keys.length).fill(-1);
  for (const [row, { main, passing = [] }] of items.entries()) {
    for (const term of main.concat(passing)) {
      if (lastHolder[term] !== row) holders[term]++;
      lastHolder[term] = row;
    }
  }
  const isShared = (term: number) => holders[term] > 1 && holders[term] < items.length && !ignored.has(term);
  const sorted = [...keys.keys()].sort((a, b) => +isShared(b) - +isShared(a) || byCodeUnit(keys[a], keys[b]));
  const shared = sorted.filter(isShared);
  if (shared.length === 0) return undefined;
  const codes = new Uint32Array(keys.length);
  for (const [code, term] of sorted.entries()) codes[term] = code;
  const rarities = Float32Array.from(sorted, (term) =>
    holders[term] === items.length ? 0 : Math.log((1 + items.length) / holders[term]),
  );

  const starts = new Uint32Array(items.length + 1);
  const [entries, weights]: number[][] = [[], []];
  const coded = (terms: number[] = []) => terms.map((term) => codes[term]);
  for (const [row, { main, passing }] of items.entries()) {
    const vector = vectorOf({ main: coded(main), passing: coded(passing) }, rarities, shared.length);
    entries.push(...vector.terms);
    weights.push(...vector.weights);
    starts[row + 1] = entries.length;
  }
  const narrow = codesUpTo(shared.length, entries.length);
  narrow.set(entries);
  return {
    ...nest("lists", { starts, entries: narrow }),
    weights: Uint8Array.from(weights),
    blank: Uint8Array.from(items, ({ main, passing = [] }) => Number(main.length + passing.length === 0)),
    rarities: rarities.slice(0, shared.length),
    ...nest("keys", storeStrings(shared.map((term) => keys[term]))),
    ...nest("spellings", storeStrings(shared.map((term) => spellings[term]))),
  };
}

export class Terms {
  readonly #lists: Lists;
  readonly #keys: Strings;
  readonly #spellings: Strings;
  readonly #sections: Sections;
  /** A word for each of a usual item's terms: with fewer, a leaf has most bits set, and bounds nothing. */
  readonly #markWords: number;
  #marks?: Int32Array;

  constructor(sections: Sections) {
    this.#lists = unnest("lists", sections);
    this.#keys = new Strings(unnest("keys", sections));
    this.#spellings = new Strings(unnest("spellings", sections));
    this.#sections = sections;
    this.#markWords = Math.max(FEWEST_MARK_WORDS, Math.ceil(this.#lists.entries.length / sections.blank.length));
  }

  knows(row: number): boolean {
    return this.#sections.blank[row] === 0;
  }

  ofRow(row: number): Vector {
    const { starts, entries } = this.#lists;
    const vector: Vector = { terms: [], weights: [] };
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      vector.terms.push(entries[at]);
      vector.weights.push(this.#sections.weights[at]);
    }
    return vector;
  }

  ofKeys(keys: readonly string[]): Vector {
    const main = keys.flatMap((key) => {
      const term = countUntil(this.#keys.length, (at) => this.#keys.at(at) >= key);
      return term < this.#keys.length && this.#keys.at(term) === key ? term : [];
    });
    return vectorOf({ main }, this.#sections.rarities, this.#keys.length);
  }

  /** The terms that a vector shares with a row, those that count most first. */
  shared(own: Vector, row: number): { key: string; spelling: string; rarity: number }[] {
    const theirs = this.ofRow(row);
    return own.terms
      .map((term, at) => ({ term, part: own.weights[at] * (theirs.weights[theirs.terms.indexOf(term)] ?? 0) }))
      .filter(({ part }) => part > 0)
      .sort((a, b) => b.part - a.part)
      .map(({ term }) => ({
        key: this.#keys.at(term),
        spelling: this.#spellings.at(term),
        rarity: this.#sections.rarities[term],
      }));
  }

  /** `likenessOf` turns a cosine into a likeness, and must never fall as the cosine rises. */
  compare(own: Vector, likenessOf: (cosine: number) => number): Omit<Comparison, "phrase"> {
    const { starts, entries } = this.#lists;
    const { weights, blank } = this.#sections;
    const { terms, weights: ownWeights } = own;
    const byTerm = new Uint8Array(this.#keys.length);
    for (let at = 0; at < terms.length; at++) byTerm[terms[at]] = ownWeights[at];
    return {
      likeness(row) {
        if (blank[row]) return Number.NaN;
        let sum = 0;
        for (let at = starts[row]; at < starts[row + 1]; at++) sum += byTerm[entries[at]] * weights[at];
        return likenessOf(sum / FULL_WEIGHT ** 2);
      },
      bound: (tree) => {
        const marks = this.#marksOn(tree);
        const width = this.#markWords;
        const places = terms.map((term) => (term >>> 5) % width);
        // By Cauchy and Schwarz, a cosine is at most the length of the part of one vector that the other touches.
        return (node) => {
          let squares = 0;
          for (let mine = 0; mine < terms.length; mine++) {
            const isMarked = (marks[node * width + places[mine]] >>> terms[mine]) & 1;
            squares += isMarked * ownWeights[mine] * ownWeights[mine];
          }
          return likenessOf(Math.sqrt(squares) / FULL_WEIGHT);
        };
      },
    };
  }

  #marksOn(tree: Tree): Int32Array {
    const { starts, entries } = this.#lists;
    const width = this.#markWords;
    this.#marks ??= tree.bits(width, (row, bits, first) => {
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        bits[first + ((entries[at] >>> 5) % width)] |= 1 << entries[at];
      }
    });
    return this.#marks;
  }
}
