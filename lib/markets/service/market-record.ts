import type { Failure } from "../../platform/failure.ts";
import { failureOf, type IfUnreadable } from "../../platform/failure.ts";
import type { Partition, RecordKey } from "../../platform/records.ts";

/*
 * One record holds all that can change about a market, so that each step is a single conditional write:
 *
 *   waiting ─▶ building: reading ─▶ mining ─▶ indexing ─▶ ready (and served)
 *      └──────────────────┴───────────┴──────────┴──────▶ failed
 *
 * A newer upload replaces `upload` at any point. Work on the older one then finds another id there, and stops.
 */

export type Stage = "reading" | "mining" | "indexing";

export interface Upload {
  /** Becomes the version, once it is served. */
  id: string;
  /** The files that the caller announced, as the market file names them. Files synced by hand have none. */
  announced?: { marketFile: string; files: string[] };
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

export interface MarketRecord {
  name: string;
  upload?: Upload;
  served?: Manifest;
  /** Earlier versions, kept for readers that began on them. */
  retired: { version: string; until: number }[];
  /** A digest of the hand-synced folder as last seen, by which late and repeated events are known. */
  syncedDigest?: string;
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
