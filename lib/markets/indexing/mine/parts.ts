import { openSnapshot, packSnapshot } from "../../../core/snapshot.ts";
import type { SentenceShard } from "../../insights/history-files.ts";
import type { ReviewSpec } from "../../reviews/index.ts";
import { type RatingScale, shareOf } from "../read-reviews/ratings.ts";
import type { Example } from "../report.ts";
import type { RemarkArrays } from "../themes/remark-writer.ts";
import type { WordArrays } from "./review-words.ts";

/* What goes to the miners, and what comes back. */

export interface MinerSetup {
  spec: ReviewSpec;
  /** Parts that another reader mined can't be mixed with these. */
  reader: string;
  files: ReviewFile[];
}

/** A file of reviews. Its reviews are those from position `first` up to the next file's. */
export interface ReviewFile {
  name: string;
  first: number;
  ratingScale: RatingScale;
}

export interface StoredPart {
  number: number;
  /** The position of its first review among all of them. */
  first: number;
  rows: number[];
  items: number[];
  titles: string[];
  texts: string[];
  liked: string[];
  disliked: string[];
  /** As written, since a file's scale is known only at its end. */
  ratings: (number | null)[];
}

export interface Part extends Omit<StoredPart, "ratings"> {
  files: string[];
  /** From 0 for the worst on the file's scale to 1 for the best. */
  ratings: (number | undefined)[];
}

export const OUTCOMES = ["read", "empty-reviews", "reviews-without-mentions"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface MinedHeader {
  number: number;
  first: number;
  /** The first few reviews with each outcome but `read`. */
  examples: Partial<Record<Outcome, Example[]>>;
}

/** The `lines` and `clarities` of its sentences have an entry for each mention. */
export type MinedArrays = SentenceShard &
  RemarkArrays &
  WordArrays & {
    /** For each review, a position in OUTCOMES. */
    outcomes: Uint8Array;
    /** Review r's mentions run from `starts[r]` up to `starts[r + 1]`. */
    starts: Uint32Array;
    /** For each mention, a position among the spec's needs. */
    needs: Uint32Array;
    /** For each mention, 1 if it is a positive opinion, -1 if a negative one, and otherwise 0. */
    signs: Int16Array;
  };

/** A part's vectors are many times the size of the rest, so the last stage fetches them a part at a time. */
export interface MinedPart<Vectors = Uint8Array | (() => Promise<Uint8Array>)> {
  mentions: Uint8Array;
  vectors: Vectors;
}

export type OpenPart = MinedArrays & Pick<MinedHeader, "first" | "examples"> & { vectors(): Promise<Uint8Array> };

const SETUP = { kind: "miner setup", version: 1 };
const PART = { kind: "part of the reviews", version: 1 };
const MINED = { kind: "mined part", version: 4 };

export const packSetup = (setup: MinerSetup): Uint8Array => packSnapshot(SETUP, setup);
export const openSetup = (bytes: Uint8Array): MinerSetup => openSnapshot<MinerSetup>(SETUP, bytes).header;

export const packPart = (part: StoredPart): Uint8Array => packSnapshot(PART, part);

export function openPart(bytes: Uint8Array, { files }: Pick<MinerSetup, "files">): Part {
  const part = openSnapshot<StoredPart>(PART, bytes).header;
  let file = 0;
  const sources = part.rows.map((_, at) => {
    while (files[file + 1]?.first <= part.first + at) file++;
    return files[file];
  });
  const ratings = part.ratings.map((rating, at) => shareOf(rating ?? Number.NaN, sources[at].ratingScale));
  return { ...part, files: sources.map(({ name }) => name), ratings };
}

export const packMined = (header: MinedHeader, arrays: MinedArrays): Uint8Array => packSnapshot(MINED, header, arrays);
export const openMined = (bytes: Uint8Array) => openSnapshot<MinedHeader, MinedArrays>(MINED, bytes);
