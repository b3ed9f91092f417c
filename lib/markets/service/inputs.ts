import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { CompsetError, InputError, LimitError } from "../../core/errors.ts";
import { BlobChangedError, type BlobInfo, type Platform } from "../../platform/platform.ts";
import { withAddedReviews } from "../draft/added-reviews.ts";
import { openMarket } from "../engine/index.ts";
import { openCheckpoint } from "../indexing/checkpoint.ts";
import type { PrepareOptions } from "../indexing/types.ts";
import { withFilesListed } from "../market-file/files.ts";
import { MAX_MARKET_FILE_BYTES, namedFiles, parseMarketFile } from "../market-file/index.ts";
import { syncedFolder, versionKey } from "./layout.ts";
import { MISSING_NAMED } from "./limits.ts";
import type { InputFiles, Manifest, MarketRecord, Upload } from "./market-record.ts";
import { readVersionFile } from "./served.ts";
import { announcedFiles, type Folder, folderOf, keptFolders, openStored, syncedFiles } from "./stored-files.ts";
import { lookAtSynced } from "./synced-folder.ts";

const SYNCED_MARKET_FILES = ["market.yaml", "market.yml", "market.json"];

export interface Inputs extends Pick<PrepareOptions, "definition" | "open" | "earlier"> {
  /** Where the files lie. */
  stored: InputFiles[];
}

/** The work that is left once the files are whole can be slow, so it waits until the upload is claimed. */
export type Arrival = { missing: string[] } | { read(): Promise<Inputs> };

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

function inputsFrom(platform: Platform, folders: Folder[], definition: Inputs["definition"]): Inputs {
  const used = new Set(namedFiles(definition).map((name) => folderOf(folders, name)));
  const stored = folders.filter((folder) => used.has(folder)).map(({ inputs }) => inputs);
  return { definition, stored, open: (name) => openStored(platform, folders, name) };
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
  return { read: async () => inputsFrom(platform, folders, definition) };
}

/** Next month's export often has the name of this month's. It goes in a folder, since its name may be its item's. */
function namesBeside(taken: readonly string[], names: readonly string[]): string[] {
  const all = new Set(taken.map((name) => posix.normalize(name)));
  return names.map((written) => {
    const base = posix.basename(written.replaceAll("\\", "/")).replace(/[*?]/g, "_");
    let name = base;
    for (let number = 2; all.has(name); number++) name = `added-${number}/${base}`;
    all.add(name);
    return name;
  });
}

/** Without a checkpoint that can be read, all the reviews are read again. */
async function checkpointOf(
  { data }: Platform,
  market: string,
  { version }: Manifest,
): Promise<Uint8Array | undefined> {
  const bytes = await data.get(versionKey(market, version, "checkpoint"));
  try {
    return bytes && openCheckpoint(bytes) && bytes;
  } catch (error) {
    if (error instanceof CompsetError) return undefined;
    throw error;
  }
}

async function addedReviews(platform: Platform, { name, served }: MarketRecord, upload: Upload): Promise<Inputs> {
  const manifest = served as Manifest;
  const market = openMarket(await readVersionFile(platform, name, manifest.version, "index"));
  const names = namesBeside(namedFiles(market.definition), upload.announced?.files ?? []);
  const added = await announcedFiles(platform, name, { upload: upload.id, names });
  const folders = [...(await keptFolders(platform, name, upload.keeps)), added];
  const sources = names.map((file) => ({
    ...openStored(platform, folders, file),
    encoding: upload.announced?.encoding,
  }));
  const definition = await withAddedReviews(market, sources, upload.announced?.itemId);
  return { ...inputsFrom(platform, folders, definition), earlier: await checkpointOf(platform, name, manifest) };
}

/** An upload's files, each pinned to its present version, or else the names of those still awaited. */
export async function findInputs(platform: Platform, record: MarketRecord, upload: Upload): Promise<Arrival> {
  if (!upload.announced) return withMarketFile(platform, record.name, upload, await arrivingByHand(platform, record));
  const { marketFile, files } = upload.announced;
  const folder = await announcedFiles(platform, record.name, { upload: upload.id, names: files });
  const arriving = files.filter((name) => !folder.find(name));
  if (marketFile) {
    return withMarketFile(platform, record.name, upload, {
      folder,
      marketFile,
      marketBlob: folder.marketBlob,
      arriving,
    });
  }
  return arriving.length > 0 ? awaiting(arriving) : { read: () => addedReviews(platform, record, upload) };
}
