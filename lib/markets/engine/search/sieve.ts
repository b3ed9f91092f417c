import { Arena } from "./arena.ts";
import type { Scorer } from "./scorer.ts";
import { CODES, type SketchArrays, STRIPE_ITEMS } from "./sketch.ts";

const STEP_BYTES = 32;
const MOST_UNITS = 254;
const OUT_OF_RANGE = 255;
/** The byte tables are made anew once they would use less than this much of their range. */
const LEAST_RANGE_USED = 0.7;

/**
 * Rules out 128 items at a time by a lower bound on their loss: the target's reach less their overlap with it.
 *
 * Let w be what the target covers of a segment, and r the part of the target's value that an item matches on a need.
 * The item loses w × (1 − Π r) there. For weights α that sum to 1, the inequality of the means gives
 *
 *   1 − Π r  ≥  Σ α × (1 − r^(1/α))
 *
 * which has one term for each need. It is closest when α follows the shortfalls, so α is the need's usual shortfall
 * over the sum of those of the segment. A term is convex in 1/α, so over all of a need's segments it may be taken at
 * their mean 1/α. What is left is a table of 16 losses for each column of the sketch, whatever the number of segments:
 *
 *   target 0.8 on price       code    0    1    2   ...  11   12   13   14   15
 *                             ceiling 0.1  0.2  0.25     0.75 0.8  0.85 0.9  1
 *                             loss    255  255  231      19   0    0    0    0     in 254ths of the loss allowed
 *
 * Every rounding is downwards, so the sum of an item's entries never overstates its loss.
 */
export class Sieve {
  /** The survivors of the last `sift`, each as (units of loss << 8 | item in the stripe). */
  readonly survivors: Uint16Array;
  /** The loss that one unit stands for. */
  unit = 0;
  private readonly arena = new Arena();
  private readonly sketch: SketchArrays;
  private readonly columnAddresses: number[];
  private readonly plan: Uint8Array;
  private readonly planWords: Uint32Array;
  private steps = 0;
  private range = 0;
  /** By column and code: the term of the sum, and the loss that is certain whatever the other columns hold. */
  private readonly terms: Float64Array;
  private readonly certainLosses: Float64Array;
  private readonly tables: Uint8Array;

  constructor(sketch: SketchArrays) {
    const { arena } = this;
    const columns = (sketch.sketchColumns.at(-1) ?? -1) + 1;
    const plan = arena.allocate(columns * STEP_BYTES);
    const survivors = arena.allocate(STRIPE_ITEMS * 2 + 16);
    const codes = arena.allocate(sketch.codes.length);
    new Uint8Array(arena.buffer).set(sketch.codes, codes);
    this.sketch = sketch;
    this.columnAddresses = Array.from({ length: columns }, (_, at) => codes + (at * sketch.codes.length) / columns);
    this.plan = new Uint8Array(arena.buffer, plan);
    this.planWords = new Uint32Array(arena.buffer, plan);
    this.survivors = new Uint16Array(arena.buffer, survivors, STRIPE_ITEMS);
    this.terms = new Float64Array(columns * CODES);
    this.certainLosses = new Float64Array(columns * CODES);
    this.tables = new Uint8Array(columns * CODES);
  }

  get bytes(): number {
    return this.arena.buffer.byteLength;
  }

  /** Works out the losses against a target, given its value for each need. */
  aim(values: Float64Array, scorer: Scorer): void {
    const { sketchedNeeds, sketchColumns, ceilings } = this.sketch;
    const matched = (index: number, code: number): number => {
      const value = values[sketchedNeeds[index]];
      return ceilings[index * CODES + code] >= value ? 1 : ceilings[index * CODES + code] / value;
    };
    const shortfalls = new Float64Array(values.length);
    for (let index = 0; index < sketchedNeeds.length; index++) {
      for (let code = 0; code < CODES; code++) shortfalls[sketchedNeeds[index]] += 1 - matched(index, code);
    }
    const { stakes, spreads } = scorer.weigh(values, shortfalls);

    this.terms.fill(0);
    this.certainLosses.fill(0);
    for (let index = 0; index < sketchedNeeds.length; index++) {
      const need = sketchedNeeds[index];
      if (stakes[need] === 0 || shortfalls[need] === 0) continue;
      const stake = stakes[need];
      const power = Math.max(1, spreads[need] / shortfalls[need]);
      for (let code = 0, cell = sketchColumns[index] * CODES; code < CODES; code++, cell++) {
        const part = matched(index, code);
        if (part === 1) continue;
        this.terms[cell] += (stake * (1 - part ** power)) / power;
        this.certainLosses[cell] = Math.max(this.certainLosses[cell], stake * (1 - part));
      }
    }
    this.range = 0;
  }

  /**
   * Finds the items of a stripe that may lose no more than `allowed`, and returns their number. `widest` is the most
   * that is allowed in any stripe.
   */
  sift(stripe: number, allowed: number, widest: number): number {
    if (widest > this.range || widest < this.range * LEAST_RANGE_USED) this.tabulate(widest);
    const mostUnits = Math.min(MOST_UNITS, Math.floor(allowed / this.unit));
    return this.arena.kernels.sift(this.plan.byteOffset, this.steps, stripe, mostUnits, this.survivors.byteOffset);
  }

  /** The columns that cost most come first, so that a hopeless stripe is left early. */
  private tabulate(range: number): void {
    const { tables, terms, certainLosses } = this;
    this.range = range;
    this.unit = range / MOST_UNITS;
    const costs = this.columnAddresses.map((_, column) => {
      let cost = 0;
      for (let cell = column * CODES; cell < (column + 1) * CODES; cell++) {
        tables[cell] = certainLosses[cell] > range ? OUT_OF_RANGE : Math.min(OUT_OF_RANGE, terms[cell] / this.unit);
        cost += tables[cell];
      }
      return cost;
    });
    const columns = [...costs.keys()].filter((column) => costs[column] > 0).sort((a, b) => costs[b] - costs[a]);
    this.steps = columns.length;
    columns.forEach((column, step) => {
      for (let code = 0; code < CODES; code++) this.plan[step * STEP_BYTES + code] = tables[column * CODES + code];
      this.planWords[(step * STEP_BYTES + CODES) / 4] = this.columnAddresses[column];
    });
  }
}
