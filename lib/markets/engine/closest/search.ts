import FlatQueue from "flatqueue";
import { TopK } from "./top-k.ts";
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

/** The greatest value in a queue, or NaN if it is empty. Values are queued negated, since the least comes first. */
const greatest = (queue: FlatQueue): number => -(queue.peekValue() ?? Number.NaN);

/** One query by branch and bound. */
class TreeSearch {
  scored = 0;
  readonly #scoring: Scoring;
  readonly #query: ClosestQuery;
  readonly #best: TopK<Close>;
  /** No item with a lower closeness can join the list. */
  #bar: number;
  readonly #bestOfFamily = new Map<number, Close>();
  /** Items that lack only the last factor. */
  readonly #waiting = new FlatQueue();

  constructor(scoring: Scoring, query: ClosestQuery) {
    this.#scoring = scoring;
    this.#query = query;
    this.#best = new TopK(query.k, (a, b) => this.#precedes(a, b));
    this.#bar = query.least ?? 0;
  }

  meet(row: number): void {
    if (!this.#query.admit(row)) return;
    const { constant, likenesses, last } = this.#scoring;
    this.scored++;
    const closeness = product(likenesses, row, constant, this.#bar);
    if (closeness < this.#bar) return;
    if (last) this.#waiting.push(row, -closeness);
    else this.#offer(row, closeness);
    if (this.#waiting.length >= (this.#bar > 0 ? MOST_WAITING : 2 * BATCH)) this.#finishBatch();
  }

  walk({ tree, map }: Layout): void {
    const most = this.#scoring.constant * MARGIN;
    const kinds = this.#scoring.byGroup(tree);
    const bounds = this.#scoring.bounds(tree);
    const boundOf = (node: number) => product(bounds, node, most, this.#bar);
    const meetLeaf = (start: number, end: number) => {
      for (let at = start; at < end; at++) this.meet(tree.order[at]);
    };
    const roots = new FlatQueue();
    let above = Infinity;
    for (const band of BANDS) {
      const least = this.#bar / most || 0;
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
              if (kind <= likest && kind * bound >= this.#bar * likest) this.meet(map.tree.order[at]);
            }
          },
        );
        return;
      }
      for (const group of inBand) {
        const bound = boundOf(group);
        if (bound >= this.#bar) roots.push(group, -bound);
      }
      while (greatest(roots) >= this.#bar) this.#descend(tree, roots.pop() as number, boundOf, meetLeaf);
      if (left === inBand.length) return;
      above = band;
    }
  }

  finish(): Close[] {
    while (this.#waiting.length > 0) this.#finishBatch();
    return this.#best.entries;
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
    if (Math.max(left, right) >= this.#bar) this.#descend(tree, better, boundOf, meetLeaf, Math.max(left, right));
    if (Math.min(left, right) >= this.#bar) {
      this.#descend(tree, 2 * first + 1 - better, boundOf, meetLeaf, Math.min(left, right));
    }
  }

  /** Finishes the best of those that wait, and drops the rest if none of them can join. */
  #finishBatch(): void {
    const [waiting, { last }] = [this.#waiting, this.#scoring];
    const [rows, partials]: number[][] = [[], []];
    while (rows.length < BATCH && greatest(waiting) >= this.#bar) {
      partials.push(greatest(waiting));
      rows.push(waiting.pop() as number);
    }
    last?.prepare(rows);
    for (const [at, row] of rows.entries()) this.#offer(row, partials[at] * (last?.likeness(row) ?? 1));
    if (greatest(waiting) < this.#bar) waiting.clear();
  }

  #precedes(a: Close, b: Close): boolean {
    const { idRanks } = this.#query;
    return (a.closeness - b.closeness || idRanks[b.item] - idRanks[a.item]) > 0;
  }

  #offer(item: number, closeness: number): void {
    if (closeness < this.#bar) return;
    const entry = { item, closeness };
    const family = this.#query.families?.[item];
    const relative = family === undefined ? undefined : this.#bestOfFamily.get(family);
    if (relative && this.#precedes(relative, entry)) return;
    if (family !== undefined) this.#bestOfFamily.set(family, entry);
    this.#best.offer(entry, relative);
    this.#bar = this.#best.kth?.closeness ?? this.#bar;
  }
}

export function searchClosest(
  layout: Layout,
  scoring: Scoring,
  query: ClosestQuery,
): { found: Close[]; scored: number } {
  const search = new TreeSearch(scoring, query);
  const { candidates } = query;
  if (candidates) for (let at = 0; at < candidates.length; at++) search.meet(candidates[at]);
  else search.walk(layout);
  return { found: search.finish(), scored: search.scored };
}
