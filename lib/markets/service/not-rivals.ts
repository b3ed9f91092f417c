import { LimitError } from "../../core/errors.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";
import { outwaitReaders, readRecent } from "../../platform/recent.ts";
import { REMOVE, type RecordKey } from "../../platform/records.ts";
import { MAX_NOT_RIVALS_BYTES } from "./limits.ts";
import { marketPartition } from "./market-record.ts";

/** Ids, so that an entry outlives an upload. Without `item`, it holds for every item. */
export interface NotRival {
  item?: string;
  rival: string;
}

type Store = Pick<ReadingPlatform, "records" | "clock">;

// One record for the whole market, so that questions about different items share one read.
const key = (market: string): RecordKey<{ entries: NotRival[] }> => ({
  partition: marketPartition(market),
  id: "not-rivals",
  format: 1,
});

export async function readNotRivals(platform: Store, market: string): Promise<readonly NotRival[]> {
  return (await readRecent(platform, key(market)))?.entries ?? [];
}

export const appliesTo = (entry: NotRival, id: string | undefined): boolean =>
  entry.item === undefined || entry.item === id;

/** The ids to leave out of one item's lists. A new item has no id. */
export function notRivalsOf(entries: readonly NotRival[], id: string | undefined): string[] {
  return entries.filter((entry) => appliesTo(entry, id)).map(({ rival }) => rival);
}

/** What a request leaves out of each item's lists. */
export async function exclusions(
  platform: Store,
  market: string,
  { notRivals }: { notRivals?: "hide" | "show" },
): Promise<(id: string | undefined) => string[]> {
  const entries = notRivals === "show" ? [] : await readNotRivals(platform, market);
  return (id) => notRivalsOf(entries, id);
}

export async function saveNotRival(platform: Store, market: string, entry: NotRival, isSaved: boolean): Promise<void> {
  await platform.records.change(key(market), (stored) => {
    const entries = (stored?.entries ?? []).filter(({ item, rival }) => item !== entry.item || rival !== entry.rival);
    if (isSaved) entries.push(entry);
    if (isSaved && Buffer.byteLength(JSON.stringify(entries)) > MAX_NOT_RIVALS_BYTES) {
      throw new LimitError('The market\'s "not a rival" list is full. Remove some entries, or use a scope instead.');
    }
    return entries.length > 0 ? { entries } : REMOVE;
  });
  await outwaitReaders(platform);
}
