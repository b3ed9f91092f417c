import type { Platform } from "../../platform/platform.ts";
import { announcedId } from "./adding/upload-queue.ts";
import { announcedFolders, dataFolder } from "./layout.ts";
import { GRACE_MS, isInProgress, marketKey } from "./market-record.ts";
import { keptVersions } from "./versions.ts";

// Both list first and read the record second. An upload is recorded before any of its files exists, so a listed
// file whose upload the record does not name can never come into use.

/** Removes the work files, mined parts and versions that neither a build nor a reader can need. */
export async function removeUnusedData({ data, records }: Platform, market: string): Promise<void> {
  const folder = dataFolder(market);
  const blobs = await data.list(folder);
  const record = await records.get(marketKey(market));
  const building = isInProgress(record?.upload) ? record.upload.id : undefined;
  const kept = keptVersions(record);
  const mined = new Set(kept.flatMap(({ mined = [] }) => mined.map(({ upload }) => upload)));
  // What a failed or replaced build had encoded stays until another succeeds, which it spares that work.
  const isUnfinished = record?.upload !== undefined && record.upload.state !== "ready";
  const used: Record<string, Set<string>> = {
    versions: new Set([...kept, ...(record?.retired ?? [])].map(({ version }) => version)),
    mined,
    encoded: mined,
  };
  const isUsed = (key: string): boolean => {
    const [kind, id] = key.slice(folder.length).split("/");
    return id === building || used[kind]?.has(id) || (kind === "encoded" && isUnfinished);
  };
  await data.remove(blobs.map(({ key }) => key).filter((key) => !isUsed(key)));
}

/** Removes announced files, but for those behind a kept version, waiting, being built, or of an upload that has just failed. */
export async function removeUnusedUploads({ uploads, records, clock }: Platform, market: string): Promise<void> {
  const folder = announcedFolders(market);
  const blobs = await uploads.list(folder);
  const record = await records.get(marketKey(market));
  const { upload, queue = [] } = record ?? {};
  const isNeeded = upload && (upload.state !== "failed" || clock.now() < upload.updatedAt + GRACE_MS);
  const needed = isNeeded ? [upload, ...queue] : queue;
  const kept = keptVersions(record);
  const inputs = [...kept.flatMap((manifest) => manifest.inputs ?? []), ...needed.flatMap(({ keeps = [] }) => keeps)];
  const used = new Set([
    ...needed.map(announcedId),
    ...kept.map(({ version }) => version),
    ...inputs.flatMap((files) => ("upload" in files ? files.upload : [])),
  ]);
  await uploads.remove(blobs.map(({ key }) => key).filter((key) => !used.has(key.slice(folder.length).split("/")[0])));
}
