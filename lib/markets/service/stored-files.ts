import { posix } from "node:path";
import { ConflictError, InputError } from "../../core/errors.ts";
import type { BlobInfo, Platform } from "../../platform/platform.ts";
import type { MarketFile } from "../indexing/types.ts";
import { fitsPattern } from "../market-file/files.ts";
import { announcedFolder, announcedKey, syncedFolder } from "./layout.ts";
import type { InputFiles } from "./market-record.ts";
import { sizesOf } from "./synced-folder.ts";

/** Files in the uploads bucket, by the names that a market file gives them. */
export interface Folder {
  inputs: InputFiles;
  /** Whether the file belongs here, whether or not it has arrived. */
  holds(name: string): boolean;
  find(name: string): BlobInfo | undefined;
  matching(pattern: string): string[];
}

export async function announcedFiles(
  { uploads }: Platform,
  market: string,
  inputs: Extract<InputFiles, { upload: string }>,
): Promise<Folder & { marketBlob?: BlobInfo }> {
  const { upload, names } = inputs;
  const blobs = new Map((await uploads.list(announcedFolder({ market, upload }))).map((blob) => [blob.key, blob]));
  return {
    inputs,
    marketBlob: blobs.get(announcedKey({ market, upload }, "market")),
    holds: (name) => names.includes(name),
    find: (name) => blobs.get(announcedKey({ market, upload }, names.indexOf(name))),
    matching: (pattern) => names.filter((name) => fitsPattern(pattern, name)),
  };
}

export function syncedFiles(market: string, listing: readonly BlobInfo[], marketFile?: string): Folder {
  const blobs = new Map(listing.map((blob) => [blob.key.slice(syncedFolder(market).length).normalize(), blob]));
  function pathOf(name: string): string {
    const path = posix.normalize(name.replaceAll("\\", "/")).normalize();
    if (!marketFile || !/^(\.\.\/|\/|[a-z]:)/i.test(path)) return path;
    throw new InputError(`"${name}" lies outside the market's folder. Put it beside the market file.`, {
      file: marketFile,
    });
  }
  return {
    inputs: { synced: sizesOf(listing) },
    holds: (name) => marketFile !== undefined || blobs.has(pathOf(name)),
    find: (name) => blobs.get(pathOf(name)),
    matching: (pattern) => [...blobs.keys()].filter((name) => fitsPattern(pathOf(pattern), name)),
  };
}

/** The folders of files that an earlier upload left. */
export function keptFolders(platform: Platform, market: string, kept: readonly InputFiles[] = []): Promise<Folder[]> {
  return Promise.all(
    kept.map(async (inputs) => {
      if ("upload" in inputs) return announcedFiles(platform, market, inputs);
      const listing = await platform.uploads.list(syncedFolder(market));
      if (inputs.synced === true || inputs.synced === sizesOf(listing)) return syncedFiles(market, listing);
      throw new ConflictError("The hand-synced files of this version have changed since. Upload the market again.");
    }),
  );
}

/** Where two folders have a name, the later counts. */
export const folderOf = (folders: readonly Folder[], name: string): Folder | undefined =>
  folders.findLast((folder) => folder.holds(name));

/** The file at its present version. */
export function openStored({ uploads }: Platform, folders: readonly Folder[], name: string): MarketFile {
  const blob = folderOf(folders, name)?.find(name);
  if (!blob) throw new InputError("This file is no longer stored. Upload the market again.", { file: name });
  return { name, size: blob.size, open: () => uploads.stream(blob.key, blob.version) };
}
