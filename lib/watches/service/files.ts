import { CorruptDataError } from "../../core/errors.ts";
import { openSnapshot, packSnapshot, type SnapshotFormat } from "../../core/snapshot.ts";
import type { BlobStore, Random, ReadingPlatform } from "../../platform/platform.ts";
import { type Crawl, openCrawl } from "../pages/crawl.ts";
import { readWatch, type WatchRecord, type WatchRef } from "./records.ts";

export const watchFolder = ({ name, id }: WatchRef): string => `watches/${name}/${id}/`;

/** A step can run twice at once, so each go writes in a folder of its own, and the record says whose files count. */
export function freshFolder(random: Random, watch: WatchRef, run: number): string {
  return `${watchFolder(watch)}${run}/${random.hex(6)}/`;
}

export const runOfFile = (key: string): number => Number(key.split("/")[3]);

/** Those of this name that have files, for when no record tells. */
export async function watchesInFiles(data: BlobStore, name: string): Promise<WatchRef[]> {
  const ids = (await data.list(`watches/${name}/`)).map(({ key }) => key.split("/")[2]);
  return [...new Set(ids)].map((id) => ({ name, id }));
}

export async function readFile(data: BlobStore, key: string, kind: string): Promise<Uint8Array> {
  const bytes = await data.get(key);
  if (!bytes) throw new CorruptDataError(`The stored ${kind} is missing.`);
  return bytes;
}

export const readCrawl = async (data: BlobStore, key: string): Promise<Crawl> =>
  openCrawl(await readFile(data, key, "crawl"));

export interface JsonFile<Value> {
  read(data: BlobStore, key: string): Promise<Value>;
  /** Gives the key back. */
  write(data: BlobStore, key: string, value: Value): Promise<string>;
}

export function jsonFile<Value>(format: SnapshotFormat): JsonFile<Value> {
  return {
    read: async (data, key) => openSnapshot<Value>(format, await readFile(data, key, format.kind)).header,
    async write(data, key, value) {
      await data.put(key, packSnapshot(format, value));
      return key;
    },
  };
}

/** For a file that each run builds on: were it only an error, damage would fail every run to come. */
export async function readOrStartAfresh<Value>(
  data: BlobStore,
  [file, key]: [JsonFile<Value>, string | undefined],
  notes: string[],
): Promise<Value | undefined> {
  try {
    return key ? await file.read(data, key) : undefined;
  } catch (error) {
    if (!(error instanceof CorruptDataError)) throw error;
    notes.push(`${error.message} It starts afresh.`);
  }
}

/** Reads a watch's files. A run that ends meanwhile replaces them, and then the reading starts again. */
export async function withFilesOf<Result>(
  platform: ReadingPlatform,
  name: string,
  read: (watch: WatchRecord) => Promise<Result>,
): Promise<Result> {
  const watch = await readWatch(platform, name);
  try {
    return await read(watch);
  } catch (error) {
    if (!(error instanceof CorruptDataError)) throw error;
    const { id, reported } = await readWatch(platform, name);
    if (id === watch.id && reported === watch.reported) throw error;
    return withFilesOf(platform, name, read);
  }
}
