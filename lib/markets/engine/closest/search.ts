import { countUntil } from "../columns/sections.ts";
import type { Tree } from "./tree.ts";

/*
 * The exact top-k by a product of likenesses. Nothing whose bound is below the k-th best so far is opened, so the
 * order of the work is all about finding good items early:
 *
 *   the most alike kinds ─▶ each one's tree, the better half first ─┐
 *   all other kinds, if many are left ─▶ the map, nearest first ────┴─▶ items ─▶ the costly last factor ─▶ list
 */

/** A bound rounds differently from a score, so it rules an item out only by this much. */
const MARGIN = 1 + 1e-9;
/** By the time that a band of unlike kinds is reached, most of its groups need no look at all. */
const BANDS = [0.9, 0.6, 0.3, 0.12, 0];
/** With more kinds than this left to try, it is quicker to look at what lies near than to look for each. */
const MANY_KINDS = 40;
const BATCH = 8;
/** Items wait for the last factor until there are this many, since better ones may yet make it needless. */
const MOST_WAITING = 48;

/** A factor's weighted likeness of a row, or its bound for a node. */
export type Multiplier = (at: number) => number;

export interface Layout {
  /** Grouped by kind. */
  tree: Tree;
  /** By place alone, with each item's kind in its order. */
  map?: { tree: Tree; kinds: Uint32Array };
}

export interface Scoring {
  /** The product of the factors that are the same for every rival. */
  constant: number;
  likenesses: Multiplier[];
  bounds(tree: Tree): Multiplier[];
  /** The bound of the place factor alone. */
  nearness(tree: Tree): Multiplier | undefined;
  /** For each group, a likeness that none of its items exceeds. */
  byGroup(tree: Tree): Float64Array;
  last?: { prepare(rows: readonly number[]): void; likeness: Multiplier };
}

export interface ClosestQuery {
  k: number;
  admit(row: number): boolean;
  /** Scores these rows, and leaves the tree alone. */
  candidates?: ArrayLike<number>;
  /** A closeness that k items which may be listed are known to reach. */
  least?: number;
  /** The smaller wins a tie. */
  idRanks: Uint32Array;
  /** Rows with one number here take one place in the list. */
  families?: Uint32Array;
}

export interface Close {
  item: number;
  closeness: number;
}

/** Stops at 0 once the product is below `least`: no likeness is above 1. */
export function product(multipliers: readonly Multiplier[], at: number, start: number, least = 0): number {
  let value = start;
  for (let index = 0; index < multipliers.length; index++) {
    value *= multipliers[index](at);
    if (value < least) return 0;
  }
  return value;
}

class Heap {
  readonly keys: number[] = [];
  readonly #entries: number[] = [];

  push(key: number, entry: number): void {
    const [keys, entries] = [this.keys, this.#entries];
    let at = keys.length;
    for (let parent = (at - 1) >> 1; at > 0 && keys[parent] < key; at = parent, parent = (at - 1) >> 1) {
      keys[at] = keys[parent];
      entries[at] = entries[parent];
    }
    keys[at] = key;
    entries[at] = entry;
  }

  dropBelow(least: number): void {
    const [keys, entries] = [this.keys.splice(0), this.#entries.splice(0)];
    for (let at = 0; at < keys.length; at++) if (keys[at] >= least) this.push(keys[at], entries[at]);
  }

  /** Takes the entry with the greatest key. */
  pop(): number {
    const [keys, entries] = [this.keys, this.#entries];
    const top = entries[0];
    const key = keys.pop() as number;
    const entry = entries.pop() as number;
    let at = 0;
    for (let child = 1; child < keys.length; at = child, child = 2 * at + 1) {
      if (child + 1 < keys.length && keys[child + 1] > keys[child]) child++;
      if (keys[child] <= key) break;
      keys[at] = keys[child];
      entries[at] = entries[child];
    }
    if (keys.length > 0) {
      keys[at] = key;
      entries[at] = entry;
    }
    return top;
  }
}

/** The best k so far, in order, with at most one of a family. */
class Best {
  readonly list: Close[] = [];
  /** No item with a lower closeness can join. */
  bar: number;
  readonly #query: ClosestQuery;
  readonly #byFamily = new Map<number, Close>();

  constructor(query: ClosestQuery) {
    this.#query = query;
    this.bar = query.least ?? 0;
  }

  offer(item: number, closeness: number): void {
    if (closeness < this.bar) return;
    const { list } = this;
    const { k, idRanks, families } = this.#query;
    const entry = { item, closeness };
    const precedes = (a: Close, b: Close) =>
      a.closeness > b.closeness || (a.closeness === b.closeness && idRanks[a.item] < idRanks[b.item]);
    if (families) {
      const relative = this.#byFamily.get(families[item]);
      if (relative && precedes(relative, entry)) return;
      const place = relative ? list.indexOf(relative) : -1;
      if (place >= 0) list.splice(place, 1);
      this.#byFamily.set(families[item], entry);
    }
    list.splice(
      countUntil(list.length, (at) => precedes(entry, list[at])),
      0,
      entry,
    );
    if (list.length > k) list.pop();
    if (list.length === k) this.bar = list[k - 1].closeness;
  }
}

class Search {
  scored = 0;
  readonly best: Best;
  readonly #scoring: Scoring;
  readonly #admit: ClosestQuery["admit"];
  /** Items that lack only the last factor. */
  readonly #waiting = new Heap();

  constructor(scoring: Scoring, query: ClosestQuery) {
    this.best = new Best(query);
    this.#scoring = scoring;
    this.#admit = query.admit;
  }

  meet(row: number): void {
    if (!this.#admit(row)) return;
    const { best } = this;
    const { constant, likenesses, last } = this.#scoring;
    this.scored++;
    const closeness = product(likenesses, row, constant, best.bar);
    if (closeness < best.bar) return;
    if (last) this.#waiting.push(closeness, row);
    else best.offer(row, closeness);
    if (this.#waiting.keys.length >= (best.bar > 0 ? MOST_WAITING : 2 * BATCH)) this.#finishBatch();
  }

  walk({ tree, map }: Layout): void {
    const { best } = this;
    const most = this.#scoring.constant * MARGIN;
    const kinds = this.#scoring.byGroup(tree);
    const bounds = this.#scoring.bounds(tree);
    const boundOf = (node: number) => product(bounds, node, most, best.bar);
    const meetLeaf = (start: number, end: number) => {
      for (let at = start; at < end; at++) this.meet(tree.order[at]);
    };
    const roots = new Heap();
    let above = Infinity;
    for (const band of BANDS) {
      const least = best.bar / most || 0;
      const inBand: number[] = [];
      let [left, likest] = [0, 0];
      for (let group = 0; group < kinds.length; group++) {
        const kind = kinds[group];
        if (kind < least || kind >= above) continue;
        if (kind >= band) inBand.push(group);
        if (kind > likest) likest = kind;
        left++;
      }
      const nearness = map && above < Infinity && left > MANY_KINDS && this.#scoring.nearness(map.tree);
      if (nearness) {
        this.#descend(
          map.tree,
          0,
          (node) => most * likest * nearness(node),
          (start, end, bound) => {
            for (let at = start; at < end; at++) {
              const kind = kinds[map.kinds[at]];
              if (kind <= likest && kind * bound >= best.bar * likest) this.meet(map.tree.order[at]);
            }
          },
        );
        return;
      }
      for (const group of inBand) {
        const bound = boundOf(group);
        if (bound >= best.bar) roots.push(bound, group);
      }
      while (roots.keys[0] >= best.bar) this.#descend(tree, roots.pop(), boundOf, meetLeaf);
      if (left === inBand.length) return;
      above = band;
    }
  }

  finish(): Close[] {
    while (this.#waiting.keys.length > 0) this.#finishBatch();
    return this.best.list;
  }

  #descend(
    tree: Tree,
    node: number,
    boundOf: Multiplier,
    meetLeaf: (start: number, end: number, bound: number) => void,
    bound = MARGIN,
  ): void {
    const first = tree.children[node];
    if (first === 0) {
      meetLeaf(tree.starts[node], tree.ends[node], bound);
      return;
    }
    const left = boundOf(first);
    const right = boundOf(first + 1);
    const better = left >= right ? first : first + 1;
    if (Math.max(left, right) >= this.best.bar) this.#descend(tree, better, boundOf, meetLeaf, Math.max(left, right));
    if (Math.min(left, right) >= this.best.bar) {
      this.#descend(tree, 2 * first + 1 - better, boundOf, meetLeaf, Math.min(left, right));
    }
  }

  /** Finishes the best of those that wait, and drops any that can no longer join. */
  #finishBatch(): void {
    const [waiting, best, { last }] = [this.#waiting, this.best, this.#scoring];
    const [rows, partials]: number[][] = [[], []];
    while (rows.length < BATCH && waiting.keys[0] >= best.bar) {
      partials.push(waiting.keys[0]);
      rows.push(waiting.pop());
    }
    last?.prepare(rows);
    for (const [at, row] of rows.entries()) best.offer(row, partials[at] * (last?.likeness(row) ?? 1));
    waiting.dropBelow(best.bar);
  }
}

export function searchClosest(
  layout: Layout,
  scoring: Scoring,
  query: ClosestQuery,
): { found: Close[]; scored: number } {
  const search = new Search(scoring, query);
  const { candidates } = query;
  if (candidates) for (let at = 0; at < candidates.length; at++) search.meet(candidates[at]);
  else search.walk(layout);
  return { found: search.finish(), scored: search.scored };
}
