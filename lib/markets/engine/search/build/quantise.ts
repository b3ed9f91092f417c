import type { ItemTable } from "../items.ts";

const SAMPLE_SIZE = 2048;
const GRID_STEPS = 1024;
const GOLDEN_RATIO = 0.618033988749895;

/** A need's values, sorted: every item's in a small market, or those of an even sample. */
export function sampleValues(table: ItemTable, itemCount: number, need: number): Float64Array {
  const sample = new Float64Array(Math.min(itemCount, SAMPLE_SIZE));
  for (let index = 0; index < sample.length; index++) {
    // An irrational step can't fall in with a pattern in the rows.
    const row = itemCount <= SAMPLE_SIZE ? index : Math.floor(((index * GOLDEN_RATIO) % 1) * itemCount);
    sample[index] = table.value(row, need);
  }
  return sample.sort();
}

/** Cuts 0 to 1 into levels that hold about as many items each, and returns the highest value of each level. */
function levelCeilings(sample: Float64Array, levels: number): Float64Array {
  const ceilings = new Float64Array(levels).fill(1);
  for (let level = 0, start = 0; level < levels - 1 && start < sample.length; level++) {
    const quota = Math.ceil((sample.length - start) / (levels - level));
    const last = sample[start + quota - 1];
    const runStart = sample.indexOf(last, start);
    const runEnd = sample.lastIndexOf(last) + 1;
    // A very common value gets a level to itself, or the rarer ones below it would pass for it.
    start = runStart > start && runEnd - runStart >= quota ? runStart : runEnd;
    ceilings[level] = sample[start - 1];
  }
  return ceilings;
}

/** Up to 256 levels that hold about as many of a sample's values each. */
export class Levels {
  /** The highest value of each level. */
  readonly ceilings: Float64Array;
  /** The level of each multiple of 1 / GRID_STEPS, which leaves most values nothing to search. */
  private readonly onGrid = new Uint8Array(GRID_STEPS + 1);

  constructor(sample: Float64Array, count: number) {
    this.ceilings = levelCeilings(sample, count);
    for (let step = 0, level = 0; step <= GRID_STEPS; step++) {
      while (step / GRID_STEPS > this.ceilings[level]) level++;
      this.onGrid[step] = level;
    }
  }

  /** The first level whose ceiling is not below the value. */
  of(value: number): number {
    let level = this.onGrid[(value * GRID_STEPS) | 0];
    while (value > this.ceilings[level]) level++;
    return level;
  }
}
