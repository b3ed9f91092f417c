import type { SnapshotFormat } from "../../core/snapshot.ts";
import type { HistoryFileName } from "../insights/history-files.ts";

/** Names one upload of one market. */
export interface BuildId {
  market: string;
  upload: string;
}

// In the uploads bucket. Announced files are stored by number, so no name of a user's becomes a key.
export const syncedFolder = (market: string): string => `markets/${market}/`;
export const announcedFolders = (market: string): string => `uploads/${market}/`;
export const announcedFolder = ({ market, upload }: BuildId): string => `${announcedFolders(market)}${upload}/`;
export const announcedKey = (build: BuildId, file: number | "market"): string => `${announcedFolder(build)}${file}`;

// In the data bucket.
export const dataFolder = (market: string): string => `markets/${market}/`;

export function workKey({ market, upload }: BuildId, name: "plan" | "setup" | `parts/${number}`): string {
  return `${dataFolder(market)}work/${upload}/${name}`;
}

/** A mined part outlives its build, since later versions with more reviews use it too. */
export const minedKey = ({ market, upload }: BuildId, part: number): string =>
  `${dataFolder(market)}mined/${upload}/${part}`;

export const vectorsKey = (build: BuildId, part: number): string => `${minedKey(build, part)}.vectors`;

/** The encoded texts of each mined part. Any later build of the market may take them in place of encoding again. */
export const encodedFolder = (market: string): string => `${dataFolder(market)}encoded/`;
export const encodedKey = ({ market, upload }: BuildId, part: number): string =>
  `${encodedFolder(market)}${upload}/${part}`;

export const versionFolder = (market: string, version: string): string => `${dataFolder(market)}versions/${version}/`;

export type VersionFile = "index" | "report" | "checkpoint" | HistoryFileName | `evidence/${number}`;

export function versionKey(market: string, version: string, name: VersionFile): string {
  return versionFolder(market, version) + name;
}

export const REPORT_FORMAT: SnapshotFormat = { kind: "market report", version: 1 };
