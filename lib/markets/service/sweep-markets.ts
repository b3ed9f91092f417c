import { describeError } from "../../platform/invocation.ts";
import type { Platform } from "../../platform/platform.ts";
import { REMOVE, UNCHANGED } from "../../platform/records.ts";
import { MAX_RESTARTS, STALL_MS, STALLED } from "../../platform/stall.ts";
import { changeUpload, failUpload, lookAgain } from "./build-step.ts";
import { finishDeletion, removeSaved } from "./delete-market.ts";
import { syncedFolder } from "./layout.ts";
import { MARKETS, type MarketRecord, marketKey, type Upload } from "./market-record.ts";
import { removeUnusedData, removeUnusedUploads } from "./unused-data.ts";

async function nudge(platform: Platform, market: string, upload: Upload, isAwaited: boolean): Promise<void> {
  const build = { market, upload: upload.id };
  const now = platform.clock.now();
  const hasNotMoved = ({ updatedAt }: Upload): boolean => updatedAt === upload.updatedAt;

  if (upload.state !== "building") {
    // No event tells of a transfer that was given up, or of a build that failed with others waiting.
    const isIdle = upload.state === "waiting" && now - upload.updatedAt > 2 * 60_000;
    if (isIdle || isAwaited) await lookAgain(platform, market);
  } else if (now - upload.updatedAt > STALL_MS) {
    if (upload.restarts >= MAX_RESTARTS) {
      await failUpload(platform, build, STALLED, hasNotMoved);
      return;
    }
    await changeUpload(platform, build, (current) =>
      hasNotMoved(current) ? { restarts: current.restarts + 1, claimedBy: undefined } : UNCHANGED,
    );
    await lookAgain(platform, market);
  }
}

async function tidy(platform: Platform, { name, tidyAt, retired }: MarketRecord): Promise<void> {
  const { records, clock } = platform;
  const now = clock.now();
  const isDue = tidyAt !== undefined && tidyAt <= now;
  if (!isDue && retired.every(({ until }) => until > now)) return;

  // Versions leave the record before their files go. After a crash in between, `tidyAt` is still to come or still due.
  const record = await records.change(marketKey(name), (current) =>
    current?.retired.some(({ until }) => until <= now)
      ? { ...current, retired: current.retired.filter(({ until }) => until > now) }
      : UNCHANGED,
  );
  if (record?.deletion) await removeSaved(platform, name);
  await removeUnusedData(platform, name);
  await removeUnusedUploads(platform, name);
  if (!isDue) return;
  await records.change(marketKey(name), (current) => {
    if (current?.tidyAt !== tidyAt) return UNCHANGED;
    return current.deletion === "done" ? REMOVE : { ...current, tidyAt: undefined };
  });
}

/** Restarts or fails stalled uploads, finishes deletions, and removes what nothing uses any more. */
export async function sweepMarkets(platform: Platform): Promise<void> {
  for (const record of await platform.records.list(MARKETS)) {
    try {
      if (record.deletion === "begun") await finishDeletion(platform, record.name);
      if (record.upload) await nudge(platform, record.name, record.upload, Boolean(record.queue?.length));
      // Files that were synced during a deletion had no answer to their events.
      if (record.deletion && (await platform.uploads.list(syncedFolder(record.name))).length > 0) {
        await lookAgain(platform, record.name);
        continue;
      }
      await tidy(platform, record);
    } catch (error) {
      // One market's trouble must not keep the others from their turn.
      platform.log.write("error", "A market could not be swept", { market: record.name, ...describeError(error) });
    }
  }
}
