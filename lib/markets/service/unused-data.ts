import type { Platform } from "../../platform/platform.ts";
import { announcedFolders, dataFolder } from "./layout.ts";
import { isInProgress, marketKey } from "./market-record.ts";

// Both list first and read the record second. An upload is recorded before any of its files exists, so a listed
// file whose upload the record does not name can never come into use.

/** Removes the work files and versions that neither a build nor a reader can need. */
export async function removeUnusedData({ data, records }: Platform, market: string): Promise<void> {
  const folder = dataFolder(market);
  const blobs = await data.list(folder);
  const record = await records.get(marketKey(market));
  const building = isInProgress(record?.upload) ? record.upload.id : undefined;
  const versions = new Set([
    building,
    record?.served?.version,
    ...(record?.retired ?? []).map(({ version }) => version),
  ]);
  const isUsed = (key: string): boolean => {
    const [kind, id] = key.slice(folder.length).split("/");
    return kind === "work" ? id === building : versions.has(id);
  };
  await data.remove(blobs.map(({ key }) => key).filter((key) => !isUsed(key)));
}

/** Removes announced files, but for those being built and those behind the version that is served. */
export async function removeUnusedUploads({ uploads, records }: Platform, market: string): Promise<void> {
  const folder = announcedFolders(market);
  const blobs = await uploads.list(folder);
  const record = await records.get(marketKey(market));
  const used = new Set([isInProgress(record?.upload) ? record.upload.id : undefined, record?.served?.version]);
  await uploads.remove(blobs.map(({ key }) => key).filter((key) => !used.has(key.slice(folder.length).split("/")[0])));
}
