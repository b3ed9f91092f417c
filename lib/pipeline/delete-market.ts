import { deleteJobsOf } from "../jobs/jobs.ts";
import { type Platform, removeFolder } from "../platform/platform.ts";
import { outwaitReaders } from "../platform/recent.ts";
import { UNCHANGED } from "../platform/records.ts";
import { syncedFolder } from "./layout.ts";
import { GRACE_MS, marketKey, marketOwner, marketPartition } from "./market-record.ts";
import { noSuchMarket } from "./served.ts";
import { removeUnusedData, removeUnusedUploads } from "./unused-data.ts";

/** Removes a market's data if its deletion has begun. The record stays a while, for work that is still running. */
export async function finishDeletion(platform: Platform, market: string): Promise<void> {
  const { records, uploads } = platform;
  if ((await records.get(marketKey(market)))?.deletion !== "begun") return;
  await removeFolder(uploads, syncedFolder(market));
  await removeUnusedUploads(platform, market);
  await removeUnusedData(platform, market);
  await records.clear(marketPartition(market));
  await deleteJobsOf(platform, marketOwner(market));
  await records.change(marketKey(market), (current) =>
    current?.deletion === "begun" ? { ...current, deletion: "done" as const } : UNCHANGED,
  );
}

export async function deleteMarket(platform: Platform, market: string): Promise<void> {
  const record = await platform.records.change(marketKey(market), (current) =>
    current?.upload
      ? { name: market, retired: [], deletion: "begun" as const, tidyAt: platform.clock.now() + GRACE_MS }
      : UNCHANGED,
  );
  if (record?.deletion !== "begun") throw noSuchMarket(market);
  await outwaitReaders(platform);
  await finishDeletion(platform, market);
}
