import type { ItemTable } from "../items.ts";

/** Compares the rows of a table on the needs that some segment has. */
export class Dominance {
  readonly table: ItemTable;
  readonly gradedSlots: number[];
  readonly binarySlots: number[];
  readonly pairwiseSlots: number[];
  private readonly bitMasks: Uint32Array;

  constructor(table: ItemTable, demand: Float64Array) {
    const inDemand = (needs: number[]): number[] =>
      needs.filter((need) => demand[need] > 0).map((need) => table.slots[need]);
    this.table = table;
    this.gradedSlots = inDemand(table.graded);
    this.binarySlots = inDemand(table.binary);
    this.pairwiseSlots = inDemand(table.pairwise);
    this.bitMasks = new Uint32Array(table.bitWords);
    for (const slot of this.binarySlots) this.bitMasks[slot >> 5] |= 1 << slot;
  }

  /** Whether a is at least as good as b on every need. */
  covers(a: number, b: number): boolean {
    const { table, gradedSlots, bitMasks } = this;
    const { graded, bits } = table.arrays;
    const width = table.graded.length;
    for (let index = 0; index < gradedSlots.length; index++) {
      if (graded[a * width + gradedSlots[index]] < graded[b * width + gradedSlots[index]]) return false;
    }
    for (let word = 0; word < bitMasks.length; word++) {
      if (bitMasks[word] & bits[b * table.bitWords + word] & ~bits[a * table.bitWords + word]) return false;
    }
    for (const slot of this.pairwiseSlots) if (!table.setIncludes(a, b, slot)) return false;
    return true;
  }

  /** An order in which an item comes before all that it dominates. Only equal items compare as 0. */
  compare(a: number, b: number): number {
    const { table, bitMasks } = this;
    const { graded, bits } = table.arrays;
    for (const slot of this.gradedSlots) {
      const difference = graded[b * table.graded.length + slot] - graded[a * table.graded.length + slot];
      if (difference !== 0) return difference;
    }
    const wordOf = (row: number, word: number): number => (bits[row * table.bitWords + word] & bitMasks[word]) >>> 0;
    for (let word = 0; word < bitMasks.length; word++) {
      const difference = wordOf(b, word) - wordOf(a, word);
      if (difference !== 0) return difference;
    }
    for (const slot of this.pairwiseSlots) {
      const ofA = table.set(a, slot);
      const ofB = table.set(b, slot);
      if (ofA.length !== ofB.length) return ofB.length - ofA.length;
      const index = ofA.findIndex((member, at) => member !== ofB[at]);
      if (index >= 0) return ofA[index] - ofB[index];
    }
    return 0;
  }
}
