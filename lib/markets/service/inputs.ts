import { buffer } from "node:stream/consumers";
import { InputError, LimitError } from "../../core/errors.ts";
import { BlobChangedError, type BlobInfo, type Platform } from "../../platform/platform.ts";
import type { PrepareOptions } from "../indexing/types.ts";
import { withFilesListed } from "../market-file/files.ts";
import { MAX_MARKET_FILE_BYTES, namedFiles, parseMarketFile } from "../market-file/index.ts";
import { type DefinedFiles, withAddition, withEarlierAdditions } from "./adding/added-reviews.ts";
import { announcedId } from "./adding/upload-queue.ts";
import { syncedFolder } from "./layout.ts";
import { MISSING_NAMED } from "./limits.ts";
import type { InputFiles, MarketRecord, Upload } from "./market-record.ts";
import { announcedFiles, type Folder, folderOf, keptFolders, openStored, syncedFiles } from "./stored-files.ts";
import { lookAtSynced } from "./synced-folder.ts";

const SYNCED_MARKET_FILES = ["market.yaml", "market.yml", "market.json"];

export interface Inputs extends Pick<PrepareOptions, "definition" | "open" | "earlier"> {
  /** Where the files lie. */
  stored: InputFiles[];
}

/** The work that is left once the files are whole can be slow, so it waits until the upload is claimed. */
export type Arrival = { missing: string[] } | { read(claimed: MarketRecord): Promise<Inputs> };

interface Arriving {
  folder: Folder;
  marketFile: string;
  marketBlob: BlobInfo | undefined;
  /** Files that are on their way, named or not. */
  arriving: string[];
}

const awaiting = (names: string[]): Arrival => ({ missing: [...new Set(names)].slice(0, MISSING_NAMED) });

async function arrivingByHand(platform: Platform, record: MarketRecord): Promise<Arriving> {
  const prefix = syncedFolder(record.name);
  // Asked first: a file that lands between the two calls then shows in one of them.
  const unfinished = await platform.uploads.arriving(prefix);
  const { listing, seen } = await lookAtSynced(platform, record.name);
  if (seen.syncedDigest !== record.syncedDigest) throw new BlobChangedError(`${prefix} has changed.`);
  const marketFiles = SYNCED_MARKET_FILES.filter((name) => listing.some(({ key }) => key === prefix + name));
  if (marketFiles.length > 1)
    throw new InputError(`The folder holds ${marketFiles.join(" and ")}. Keep only one, and copy it in again.`);
  const marketFile = marketFiles[0] ?? SYNCED_MARKET_FILES[0];
  const folder = syncedFiles(record.name, listing, marketFile);
  // A transfer that was broken off lingers, even after a second try has succeeded.
  const arriving = unfinished
    .map(({ key, startedAt }) => ({ name: key.slice(prefix.length).normalize(), startedAt }))
    .filter(({ name, startedAt }) => startedAt >= (syncedFiles(record.name, listing).find(name)?.modifiedAt ?? 0))
    .map(({ name }) => name);
  return { folder, marketFile, marketBlob: folder.find(marketFile), arriving };
}

function inputsFrom(platform: Platform, { folders, definition, earlier }: DefinedFiles): Inputs {
  const used = new Set(namedFiles(definition).map((name) => folderOf(folders, name)));
  const stored = folders.filter((folder) => used.has(folder)).map(({ inputs }) => inputs);
  return { definition, stored, earlier, open: (name) => openStored(platform, folders, name) };
}

async function withMarketFile(platform: Platform, market: string, upload: Upload, files: Arriving): Promise<Arrival> {
  const { folder, marketFile, marketBlob, arriving } = files;
  if (!marketBlob) return awaiting([marketFile, ...arriving]);
  if (marketBlob.size > MAX_MARKET_FILE_BYTES) {
    throw new LimitError(`A market file may hold ${MAX_MARKET_FILE_BYTES / 1024} KB.`, { file: marketFile });
  }
  const written = parseMarketFile(
    await buffer(platform.uploads.stream(marketBlob.key, marketBlob.version)),
    marketFile,
  );
  const folders = [...(await keptFolders(platform, market, upload.keeps)), folder];
  const matching = (pattern: string) => [...new Set(folders.flatMap((one) => one.matching(pattern)))];
  // The address decides the market, so that one market file can serve several.
  const definition = await withFilesListed({ ...written, market }, matching);
  const unknown = namedFiles(definition).find((name) => !folderOf(folders, name));
  if (unknown !== undefined) {
    throw new InputError(`It names "${unknown}", which is not among the files of this upload.`, { file: marketFile });
  }
  const missing = namedFiles(definition).filter((name) => folder.holds(name) && !folder.find(name));
  if (missing.length + arriving.length > 0) return awaiting([...missing, ...arriving]);
  return {
    read: async (claimed) =>
      inputsFrom(
        platform,
        await withEarlierAdditions(platform, claimed, claimed.upload ?? upload, { folders, definition }),
      ),
  };
}

/** An upload's files, each pinned to its present version, or else the names of those still awaited. */
export async function findInputs(platform: Platform, record: MarketRecord, upload: Upload): Promise<Arrival> {
  if (!upload.announced) return withMarketFile(platform, record.name, upload, await arrivingByHand(platform, record));
  const { marketFile, files } = upload.announced;
  const folder = await announcedFiles(platform, record.name, { upload: announcedId(upload), names: files });
  const arriving = files.filter((name) => !folder.find(name));
  if (marketFile) {
    return withMarketFile(platform, record.name, upload, {
      folder,
      marketFile,
      marketBlob: folder.marketBlob,
      arriving,
    });
  }
  if (arriving.length > 0) return awaiting(arriving);
  return { read: async (claimed) => inputsFrom(platform, await withAddition(platform, claimed, upload)) };
}
