import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError, LimitError } from "../../core/errors.ts";
import { BlobChangedError, type BlobInfo, type Platform } from "../../platform/platform.ts";
import type { MarketFile } from "../indexing/types.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import { MAX_MARKET_FILE_BYTES, namedFiles, parseMarketFile } from "../market-file/index.ts";
import { announcedFolder, announcedKey, type BuildId, syncedFolder } from "./layout.ts";
import type { MarketRecord, Upload } from "./market-record.ts";
import { digestOf } from "./uploads.ts";

const SYNCED_MARKET_FILES = ["market.yaml", "market.yml", "market.json"];

export interface Inputs {
  definition: MarketDefinition;
  open(fileAsNamed: string): MarketFile;
}

interface Folder {
  marketFile: string;
  marketBlob: BlobInfo | undefined;
  find(fileAsNamed: string): BlobInfo | undefined;
  /** Files that are on their way, named or not. */
  arriving: string[];
}

async function announcedFiles(
  { uploads }: Platform,
  build: BuildId,
  announced: NonNullable<Upload["announced"]>,
): Promise<Folder> {
  const blobs = new Map((await uploads.list(announcedFolder(build))).map((blob) => [blob.key, blob]));
  return {
    marketFile: announced.marketFile,
    marketBlob: blobs.get(announcedKey(build, "market")),
    find(name) {
      const number = announced.files.indexOf(name);
      if (number < 0)
        throw new InputError(`It names "${name}", which is not among the files of this upload.`, {
          file: announced.marketFile,
        });
      return blobs.get(announcedKey(build, number));
    },
    arriving: announced.files.filter((_, number) => !blobs.has(announcedKey(build, number))),
  };
}

async function syncedFiles({ uploads }: Platform, record: MarketRecord): Promise<Folder> {
  const folder = syncedFolder(record.name);
  // Asked first: a file that lands between the two calls then shows in one of them.
  const unfinished = await uploads.arriving(folder);
  const listing = await uploads.list(folder);
  if (digestOf(listing) !== record.syncedDigest) throw new BlobChangedError(`${folder} has changed.`);
  const blobs = new Map(listing.map((blob) => [blob.key.slice(folder.length).normalize(), blob]));
  const marketFiles = SYNCED_MARKET_FILES.filter((name) => blobs.has(name));
  if (marketFiles.length > 1)
    throw new InputError(`The folder holds ${marketFiles.join(" and ")}. Keep only one, and copy it in again.`);
  const marketFile = marketFiles[0] ?? SYNCED_MARKET_FILES[0];
  return {
    marketFile,
    marketBlob: blobs.get(marketFile),
    find(name) {
      const path = posix.normalize(name.replaceAll("\\", "/")).normalize();
      if (/^(\.\.\/|\/|[a-z]:)/i.test(path)) {
        throw new InputError(`"${name}" lies outside the market's folder. Put it beside the market file.`, {
          file: marketFile,
        });
      }
      return blobs.get(path);
    },
    // A transfer that was broken off lingers, even after a second try has succeeded.
    arriving: unfinished
      .map(({ key, startedAt }) => ({ name: key.slice(folder.length).normalize(), startedAt }))
      .filter(({ name, startedAt }) => startedAt >= (blobs.get(name)?.modifiedAt ?? 0))
      .map(({ name }) => name),
  };
}

/** An upload's files, each pinned to its present version, or else the names of those still awaited. */
export async function findInputs(
  platform: Platform,
  record: MarketRecord,
  upload: Upload,
): Promise<Inputs | { missing: string[] }> {
  const { marketFile, marketBlob, find, arriving } = upload.announced
    ? await announcedFiles(platform, { market: record.name, upload: upload.id }, upload.announced)
    : await syncedFiles(platform, record);
  if (!marketBlob) return { missing: [...new Set([marketFile, ...arriving])].slice(0, 20) };
  if (marketBlob.size > MAX_MARKET_FILE_BYTES) {
    throw new LimitError(`A market file may hold ${MAX_MARKET_FILE_BYTES / 1024} KB.`, { file: marketFile });
  }
  const read = ({ key, version }: BlobInfo) => platform.uploads.stream(key, version);
  // The address decides the market, so that one market file can serve several.
  const definition = { ...parseMarketFile(await buffer(read(marketBlob)), marketFile), market: record.name };

  const missing = new Set([...namedFiles(definition).filter((name) => !find(name)), ...arriving]);
  if (missing.size > 0) return { missing: [...missing].slice(0, 20) };
  return {
    definition,
    open(name) {
      const blob = find(name) as BlobInfo;
      return { name, size: blob.size, open: () => read(blob) };
    },
  };
}
