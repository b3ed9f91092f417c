import type { StoredNeed, Vector } from "./types.ts";

/** Every item's values, a row for each item, so that scoring one touches few cache lines. */
export type ItemArrays = {
  graded: Float64Array;
  /** One bit for each binary need. */
  bits: Uint32Array;
  /** Where each item's set for each pairwise need starts in `setMembers`. Sets are sorted. */
  setStarts: Uint32Array;
  setMembers: Uint32Array;
};

/** A real or imagined item, ready to be compared with many others. */
export interface PreparedItem {
  /** By need. For a pairwise need, what the item covers of it alone. */
  values: Float64Array;
  /** By slot, sorted. */
  sets: Uint32Array[];
  /** The slots of the binary needs for which its value is not 0. */
  heldSlots: number[];
}

export function sortedSet(members: ArrayLike<number>): Uint32Array {
  return Uint32Array.from(members)
    .sort()
    .filter((member, index, all) => member !== all[index - 1]);
}

function countCommon(set: Uint32Array, members: Uint32Array, start: number, end: number): number {
  let common = 0;
  for (let own = 0, other = start; own < set.length && other < end; ) {
    const difference = set[own] - members[other];
    if (difference <= 0) own++;
    if (difference >= 0) other++;
    if (difference === 0) common++;
  }
  return common;
}

/** Reads the rows of `ItemArrays`. A need's slot is its number among the needs of its own kind. */
export class ItemTable {
  readonly needs: readonly StoredNeed[];
  readonly arrays: ItemArrays;
  readonly slots: number[];
  /** The needs of each kind, by slot. */
  readonly graded: number[] = [];
  readonly binary: number[] = [];
  readonly pairwise: number[] = [];
  readonly bitWords: number;
  /** By need. */
  readonly valueCounts: Float64Array;
  /** Keeps the compiler from dropping the reads of `prefetch`. */
  private readonly sink = new Float64Array(1);
  private readonly weights: Float64Array;
  /** 1 for each value that the last target has, at its slot's start plus its number. */
  private readonly marks: Uint8Array;
  private readonly markStarts: Uint32Array;
  private marked: PreparedItem | undefined;

  constructor(needs: readonly StoredNeed[], arrays: ItemArrays) {
    this.needs = needs;
    this.arrays = arrays;
    this.slots = needs.map(({ kind }, need) => this[kind].push(need) - 1);
    this.bitWords = Math.ceil(this.binary.length / 32);
    this.weights = Float64Array.from(needs, (need) => (need.kind === "graded" ? 1 : need.weight));
    this.valueCounts = Float64Array.from(needs, (need) => (need.kind === "pairwise" ? need.valueCount || 1 : 1));
    this.markStarts = new Uint32Array(this.pairwise.length + 1);
    this.pairwise.forEach((need, slot) => {
      this.markStarts[slot + 1] = this.markStarts[slot] + this.valueCounts[need];
    });
    this.marks = new Uint8Array(this.markStarts[this.pairwise.length]);
  }

  bit(row: number, slot: number): number {
    return (this.arrays.bits[row * this.bitWords + (slot >> 5)] >>> slot) & 1;
  }

  set(row: number, slot: number): Uint32Array {
    const { setStarts, setMembers } = this.arrays;
    const cell = row * this.pairwise.length + slot;
    return setMembers.subarray(setStarts[cell], setStarts[cell + 1]);
  }

  setIncludes(row: number, other: number, slot: number): boolean {
    const { setStarts, setMembers } = this.arrays;
    const cell = row * this.pairwise.length + slot;
    const subset = this.set(other, slot);
    return countCommon(subset, setMembers, setStarts[cell], setStarts[cell + 1]) === subset.length;
  }

  /** What the item covers of the need by itself. */
  value(row: number, need: number): number {
    const slot = this.slots[need];
    const { kind } = this.needs[need];
    if (kind === "graded") return this.arrays.graded[row * this.graded.length + slot];
    if (kind === "binary") return this.bit(row, slot) * this.weights[need];
    const cell = row * this.pairwise.length + slot;
    return this.setCoverage(need, this.arrays.setStarts[cell + 1] - this.arrays.setStarts[cell]);
  }

  vector(row: number): Vector {
    return this.needs.map(({ kind }, need) =>
      kind === "pairwise" ? Array.from(this.set(row, this.slots[need])) : this.value(row, need),
    );
  }

  prepare(vector: Vector): PreparedItem {
    const sets = this.pairwise.map((need) => sortedSet(vector[need] as readonly number[]));
    const values = new Float64Array(this.needs.length);
    for (let need = 0; need < values.length; need++) {
      const entry = vector[need];
      values[need] = typeof entry === "number" ? entry : this.setCoverage(need, sets[this.slots[need]].length);
    }
    const heldSlots = this.binary.filter((need) => values[need] > 0).map((need) => this.slots[need]);
    return { values, sets, heldSlots };
  }

  /** What both cover of each need. */
  common(a: PreparedItem, b: PreparedItem): Float64Array {
    const common = a.values.map((value, need) => Math.min(value, b.values[need]));
    this.pairwise.forEach((need, slot) => {
      common[need] = this.setCoverage(need, countCommon(a.sets[slot], b.sets[slot], 0, b.sets[slot].length));
    });
    return common;
  }

  /** Reads from each cache line of the rows, so that the waits for memory overlap. */
  prefetch(rows: Uint32Array): void {
    const cells = this.arrays.graded;
    const width = this.graded.length;
    let sum = 0;
    for (let slot = 0; slot < width + 7 && width > 0; slot += 8) {
      const offset = Math.min(slot, width - 1);
      for (let index = 0; index < rows.length; index++) sum += cells[rows[index] * width + offset];
    }
    this.sink[0] = sum;
  }

  /** Writes a row's values to `out[need × stride + offset]`. */
  writeValues(row: number, out: Float64Array, offset: number, stride: number): void {
    const { binary, weights } = this;
    this.writeGraded(row, out, offset, stride);
    for (let slot = 0; slot < binary.length; slot++) {
      out[binary[slot] * stride + offset] = this.bit(row, slot) * weights[binary[slot]];
    }
    for (const need of this.pairwise) out[need * stride + offset] = this.value(row, need);
  }

  /**
   * Like `writeValues`, but so that the minimum with the target's value is what both cover: it counts only shared
   * members of sets, and skips the binary needs that the target lacks.
   */
  writeAgainst(target: PreparedItem, row: number, out: Float64Array, offset: number, stride: number): void {
    const { binary } = this;
    const { heldSlots } = target;
    this.writeGraded(row, out, offset, stride);
    for (let index = 0; index < heldSlots.length; index++) {
      const need = binary[heldSlots[index]];
      out[need * stride + offset] = this.bit(row, heldSlots[index]) * this.weights[need];
    }
    if (this.pairwise.length > 0) this.writeShared(target, row, out, offset, stride);
  }

  /** The part of `writeAgainst` for the pairwise needs. */
  writeShared(target: PreparedItem, row: number, out: Float64Array, offset: number, stride: number): void {
    const { marks, markStarts, pairwise } = this;
    const { setMembers, setStarts } = this.arrays;
    const slots = pairwise.length;
    if (target !== this.marked) this.mark(target);
    for (let slot = 0, at = setStarts[row * slots]; slot < slots; slot++) {
      const first = markStarts[slot];
      let shared = 0;
      for (const end = setStarts[row * slots + slot + 1]; at < end; at++) shared += marks[first + setMembers[at]];
      out[pairwise[slot] * stride + offset] = this.setCoverage(pairwise[slot], shared);
    }
  }

  private mark(target: PreparedItem): void {
    const { marks, markStarts } = this;
    this.marked = target;
    marks.fill(0);
    target.sets.forEach((set, slot) => {
      const own = marks.subarray(markStarts[slot], markStarts[slot + 1]);
      for (const member of set) if (member < own.length) own[member] = 1;
    });
  }

  private writeGraded(row: number, out: Float64Array, offset: number, stride: number): void {
    const { graded } = this;
    const cells = this.arrays.graded;
    for (let slot = 0, cell = row * graded.length; slot < graded.length; slot++, cell++) {
      out[graded[slot] * stride + offset] = cells[cell];
    }
  }

  private setCoverage(need: number, members: number): number {
    return this.weights[need] * (members / this.valueCounts[need]);
  }
}
