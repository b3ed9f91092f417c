import { describeError } from "../platform/invocation.ts";
import type { Platform } from "../platform/platform.ts";
import { REMOVE, UNCHANGED } from "../platform/records.ts";
import { MAX_RESTARTS, STALL_MS, STALLED } from "../platform/stall.ts";
import { changeUpload, failUpload } from "./build-step.ts";
import { finishDeletion } from "./delete-market.ts";
import { GRACE_MS, MARKETS, type MarketRecord, marketKey, marketPartition, type Upload } from "./market-record.ts";
import { removeUnusedData, removeUnusedUploads } from "./unused-data.ts";
import type { CheckMessage } from "./upload-events.ts";

/** After this, a hand-synced folder that is still not whole counts as failed, until its next file arrives. */
const SYNC_PATIENCE_MS = 2 * 24 * 3600_000;

async function nudge(platform: Platform, market: string, upload: Upload): Promise<void> {
  const build = { market, upload: upload.id };
  const now = platform.clock.now();
  const lookAgain = (): Promise<void> => platform.queues.send("uploads", [{ market } satisfies CheckMessage]);

  if (upload.state === "waiting") {
    if (now - upload.startedAt <= (upload.announced ? GRACE_MS : SYNC_PATIENCE_MS)) {
      // No event tells of a transfer that was given up.
      if (now - upload.updatedAt > 2 * 60_000) await lookAgain();
      return;
    }
    const message = `The upload was never finished. Missing: ${upload.missing?.join(", ") || "unknown"}.`;
    await failUpload(platform, build, { code: "incomplete-upload", message });
  } else if (upload.state === "building" && now - upload.updatedAt > STALL_MS) {
    if (upload.restarts >= MAX_RESTARTS) return failUpload(platform, build, STALLED);
    await changeUpload(platform, build, (current) =>
      current.updatedAt === upload.updatedAt ? { restarts: current.restarts + 1, claimedBy: undefined } : UNCHANGED,
    );
    await lookAgain();
  }
}

async function tidy(platform: Platform, { name, tidyAt, retired, deletion }: MarketRecord): Promise<void> {
  const { records, clock } = platform;
  const now = clock.now();
  const isDue = tidyAt !== undefined && tidyAt <= now;
  if (!isDue && retired.every(({ until }) => until > now)) return;

  // Versions leave the record before their files go. A due `tidyAt` makes the next sweep finish the job after a crash.
  const mark = Math.min(tidyAt ?? now, now);
  await records.change(marketKey(name), (current) =>
    current ? { ...current, retired: current.retired.filter(({ until }) => until > now), tidyAt: mark } : UNCHANGED,
  );
  await removeUnusedData(platform, name);
  await removeUnusedUploads(platform, name);
  if (deletion) await records.clear(marketPartition(name));
  await records.change(marketKey(name), (current) => {
    if (current?.tidyAt !== mark) return UNCHANGED;
    return current.deletion === "done" && deletion ? REMOVE : { ...current, tidyAt: isDue ? undefined : tidyAt };
  });
}

/** Restarts or fails stalled uploads, finishes deletions, and removes what nothing uses any more. */
export async function sweepMarkets(platform: Platform): Promise<void> {
  for (const record of await platform.records.list(MARKETS)) {
    try {
      if (record.deletion === "begun") await finishDeletion(platform, record.name);
      if (record.upload) await nudge(platform, record.name, record.upload);
      await tidy(platform, record);
    } catch (error) {
      // One market's trouble must not keep the others from their turn.
      platform.log.write("error", "A market could not be swept", { market: record.name, ...describeError(error) });
    }
  }
}
