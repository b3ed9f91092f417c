import { deleteJobsOf } from "../../platform/jobs/jobs.ts";
import type { Platform } from "../../platform/platform.ts";
import { outwaitReaders } from "../../platform/recent.ts";
import { UNCHANGED } from "../../platform/records.ts";
import { syncedFolder } from "./layout.ts";
import { anyMarketKey, GRACE_MS, marketKey, marketOwner, marketPartition } from "./market-record.ts";
import { noSuchMarket } from "./served.ts";
import { removeUnusedData, removeUnusedUploads } from "./unused-data.ts";

/** Removes what users have saved about a market, and its jobs. */
export async function removeSaved(platform: Platform, market: string): Promise<void> {
  await platform.records.clear(marketPartition(market));
  await deleteJobsOf(platform, marketOwner(market));
}

/** Removes a market's data if its deletion has begun. The record stays a while, for work that is still running. */
export async function finishDeletion(platform: Platform, market: string): Promise<void> {
  const { records } = platform;
  if ((await records.get(anyMarketKey(market)))?.deletion !== "begun") return;
  await removeSaved(platform, market);
  await removeUnusedUploads(platform, market);
  await removeUnusedData(platform, market);
  await records.change(marketKey(market), (current) =>
    current?.deletion === "begun" ? { ...current, deletion: "done" as const } : UNCHANGED,
  );
}

export async function deleteMarket(platform: Platform, market: string): Promise<void> {
  const { records, uploads, clock } = platform;
  // These go first, and only here: whoever finishes the deletion later could not tell them from a new sync's files.
  const synced = await uploads.list(syncedFolder(market));
  await uploads.remove(synced.map(({ key }) => key));
  const record = await records.change(anyMarketKey(market), (current) =>
    current?.upload || synced.length > 0
      ? { name: market, retired: [], deletion: "begun" as const, tidyAt: clock.now() + GRACE_MS }
      : UNCHANGED,
  );
  if (record?.deletion !== "begun") throw noSuchMarket(market);
  await outwaitReaders(platform);
  await finishDeletion(platform, market);
}
