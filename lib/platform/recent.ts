import { LRUCache } from "lru-cache";
import type { ReadingPlatform } from "./platform.ts";
import type { RecordKey, Records } from "./records.ts";

/*
 * Reading a record costs more than a search does, so answers reuse a read for a moment. Writers make that safe:
 * they wait out the same moment before they tell anyone that the write is done.
 */
const LEASE_MS = 200;
/** A record carries the time at which its write began, and lands a little later. */
const WRITE_MS = 200;

type Reads = LRUCache<string, { at: number; value: Promise<unknown> }>;
const readsByTable = new WeakMap<Records, Reads>();

/** The record, possibly shared with other requests: do not change it. */
export function readRecent<Value>(
  { records, clock }: Pick<ReadingPlatform, "records" | "clock">,
  key: RecordKey<Value>,
): Promise<Value | undefined> {
  const reads = readsByTable.get(records) ?? (new LRUCache({ max: 500 }) as Reads);
  readsByTable.set(records, reads);
  const name = `${key.partition}\n${key.id}`;
  const earlier = reads.get(name);
  const now = clock.now();
  if (earlier && now >= earlier.at && now < earlier.at + LEASE_MS) return earlier.value as Promise<Value | undefined>;
  const value = records.get(key);
  reads.set(name, { at: now, value });
  value.catch(() => reads.delete(name));
  return value;
}

/** Waits until every `readRecent` sees a write: by default, one that has just been made. */
export async function outwaitReaders(
  { clock }: Pick<ReadingPlatform, "clock">,
  writtenAt = clock.now(),
): Promise<void> {
  const remaining = writtenAt + LEASE_MS + WRITE_MS - clock.now();
  if (remaining > 0) await clock.sleep(Math.min(remaining, LEASE_MS + WRITE_MS));
}
