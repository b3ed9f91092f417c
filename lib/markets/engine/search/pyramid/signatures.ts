import { Levels, sampleValues } from "../build/quantise.ts";
import type { Dominance } from "./dominance.ts";

/** Graded needs share about this many traits, so that a market with few needs gets finer levels. */
const GRADED_TRAITS = 768;
const FEWEST_LEVELS = 16;
const MOST_LEVELS = 256;
const TRAITS_PER_SET = 128;
/** However wide the market, a signature stays near 200 bytes: further graded needs are left out, and others share. */
const MOST_GRADED_NEEDS = GRADED_TRAITS / FEWEST_LEVELS;
const MOST_SET_TRAITS = 512;
const MOST_BINARY_TRAITS = 256;
const SAMPLE_SIZE = 2048;
/** A sublist is kept for a trait that no more than this share of the items have. */
const LARGEST_SUBLIST = 1 / 7;
/** The sublists together hold an item no more than this many times on average. */
const SUBLIST_COPIES = 4;
const MOST_SUBLISTS = 64;

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/**
 * Sums up an item as the traits that it has, one bit each: "level 9 or more on price", "has a pool". An item has
 * every trait of an item that it dominates.
 */
export class Signatures {
  readonly bytes: number;
  /** The traits that are worth a sublist, rarest first. */
  readonly sublistTraits: number[] = [];
  private readonly dominance: Dominance;
  private readonly levels: number;
  private readonly scales: Levels[];
  private readonly firstSetTrait: number;
  private readonly firstBinaryTrait: number;
  /** The last trait, which every item has. */
  private readonly commonTrait: number;
  private readonly byRarity: Uint32Array;
  private readonly rarityRanks: Uint32Array;
  /** The highest traits of the last item written, as a set of ranks, which reads back in order with no sorting. */
  private readonly askedRanks: Int32Array;

  constructor(dominance: Dominance, itemCount: number) {
    const { table, gradedSlots, pairwiseSlots, binarySlots } = dominance;
    this.dominance = dominance;
    const fairLevels = 1 << Math.log2(GRADED_TRAITS / Math.max(1, Math.min(gradedSlots.length, MOST_GRADED_NEEDS)));
    this.levels = Math.min(MOST_LEVELS, fairLevels);
    this.scales = gradedSlots
      .slice(0, MOST_GRADED_NEEDS)
      .map((slot) => new Levels(sampleValues(table, itemCount, table.graded[slot]), this.levels));
    this.firstSetTrait = this.scales.length * this.levels;
    this.firstBinaryTrait = this.firstSetTrait + Math.min(MOST_SET_TRAITS, pairwiseSlots.length * TRAITS_PER_SET);
    this.commonTrait = this.firstBinaryTrait + Math.min(MOST_BINARY_TRAITS, binarySlots.length);
    this.bytes = Math.ceil((this.commonTrait + 1) / 128) * 16;
    this.rarityRanks = new Uint32Array(this.commonTrait + 1);
    this.askedRanks = new Int32Array(this.bytes / 4);

    const shares = this.traitShares(itemCount);
    this.byRarity = Uint32Array.from(shares.keys()).sort((a, b) => shares[a] - shares[b]);
    this.byRarity.forEach((trait, rank) => {
      this.rarityRanks[trait] = rank;
    });
    this.chooseSublists(shares);
  }

  /** Writes a row's signature over zeros, from the word `start` on. */
  write(row: number, out: Int32Array, start: number): void {
    const { table, gradedSlots, pairwiseSlots, binarySlots } = this.dominance;
    const cells = table.arrays.graded;
    const { scales, levels, askedRanks, rarityRanks } = this;
    const firstCell = row * table.graded.length;
    for (let word = 0; word < askedRanks.length; word++) askedRanks[word] = 0;
    for (let index = 0; index < scales.length; index++) {
      const lowest = index * levels;
      const highest = lowest + scales[index].of(cells[firstCell + gradedSlots[index]]);
      for (let word = lowest >> 5; word < highest >> 5; word++) out[start + word] = -1;
      out[start + (highest >> 5)] |= ~(-2 << highest) & (-1 << lowest);
      const rank = rarityRanks[highest];
      askedRanks[rank >> 5] |= 1 << rank;
    }
    for (let index = 0; index < pairwiseSlots.length; index++) {
      for (const member of table.set(row, pairwiseSlots[index])) {
        this.put(
          this.firstSetTrait + ((index * TRAITS_PER_SET) % MOST_SET_TRAITS) + (member % TRAITS_PER_SET),
          out,
          start,
        );
      }
    }
    for (let index = 0; index < binarySlots.length; index++) {
      if (table.bit(row, binarySlots[index]))
        this.put(this.firstBinaryTrait + (index % MOST_BINARY_TRAITS), out, start);
    }
    this.put(this.commonTrait, out, start);
  }

  /** Fills `out` from `start` up to `end` with the rarest traits that a dominator of the last row written must have. */
  listAsked(out: Int32Array, start: number, end: number): void {
    let next = start;
    const { askedRanks, byRarity, commonTrait } = this;
    for (let word = 0; word < askedRanks.length; word++) {
      for (let bits = askedRanks[word]; bits !== 0 && next < end; bits &= bits - 1) {
        out[next++] = byRarity[word * 32 + lowestBit(bits)];
      }
    }
    while (next < end) out[next++] = commonTrait;
  }

  private put(trait: number, out: Int32Array, start: number): void {
    out[start + (trait >> 5)] |= 1 << trait;
    const rank = this.rarityRanks[trait];
    this.askedRanks[rank >> 5] |= 1 << rank;
  }

  private traitShares(itemCount: number): Float64Array {
    const shares = new Float64Array(this.commonTrait + 1);
    const signature = new Int32Array(this.bytes / 4);
    const size = Math.min(itemCount, SAMPLE_SIZE);
    for (let index = 0; index < size; index++) {
      this.write(Math.floor((index * itemCount) / size), signature.fill(0), 0);
      for (let word = 0; word < signature.length; word++) {
        for (let bits = signature[word]; bits !== 0; bits &= bits - 1) shares[word * 32 + lowestBit(bits)]++;
      }
    }
    return shares.map((count) => count / (size || 1));
  }

  private chooseSublists(shares: Float64Array): void {
    const fits = (trait: number): boolean => shares[trait] > 0 && shares[trait] <= LARGEST_SUBLIST;
    const aboveAnother = (trait: number): boolean =>
      trait < this.firstSetTrait && fits(trait - 1) && trait % this.levels > 0;
    let copies = 0;
    for (const trait of this.byRarity.toReversed()) {
      if (!fits(trait) || aboveAnother(trait)) continue;
      copies += shares[trait];
      if (copies > SUBLIST_COPIES || this.sublistTraits.length === MOST_SUBLISTS) break;
      this.sublistTraits.unshift(trait);
    }
  }
}

export function hasTrait(signatures: Int32Array, start: number, trait: number): number {
  return (signatures[start + (trait >> 5)] >>> trait) & 1;
}
