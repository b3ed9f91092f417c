import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ClassicLevel } from "classic-level";
import { ConflictError } from "../core/errors.ts";

export function folderLayout(folder: string) {
  const root = resolve(folder);
  return {
    root,
    /** Stand in for the two buckets. */
    uploads: join(root, "uploads"),
    data: join(root, "data"),
    records: join(root, "records"),
    queues: join(root, "queues"),
    /** Files being written, which are renamed into place when whole. */
    unfinished: join(root, "unfinished"),
    secrets: join(root, "secrets.json"),
    owner: join(root, "service.json"),
    log: join(root, "compset.log"),
  };
}

export type FolderLayout = ReturnType<typeof folderLayout>;

/** How other commands reach the process that holds the folder. */
export interface Owner {
  url: string;
  token: string;
  pid: number;
  /** A `serve` stays. Any other command lets go of the folder when it is done. */
  stays: boolean;
}

export class FolderInUseError extends ConflictError {}

export const isMissing = (error: unknown): boolean =>
  ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");

/** For `catch`: a missing file gives undefined. */
export function unlessMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
}

export async function readJson<Value>(file: string): Promise<Value | undefined> {
  const text = await readFile(file, "utf8").catch(unlessMissing);
  return text === undefined ? undefined : JSON.parse(text);
}

/** Writes a file whole, for this user's eyes only. */
export async function writePrivateJson(file: string, value: unknown): Promise<void> {
  const unfinished = `${file}.${process.pid}`;
  await writeFile(unfinished, JSON.stringify(value), { mode: 0o600 });
  await rename(unfinished, file);
}

/**
 * Takes the folder for this process. The lock is that of the queues' database: the operating system releases it
 * however the process ends.
 */
export async function lockFolder(layout: FolderLayout): Promise<ClassicLevel> {
  await mkdir(layout.root, { recursive: true, mode: 0o700 });
  const database = new ClassicLevel(layout.queues);
  try {
    await database.open();
  } catch (error) {
    const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
    throw cause?.code === "LEVEL_LOCKED" ? new FolderInUseError(`${layout.root} is in use.`) : (cause ?? error);
  }
  await rm(layout.owner, { force: true });
  await rm(layout.unfinished, { recursive: true, force: true });
  await mkdir(layout.unfinished, { mode: 0o700 });
  return database;
}
