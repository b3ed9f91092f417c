import { countUntil } from "../columns/sections.ts";
import type { Tree } from "./tree.ts";

/*
 * The exact top-k by a product of likenesses, best first. One heap holds nodes of the tree, each under a bound on its
 * items, and items that lack only the costly last factor. Nothing whose bound is below the k-th best is opened.
 *
 *   kinds, the most alike first ─▶ heap ─▶ a node:  bound its two halves, or score a leaf's items ─▶ heap
 *                                      └─▶ an item: the last factor, eight at a time ─▶ list
 */

/** A bound rounds differently from a score, so it rules an item out only by this much. */
const MARGIN = 1 + 1e-9;
/** Groups join the heap in bands of kind, so most of those that are unlike the item never do. */
const BANDS = [0.6, 0.3, 0.15, 0.07, 0];
const BATCH = 8;

/** A factor's weighted likeness of a row, or its bound for a node. */
export type Multiplier = (at: number) => number;

export interface Scoring {
  /** The product of the factors that are the same for every rival. */
  constant: number;
  likenesses: Multiplier[];
  bounds(tree: Tree): Multiplier[];
  /** For each group, a likeness that none of its items exceeds. */
  byGroup(tree: Tree): Float64Array;
  last?: { prepare(rows: readonly number[]): void; likeness: Multiplier };
}

export interface ClosestQuery {
  k: number;
  admit(row: number): boolean;
  /** Scores these rows, and leaves the tree alone. */
  candidates?: ArrayLike<number>;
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
  bar = 0;
  readonly #query: ClosestQuery;
  readonly #byFamily = new Map<number, Close>();

  constructor(query: ClosestQuery) {
    this.#query = query;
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

export function searchClosest(tree: Tree, scoring: Scoring, query: ClosestQuery): { found: Close[]; scored: number } {
  const { constant, likenesses, last } = scoring;
  const { order, starts, ends, children } = tree;
  const { admit, candidates } = query;
  const bounds = candidates ? [] : scoring.bounds(tree);
  const best = new Best(query);
  const heap = new Heap();
  const waiting: Close[] = [];
  let scored = 0;

  function meetItem(row: number): void {
    if (!admit(row)) return;
    scored++;
    const closeness = product(likenesses, row, constant, best.bar);
    if (closeness < best.bar) return;
    if (last) heap.push(closeness, ~row);
    else best.offer(row, closeness);
  }
  function meetNode(node: number): void {
    const bound = product(bounds, node, constant * MARGIN, best.bar);
    if (bound >= best.bar) heap.push(bound, node);
  }
  function finishWaiting(): void {
    last?.prepare(waiting.map(({ item }) => item));
    for (const { item, closeness } of waiting.splice(0)) best.offer(item, closeness * (last?.likeness(item) ?? 1));
  }
  function openDownTo(least: number): void {
    while (heap.keys.length > 0 && heap.keys[0] >= Math.max(least, best.bar)) {
      const closeness = heap.keys[0];
      const entry = heap.pop();
      if (entry < 0) {
        if (waiting.push({ item: ~entry, closeness }) === BATCH) finishWaiting();
      } else if (children[entry] === 0) {
        for (let at = starts[entry]; at < ends[entry]; at++) meetItem(order[at]);
      } else {
        meetNode(children[entry]);
        meetNode(children[entry] + 1);
      }
    }
  }

  if (candidates) {
    for (let at = 0; at < candidates.length; at++) meetItem(candidates[at]);
  } else {
    const kinds = scoring.byGroup(tree);
    let above = Infinity;
    for (const band of BANDS) {
      const least = Math.max(band, best.bar / (constant * MARGIN) || 0);
      for (let group = 0; group < kinds.length; group++) {
        if (kinds[group] >= least && kinds[group] < above) meetNode(group);
      }
      if (least > band) break;
      // Until the list is full, what the best kinds hold sets the bar for the rest.
      openDownTo((constant * band) / 8);
      above = band;
    }
  }
  openDownTo(0);
  finishWaiting();
  return { found: best.list, scored };
}
