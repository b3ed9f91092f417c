import type { MarketDefinition } from "../market-file/definition.ts";
import type { FileEntry } from "../market-file/files.ts";
import type { FoundTheme } from "../reviews/themes/find-themes.ts";
import type { TableSource } from "../tables/index.ts";
import type { HistoryFile } from "./assemble/write-history.ts";
import type { MarketReport } from "./report.ts";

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
  /** With files in the place of patterns: see `withFilesListed`. */
  definition: MarketDefinition;
  open(fileAsNamed: string): MarketFile | Promise<MarketFile>;
  /** Parts are numbered from 0. */
  savePart(number: number, bytes: Uint8Array): Promise<void>;
  /** Called often, and never with a smaller fraction than before. */
  onProgress?(fraction: number): void;
  /** The most reviews in a part. The market is the same for any value. */
  partReviews?: number;
  /** The checkpoint of a market that differs from this one only in lacking the last files of reviews. */
  earlier?: Uint8Array;
}

export type OpenEntry = (entry: FileEntry) => TableSource;

export interface PreparedMarket {
  plan: Uint8Array;
  minerSetup: Uint8Array;
  /** 0 for a market without reviews. */
  parts: number;
  /** How many of them, from the first, were not saved because the earlier market's mined parts hold. */
  keptParts: number;
  checkpoint?: Uint8Array;
}

export interface AssembledMarket {
  index: Uint8Array;
  /** Makes the files of the reviews' history, in which the `earlier` themes go on. A market without reviews has none. */
  history?(earlier?: readonly FoundTheme[]): AsyncIterable<HistoryFile>;
  report: MarketReport;
}
