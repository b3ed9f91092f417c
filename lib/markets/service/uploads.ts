import { ConflictError, LimitError } from "../../core/errors.ts";
import { counted } from "../../core/wording.ts";
import { newId } from "../../platform/ids.ts";
import type { Platform } from "../../platform/platform.ts";
import { UNCHANGED } from "../../platform/records.ts";
import { announcedId, isAddition, pendingUploads, servedInputs, withNewUpload } from "./adding/upload-queue.ts";
import { finishDeletion } from "./delete-market.ts";
import { announcedKey } from "./layout.ts";
import { MAX_FILE_NAMES_BYTES, MISSING_NAMED } from "./limits.ts";
import { anyMarketKey, type InputFiles, type MarketRecord, marketKey, type Upload } from "./market-record.ts";
import { noSuchMarket } from "./served.ts";
import { lookAtSynced, restoredAt } from "./synced-folder.ts";
import { refuseIfChanged } from "./versions.ts";

export interface AnnouncedFile {
  name: string;
  size: number;
}

export interface UploadRequest
  extends Pick<
    NonNullable<Upload["announced"]>,
    "leaveOut" | "itemId" | "encoding" | "columns" | "set" | "source" | "joins"
  > {
  /** Without one, the files are reviews to add to the version that is served. */
  marketFile?: AnnouncedFile;
  files: AnnouncedFile[];
  /** The upload whose files stand in for those that the market file names and that are not sent. */
  keepFilesOf?: string;
  ifUpload?: string | null;
}

/** The stored files of the version that is served, or of an upload that has just failed. */
export function storedFilesOf(
  record: MarketRecord | undefined,
  market: string,
  id = record?.served?.version,
): InputFiles[] {
  if (!record?.upload) throw noSuchMarket(market);
  const { upload, served } = record;
  if (id === upload.id && upload.state === "failed" && upload.announced?.marketFile) {
    return [...(upload.keeps ?? []), { upload: id, names: upload.announced.files }];
  }
  if (!served) throw new ConflictError(`The market "${market}" is not built yet.`);
  if (id !== served.version) throw new ConflictError(`The market "${market}" no longer serves the version ${id}.`);
  const inputs = servedInputs(record);
  if (!inputs) throw new ConflictError(`The files of "${market}" are no longer known. Upload it again.`);
  return inputs;
}

function filesToKeep(record: MarketRecord | undefined, market: string, keepFilesOf?: string) {
  if (!keepFilesOf) return undefined;
  if (record?.upload?.state === "building" && !isAddition(record.upload)) {
    throw new ConflictError(`The market "${market}" is being built. Try again when it is ready.`);
  }
  return storedFilesOf(record, market, keepFilesOf);
}

/** Begins an upload with a folder of its own. Gives its id, and what it will replace. */
export async function beginUpload(platform: Platform, market: string, request: UploadRequest) {
  const { marketFile, files, keepFilesOf, ifUpload, ...details } = request;
  await finishDeletion(platform, market);
  const id = newId(platform);
  const announced = { marketFile: marketFile?.name, files: files.map(({ name }) => name), ...details };
  const record = await platform.records.change(anyMarketKey(market), async (current) => {
    const pending = pendingUploads(current ?? {});
    if (current?.upload?.id === id || pending.some((upload) => announcedId(upload) === id)) return UNCHANGED;
    if (current?.deletion === "begun") throw new ConflictError(`"${market}" is being deleted. Try again in a moment.`);
    refuseIfChanged(current, ifUpload);
    const keeps = filesToKeep(current, market, keepFilesOf);
    const addsTo = marketFile || pending.some((upload) => !isAddition(upload)) ? [] : storedFilesOf(current, market);
    const waiting = pending.filter(isAddition).map((upload) => upload.announced);
    if (Buffer.byteLength(JSON.stringify([keeps, addsTo, waiting, announced])) > MAX_FILE_NAMES_BYTES) {
      throw new LimitError(
        `The names of a market's files may take ${counted(MAX_FILE_NAMES_BYTES, "byte")}. Zip them.`,
      );
    }
    // A market file replaces what has been synced so far.
    const seen = marketFile && (await lookAtSynced(platform, market)).seen;
    const missing = [marketFile?.name ?? [], announced.files].flat().slice(0, MISSING_NAMED);
    return withNewUpload(platform, { ...current, name: market, ...seen }, { id, announced, missing, keeps });
  });
  return { id, replaces: record?.served };
}

export async function withLink({ links }: Platform, { name, size }: AnnouncedFile, key: string) {
  return { name, key, url: await links.upload(key, size) };
}

/** Begins an upload, and gives an address for each file. */
export async function announceUpload(platform: Platform, market: string, request: UploadRequest) {
  const { marketFile, files } = request;
  // Reviews are added to what has been synced so far, however late its events come.
  if (!marketFile) await noticeSyncedFiles(platform, market);
  const { id, replaces } = await beginUpload(platform, market, request);
  const addressed = (file: AnnouncedFile, slot: number | "market") =>
    withLink(platform, file, announcedKey({ market, upload: id }, slot));
  return {
    id,
    marketFile: marketFile && (await addressed(marketFile, "market")),
    files: await Promise.all(files.map(addressed)),
    replaces,
  };
}

/** Begins a new upload if the hand-synced folder differs from when it was last seen. */
export async function noticeSyncedFiles(platform: Platform, market: string): Promise<MarketRecord | undefined> {
  return platform.records.change(marketKey(market), async (current) => {
    if (current?.deletion === "begun") return UNCHANGED;
    // Listed after the record was read: if the write succeeds, nobody has recorded a later listing.
    const { listing, seen } = await lookAtSynced(platform, market);
    const isWaitedFor = current?.upload && !current.upload.announced && current.upload.state !== "ready";
    if (seen.syncedDigest === current?.syncedDigest || (listing.length === 0 && !isWaitedFor)) return UNCHANGED;
    const indexedAt = current && (await restoredAt(platform, current, listing));
    if (indexedAt && current.served) return { ...current, ...seen, served: { ...current.served, indexedAt } };
    return withNewUpload(platform, { ...current, name: market, ...seen }, { id: newId(platform) });
  });
}
