import { CompsetError } from "../../../core/errors.ts";
import type { Failure } from "../../../platform/failure.ts";
import { BlobChangedError, type Platform } from "../../../platform/platform.ts";
import { UNCHANGED } from "../../../platform/records.ts";
import { findInputs } from "../inputs.ts";
import { GRACE_MS, type MarketRecord, marketKey, type Upload } from "../market-record.ts";
import { announcedId, endedUploads, isAddition, pendingUploads, servedInputs, withUpload } from "./upload-queue.ts";

/** After this, a hand-synced folder that is still not whole counts as failed, until its next file arrives. */
const SYNC_PATIENCE_MS = 2 * 24 * 3600_000;

const NOT_BUILT: Failure = { code: "conflict", message: "The market is not built, so there is nothing to add to." };

export const secondsToQuiet = ({ settings, clock }: Platform, { announced, startedAt }: Upload): number =>
  announced ? 0 : settings.quietSeconds + (startedAt - clock.now()) / 1000;

/** Why an upload that still lacks these files is given up, if it is time for that. */
export function abandonment({ clock }: Platform, upload: Upload, missing: string[]): Failure | undefined {
  if (missing.length === 0 || clock.now() - upload.startedAt <= (upload.announced ? GRACE_MS : SYNC_PATIENCE_MS))
    return;
  return { code: "incomplete-upload", message: `The upload was never finished. Missing: ${missing.join(", ")}.` };
}

/** A faulty upload lacks nothing: it takes its turn, and fails there. */
async function missingOf(platform: Platform, record: MarketRecord, upload: Upload): Promise<string[]> {
  try {
    const arrival = await findInputs(platform, record, upload);
    return "missing" in arrival ? arrival.missing : [];
  } catch (error) {
    if (error instanceof CompsetError || error instanceof BlobChangedError) return [];
    throw error;
  }
}

/**
 * Gives the turn to a waiting upload whose files are all there: one with a market file first, and then added reviews
 * in the order in which they came. One that is still being sent, or never will be, holds up no other.
 */
export function takeTurns(platform: Platform, market: string): Promise<MarketRecord | undefined> {
  return platform.records.change(marketKey(market), async (record) => {
    if (!record?.upload || !record.queue?.length || record.upload.state === "building") return UNCHANGED;
    const pending = pendingUploads(record);
    const missing = await Promise.all(pending.map((upload) => missingOf(platform, record, upload)));
    const replacing = pending.find((upload) => !isAddition(upload));
    const failures = pending.map((upload, at) => {
      if (upload === record.upload) return undefined;
      return record.served || replacing ? abandonment(platform, upload, missing[at]) : NOT_BUILT;
    });
    const left = pending.filter((_, at) => !failures[at]);
    const whole = left.filter(
      (upload) => missing[pending.indexOf(upload)].length === 0 || secondsToQuiet(platform, upload) > 0,
    );
    // A sync writes over the files that added reviews would be read with.
    const isOverwriting = replacing && !replacing.announced && servedInputs(record)?.some((files) => "synced" in files);
    const [addition] = record.served && !isOverwriting ? whole.toSorted((a, b) => a.startedAt - b.startedAt) : [];
    const next = whole.find((upload) => upload === replacing) ?? addition ?? record.upload;
    if (next === record.upload && left.length === pending.length) return UNCHANGED;

    const queue = left.filter((upload) => upload !== next);
    const failed = pending.flatMap((upload, at) => {
      const error = failures[at];
      return error ? [{ upload: announcedId(upload), error, newReviews: 0 }] : [];
    });
    const ended = [...failed, ...endedUploads(record)];
    return withUpload({ ...record, ended }, next, queue, platform.clock.now());
  });
}
