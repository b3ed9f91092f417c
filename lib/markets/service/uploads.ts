import { ConflictError, LimitError } from "../../core/errors.ts";
import { counted } from "../../core/wording.ts";
import { newId } from "../../platform/ids.ts";
import type { Platform } from "../../platform/platform.ts";
import { UNCHANGED } from "../../platform/records.ts";
import type { Encoding } from "../tables/encodings.ts";
import { finishDeletion } from "./delete-market.ts";
import { announcedKey } from "./layout.ts";
import { MAX_FILE_NAMES_BYTES, MISSING_NAMED } from "./limits.ts";
import { anyMarketKey, GRACE_MS, type InputFiles, type MarketRecord, marketKey, type Upload } from "./market-record.ts";
import { noSuchMarket } from "./served.ts";
import { lookAtSynced, restoredAt } from "./synced-folder.ts";
import { refuseIfChanged, servedInputs } from "./versions.ts";

export interface AnnouncedFile {
  name: string;
  size: number;
}

export interface UploadRequest {
  /** Without one, the files are reviews to add to the version that is served. */
  marketFile?: AnnouncedFile;
  files: AnnouncedFile[];
  /** The upload whose files stand in for those that the market file names and that are not sent. */
  keepFilesOf?: string;
  /** The item that all the added reviews are of. */
  itemId?: string;
  encoding?: Encoding;
  ifUpload?: string | null;
}

function withNewUpload(
  { clock }: Platform,
  record: Pick<MarketRecord, "name"> & Partial<MarketRecord>,
  upload: Pick<Upload, "id" | "announced" | "missing" | "keeps">,
): MarketRecord {
  const now = clock.now();
  return {
    retired: [],
    ...record,
    served: record.served && { ...record.served, inputs: servedInputs(record) },
    upload: { ...upload, state: "waiting", startedAt: now, updatedAt: now, progress: 0, restarts: 0 },
    tidyAt: now + GRACE_MS,
    deletion: undefined,
  };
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

function filesToKeep(
  record: MarketRecord | undefined,
  market: string,
  request: UploadRequest,
): InputFiles[] | undefined {
  if (request.marketFile && !request.keepFilesOf) return undefined;
  if (record?.upload?.state === "building") {
    throw new ConflictError(`The market "${market}" is being built. Try again when it is ready.`);
  }
  return storedFilesOf(record, market, request.keepFilesOf);
}

/** Begins an upload with a folder of its own, and gives an address for each file. */
export async function announceUpload(platform: Platform, market: string, request: UploadRequest) {
  const { marketFile, files, itemId, encoding, ifUpload } = request;
  await finishDeletion(platform, market);
  const id = newId(platform);
  const announced = { marketFile: marketFile?.name, files: files.map(({ name }) => name), itemId, encoding };
  const record = await platform.records.change(anyMarketKey(market), async (current) => {
    if (current?.upload?.id === id) return UNCHANGED;
    if (current?.deletion === "begun") throw new ConflictError(`"${market}" is being deleted. Try again in a moment.`);
    refuseIfChanged(current, ifUpload);
    const keeps = filesToKeep(current, market, request);
    if (Buffer.byteLength(JSON.stringify([keeps, announced])) > MAX_FILE_NAMES_BYTES) {
      throw new LimitError(
        `The names of a market's files may take ${counted(MAX_FILE_NAMES_BYTES, "byte")}. Zip them.`,
      );
    }
    // What has been synced so far is older than this upload, however late its events come.
    const { seen } = await lookAtSynced(platform, market);
    const missing = [marketFile?.name ?? [], announced.files].flat().slice(0, MISSING_NAMED);
    return withNewUpload(platform, { ...current, name: market, ...seen }, { id, announced, missing, keeps });
  });
  const addressed = async ({ name, size }: AnnouncedFile, file: number | "market") => ({
    name,
    url: await platform.links.upload(announcedKey({ market, upload: id }, file), size),
  });
  return {
    id,
    marketFile: marketFile && (await addressed(marketFile, "market")),
    files: await Promise.all(files.map(addressed)),
    replaces: record?.served,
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
