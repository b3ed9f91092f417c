import { randomBytes } from "node:crypto";
import { existsSync, statfsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { CompsetError } from "../../core/errors.ts";
import { type Records, UNCHANGED } from "../../platform/records.ts";

/*
 * The databases do not survive a failed write, so nothing is written to a disk that is nearly full. Files stop first,
 * which leaves room to record that. If another program takes that room too, a reserve file is given up for it.
 */

const MB = 2 ** 20;
const RESERVE_BYTES = 4 * MB;
const FREE_FOR_FILES = 8 * MB;
const FREE_FOR_RECORDS = 2 * MB;

export class DiskFullError extends CompsetError {
  override readonly name = "DiskFullError";
  readonly status = 507;
  readonly code = "disk-full";

  constructor(cause?: unknown) {
    super("The disk that holds the data folder is full. Free some space, then try again.", { cause });
  }
}

function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

export const hasRoomForFile = (folder: string, size = 0): boolean => freeBytes(folder) >= size + FREE_FOR_FILES;

export async function keepReserve(reserve: string): Promise<void> {
  // Random, since some file systems store zeros in no space.
  if (!existsSync(reserve) && hasRoomForFile(dirname(reserve), RESERVE_BYTES))
    await writeFile(reserve, randomBytes(RESERVE_BYTES), { mode: 0o600 });
}

/** Says whether a database may be written, and gives up the reserve if that is what it takes. */
export async function makeRoomForRecord(reserve: string): Promise<boolean> {
  const hasRoom = (): boolean => freeBytes(dirname(reserve)) >= FREE_FOR_RECORDS;
  if (hasRoom()) return true;
  await rm(reserve, { force: true });
  return hasRoom();
}

export async function demandRoomForRecord(reserve: string): Promise<void> {
  if (!(await makeRoomForRecord(reserve))) throw new DiskFullError();
}

export function whileThereIsRoom(records: Records, reserve: string): Records {
  return {
    ...records,
    change: (key, edit) =>
      records.change(key, async (current) => {
        const next = await edit(current);
        if (next !== UNCHANGED) await demandRoomForRecord(reserve);
        return next;
      }),
    clear: (partition) => demandRoomForRecord(reserve).then(() => records.clear(partition)),
  };
}
