import { packSnapshot, snapshotChecksum } from "../../core/snapshot.ts";
import type { Consumer } from "../../platform/consumer.ts";
import type { Platform } from "../../platform/platform.ts";
import { UNCHANGED } from "../../platform/records.ts";
import { assembleMarket } from "../indexing/assemble.ts";
import type { AssembledMarket } from "../indexing/types.ts";
import { buildStep, claim, liveUpload, readWork } from "./build-step.ts";
import { type BuildId, REPORT_FORMAT, versionKey } from "./layout.ts";
import { GRACE_MS, type Manifest, marketKey } from "./market-record.ts";

const WRITES_AT_ONCE = 8;

async function* minedParts(platform: Platform, build: BuildId, parts: number): AsyncIterable<Uint8Array> {
  for (let part = 0; part < parts; part++) yield readWork(platform, build, `mined/${part}`);
}

async function storeVersion({ data }: Platform, { market, upload }: BuildId, built: AssembledMarket): Promise<void> {
  const files = built.history?.()[Symbol.iterator]();
  const writeSome = async () => {
    for (let file = files?.next(); file?.done === false; file = files?.next()) {
      await data.put(versionKey(market, upload, file.value[0]), file.value[1]);
    }
  };
  await Promise.all(Array.from({ length: WRITES_AT_ONCE }, writeSome));
  await data.put(versionKey(market, upload, "report"), packSnapshot(REPORT_FORMAT, built.report));
  await data.put(versionKey(market, upload, "index"), built.index);
}

/** The one write that makes a version visible. It succeeds only if no newer upload has begun. */
async function publish({ records, clock, log }: Platform, build: BuildId, built: AssembledMarket): Promise<void> {
  const { index, history, report } = built;
  const record = await records.change(marketKey(build.market), (current) => {
    if (current?.upload?.id !== build.upload || current.upload.state !== "building") return UNCHANGED;
    const now = clock.now();
    const served: Manifest = {
      version: build.upload,
      publishedAt: now,
      checksum: snapshotChecksum(index),
      bytes: index.length,
      items: report.items,
      reviews: report.reviews,
      features: report.features.map(({ name }) => name),
      layerSizes: report.layers.sizes,
      hasHistory: history !== undefined,
    };
    const { id, announced, startedAt, restarts } = current.upload;
    const retiring = current.served ? [{ version: current.served.version, until: now + GRACE_MS }] : [];
    return {
      ...current,
      upload: { id, announced, startedAt, restarts, state: "ready" as const, progress: 1, updatedAt: now },
      served,
      retired: [...current.retired, ...retiring],
      tidyAt: now + GRACE_MS,
    };
  });
  if (record?.served?.version !== build.upload) return;
  log.write("info", "A market was published", { ...build, items: report.items, bytes: index.length });
  log.count("BuildsPublished");
}

export const onBuild: Consumer<BuildId> = (build, platform, delivery) =>
  buildStep(platform, build, delivery, async () => {
    if (!(await claim(platform, build, "indexing", delivery))) return;
    const parts = (await liveUpload(platform, build))?.parts;
    if (parts === undefined) return;
    const built = await assembleMarket(await readWork(platform, build, "plan"), minedParts(platform, build, parts));
    await storeVersion(platform, build, built);
    await publish(platform, build, built);
  });
