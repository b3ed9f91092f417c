import { openSnapshot, packSnapshot } from "../../core/snapshot.ts";
import type { ReviewSpec } from "../reviews/index.ts";
import type { Example } from "./report.ts";

/* What goes to the miners, and what comes back. */

export interface MinerSetup {
  spec: ReviewSpec;
  /** Sentences to keep for each item, opinion and side. */
  quotes: number;
}

export interface Part {
  number: number;
  /** The position of its first review among all of them. */
  first: number;
  rows: number[];
  items: number[];
  titles: string[];
  texts: string[];
}

export const OUTCOMES = ["read", "empty-reviews", "reviews-not-in-english", "reviews-without-mentions"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface MinedHeader {
  number: number;
  first: number;
  /** The first few reviews with each outcome but `read`. */
  examples: Partial<Record<Outcome, Example[]>>;
  quotes: [slot: number, ranked: string[]][];
}

export type MinedArrays = {
  /** For each review, a position in OUTCOMES. */
  outcomes: Uint8Array;
  /** Review r's mentions run from `starts[r]` up to `starts[r + 1]`. */
  starts: Uint32Array;
  /** For each mention, a position among the spec's needs. */
  needs: Uint32Array;
  /** For each mention, 1 if it is a positive opinion, -1 if a negative one, and otherwise 0. */
  signs: Int16Array;
};

const SETUP = { kind: "miner setup", version: 1 };
const PART = { kind: "part of the reviews", version: 1 };
const MINED = { kind: "mined part", version: 1 };

export const packSetup = (setup: MinerSetup): Uint8Array => packSnapshot(SETUP, setup);
export const openSetup = (bytes: Uint8Array): MinerSetup => openSnapshot<MinerSetup>(SETUP, bytes).header;

export const packPart = (part: Part): Uint8Array => packSnapshot(PART, part);
export const openPart = (bytes: Uint8Array): Part => openSnapshot<Part>(PART, bytes).header;

export const packMined = (header: MinedHeader, arrays: MinedArrays): Uint8Array => packSnapshot(MINED, header, arrays);
export const openMined = (bytes: Uint8Array) => openSnapshot<MinedHeader, MinedArrays>(MINED, bytes);
