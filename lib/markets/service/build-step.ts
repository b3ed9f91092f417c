import { CompsetError, ConflictError } from "../../core/errors.ts";
import type { Delivery } from "../../platform/consumer.ts";
import { type Failure, failureOf } from "../../platform/failure.ts";
import type { Platform } from "../../platform/platform.ts";
import { UNCHANGED } from "../../platform/records.ts";
import type { BuildId } from "./layout.ts";
import { GRACE_MS, isInProgress, marketKey, type Stage, type Upload } from "./market-record.ts";
import { removeUnusedData } from "./unused-data.ts";

/** Where each stage starts on the way from 0 to 1. */
export const PROGRESS: Record<Stage, number> = { reading: 0, mining: 0.03, indexing: 0.95 };

export interface PartMessage extends BuildId {
  part: number;
}

/** Asks for another look at a market: after its quiet period, or when its build has stalled. */
export interface CheckMessage {
  market: string;
  /** How many looks have led to this one. */
  looks?: number;
}

/**
 * Lambda stops a chain of 16 calls, which a long sync would reach. One can end early, since each new file's event
 * begins another, and the housekeeper looks too.
 */
const MAX_LOOKS = 8;

export async function lookAgain({ queues }: Platform, market: string, looks = 0, delaySeconds = 0): Promise<void> {
  if (looks < MAX_LOOKS)
    await queues.send("uploads", [{ market, looks: looks + 1 } satisfies CheckMessage], { delaySeconds });
}

/** Changes an upload if it is still the newest and unfinished. Gives it as it then stands, if it is still that. */
export async function changeUpload(
  { records, clock }: Platform,
  build: BuildId,
  edit: (upload: Upload) => Partial<Upload> | typeof UNCHANGED,
): Promise<Upload | undefined> {
  const isLive = (upload?: Upload): upload is Upload => isInProgress(upload) && upload.id === build.upload;
  const record = await records.change(marketKey(build.market), (current) => {
    if (!current || !isLive(current.upload)) return UNCHANGED;
    const fields = edit(current.upload);
    if (fields === UNCHANGED) return fields;
    const now = clock.now();
    return { ...current, upload: { ...current.upload, ...fields, updatedAt: now }, tidyAt: now + GRACE_MS };
  });
  return isLive(record?.upload) ? record.upload : undefined;
}

export const liveUpload = (platform: Platform, build: BuildId): Promise<Upload | undefined> =>
  changeUpload(platform, build, () => UNCHANGED);

/** Whether this message is the one to work on the stage. */
export async function claim(
  platform: Platform,
  build: BuildId,
  stage: Stage,
  { messageId }: Delivery,
): Promise<boolean> {
  const upload = await changeUpload(platform, build, (current) => {
    const isFree = (current.stage ?? "reading") === stage && (current.claimedBy ?? messageId) === messageId;
    return isFree ? { state: "building", stage, claimedBy: messageId, missing: undefined } : UNCHANGED;
  });
  return upload?.stage === stage && upload.claimedBy === messageId;
}

/** Sends the messages that the upload's stage calls for. Repeating it is harmless. */
export async function sendNextWork({ queues }: Platform, build: BuildId, upload: Upload | undefined): Promise<void> {
  if (upload?.stage === "mining") {
    const mined = new Set(upload.minedParts);
    const parts = Array.from({ length: upload.parts ?? 0 }, (_, part): PartMessage => ({ ...build, part }));
    await queues.send(
      "parts",
      parts.filter(({ part }) => !mined.has(part)),
    );
  } else if (upload?.stage === "indexing" && !upload.claimedBy) {
    await queues.send("builds", [build]);
  }
}

export async function readWork({ data }: Platform, key: string): Promise<Uint8Array> {
  const bytes = await data.get(key);
  if (!bytes) throw new Error(`${key} is missing.`);
  return bytes;
}

/** What the first stage left for the others. An earlier release left something else. */
export function readOf({ read }: Upload): NonNullable<Upload["read"]> {
  if (!read) throw new ConflictError("Compset was upgraded during this build. Upload the market again.");
  return read;
}

/** `stillHolds` is asked of the upload as it stands at the write. */
export async function failUpload(
  platform: Platform,
  build: BuildId,
  error: Upload["error"],
  stillHolds: (upload: Upload) => boolean,
): Promise<boolean> {
  let hasFailed = false;
  await changeUpload(platform, build, (upload) => {
    hasFailed = stillHolds(upload);
    return hasFailed ? { state: "failed", error, stage: undefined, minedParts: undefined, read: undefined } : UNCHANGED;
  });
  if (!hasFailed) return false;
  platform.log.write("warn", "An upload failed", { ...build, code: error?.code });
  platform.log.count("BuildsFailed");
  return true;
}

const CUT_OFF: Failure = {
  code: "stalled",
  message:
    "The build was cut off or went wrong at every try. It may need more memory or time. Upload the market again.",
};

/** Runs one step of a build. Bad input fails the upload at once; other faults are retried first. */
export async function buildStep(
  platform: Platform,
  build: BuildId,
  delivery: Delivery,
  step: () => Promise<void>,
): Promise<void> {
  // A message that runs out of attempts says nothing of another that is doing the work.
  const isMine = ({ claimedBy = delivery.messageId }: Upload) => claimedBy === delivery.messageId;
  // A function that is killed cannot say so, and so the last attempt is kept for saying it.
  if (delivery.isLastAttempt) {
    const isCutOff = (upload: Upload) => upload.state === "building" && isMine(upload);
    if (await failUpload(platform, build, CUT_OFF, isCutOff)) throw new Error(CUT_OFF.message);
  }
  try {
    await step();
  } catch (error) {
    // An upload that has been replaced loses its files, so its faults mean nothing.
    if (await liveUpload(platform, build)) {
      const isBadInput = error instanceof CompsetError;
      const isToBlame = (upload: Upload) => isBadInput || isMine(upload);
      if (isBadInput || delivery.isLastAttempt) await failUpload(platform, build, failureOf(error), isToBlame);
      if (!isBadInput) throw error;
    }
  }
  if (!(await liveUpload(platform, build))) await removeUnusedData(platform, build.market);
}
