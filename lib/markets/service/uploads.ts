import { createHash } from "node:crypto";
import { ConflictError } from "../../core/errors.ts";
import { newId } from "../../platform/ids.ts";
import type { BlobInfo, Platform } from "../../platform/platform.ts";
import { UNCHANGED } from "../../platform/records.ts";
import { finishDeletion } from "./delete-market.ts";
import { announcedKey, syncedFolder } from "./layout.ts";
import { anyMarketKey, GRACE_MS, type MarketRecord, marketKey, type Upload } from "./market-record.ts";

export interface AnnouncedFile {
  name: string;
  size: number;
}

export function digestOf(listing: readonly BlobInfo[]): string {
  return createHash("sha256").update(JSON.stringify(listing)).digest("base64url");
}

function withNewUpload(
  { clock }: Platform,
  record: Pick<MarketRecord, "name"> & Partial<MarketRecord>,
  upload: Pick<Upload, "id" | "announced" | "missing">,
): MarketRecord {
  const now = clock.now();
  return {
    retired: [],
    ...record,
    upload: { ...upload, state: "waiting", startedAt: now, updatedAt: now, progress: 0, restarts: 0 },
    tidyAt: now + GRACE_MS,
    deletion: undefined,
  };
}

/** Begins an upload with a folder of its own, and gives an address for each file. */
export async function announceUpload(
  platform: Platform,
  market: string,
  marketFile: AnnouncedFile,
  files: AnnouncedFile[],
) {
  await finishDeletion(platform, market);
  const id = newId(platform);
  const announced = { marketFile: marketFile.name, files: files.map(({ name }) => name) };
  await platform.records.change(anyMarketKey(market), async (current) => {
    if (current?.upload?.id === id) return UNCHANGED;
    if (current?.deletion === "begun") throw new ConflictError(`"${market}" is being deleted. Try again in a moment.`);
    // What has been synced so far is older than this upload, however late its events come.
    const syncedDigest = digestOf(await platform.uploads.list(syncedFolder(market)));
    const missing = [announced.marketFile, ...announced.files];
    return withNewUpload(platform, { ...current, name: market, syncedDigest }, { id, announced, missing });
  });
  const addressed = async ({ name, size }: AnnouncedFile, file: number | "market") => ({
    name,
    url: await platform.links.upload(announcedKey({ market, upload: id }, file), size),
  });
  return { id, marketFile: await addressed(marketFile, "market"), files: await Promise.all(files.map(addressed)) };
}

/** Begins a new upload if the hand-synced folder differs from when it was last seen. */
export async function noticeSyncedFiles(platform: Platform, market: string): Promise<MarketRecord | undefined> {
  return platform.records.change(marketKey(market), async (current) => {
    if (current?.deletion === "begun") return UNCHANGED;
    // Listed after the record was read: if the write succeeds, nobody has recorded a later listing.
    const listing = await platform.uploads.list(syncedFolder(market));
    const syncedDigest = digestOf(listing);
    const isWaitedFor = current?.upload && !current.upload.announced && current.upload.state !== "ready";
    if (syncedDigest === current?.syncedDigest || (listing.length === 0 && !isWaitedFor)) return UNCHANGED;
    return withNewUpload(platform, { ...current, name: market, syncedDigest }, { id: newId(platform) });
  });
}
