import { CompsetError } from "../../core/errors.ts";
import type { Delivery } from "../../platform/consumer.ts";
import { BlobChangedError, type Platform } from "../../platform/platform.ts";
import { UNCHANGED } from "../../platform/records.ts";
import { prepareMarket } from "../indexing/prepare.ts";
import { READER_ID } from "../reviews/encoding/packed-clauses.ts";
import { abandonment, secondsToQuiet, takeTurns } from "./adding/next-upload.ts";
import {
  buildStep,
  type CheckMessage,
  changeUpload,
  claim,
  failUpload,
  liveUpload,
  lookAgain,
  PROGRESS,
  sendNextWork,
} from "./build-step.ts";
import { findInputs, type Inputs } from "./inputs.ts";
import { type BuildId, versionKey, workKey } from "./layout.ts";
import { isInProgress, type MarketRecord, marketKey, type Upload } from "./market-record.ts";
import { noticeSyncedFiles } from "./uploads.ts";
import { endUnbuilt } from "./versions.ts";

const PROGRESS_EVERY_MS = 1000;

async function readAndFanOut(
  platform: Platform,
  build: BuildId,
  { stored, ...inputs }: Inputs,
  { served, upload: claimed }: MarketRecord,
): Promise<void> {
  const { data, clock } = platform;
  let shownAt = clock.now();
  let showing: Promise<unknown> = Promise.resolve();
  let isReplaced = false;
  const showProgress = async (fraction: number): Promise<void> => {
    const progress = fraction * PROGRESS.mining;
    isReplaced = !(await changeUpload(platform, build, ({ stage }) =>
      stage === "reading" ? { progress } : UNCHANGED,
    ));
  };

  const { plan, minerSetup, parts, keptParts, checkpoint } = await prepareMarket({
    ...inputs,
    partReviews: platform.settings.partReviews,
    savePart: (number, bytes) => data.put(workKey(build, `parts/${number}`), bytes),
    onProgress(fraction) {
      if (isReplaced) throw new Error("A newer upload has begun.");
      if (clock.now() - shownAt < PROGRESS_EVERY_MS) return;
      shownAt = clock.now();
      // A bar that misses a step is no reason to fail a build.
      showing = showing.then(() => showProgress(fraction)).catch(() => {});
    },
  }).finally(() => showing);

  if (claimed?.announced?.source && keptParts > 0 && parts === keptParts) return endUnbuilt(platform, build);
  await data.put(workKey(build, "setup"), minerSetup);
  await data.put(workKey(build, "plan"), plan);
  if (checkpoint) await data.put(versionKey(build.market, build.upload, "checkpoint"), checkpoint);
  const kept = keptParts > 0 ? (served?.mined ?? []) : [];
  const read = {
    inputs: stored,
    reader: READER_ID,
    mined: [...kept, ...(parts > keptParts ? [{ upload: build.upload, end: parts }] : [])],
  };
  const minedParts = Array.from({ length: keptParts }, (_, part) => part);
  const stage = parts > keptParts ? "mining" : "indexing";
  const upload = await changeUpload(platform, build, (current) =>
    current.stage === "reading"
      ? { stage, parts, minedParts, read, progress: PROGRESS[stage], claimedBy: undefined }
      : UNCHANGED,
  );
  await sendNextWork(platform, build, upload);
}

async function startWhenWhole(
  platform: Platform,
  record: MarketRecord,
  upload: Upload,
  delivery: Delivery,
  looks: number,
): Promise<void> {
  const build = { market: record.name, upload: upload.id };
  const unquiet = secondsToQuiet(platform, upload);

  try {
    const inputs = await findInputs(platform, record, upload);
    const missing = "missing" in inputs ? inputs.missing : [];
    const failure = abandonment(platform, upload, missing);
    if (failure) await failUpload(platform, build, failure, ({ state }) => state === "waiting");
    else if (missing.length > 0 || unquiet > 0) {
      const isSame = (current: Upload): boolean => String(current.missing) === String(missing);
      await changeUpload(platform, build, (current) =>
        current.state === "waiting" && !isSame(current) ? { missing } : UNCHANGED,
      );
    } else if (!("missing" in inputs) && (await claim(platform, build, "reading", delivery))) {
      // Other reviews may have been added since the record was read.
      const claimed = await platform.records.get(marketKey(record.name));
      if (claimed?.upload?.id === upload.id) await readAndFanOut(platform, build, await inputs.read(claimed), claimed);
    }
  } catch (error) {
    if (error instanceof BlobChangedError && !upload.announced) {
      if ((await noticeSyncedFiles(platform, record.name))?.upload?.id !== upload.id)
        return lookAgain(platform, record.name, looks);
    }
    // Until the folder is quiet, a faulty market file may be about to be replaced.
    if (!(error instanceof CompsetError && unquiet > 0)) throw error;
  }
  if (unquiet > 0) await lookAgain(platform, record.name, looks, unquiet);
}

/** Takes a market's newest upload as far as the ingest function can. */
export async function advanceMarket(
  platform: Platform,
  { market, looks = 0 }: CheckMessage,
  delivery: Delivery,
): Promise<void> {
  const noticed = await noticeSyncedFiles(platform, market);
  const record = noticed?.queue?.length ? await takeTurns(platform, market) : noticed;
  if (!record || !isInProgress(record.upload)) return;
  const { upload } = record;
  const build = { market, upload: upload.id };
  await buildStep(platform, build, delivery, async () => {
    if ((upload.stage ?? "reading") === "reading") return startWhenWhole(platform, record, upload, delivery, looks);
    // A first delivery that finds the work fanned out is the event of another file. A later one may have been
    // cut off between recording the fan-out and sending it.
    if (delivery.attempt > 1 || upload.restarts > 0) await sendNextWork(platform, build, upload);
  });
  if (record.queue?.length && !(await liveUpload(platform, build))) await lookAgain(platform, market, looks);
}
