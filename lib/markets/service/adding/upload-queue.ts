import { LimitError } from "../../../core/errors.ts";
import { counted } from "../../../core/wording.ts";
import { newId } from "../../../platform/ids.ts";
import type { Platform } from "../../../platform/platform.ts";
import { MAX_QUEUED } from "../limits.ts";
import {
  type EndedUpload,
  GRACE_MS,
  type InputFiles,
  isInProgress,
  type MarketRecord,
  type Upload,
} from "../market-record.ts";

/*
 * A market builds one upload at a time. A market file replaces any upload that has one, but added reviews are never
 * replaced: they wait in the record's queue, and are each built on whatever is served when their turn comes.
 */

/** How many ended uploads are remembered for whoever is following them. */
const ENDED_KEPT = 12;

type NewUpload = Pick<Upload, "id" | "announced" | "missing" | "keeps">;
type AnyRecord = Pick<MarketRecord, "name"> & Partial<MarketRecord>;

export const isAddition = ({ announced }: Upload): boolean => announced !== undefined && !announced.marketFile;

/** The id that the upload's sender was given, which also names its folder. */
export const announcedId = ({ id, announcedAs }: Upload): string => announcedAs ?? id;

export const pendingUploads = ({ upload, queue = [] }: Partial<MarketRecord>): Upload[] =>
  isInProgress(upload) ? [upload, ...queue] : queue;

/** Release 0.1.0 named a version's files only in its upload, and so only until the next began. */
export function servedInputs({ served, upload }: Pick<MarketRecord, "served" | "upload">): InputFiles[] | undefined {
  if (served?.inputs || !served || served.version !== upload?.id) return served?.inputs;
  return [upload.announced ? { upload: upload.id, names: upload.announced.files } : { synced: true }];
}

/** How the latest uploads ended, the last first. */
export function endedUploads({ upload, served, earlier, ended = [] }: Partial<MarketRecord>): EndedUpload[] {
  const hasEnded = upload?.state === "ready" || upload?.state === "failed";
  if (!hasEnded || ended.some((one) => one.upload === announcedId(upload))) return ended;
  const newReviews = upload.error ? 0 : (served?.reviews ?? 0) - (earlier?.[0]?.reviews ?? 0);
  return [{ upload: announcedId(upload), error: upload.error ?? null, newReviews }, ...ended].slice(0, ENDED_KEPT);
}

/** The record with another upload as the one at work, and these waiting. */
export function withUpload(record: AnyRecord, upload: Upload, queue: Upload[], now: number): MarketRecord {
  const overtaken = (other: Upload): Upload =>
    isAddition(other) || !isInProgress(upload)
      ? other
      : { ...other, overtakenBy: [...new Set([...(other.overtakenBy ?? []), announcedId(upload)])] };
  return {
    retired: [],
    ...record,
    served: record.served && { ...record.served, inputs: servedInputs(record) },
    upload,
    queue: queue.map(overtaken),
    ended: endedUploads(record).slice(0, ENDED_KEPT),
    tidyAt: now + GRACE_MS,
    deletion: undefined,
  };
}

/** Its build may still be running, so it starts again under another id, whose keys that build cannot write. */
function interrupted(platform: Platform, upload: Upload): Upload {
  if (upload.state === "waiting") return upload;
  const { announced, startedAt, updatedAt } = upload;
  const renamed = { id: newId(platform), announcedAs: announcedId(upload) };
  return { ...renamed, announced, state: "waiting", startedAt, updatedAt, progress: 0, restarts: 0 };
}

export function withNewUpload(platform: Platform, record: AnyRecord, fields: NewUpload): MarketRecord {
  const now = platform.clock.now();
  const upload: Upload = { ...fields, state: "waiting", startedAt: now, updatedAt: now, progress: 0, restarts: 0 };
  const { upload: current, queue = [] } = record;
  if (!isAddition(upload)) {
    const additions = pendingUploads(record).filter(isAddition);
    return withUpload(
      record,
      upload,
      additions.map((one) => interrupted(platform, one)),
      now,
    );
  }
  if (!isInProgress(current)) return withUpload(record, upload, queue, now);
  if (queue.length >= MAX_QUEUED) {
    throw new LimitError(`${counted(queue.length, "upload is", "uploads are")} waiting already. Try again later.`);
  }
  return withUpload(record, current, [...queue, upload], now);
}
