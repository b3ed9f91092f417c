import type { Sections } from "../../../core/snapshot.ts";

/** A value in [0, 1] for each item, with the feature's weight already applied. */
export interface GradedNeed {
  kind: "graded";
  values: ArrayLike<number>;
}

/** The items listed in `holders` have the value `weight` (1 unless given), and all others have 0. */
export interface BinaryNeed {
  kind: "binary";
  holders: ArrayLike<number>;
  weight?: number;
}

/** Two items cover `weight × values that both have / valueCount` of it. */
export interface PairwiseNeed {
  kind: "pairwise";
  /** Each item's value numbers, each below `valueCount`, in any order. */
  sets: readonly ArrayLike<number>[];
  valueCount: number;
  weight: number;
}

export type NeedValues = GradedNeed | BinaryNeed | PairwiseNeed;

export interface Segment {
  /** Positions in the market's list of needs. */
  needs: readonly number[];
  /** On the way in, any positive size: pass whole counts where there are any, since they add up without rounding. */
  share: number;
}

export interface SearchInput {
  itemCount: number;
  /** A need that is in no segment is stored, but counts for nothing, dominance included. */
  needs: readonly NeedValues[];
  segments: readonly Segment[];
  /** Each item's place in order of id. The smaller wins a tie. */
  idRanks: ArrayLike<number>;
}

export type StoredNeed =
  { kind: "graded" } | { kind: "binary"; weight: number } | { kind: "pairwise"; weight: number; valueCount: number };

export interface SearchHeader {
  itemCount: number;
  needs: StoredNeed[];
  layerSizes: number[];
}

/** What goes into a snapshot. Every section's name starts with "search.", and opening ignores all others. */
export interface StoredSearchIndex {
  header: SearchHeader;
  sections: Sections;
}

/** One entry for each need: a value in [0, 1], or the value numbers for a pairwise need. */
export type Vector = readonly (number | readonly number[])[];

/** An item of the index, by its number in the input, or one that does not exist. */
export type Subject = number | Vector;

export const ALGORITHMS = ["cminer++", "cminer", "gminer", "naive"] as const;
export const ORDERINGS = ["cov", "p-inc", "p-dcr"] as const;

export type Algorithm = (typeof ALGORITHMS)[number];
export type Ordering = (typeof ORDERINGS)[number];
export type Ranking = "overlap" | "headToHead";

export interface Query {
  target: Subject;
  k: number;
  by?: Ranking;
  algorithm?: Algorithm;
  /** An item not to list, such as the one that a what-if vector stands for. A target item is never listed. */
  leaveOut?: number;
  /** Says whether an item may be listed. It is asked only about items that might be, and must not use the index. */
  admit?: (item: number) => boolean;
  /** Only these items may be listed, and `admit` still applies. Faster than `admit` alone for a narrow scope. */
  candidates?: ArrayLike<number>;
  /** The order in which CMiner and CMiner++ go through the segments. */
  ordering?: Ordering;
}

export interface Competitor {
  item: number;
  overlap: number;
  headToHead: number;
  /** The competitor's own reach. */
  reach: number;
}

/** The first three add up to the number of items in the market. */
export interface Counters {
  /** Items whose overlap was worked out over every segment. */
  scored: number;
  /** Items dropped part-way through the segments, or after a rough pass through them. */
  postPruned: number;
  /** Items for which no segment was looked at: cut by the pyramid, a bound or a filter. */
  prePruned: number;
  /** Coverages computed, each being one segment for one item (for GMiner, one group of items). */
  coverages: number;
}

export interface SearchResult {
  /** The target's reach. */
  reach: number;
  competitors: Competitor[];
  counters: Counters;
}

export interface SearchIndex {
  readonly itemCount: number;
  readonly segmentCount: number;
  /** The number of items in each layer of the pyramid, skyline first. */
  readonly layerSizes: readonly number[];
  /** 0 is the skyline. */
  layer(item: number): number;
  values(item: number): Vector;
  /** A segment by its number in the input. Shares sum to 1. */
  segment(segment: number): Segment;
  reach(subject: Subject): number;
  overlap(a: Subject, b: Subject): number;
  /** The same as `overlap`, to the last bit, and much faster for several items. */
  overlapsWith(target: Subject): (items: readonly number[]) => number[];
  /** Each segment's part of the overlap, by segment number. The parts sum to it, give or take rounding. */
  overlapParts(a: Subject, b: Subject): Float64Array;
  search(query: Query): SearchResult;
  /**
   * The same market with each segment's share multiplied by its weight (0 drops it), and the shares made to sum to 1
   * again. It works out every item's reach anew, so keep it for as long as the weights stay the same.
   */
  focus(segmentWeights: ArrayLike<number>): SearchIndex;
}
