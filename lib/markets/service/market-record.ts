import type { Failure } from "../../platform/failure.ts";
import { failureOf, type IfUnreadable } from "../../platform/failure.ts";
import type { Partition, RecordKey } from "../../platform/records.ts";
import type { ReviewColumns } from "../indexing/read-reviews/review-tables.ts";
import type { Encoding } from "../tables/encodings.ts";
import type { SourceAddress } from "./sources/addresses.ts";

/*
 * One record holds all that can change about a market, so that each step is a single conditional write:
 *
 *   waiting ─▶ building: reading ─▶ mining ─▶ indexing ─▶ ready (and served)
 *      └──────────────────┴───────────┴──────────┴──────▶ failed
 *
 * A newer upload replaces `upload` at any point. Work on the older one then finds another id there, and stops.
 * Added reviews wait in `queue` instead: see upload-queue.ts.
 */

export type Stage = "reading" | "mining" | "indexing";

/**
 * Where some of a version's files lie: in an upload's folder, numbered as `names` has them, or in the hand-synced
 * folder, with a digest of its sizes where one was taken.
 */
export type InputFiles = { upload: string; names: string[]; source?: string } | { synced: string | true };

/** The parts before `end` that no earlier range has were mined by this upload. */
export interface MinedRange {
  upload: string;
  end: number;
}

export interface Upload {
  /** Becomes the version, once it is served. */
  id: string;
  /** The files that the caller announced. Without a market file they are reviews to add. A sync by hand has none. */
  announced?: {
    marketFile?: string;
    files: string[];
    /** Files of added reviews that are no longer wanted. */
    leaveOut?: string[];
    /** The item that all the added reviews are of. */
    itemId?: string;
    encoding?: Encoding;
    /** What the columns hold, where that is known beforehand. */
    columns?: ReviewColumns;
    /** The answers to close calls about the added files' columns. */
    set?: Record<string, string>;
    /** The source that fetched the file, and its earlier uploads whose rows the file holds too. */
    source?: string;
    joins?: string[];
  };
  /** The id that its sender was given, if it has had to start again under another. */
  announcedAs?: string;
  /** Reviews that were added while its files were on their way. It keeps them. */
  overtakenBy?: string[];
  /** The stored files that it builds on. */
  keeps?: InputFiles[];
  /** Once the files have been read: what its manifest will say. */
  read?: Required<Pick<Manifest, "inputs" | "mined">> & Pick<Manifest, "reader">;
  state: "waiting" | "building" | "ready" | "failed";
  startedAt: number;
  updatedAt: number;
  progress: number;
  missing?: string[];
  stage?: Stage;
  /** The message that works on the stage. Its redelivery carries on, and other messages keep off. */
  claimedBy?: string;
  parts?: number;
  /** A set, not a counter: SQS repeats messages. */
  minedParts?: number[];
  /** How often the housekeeper has restarted the build. */
  restarts: number;
  error?: Failure;
}

export interface Manifest {
  version: string;
  publishedAt: number;
  /** The time of the index's file, which only a copy of the store changes. */
  indexedAt?: number;
  /** Kept so that settings can change and reviews be added. Release 0.1.0 noted neither. */
  inputs?: InputFiles[];
  mined?: MinedRange[];
  /** The id of the reader that read its reviews. The rules of releases 0.1.0 and 0.2.0 had none. */
  reader?: string;
  checksum: string;
  bytes: number;
  items: number;
  reviews: number;
  features: string[];
  layerSizes: number[];
  /** Whether the version has the files of a history of its reviews. */
  hasHistory?: boolean;
  /** What release 0.1.0 stored in their place. */
  evidenceShards?: number;
}

export interface EndedUpload {
  /** As its sender knows it. */
  upload: string;
  error: Failure | null;
  newReviews: number;
}

/** An address from which reviews are fetched on a schedule. */
export interface Source {
  id: string;
  address: SourceAddress;
  every: string;
  item?: string;
  encoding?: Encoding;
  nextFetchAt: number;
  /** The columns that its reviews were last read from. */
  needs?: string[];
  /** `upload` is there until the upload that the fetch began has ended. */
  last?: { at: number; newReviews: number; upload?: string; error?: string };
}

export interface MarketRecord {
  name: string;
  upload?: Upload;
  /** Uploads that wait for their turn. */
  queue?: Upload[];
  /** Those before `upload`, the last first. */
  ended?: EndedUpload[];
  sources?: Source[];
  served?: Manifest;
  /** Replaced versions that can be brought back, the latest first. */
  earlier?: Manifest[];
  /** Replaced versions, kept a while for readers that began on them. */
  retired: { version: string; until: number }[];
  /** A digest of the hand-synced folder as last seen, by which late and repeated events are known. */
  syncedDigest?: string;
  syncedSizes?: string;
  /** When to look for what stragglers left behind. It is never before a retired version's time. */
  tidyAt?: number;
  /** `begun` hides the market. It is `done` once the data is gone. */
  deletion?: "begun" | "done";
}

/** Outlasts any function call and any presigned address. */
export const GRACE_MS = 70 * 60_000;

const STORED = { partition: "markets", format: 1 };

/** A record that cannot be read is listed as a market whose upload failed, and so harms no other. */
export const MARKETS: Partition<MarketRecord> & IfUnreadable<MarketRecord> = {
  ...STORED,
  ifUnreadable: (name, error) => ({
    name,
    retired: [],
    upload: { id: "", state: "failed", error: failureOf(error), startedAt: 0, updatedAt: 0, progress: 0, restarts: 0 },
  }),
};

export const marketKey = (name: string): RecordKey<MarketRecord> => ({ ...STORED, id: name });

/** For a user's own upload or deletion, which alone may write over a record that cannot be read. */
export const anyMarketKey = (name: string): RecordKey<MarketRecord> => ({ ...MARKETS, id: name });

/** Holds what users save about a market. It outlives uploads, and is deleted with the market. */
export const marketPartition = (name: string): string => `market#${name}`;

/** The owner of a market's jobs. */
export const marketOwner = (name: string): string => `markets/${name}`;

export const isInProgress = (upload: Upload | undefined): upload is Upload =>
  upload?.state === "waiting" || upload?.state === "building";
