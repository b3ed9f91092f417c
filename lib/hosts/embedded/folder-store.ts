import { randomUUID } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { mkdir, open, readdir, readFile, rename, rm, rmdir, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { BlobChangedError, type BlobInfo, type BlobStore } from "../../platform/platform.ts";
import { isMissing, unlessMissing } from "./data-folder.ts";
import { DiskFullError, hasRoomForFile } from "./disk.ts";

export interface FolderStore extends BlobStore {
  putStream(key: string, size: number, content: AsyncIterable<Uint8Array> | Uint8Array): Promise<void>;
}

/** Without the inode: in a restored copy of the folder, old hand-synced files must not pass for a new upload. */
const versionOf = ({ size, mtimeNs }: BigIntStats): string => `${size}-${mtimeNs}`;

/** A folder in the place of a bucket. */
export function folderStore(root: string, unfinished: string): FolderStore {
  function pathOf(key: string): string {
    const parts = key.split("/");
    if (parts.includes("..") || /[\\\0]/.test(key)) throw new Error(`${JSON.stringify(key)} is not a key.`);
    return join(root, ...parts);
  }

  async function moveIntoPlace(from: string, to: string): Promise<void> {
    // A removal may take an empty folder away between the two calls.
    for (let attempt = 1; ; attempt++) {
      try {
        await mkdir(dirname(to), { recursive: true });
        return await rename(from, to);
      } catch (error) {
        if (!isMissing(error) || attempt === 5) throw error;
      }
    }
  }

  async function putStream(key: string, size: number, content: AsyncIterable<Uint8Array> | Uint8Array): Promise<void> {
    if (!hasRoomForFile(unfinished, size)) throw new DiskFullError();
    const temporary = join(unfinished, randomUUID());
    try {
      await writeFile(temporary, content, { flush: true });
      await moveIntoPlace(temporary, pathOf(key));
    } catch (error) {
      await rm(temporary, { force: true });
      throw ["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? "")
        ? new DiskFullError(error)
        : error;
    }
  }

  async function list(prefix: string): Promise<BlobInfo[]> {
    const entries = (await readdir(pathOf(prefix), { withFileTypes: true }).catch(unlessMissing)) ?? [];
    const blobs: BlobInfo[][] = [];
    for (const entry of entries) {
      const key = prefix + entry.name;
      if (entry.isDirectory()) blobs.push(await list(`${key}/`));
      const stats = entry.isFile() ? await stat(pathOf(key), { bigint: true }).catch(unlessMissing) : undefined;
      if (stats)
        blobs.push([{ key, size: Number(stats.size), version: versionOf(stats), modifiedAt: Number(stats.mtimeMs) }]);
    }
    return blobs.flat().sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  async function removeEmptyFolders(folder: string): Promise<void> {
    const isGone = folder !== root && (await rmdir(folder).then(() => true, isMissing));
    if (isGone) await removeEmptyFolders(dirname(folder));
  }

  return {
    putStream,
    list,
    put: (key, bytes) => putStream(key, bytes.length, bytes),
    get: (key) => readFile(pathOf(key)).catch(unlessMissing),
    // A file that is being copied in shows in the list, and changes until it is whole.
    arriving: async () => [],

    async *stream(key, version) {
      const file = await open(pathOf(key)).catch(unlessMissing);
      const assertSame = async (): Promise<void> => {
        if (!file || versionOf(await file.stat({ bigint: true })) !== version)
          throw new BlobChangedError(`${key} has changed.`);
      };
      try {
        await assertSame();
        yield* file?.createReadStream({ autoClose: false, highWaterMark: 2 ** 18 }) ?? [];
        await assertSame();
      } finally {
        await file?.close();
      }
    },

    async remove(keys) {
      for (const key of keys) await rm(pathOf(key), { force: true });
      for (const folder of new Set(keys.map((key) => dirname(pathOf(key))))) await removeEmptyFolders(folder);
    },
  };
}
