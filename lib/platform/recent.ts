import { LRUCache } from "lru-cache";
import { onceForEach } from "../core/once-for-each.ts";
import type { ReadingPlatform } from "./platform.ts";
import type { RecordKey } from "./records.ts";
import { STALL_MS } from "./stall.ts";

/*
 * Reading a record costs more than a search does, so answers reuse a read for a moment. Writers make that safe:
 * they wait out the same moment before they tell anyone that the write is done.
 */
const LEASE_MS = 200;
/** A timer can fire a little early. */
const SLACK_MS = 5;

const readsOf = onceForEach(() => new LRUCache<string, { at: number; value: Promise<unknown> }>({ max: 500 }));

/** The record, possibly shared with other requests: do not change it. */
export function readRecent<Value>(
  { records, clock }: Pick<ReadingPlatform, "records" | "clock">,
  key: RecordKey<Value>,
): Promise<Value | undefined> {
  const reads = readsOf(records);
  const name = `${key.partition}\n${key.id}`;
  const earlier = reads.get(name);
  const now = clock.now();
  if (earlier && now >= earlier.at && now < earlier.at + LEASE_MS) return earlier.value as Promise<Value | undefined>;
  const value = records.get(key);
  reads.set(name, { at: now, value });
  value.catch(() => reads.delete(name));
  return value;
}

/** Waits until every `readRecent` sees a write that has just been made. */
export const outwaitReaders = ({ clock }: Pick<ReadingPlatform, "clock">): Promise<void> =>
  clock.sleep(LEASE_MS + SLACK_MS);

const outwaitedIn = onceForEach(() => new LRUCache<string, true>({ max: 2000 }));

/**
 * The same for versions that another function published. Its write may have landed long after the time that it
 * carries, so the wait counts from now, and each version is waited for once.
 */
export async function outwaitVersions(
  platform: Pick<ReadingPlatform, "records" | "clock">,
  versions: { version: string; publishedAt: number }[],
): Promise<void> {
  const outwaited = outwaitedIn(platform.records);
  const since = platform.clock.now() - STALL_MS;
  const fresh = versions.filter(({ version, publishedAt }) => publishedAt > since && !outwaited.has(version));
  if (fresh.length > 0) await outwaitReaders(platform);
  for (const { version } of fresh) outwaited.set(version, true);
}
