import type { Dominance } from "./dominance.ts";
import { levelCeilings, levelOf, sampleValues } from "./quantise.ts";

/** Graded needs share about this many planes, so that a market with few needs gets finer levels. */
const GRADED_PLANES = 768;
const FEWEST_LEVELS = 16;
const MOST_LEVELS = 256;
const PLANES_PER_SET = 128;
/** However wide the market, a signature stays near 200 bytes: further graded needs are left out, and others share. */
const MOST_GRADED_NEEDS = GRADED_PLANES / FEWEST_LEVELS;
const MOST_SET_PLANES = 512;
const MOST_BINARY_PLANES = 256;
const SAMPLE_SIZE = 2048;
/** A shelf is kept for a plane that has no more than this share of the items. */
const LARGEST_SHELF = 1 / 7;
/** The shelves together list an item no more than this many times on average. */
const SHELF_COPIES = 4;
const MOST_SHELVES = 64;

/**
 * Sums up an item as the planes that it is on, one bit each: "level 9 or more on price", "has a pool". An item is on
 * every plane that an item it dominates is on.
 */
export class Signatures {
  readonly bytes: number;
  /** The planes that are worth a shelf, rarest first. */
  readonly shelfPlanes: number[] = [];
  private readonly dominance: Dominance;
  private readonly levels: number;
  private readonly ceilings: Float64Array[];
  private readonly firstSetPlane: number;
  private readonly firstBinaryPlane: number;
  /** The last plane, which every item is on. */
  private readonly commonPlane: number;
  private readonly byRarity: Uint32Array;
  private readonly rarityRanks: Uint32Array;
  /** The highest planes of the last item written, as a set of ranks, which reads back in order with no sorting. */
  private readonly askedRanks: Int32Array;

  constructor(dominance: Dominance, itemCount: number) {
    const { table, gradedSlots, pairwiseSlots, binarySlots } = dominance;
    this.dominance = dominance;
    const fairLevels = 2 ** Math.floor(Math.log2(GRADED_PLANES / gradedSlots.length));
    this.levels = Math.min(MOST_LEVELS, Math.max(FEWEST_LEVELS, fairLevels));
    this.ceilings = gradedSlots
      .slice(0, MOST_GRADED_NEEDS)
      .map((slot) => levelCeilings(sampleValues(table, itemCount, table.graded[slot]), this.levels));
    this.firstSetPlane = this.ceilings.length * this.levels;
    this.firstBinaryPlane = this.firstSetPlane + Math.min(MOST_SET_PLANES, pairwiseSlots.length * PLANES_PER_SET);
    this.commonPlane = this.firstBinaryPlane + Math.min(MOST_BINARY_PLANES, binarySlots.length);
    this.bytes = Math.ceil((this.commonPlane + 1) / 128) * 16;
    this.rarityRanks = new Uint32Array(this.commonPlane + 1);
    this.askedRanks = new Int32Array(this.bytes / 4);

    const shares = this.planeShares(itemCount);
    this.byRarity = Uint32Array.from(shares.keys()).sort((a, b) => shares[a] - shares[b]);
    this.byRarity.forEach((plane, rank) => {
      this.rarityRanks[plane] = rank;
    });
    this.chooseShelves(shares);
  }

  /** Writes a row's signature over zeros. */
  write(row: number, out: Uint8Array, start: number): void {
    const { table, gradedSlots, pairwiseSlots, binarySlots } = this.dominance;
    const cells = table.arrays.graded;
    this.askedRanks.fill(0);
    for (let index = 0; index < this.ceilings.length; index++) {
      const level = levelOf(this.ceilings[index], cells[row * table.graded.length + gradedSlots[index]]);
      const first = start + ((index * this.levels) >> 3);
      for (let byte = 0; byte < level >> 3; byte++) out[first + byte] = 255;
      out[first + (level >> 3)] = (2 << (level & 7)) - 1;
      this.ask(index * this.levels + level);
    }
    for (let index = 0; index < pairwiseSlots.length; index++) {
      for (const member of table.set(row, pairwiseSlots[index])) {
        this.put(
          this.firstSetPlane + ((index * PLANES_PER_SET) % MOST_SET_PLANES) + (member % PLANES_PER_SET),
          out,
          start,
        );
      }
    }
    for (let index = 0; index < binarySlots.length; index++) {
      if (table.bit(row, binarySlots[index]))
        this.put(this.firstBinaryPlane + (index % MOST_BINARY_PLANES), out, start);
    }
    this.put(this.commonPlane, out, start);
  }

  /** Fills `out` from `start` up to `end` with the rarest planes that a dominator of the last row written must be on. */
  listAsked(out: Int32Array, start: number, end: number): void {
    let next = start;
    for (let word = 0; word < this.askedRanks.length; word++) {
      for (let bits = this.askedRanks[word]; bits !== 0 && next < end; bits &= bits - 1) {
        out[next++] = this.byRarity[word * 32 + 31 - Math.clz32(bits & -bits)];
      }
    }
    while (next < end) out[next++] = this.commonPlane;
  }

  private put(plane: number, out: Uint8Array, start: number): void {
    out[start + (plane >> 3)] |= 1 << (plane & 7);
    this.ask(plane);
  }

  private ask(plane: number): void {
    const rank = this.rarityRanks[plane];
    this.askedRanks[rank >> 5] |= 1 << rank;
  }

  private planeShares(itemCount: number): Float64Array {
    const shares = new Float64Array(this.commonPlane + 1);
    const signature = new Uint8Array(this.bytes);
    const size = Math.min(itemCount, SAMPLE_SIZE);
    for (let index = 0; index < size; index++) {
      this.write(Math.floor((index * itemCount) / size), signature.fill(0), 0);
      for (let plane = 0; plane < shares.length; plane++) shares[plane] += isOnPlane(signature, 0, plane) / size;
    }
    return shares;
  }

  private chooseShelves(shares: Float64Array): void {
    const fits = (plane: number): boolean => shares[plane] > 0 && shares[plane] <= LARGEST_SHELF;
    const aboveAnother = (plane: number): boolean =>
      plane < this.firstSetPlane && fits(plane - 1) && plane % this.levels > 0;
    let copies = 0;
    for (const plane of this.byRarity.toReversed()) {
      if (!fits(plane) || aboveAnother(plane)) continue;
      copies += shares[plane];
      if (copies > SHELF_COPIES || this.shelfPlanes.length === MOST_SHELVES) break;
      this.shelfPlanes.unshift(plane);
    }
  }
}

export function isOnPlane(signatures: Uint8Array, start: number, plane: number): number {
  return (signatures[start + (plane >> 3)] >> (plane & 7)) & 1;
}
