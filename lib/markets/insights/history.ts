import type { Timeline } from "./counts.ts";
import type { Span } from "./periods.ts";

export interface StarScale {
  low: number;
  high: number;
}

/** One review's opinion of one topic, with the sentence that shows it best. */
export interface Said {
  row: number;
  /** Tells the reviews of one item apart. */
  review: number;
  topic: number;
  /** 1 for praise, -1 for a complaint, 0 for neither. */
  sign: number;
  /** Up to 255. It is 0 for a sentence that is not sure enough to be quoted. */
  clarity: number;
  day?: number;
  rating?: number;
  language?: string;
  readonly text: string;
}

export interface SaidFilter {
  span?: Span;
  topic?: number;
  sign?: number;
}

/** What the reviews of one version of a market say, and when. A review that several of `rows` share counts once. */
export interface History {
  /** The opinion features. */
  topics: string[];
  scale?: StarScale;
  /** All items together. */
  whole?: Timeline;
  /** Why there are no dates or no stars, or fewer than the files have. */
  gaps: { dates?: string; stars?: string; sentences?: string };
  timeline(rows: readonly number[]): Promise<Timeline>;
  /** Each month's ratings, one by one. */
  ratings(rows: readonly number[]): Promise<Map<number, number[]>>;
  /** Up to MAX_SENTENCES_READ, from the newest months. */
  said(rows: readonly number[], filter?: SaidFilter): Promise<Said[]>;
}
