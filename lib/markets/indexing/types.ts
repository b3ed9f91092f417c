import type { MarketDefinition } from "../market-file/definition.ts";
import type { MarketReport } from "./report.ts";
import type { HistoryFile } from "./write-history.ts";

/*
 *                   ┌─ minerSetup ─┐
 *   prepareMarket ──┼─ part 0 ─────┼─▶ minePart ─┐
 *                   ├─ part 1 ─────┴─▶ minePart ─┤
 *                   └─ plan ─────────────────────┴─▶ assembleMarket ─▶ index, history, report
 *
 * All that passes between stages is a snapshot, and the same input always gives the same bytes.
 */

export interface MarketFile {
  name: string;
  /** Stored bytes, before any decompression. */
  size: number;
  /** May be called more than once, and starts from the first byte each time. */
  open(): AsyncIterable<Uint8Array>;
}

export interface PrepareOptions {
  definition: MarketDefinition;
  open(fileAsNamed: string): MarketFile | Promise<MarketFile>;
  /** Parts are numbered from 0. */
  savePart(number: number, bytes: Uint8Array): Promise<void>;
  /** Called often, and never with a smaller fraction than before. */
  onProgress?(fraction: number): void;
  /** The most reviews in a part. The market is the same for any value. */
  partReviews?: number;
}

export interface PreparedMarket {
  plan: Uint8Array;
  minerSetup: Uint8Array;
  /** How many parts were saved: 0 for a market without reviews. */
  parts: number;
}

export interface AssembledMarket {
  index: Uint8Array;
  /** Makes the files of the reviews' history. A market without reviews has none. */
  history?(): Iterable<HistoryFile>;
  report: MarketReport;
}
