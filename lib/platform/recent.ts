import { LRUCache } from "lru-cache";
import type { ReadingPlatform } from "./platform.ts";
import type { RecordKey, Records } from "./records.ts";

/*
 * Reading a record costs more than a search does, so answers reuse a read for a moment. Writers make that safe:
 * they wait out the same moment before they tell anyone that the write is done.
 */
const LEASE_MS = 250;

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

/** Waits until every `readRecent` sees what has been written so far. */
export function outwaitReaders({ clock }: Pick<ReadingPlatform, "clock">): Promise<void> {
  return clock.sleep(LEASE_MS + 1);
}
