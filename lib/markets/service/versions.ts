import { ConflictError, NotFoundError } from "../../core/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { outwaitReaders } from "../../platform/recent.ts";
import { UNCHANGED } from "../../platform/records.ts";
import { announcedId, endedUploads, servedInputs } from "./adding/upload-queue.ts";
import type { BuildId } from "./layout.ts";
import { MAX_EARLIER_VERSIONS } from "./limits.ts";
import { GRACE_MS, type Manifest, type MarketRecord, marketKey } from "./market-record.ts";
import { noSuchMarket } from "./served.ts";

/** The version that is served, and those that can be brought back. */
export const keptVersions = (record: MarketRecord | undefined): Manifest[] => [
  ...(record?.served ? [record.served] : []),
  ...(record?.earlier ?? []),
];

/** `expected` is the id of the newest upload as the caller last saw it, or null for a market that did not exist. */
export function refuseIfChanged(record: MarketRecord | undefined, expected: string | null | undefined): void {
  const newest = record?.upload?.id ?? null;
  if (expected === undefined || expected === newest) return;
  const what = expected === null ? "exists already" : newest === null ? "has been deleted" : "has been changed";
  throw new ConflictError(`The market ${what}, and nothing was replaced. Look at it again, then repeat your change.`, {
    details: { upload: newest },
  });
}

/** The record with this version served. The one that it replaces stays for its readers, and to be brought back. */
export function serving(record: MarketRecord, manifest: Manifest, now: number): MarketRecord {
  const isOther = ({ version }: { version: string }) => version !== manifest.version;
  const replaced = record.served && isOther(record.served) ? [{ ...record.served, inputs: servedInputs(record) }] : [];
  const { startedAt = now, restarts = 0, announcedAs } = record.upload?.id === manifest.version ? record.upload : {};
  return {
    ...record,
    upload: { id: manifest.version, announcedAs, state: "ready", progress: 1, startedAt, updatedAt: now, restarts },
    served: manifest,
    ended: endedUploads(record),
    earlier: [...replaced, ...(record.earlier ?? []).filter(isOther)].slice(0, MAX_EARLIER_VERSIONS),
    retired: [
      ...record.retired.filter(isOther),
      ...replaced.map(({ version }) => ({ version, until: now + GRACE_MS })),
    ],
    tidyAt: now + GRACE_MS,
  };
}

/** Ends an upload that holds nothing new, and goes on serving the version that there is. */
export async function endUnbuilt({ records, clock }: Platform, { market, upload }: BuildId): Promise<void> {
  await records.change(marketKey(market), (current) => {
    if (current?.upload?.id !== upload || !current.served) return UNCHANGED;
    const ended = [{ upload: announcedId(current.upload), error: null, newReviews: 0 }, ...endedUploads(current)];
    return serving({ ...current, ended }, current.served, clock.now());
  });
}

/** Serves an earlier version again, by default the one replaced last. It ends the upload that is at work. */
export async function restoreVersion(
  platform: Platform,
  market: string,
  { version, ifUpload }: { version?: string; ifUpload?: string | null },
): Promise<void> {
  let wanted = version;
  await platform.records.change(marketKey(market), (current) => {
    if (!current?.upload) throw noSuchMarket(market);
    // Fixed at the first look: a write whose reply was lost must not be undone by its repeat.
    wanted ??= current.earlier?.[0]?.version;
    if (wanted === current.upload.id && current.upload.state === "ready") return UNCHANGED;
    refuseIfChanged(current, ifUpload);
    const manifest = keptVersions(current).find((kept) => kept.version === wanted);
    if (!manifest) throw new NotFoundError(`The market "${market}" has no ${version ? "such" : "earlier"} version.`);
    const now = platform.clock.now();
    const isServed = manifest === current.served;
    return serving(current, isServed ? manifest : { ...manifest, publishedAt: now, indexedAt: undefined }, now);
  });
  await outwaitReaders(platform);
}
