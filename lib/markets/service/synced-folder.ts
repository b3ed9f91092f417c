import { createHash } from "node:crypto";
import type { BlobInfo, Platform } from "../../platform/platform.ts";
import { syncedFolder, versionFolder, versionKey } from "./layout.ts";
import type { MarketRecord } from "./market-record.ts";

/** How long after a market's index a copy of the whole store may come to its hand-synced files. */
const COPYING_MS = 30 * 60_000;

export const digestOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64url");

/** What a copy of the files keeps. Their times, and so their versions, it does not. */
export const sizesOf = (listing: readonly BlobInfo[]): string => digestOf(listing.map(({ key, size }) => [key, size]));

/** The hand-synced folder as it is now, and what a record notes of it. */
export async function lookAtSynced({ uploads }: Platform, market: string) {
  const listing = await uploads.list(syncedFolder(market));
  return { listing, seen: { syncedDigest: digestOf(listing), syncedSizes: sizesOf(listing) } };
}

export async function indexTime({ data }: Platform, market: string, version: string): Promise<number | undefined> {
  const blobs = await data.list(versionFolder(market, version));
  return blobs.find(({ key }) => key === versionKey(market, version, "index"))?.modifiedAt;
}

/**
 * Restoring a backup gives the hand-synced files new times, as syncing them again would. It shows in the index,
 * which nothing else writes twice. Gives the index's new time if that is why the folder looks changed.
 */
export async function restoredAt(
  platform: Platform,
  { name, served, upload, syncedDigest, syncedSizes }: MarketRecord,
  listing: readonly BlobInfo[],
): Promise<number | undefined> {
  const awaitsSync = upload?.state !== "ready" && !upload?.announced;
  const hasSameSizes = syncedSizes ? syncedSizes === sizesOf(listing) : syncedDigest !== digestOf([]);
  if (!served || awaitsSync || !hasSameSizes) return undefined;
  const time = await indexTime(platform, name, served.version);
  if (time === undefined || (served.indexedAt ? time === served.indexedAt : time <= served.publishedAt))
    return undefined;
  const end = Math.max(time + COPYING_MS, upload?.startedAt ?? 0);
  return listing.every(({ modifiedAt }) => modifiedAt <= end) ? time : undefined;
}
