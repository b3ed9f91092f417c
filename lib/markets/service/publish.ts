import { CompsetError } from "../../core/errors.ts";
import { openSnapshot, packSnapshot, snapshotChecksum } from "../../core/snapshot.ts";
import type { Consumer } from "../../platform/consumer.ts";
import type { Platform } from "../../platform/platform.ts";
import { UNCHANGED } from "../../platform/records.ts";
import { assembleMarket } from "../indexing/assemble/assemble.ts";
import { shrunkFiles } from "../indexing/findings.ts";
import type { MinedPart } from "../indexing/mine/parts.ts";
import type { MarketReport } from "../indexing/report.ts";
import type { AssembledMarket } from "../indexing/types.ts";
import type { FoundTheme } from "../reviews/themes/find-themes.ts";
import { buildStep, claim, liveUpload, lookAgain, readOf, readWork } from "./build-step.ts";
import { type BuildId, minedKey, REPORT_FORMAT, vectorsKey, versionKey, workKey } from "./layout.ts";
import { type Manifest, type MinedRange, marketKey } from "./market-record.ts";
import { indexTime } from "./synced-folder.ts";
import { themesToKeep } from "./themes.ts";
import { serving } from "./versions.ts";

const WRITES_AT_ONCE = 8;

async function* minedParts(platform: Platform, market: string, ranges: MinedRange[]): AsyncIterable<MinedPart> {
  let part = 0;
  for (const { upload, end } of ranges) {
    for (; part < end; part++) {
      const [mentions, vectors] = [minedKey, vectorsKey].map((keyOf) => keyOf({ market, upload }, part));
      yield { mentions: await readWork(platform, mentions), vectors: () => readWork(platform, vectors) };
    }
  }
}

/** A copy that stalls at the end of a row looks like a whole file, but for being shorter than the last. */
async function noteShrinkage({ data, records }: Platform, market: string, report: MarketReport): Promise<void> {
  const served = (await records.get(marketKey(market)))?.served;
  const stored = served && (await data.get(versionKey(market, served.version, "report")));
  if (!stored) return;
  try {
    report.findings.unshift(...shrunkFiles(openSnapshot<MarketReport>(REPORT_FORMAT, stored).header, report));
  } catch (error) {
    // A new upload is how a damaged version is put right.
    if (!(error instanceof CompsetError)) throw error;
  }
}

async function storeVersion(
  { data }: Platform,
  { market, upload }: BuildId,
  built: AssembledMarket,
  themes: FoundTheme[],
): Promise<void> {
  const files = built.history?.(themes)[Symbol.asyncIterator]();
  const writeSome = async () => {
    for (let file = await files?.next(); file?.done === false; file = await files?.next()) {
      await data.put(versionKey(market, upload, file.value[0]), file.value[1]);
    }
  };
  await Promise.all(Array.from({ length: WRITES_AT_ONCE }, writeSome));
  await data.put(versionKey(market, upload, "report"), packSnapshot(REPORT_FORMAT, built.report));
  await data.put(versionKey(market, upload, "index"), built.index);
}

/** The one write that makes a version visible. It succeeds only if no newer upload has begun. */
async function publish(platform: Platform, build: BuildId, built: AssembledMarket): Promise<void> {
  const { records, clock, log } = platform;
  const indexedAt = await indexTime(platform, build.market, build.upload);
  const { index, history, report } = built;
  const record = await records.change(marketKey(build.market), (current) => {
    if (current?.upload?.id !== build.upload || current.upload.state !== "building") return UNCHANGED;
    const now = clock.now();
    const served: Manifest = {
      version: build.upload,
      publishedAt: now,
      indexedAt,
      ...current.upload.read,
      checksum: snapshotChecksum(index),
      bytes: index.length,
      items: report.items,
      reviews: report.reviews,
      features: report.features.map(({ name }) => name),
      layerSizes: report.layers.sizes,
      hasHistory: history !== undefined,
    };
    return serving(current, served, now);
  });
  if (record?.served?.version !== build.upload) return;
  log.write("info", "A market was published", { ...build, items: report.items, bytes: index.length });
  log.count("BuildsPublished");
}

export const onBuild: Consumer<BuildId> = (build, platform, delivery) =>
  buildStep(platform, build, delivery, async () => {
    if (!(await claim(platform, build, "indexing", delivery))) return;
    const upload = await liveUpload(platform, build);
    if (!upload) return;
    const parts = minedParts(platform, build.market, readOf(upload).mined);
    const built = await assembleMarket(await readWork(platform, workKey(build, "plan")), parts);
    if (!upload.announced) await noteShrinkage(platform, build.market, built.report);
    await storeVersion(platform, build, built, await themesToKeep(platform, build.market, upload));
    await publish(platform, build, built);
    // Added reviews may be waiting for their turn.
    await lookAgain(platform, build.market);
  });
