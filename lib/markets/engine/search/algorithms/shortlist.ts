import type { Ranking } from "../types.ts";

/** Bounds round differently from the scorer, so they rule an item out only by this much of the target's reach. */
const RELATIVE_MARGIN = 1e-9;
/** Below this, doubles lose their relative precision. */
const ABSOLUTE_MARGIN = 1e-300;

export function headToHead(overlap: number, reachA: number, reachB: number): number {
  return overlap > 0 ? overlap / (reachA + reachB - overlap) : 0;
}

/** The best k rows so far, and what another needs in order to join them. */
export class Shortlist {
  readonly margin: number;
  private readonly k: number;
  private readonly byOverlap: boolean;
  private readonly reach: number;
  private readonly idRanks: Uint32Array;
  /** A heap with the worst at its root. An entry is its score, its other measure and its row. */
  private readonly heap: Float64Array;
  private size = 0;
  /** The k-th score of the final list is at least this. */
  private bar = 0;
  /** Masters apart, `needed` is `base` + `slope` × reach. */
  base: number;
  slope = 0;

  constructor(k: number, by: Ranking, reach: number, idRanks: Uint32Array) {
    this.k = k;
    this.byOverlap = by === "overlap";
    this.reach = reach;
    this.idRanks = idRanks;
    this.heap = new Float64Array(k * 3);
    this.margin = reach * RELATIVE_MARGIN + ABSOLUTE_MARGIN;
    this.base = -this.margin;
  }

  /** Whether every place is taken by an item with the highest overlap that there can be. */
  get fullOfMasters(): boolean {
    return this.byOverlap && this.size === this.k && this.heap[0] === this.reach;
  }

  /** No item whose overlap is below this can join, whatever its reach. */
  get floor(): number {
    return (this.byOverlap ? this.bar : this.bar * this.reach) - this.margin;
  }

  /** An item of this reach or more can't join if a bound on its overlap is below the result. */
  needed(reach: number): number {
    if (this.fullOfMasters && headToHead(this.reach, this.reach, reach) < this.heap[1]) return Infinity;
    return this.base + this.slope * reach;
  }

  score(overlap: number, reach: number): number {
    return this.byOverlap ? overlap : headToHead(overlap, this.reach, reach);
  }

  /** Takes lower bounds on the scores of different items that may be listed. It sorts them in place. */
  raiseBar(scores: Float64Array): void {
    if (scores.length >= this.k) this.raiseTo(scores.sort()[scores.length - this.k]);
  }

  offer(row: number, overlap: number, reach: number): void {
    if (overlap === 0) return;
    const closeness = headToHead(overlap, this.reach, reach);
    const score = this.byOverlap ? overlap : closeness;
    const other = this.byOverlap ? closeness : overlap;
    if (this.size < this.k) {
      this.write(this.size++, score, other, row);
      if (this.size < this.k) return;
      for (let at = (this.k >> 1) - 1; at >= 0; at--) this.sinkFrom(at, at);
    } else if (this.isWorse(0, score, other, row)) {
      this.write(0, score, other, row);
      this.sinkFrom(0, 0);
    }
    this.raiseTo(this.heap[0]);
  }

  /** Empties the list into `make`, and returns the results best first. */
  drain<Entry>(make: (row: number, overlap: number, headToHead: number) => Entry): Entry[] {
    const { heap } = this;
    if (this.size < this.k) for (let at = (this.size >> 1) - 1; at >= 0; at--) this.sinkFrom(at, at);
    const entries = new Array<Entry>(this.size);
    while (this.size > 0) {
      entries[--this.size] = make(heap[2], heap[this.byOverlap ? 0 : 1], heap[this.byOverlap ? 1 : 0]);
      this.sinkFrom(0, this.size);
    }
    return entries;
  }

  private raiseTo(score: number): void {
    if (score <= this.bar) return;
    this.bar = score;
    this.slope = this.byOverlap ? 0 : score / (1 + score);
    this.base = (this.byOverlap ? score : this.slope * this.reach) - this.margin;
  }

  private isWorse(at: number, score: number, other: number, row: number): boolean {
    const { heap } = this;
    if (heap[at * 3] !== score) return heap[at * 3] < score;
    if (heap[at * 3 + 1] !== other) return heap[at * 3 + 1] < other;
    return this.idRanks[heap[at * 3 + 2]] > this.idRanks[row];
  }

  private write(at: number, score: number, other: number, row: number): void {
    this.heap[at * 3] = score;
    this.heap[at * 3 + 1] = other;
    this.heap[at * 3 + 2] = row;
  }

  /** Puts the entry at `source` in its place, at `start` or below it. */
  private sinkFrom(start: number, source: number): void {
    const { heap, size } = this;
    const score = heap[source * 3];
    const other = heap[source * 3 + 1];
    const row = heap[source * 3 + 2];
    let at = start;
    for (let child = at * 2 + 1; child < size; at = child, child = at * 2 + 1) {
      if (child + 1 < size) {
        const left = heap[child * 3];
        const right = heap[child * 3 + 3];
        // Ties apart, this picks the worse child without a branch, which would be mispredicted half the time.
        if (left !== right) child += +(right < left);
        else if (this.isWorse(child + 1, left, heap[child * 3 + 1], heap[child * 3 + 2])) child++;
      }
      if (!this.isWorse(child, score, other, row)) break;
      this.write(at, heap[child * 3], heap[child * 3 + 1], heap[child * 3 + 2]);
    }
    this.write(at, score, other, row);
  }
}
