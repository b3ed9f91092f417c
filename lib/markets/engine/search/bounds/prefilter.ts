import { Arena } from "../arena.ts";
import { CODES, type SketchArrays, STRIPE_BYTES, STRIPE_ITEMS } from "../build/sketch.ts";
import type { ItemTable, PreparedItem } from "../items.ts";
import type { SegmentArrays } from "../scoring/prefix-tree.ts";
import type { Scorer } from "../scoring/scorer.ts";
import { Losses } from "./losses.ts";
import { ValueBitsets } from "./value-bitsets.ts";

const STEP_BYTES = 32;
const MOST_UNITS = 254;
const OUT_OF_RANGE = 255;
/** The byte tables are made anew once they would use less than this much of their range. */
const LEAST_RANGE_USED = 0.8;
/** A count must fit a byte when it is rounded up to a code. Any further values of the target are taken to be shared. */
const MOST_COUNTED = (CODES - 1) * 16;

/** Where the kernel gets a column's codes, as assembly/sift.ts describes. */
interface Source {
  address: number;
  valueCount: number;
  shift: number;
}

/**
 * Rules out 128 items at a time, by adding up a byte for each column's term in the bound on their loss:
 *
 *   target 0.8 on price       code    0    1    2   ...  11   12   13   14   15
 *                             ceiling 0.1  0.2  0.25     0.75 0.8  0.85 0.9  1
 *                             loss    255  255  231      19   0    0    0    0     in 254ths of the loss allowed
 *
 * Every rounding is downwards, so the sum never overstates a loss. The code for a pairwise need depends on the target:
 * the kernel counts how many of the target's values an item has.
 */
export class Prefilter {
  /** The survivors of the last `sift`, each as (units of loss << 8 | item in the stripe). */
  readonly survivors: Uint16Array;
  /** The loss that one unit stands for. */
  unit = 0;
  private readonly arena = new Arena();
  private readonly sketch: SketchArrays;
  private readonly table: ItemTable;
  private readonly losses: Losses;
  private readonly bitsets: ValueBitsets;
  /** By column. */
  private readonly sources: Source[];
  private readonly plan: Uint8Array;
  private readonly words: Uint32Array;
  private readonly tables: Uint8Array;
  private steps = 0;
  private range = 0;
  private counts = false;

  constructor(sketch: SketchArrays, table: ItemTable, itemCount: number) {
    const { arena } = this;
    const columns = (sketch.sketchColumns.at(-1) ?? -1) + 1;
    const plan = arena.allocate(columns * STEP_BYTES);
    const survivors = arena.allocate(STRIPE_ITEMS * 2 + 16);
    const codes = arena.allocate(sketch.codes.length);
    this.sources = Array.from({ length: columns }, (_, column) => {
      const need = sketch.sketchedNeeds[sketch.sketchColumns.indexOf(column)];
      const isPairwise = table.needs[need].kind === "pairwise";
      const address = isPairwise
        ? arena.allocate(STRIPE_BYTES + MOST_COUNTED * 4)
        : codes + (column * sketch.codes.length) / columns;
      return { address, valueCount: 0, shift: 0 };
    });
    this.bitsets = new ValueBitsets(arena, table, itemCount);
    new Uint8Array(arena.buffer).set(sketch.codes, codes);
    this.sketch = sketch;
    this.table = table;
    this.losses = new Losses(sketch, columns, table.needs.length);
    this.plan = new Uint8Array(arena.buffer, plan);
    this.words = new Uint32Array(arena.buffer);
    this.survivors = new Uint16Array(arena.buffer, survivors, STRIPE_ITEMS);
    this.tables = new Uint8Array(columns * CODES);
  }

  aim(target: PreparedItem, scorer: Scorer): void {
    const { sketchedNeeds, ceilings } = this.sketch;
    const { matched, shortfalls } = this.losses;
    for (let index = 0; index < sketchedNeeds.length; index++) {
      const need = sketchedNeeds[index];
      const value = target.values[need];
      if (this.table.needs[need].kind === "pairwise") {
        this.aimAtSet(index, target.sets[this.table.slots[need]]);
        continue;
      }
      shortfalls[need] = 0;
      for (let cell = index * CODES; cell < (index + 1) * CODES; cell++) {
        matched[cell] = ceilings[cell] >= value ? 1 : ceilings[cell] / value;
        shortfalls[need] += (1 - matched[cell]) / CODES;
      }
    }
    this.losses.outline(target.values, scorer);
    this.range = 0;
  }

  /** Lets fewer items through from now on, given what the target covers of each segment. */
  sharpen(segments: SegmentArrays, parts: Float64Array): void {
    this.losses.sharpen(segments, parts);
    this.range = 0;
  }

  /**
   * Finds the items of a stripe that may lose no more than `allowed`, and returns their number. `widest` is the most
   * that is allowed in any stripe.
   */
  sift(stripe: number, allowed: number, widest: number): number {
    if (widest > this.range || widest < this.range * LEAST_RANGE_USED) this.tabulate(widest);
    if (this.counts) {
      this.bitsets.prepare(stripe);
      this.arena.kernels.countAllValues(this.plan.byteOffset, this.steps, stripe);
    }
    const mostUnits = Math.min(MOST_UNITS, Math.floor(allowed / this.unit));
    return this.arena.kernels.sift(this.plan.byteOffset, this.steps, stripe, mostUnits, this.survivors.byteOffset);
  }

  private aimAtSet(index: number, set: Uint32Array): void {
    const { table, losses } = this;
    const need = this.sketch.sketchedNeeds[index];
    const source = this.sources[this.sketch.sketchColumns[index]];
    // A what-if item may have values that the market lacks.
    const counted = set.filter((value) => value < table.valueCounts[need]).subarray(0, MOST_COUNTED);
    source.valueCount = counted.length;
    source.shift = Math.max(0, Math.ceil(Math.log2(counted.length / (CODES - 1))));
    counted.forEach((value, at) => {
      this.words[(source.address + STRIPE_BYTES) / 4 + at] = this.bitsets.addressOf(table.slots[need], value);
    });
    for (let code = 0; code < CODES; code++) {
      const lacking = counted.length - (code << source.shift);
      losses.matched[index * CODES + code] = lacking > 0 ? 1 - lacking / set.length : 1;
    }
    losses.shortfalls[need] = counted.length > 0 ? 0.5 : 0;
  }

  /** The columns that cost most come first, so that a hopeless stripe is left early. */
  private tabulate(range: number): void {
    const { tables, sources, plan, words } = this;
    const { terms, certain } = this.losses;
    this.range = range;
    this.unit = range / MOST_UNITS;
    const costs = sources.map((_, column) => {
      let cost = 0;
      for (let cell = column * CODES; cell < (column + 1) * CODES; cell++) {
        tables[cell] = certain[cell] > range ? OUT_OF_RANGE : Math.min(OUT_OF_RANGE, terms[cell] / this.unit);
        cost += tables[cell];
      }
      return cost;
    });
    const columns = [...costs.keys()].filter((column) => costs[column] > 0).sort((a, b) => costs[b] - costs[a]);
    this.steps = columns.length;
    this.counts = columns.some((column) => sources[column].valueCount > 0);
    columns.forEach((column, step) => {
      for (let code = 0; code < CODES; code++) plan[step * STEP_BYTES + code] = tables[column * CODES + code];
      const at = (plan.byteOffset + step * STEP_BYTES + CODES) / 4;
      words[at] = sources[column].address;
      words[at + 1] = sources[column].valueCount > 0 ? 0 : STRIPE_BYTES;
      words[at + 2] = sources[column].valueCount;
      words[at + 3] = sources[column].shift;
    });
  }
}
