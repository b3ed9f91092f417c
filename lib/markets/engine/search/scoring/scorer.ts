import { Arena } from "../arena.ts";
import type { ItemTable } from "../items.ts";
import type { SegmentArrays } from "./prefix-tree.ts";
import { NODE_BYTES, ROW_BYTES, TreeProgram } from "./tree-program.ts";

/** The items scored at once. */
export const LANES = 8;

/**
 * The one routine behind every reported overlap and reach: in double precision, through the prefix tree, tier by tier.
 *
 * It only multiplies and adds numbers that are not negative, in a fixed order, and rounding keeps order. So an item that
 * is no worse on any need never gets a smaller result, to the last bit, and no overlap is above either reach.
 */
export class Scorer {
  /** The input: what is covered of each need in each lane, at `need × LANES + lane`. */
  readonly values: Float64Array;
  /** By need: the target's values, to which `applyCaps` lowers those of every lane. */
  readonly caps: Float64Array;
  readonly tierCount: number;
  /** For each tier, the number of its segments and the sum of their shares. */
  readonly tierSizes: Uint32Array;
  readonly tierShares: Float64Array;
  /** The sum of the shares as given, by which every sum is divided last. */
  readonly totalShare: number = 1;
  private readonly arena = new Arena();
  private readonly tierAddresses: number[];
  private readonly sums: Float64Array;
  private readonly weighing: Float64Array;
  private readonly scratch: number;

  constructor(segments: SegmentArrays, needCount: number) {
    const { arena } = this;
    const { tierStarts, segmentTiers, shares } = segments;
    const program = new TreeProgram(segments);
    this.tierCount = tierStarts.length - 1;
    const values = arena.allocate((needCount + 1) * ROW_BYTES);
    const products = arena.allocate((needCount + 2) * ROW_BYTES);
    const weighing = arena.allocate((needCount * 2 + 3) * ROW_BYTES);
    this.scratch = arena.allocate(program.nodeCount * NODE_BYTES);
    const caps = arena.allocate(needCount * 8);
    const sums = arena.allocate(this.tierCount * ROW_BYTES);
    const nodes = arena.allocate(program.nodeCount * NODE_BYTES);
    const doubles = new Float64Array(arena.buffer);
    this.tierAddresses = program.write(arena.buffer, { nodes, values, products }, (address, share) => {
      doubles[address / 8] = share;
    });
    this.sums = new Float64Array(arena.buffer, sums, this.tierCount * LANES);
    this.values = new Float64Array(arena.buffer, values, (needCount + 1) * LANES).fill(1).subarray(0, -LANES);
    new Float64Array(arena.buffer, products, LANES).fill(1);
    this.caps = new Float64Array(arena.buffer, caps, needCount);
    this.weighing = new Float64Array(arena.buffer, weighing, (needCount + 2) * LANES);

    this.tierSizes = new Uint32Array(this.tierCount);
    this.tierShares = new Float64Array(this.tierCount);
    for (let segment = 0; segment < shares.length; segment++) {
      this.tierSizes[segmentTiers[segment]]++;
      this.tierShares[segmentTiers[segment]] += shares[segment];
    }
    // Summed like any overlap, so that an item that covers everything has a reach of exactly 1.
    this.sumAllTiers();
    this.totalShare = this.total(0) || 1;
  }

  applyCaps(): void {
    this.arena.kernels.applyCaps(this.values.byteOffset, this.caps.byteOffset, this.caps.length);
  }

  sumTier(tier: number): void {
    const sums = this.sums.byteOffset + tier * ROW_BYTES;
    this.arena.kernels.sumTier(this.tierAddresses[tier], this.tierAddresses[tier + 1], sums);
  }

  sumAllTiers(): void {
    for (let tier = 0; tier < this.tierCount; tier++) this.sumTier(tier);
  }

  /** One tier's part of a lane's total. It is for bounds only. */
  part(tier: number, lane: number): number {
    return this.sums[tier * LANES + lane] / this.totalShare;
  }

  /** A lane's result, once every tier has been summed, in whatever order. */
  total(lane: number): number {
    let sum = 0;
    for (let tier = 0; tier < this.tierCount; tier++) sum += this.sums[tier * LANES + lane];
    return sum / this.totalShare;
  }

  /** The share of the market that is served, given what is covered of each need. It uses lane 0. */
  score(covered: Float64Array): number {
    for (let need = 0; need < covered.length; need++) this.values[need * LANES] = covered[need];
    this.sumAllTiers();
    return this.total(0);
  }

  /**
   * For each need: its stake, the part of the target's reach that comes from segments with that need, and the mean
   * over that stake of the segments' summed shortfalls.
   */
  weigh(values: Float64Array, shortfalls: Float64Array): { stakes: Float64Array; spreads: Float64Array } {
    const { weighing, tierAddresses } = this;
    weighing.fill(0);
    for (let need = 0; need < values.length; need++) {
      weighing[need * LANES] = values[need];
      weighing[need * LANES + 1] = shortfalls[need];
    }
    // The product at the root, whose row follows that of the need that is always covered.
    weighing[(values.length + 1) * LANES] = 1;
    const shift = weighing.byteOffset - this.values.byteOffset;
    this.arena.kernels.weighNeeds(tierAddresses[0], tierAddresses[this.tierCount], shift, this.scratch);
    return {
      stakes: values.map((_, need) => weighing[need * LANES + 2] / this.totalShare),
      spreads: values.map((_, need) => weighing[need * LANES + 3] / weighing[need * LANES + 2]),
    };
  }

  reaches(table: ItemTable, itemCount: number): Float64Array {
    const reaches = new Float64Array(itemCount);
    for (let first = 0; first < itemCount; first += LANES) {
      const lanes = Math.min(LANES, itemCount - first);
      for (let lane = 0; lane < lanes; lane++) table.writeValues(first + lane, this.values, lane, LANES);
      this.sumAllTiers();
      for (let lane = 0; lane < lanes; lane++) reaches[first + lane] = this.total(lane);
    }
    return reaches;
  }
}
