import type { Arena } from "../arena.ts";
import { STRIPE_ITEMS } from "../build/sketch.ts";
import type { ItemTable } from "../items.ts";

const STRIPE_BYTES = STRIPE_ITEMS / 8;
const FEWEST_BITSETS = 128;
/** With this many bitsets for each value of a usual item, it is seldom taken to have a value that it lacks. */
const BITSETS_PER_VALUE = 16;
const SAMPLE_SIZE = 256;

/**
 * For each value of a pairwise need, the items that have it, laid out as assembly/sift.ts describes. Where values are
 * many, several share a bitset, so that the bitsets are no larger than the sets. That can only overstate what two items
 * share. A stripe is filled when it is first sifted, so they add nothing to the stored index or to the time to open it.
 */
export class ValueBitsets {
  private readonly arena: Arena;
  private readonly table: ItemTable;
  private readonly itemCount: number;
  private readonly bitsetBytes: number;
  /** By slot: the address of the first bitset, and the bits of a value's number that choose among them. */
  private readonly addresses: number[] = [];
  private readonly masks: number[] = [];
  private readonly filled: Uint8Array;

  constructor(arena: Arena, table: ItemTable, itemCount: number) {
    this.arena = arena;
    this.table = table;
    this.itemCount = itemCount;
    this.filled = new Uint8Array(Math.ceil(itemCount / STRIPE_ITEMS));
    this.bitsetBytes = this.filled.length * STRIPE_BYTES;
    const sampled = Math.min(itemCount, SAMPLE_SIZE);
    table.pairwise.forEach((need, slot) => {
      let meanSize = 0;
      for (let at = 0; at < sampled; at++)
        meanSize += table.set(Math.floor((at * itemCount) / sampled), slot).length / sampled;
      const most = 2 ** Math.ceil(Math.log2(Math.max(FEWEST_BITSETS, meanSize * BITSETS_PER_VALUE)));
      this.masks.push(most - 1);
      this.addresses.push(arena.allocate(Math.min(most, table.valueCounts[need]) * this.bitsetBytes));
    });
  }

  addressOf(slot: number, value: number): number {
    return this.addresses[slot] + (value & this.masks[slot]) * this.bitsetBytes;
  }

  prepare(stripe: number): void {
    if (this.filled[stripe]) return;
    this.filled[stripe] = 1;
    const { addresses, masks, bitsetBytes } = this;
    const { setStarts, setMembers } = this.table.arrays;
    const memory = new Uint8Array(this.arena.buffer);
    const first = stripe * STRIPE_ITEMS;
    const count = Math.min(STRIPE_ITEMS, this.itemCount - first);
    for (let slot = 0; slot < addresses.length; slot++) {
      const mask = masks[slot];
      for (let item = 0, cell = first * addresses.length + slot; item < count; item++, cell += addresses.length) {
        const byte = addresses[slot] + stripe * STRIPE_BYTES + (item & 15);
        for (let at = setStarts[cell], end = setStarts[cell + 1]; at < end; at++) {
          memory[byte + (setMembers[at] & mask) * bitsetBytes] |= 1 << (item >> 4);
        }
      }
    }
  }
}
