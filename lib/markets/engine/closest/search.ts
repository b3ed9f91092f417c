import { countUntil } from "../columns/sections.ts";
import type { Tree } from "./tree.ts";

/*
 * The exact top-k by a product of likenesses. Nothing whose bound is below the k-th best so far is opened, so the
 * order of the work is all about finding good items early:
 *
 *   kinds, in bands ─▶ each kind's tree, the best bound first ─▶ the better half first ─▶ a leaf's items
 *                                                 list ◀─ the costly last factor, for the best few that wait ◀─┘
 */

/** A bound rounds differently from a score, so it rules an item out only by this much. */
const MARGIN = 1 + 1e-9;
/** By the time that a band of unlike kinds is reached, most of its groups need no look at all. */
const BANDS = [0.6, 0.3, 0.15, 0.07, 0];
const BATCH = 8;
/** Items wait for the last factor until there are this many, since better ones may yet make it needless. */
const MOST_WAITING = 48;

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
  const waiting = new Heap();
  let scored = 0;

  /** Finishes a batch of the best that wait, and drops the rest if they can no longer join. */
  function finishBatch(): void {
    const [rows, partials]: number[][] = [[], []];
    while (rows.length < BATCH && waiting.keys[0] >= best.bar) {
      partials.push(waiting.keys[0]);
      rows.push(waiting.pop());
    }
    last?.prepare(rows);
    for (const [at, row] of rows.entries()) best.offer(row, partials[at] * (last?.likeness(row) ?? 1));
    waiting.dropBelow(best.bar);
  }
  function meet(row: number): void {
    if (!admit(row)) return;
    scored++;
    const closeness = product(likenesses, row, constant, best.bar);
    if (closeness < best.bar) return;
    if (!last) best.offer(row, closeness);
    else waiting.push(closeness, row);
    if (waiting.keys.length >= (best.bar > 0 ? MOST_WAITING : 2 * BATCH)) finishBatch();
  }
  const boundOf = (node: number) => product(bounds, node, constant * MARGIN, best.bar);
  function open(node: number): void {
    const first = children[node];
    if (first === 0) {
      for (let at = starts[node]; at < ends[node]; at++) meet(order[at]);
      return;
    }
    const left = boundOf(first);
    const right = boundOf(first + 1);
    if (Math.max(left, right) >= best.bar) open(left >= right ? first : first + 1);
    if (Math.min(left, right) >= best.bar) open(left >= right ? first + 1 : first);
  }

  if (candidates) {
    for (let at = 0; at < candidates.length; at++) meet(candidates[at]);
  } else {
    const kinds = scoring.byGroup(tree);
    const roots = new Heap();
    let above = Infinity;
    for (const band of BANDS) {
      const least = Math.max(band, best.bar / (constant * MARGIN) || 0);
      for (let group = 0; group < kinds.length; group++) {
        if (kinds[group] < least || kinds[group] >= above) continue;
        const bound = boundOf(group);
        if (bound >= best.bar) roots.push(bound, group);
      }
      while (roots.keys[0] >= best.bar) open(roots.pop());
      if (least > band) break;
      above = band;
    }
  }
  while (waiting.keys.length > 0) finishBatch();
  return { found: best.list, scored };
}
