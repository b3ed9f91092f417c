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
  /** Neutral is a mere mention: a plain fact, or a remark that is not clearly praise or a complaint. */
  polarity: Polarity;
  /** The sentence that best shows the polarity, in the review's own language. */
  sentence: string;
  /** The chance that the sentence does praise or fault the feature. It is 0 for a neutral mention. */
  confidence: number;
}

/** One clause of a review, whether or not it judges anything. */
export interface Remark {
  text: string;
  sentence: string;
  polarity: Polarity;
  /** The chance of that polarity. It is 0 for a neutral clause. */
  confidence: number;
  /** The opinion features that it praises or faults, as positions in `Miner.needs`. */
  needs: number[];
  /** Whether it is a verdict on the whole, such as "Never again". */
  isVerdict: boolean;
  /** Unit vectors, times 127, for what it is about and for what it says. */
  topic: Int8Array;
  meaning: Int8Array;
}

export interface MinedReview {
  /** An ISO 639-1 code, or "und" for a text that has no words or can't be told. */
  language: string;
  /** Positions in `Miner.needs`, rising. */
  needs: number[];
  /** One for each opinion feature that the review mentions, in the same order. */
  opinions: Opinion[];
  remarks: Remark[];
}
