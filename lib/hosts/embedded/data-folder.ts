import { chmod, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { ClassicLevel } from "classic-level";
import { ConflictError, CorruptDataError, FormatTooNewError } from "../../core/errors.ts";
import { DiskFullError, keepReserve, makeRoomForRecord } from "./disk.ts";

export function folderLayout(folder: string) {
  const root = resolve(folder);
  return {
    root,
    /** The two buckets. */
    uploads: join(root, "uploads"),
    data: join(root, "data"),
    records: join(root, "records"),
    queues: join(root, "queues"),
    /** Files being written, which are renamed into place when whole. */
    unfinished: join(root, "unfinished"),
    /** Takes up room, to be given back when the disk is full. */
    reserve: join(root, "reserve"),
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

/** The format of the folder's JSON files and of its queues' messages. */
const FORMAT = 1;

export const toStoredJson = (value: object): string => JSON.stringify({ ...value, format: FORMAT });

export function fromStoredJson<Value>(text: string, kind: string): Value {
  let stored: Value & { format?: number };
  try {
    stored = JSON.parse(text);
  } catch {
    // The parser's message quotes the text, which may hold a secret.
    throw new CorruptDataError(`The stored ${kind} is damaged.`);
  }
  if ((stored.format ?? FORMAT) > FORMAT) throw new FormatTooNewError(kind, stored.format as number, FORMAT);
  return stored;
}

export async function readJson<Value>(file: string): Promise<Value | undefined> {
  const text = await readFile(file, "utf8").catch(unlessMissing);
  return text === undefined ? undefined : fromStoredJson(text, `file ${file}`);
}

/** Writes a file whole, for this user's eyes only. */
export async function writePrivateJson(file: string, value: object): Promise<void> {
  const unfinished = `${file}.${process.pid}`;
  await writeFile(unfinished, toStoredJson(value), { mode: 0o600, flush: true });
  await rename(unfinished, file);
}

export async function openDatabase(folder: string): Promise<ClassicLevel> {
  const database = new ClassicLevel(folder);
  try {
    await database.open();
  } catch (error) {
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    if (cause.code === "LEVEL_LOCKED") throw new FolderInUseError(`${dirname(folder)} is in use.`);
    if (cause.code === "LEVEL_CORRUPTION")
      throw new CorruptDataError(`The database in ${folder} is damaged. ${cause.message}`, { cause });
    throw cause.message.includes("No space left") ? new DiskFullError(cause) : cause;
  }
  return database;
}

/**
 * A folder that was there already, or was restored from a copy, may be open to others. It may also hold other things,
 * so it stays as it is, and each part of Compset's is closed by itself.
 */
async function keepPrivate(layout: FolderLayout): Promise<void> {
  const { uploads, data, records, queues, secrets, log, reserve } = layout;
  // A file system without modes refuses, and keeps others out by its own means or not at all.
  const close = (path: string, mode: number): Promise<void> =>
    chmod(path, mode).catch((error) => (["ENOTSUP", "EPERM"].includes(error.code) ? undefined : unlessMissing(error)));
  for (const folder of [uploads, data, records, queues]) {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await close(folder, 0o700);
  }
  for (const file of [secrets, log, `${log}.1`, reserve]) await close(file, 0o600);
}

/**
 * Takes the folder for this process. The lock is that of the queues' database: the operating system releases it
 * however the process ends.
 */
export async function lockFolder(layout: FolderLayout): Promise<ClassicLevel> {
  await keepPrivate(layout);
  await makeRoomForRecord(layout.reserve);
  const database = await openDatabase(layout.queues);
  await rm(layout.owner, { force: true });
  await rm(layout.unfinished, { recursive: true, force: true });
  await mkdir(layout.unfinished, { mode: 0o700 });
  await keepReserve(layout.reserve);
  return database;
}
