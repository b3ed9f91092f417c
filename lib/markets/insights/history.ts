import type { Counts, Timeline } from "./counts.ts";
import type { Span } from "./periods.ts";
import type { RemarkShard, StoredTheme } from "./themes/theme-files.ts";

export interface StarScale {
  low: number;
  high: number;
}

/** A sentence of a review, as the one that best shows its opinion of a topic, or as one with NO_TOPIC. */
export interface Said {
  row: number;
  /** Tells the reviews of one item apart. */
  review: number;
  /** The review's position in the build. Releases before 0.3.0 did not keep it. */
  position?: number;
  topic: number;
  /** 1 for praise, -1 for a complaint, 0 for neither. */
  sign: number;
  /** How well it shows that, up to 255. At 0 it is not chosen as a quote. */
  clarity: number;
  day?: number;
  /** How rough the day is, in days. */
  precision?: number;
  rating?: number;
  language?: string;
  readonly text: string;
}

export const NO_TOPIC = -1;

export interface SaidFilter {
  span?: Span;
  topic?: number;
  /** Without it, all that counts as a mention. */
  sign?: number;
}

/** A column that reviews can be filtered and split by. The first value is "", for the reviews without one. */
export interface Attribute {
  name: string;
  values: string[];
}

/** The reviews that have one of these values. Both are positions. */
export type Condition = [attribute: number, values: number[]];

/** One review, with the shard of remarks that it is in. */
export interface Remarked {
  review: number;
  remarks: RemarkShard;
  month: number;
  /** NaN for none. */
  rating: number;
  /** How many topics it faults. */
  faults(): number;
  /** The vector of each of its remarks in turn, if they were asked for. */
  meanings?: Uint8Array;
  /** The sentence of one of its remarks, by default under the topic that this sentence shows. */
  said(remark: number, topic?: number): Said;
}

/** What the reviews of one version of a market say, and when. A review that several of `rows` share counts once. */
export interface History {
  /** The opinion features. */
  topics: string[];
  /** Releases before 0.3.0 kept no remarks, and so have none. */
  themes?: StoredTheme[];
  scale?: StarScale;
  /** The reviewers' own marks, in the order of `Counts.marks`. */
  markScales: Record<string, StarScale>;
  attributes: Attribute[];
  /** From the market's first dated review to its last. */
  dates?: Span;
  /** The years whose reviews are dated only to the year, so that no month of them may be named. */
  roughYears: number[];
  /** Why there are no dates or no stars, or fewer than the files have. */
  gaps: { dates?: string; stars?: string; sentences?: string };
  /** The history of the reviews that meet all of the conditions. */
  only(conditions: readonly Condition[]): History;
  /** All items together. */
  whole(): Promise<Timeline | undefined>;
  timeline(rows: readonly number[]): Promise<Timeline>;
  /** By the position of the attribute's value. */
  countsBy(rows: readonly number[], attribute: number, span: Span): Promise<Map<number, Counts>>;
  /** Each month's stars, or one of its marks, one by one. */
  ratings(rows: readonly number[], mark?: number): Promise<Map<number, number[]>>;
  /** Up to MAX_SENTENCES_READ, from the newest months. */
  said(rows: readonly number[], filter?: SaidFilter): Promise<Said[]>;
  /** Up to as many of the sentences that pass the test, each once, with a topic or without. */
  search(rows: readonly number[], span: Span, test: (text: string) => boolean): Promise<Said[]>;
  /** Calls `visit` for each review. `reading` names the larger files that it needs; "meanings" brings both. */
  eachRemarked(
    rows: readonly number[],
    span: Span,
    visit: (review: Remarked) => void,
    reading?: "sentences" | "meanings",
  ): Promise<void>;
}
