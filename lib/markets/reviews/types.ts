/** One review. What it gives depends on it and the market's spec alone, never on other reviews. */
export interface Review {
  text?: string;
  title?: string;
  /** Answers to "What did you like?" and "What did you dislike?". Fillers such as "Nothing" say nothing. */
  liked?: string;
  disliked?: string;
  /** The reviewer's rating as a share of its scale: 0 for one star of five, and 1 for five. */
  rating?: number;
}

export type Polarity = "positive" | "negative" | "neutral";

export interface Opinion {
  feature: string;
  /** The feature's position in `Miner.needs`. */
  need: number;
  polarity: Polarity;
  /** The sentence that best shows the polarity, in the review's own language. */
  sentence: string;
  /** From 0 to 1: how surely that sentence praises or faults the feature. It is 0 for a neutral mention. */
  confidence: number;
  /** Whether the sentence may be quoted to a user as praise or a complaint. */
  sure: boolean;
}

export interface MinedReview {
  /** An ISO 639-1 code, or "und" for a text that has no words or can't be told. */
  language: string;
  /** False for a review in a language that Compset doesn't read. It has no needs and no opinions. */
  read: boolean;
  /** Positions in `Miner.needs`, rising. */
  needs: number[];
  /** One for each opinion feature that the review mentions, in the same order. */
  opinions: Opinion[];
}
