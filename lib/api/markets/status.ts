import { CorruptDataError, FormatTooNewError } from "../../core/errors.ts";
import { pageOf } from "../../core/paging.ts";
import { openSnapshot } from "../../core/snapshot.ts";
import type { MarketReport } from "../../markets/indexing/report.ts";
import { announcedId, endedUploads, pendingUploads } from "../../markets/service/adding/upload-queue.ts";
import { REPORT_FORMAT } from "../../markets/service/layout.ts";
import {
  MARKETS,
  type Manifest,
  type MarketRecord,
  marketKey,
  type Source,
  type Upload,
} from "../../markets/service/market-record.ts";
import { noSuchMarket, readVersionFile } from "../../markets/service/served.ts";
import { sourcesOf } from "../../markets/service/sources/sources.ts";
import type { Platform } from "../../platform/platform.ts";
import { outwaitVersions } from "../../platform/recent.ts";
import type { MarketStatus, MarketSummary, MarketVersion, SourceStatus } from "./schemas.ts";

export function describeVersion({ version, publishedAt, items, reviews }: Manifest): MarketVersion {
  return { version, publishedAt: new Date(publishedAt).toISOString(), items, reviews };
}

export function describeSource({ id, address, every, item, nextFetchAt, last }: Source): SourceStatus {
  const state = last?.error ? "failed" : last?.upload ? "adding" : "done";
  return {
    id,
    kind: address.kind,
    host: new URL(address.url).host,
    headers: Object.keys(address.headers),
    every,
    item: item ?? null,
    nextFetchAt: new Date(nextFetchAt).toISOString(),
    last: last
      ? { at: new Date(last.at).toISOString(), state, newReviews: last.newReviews, error: last.error ?? null }
      : null,
  };
}

function summarise({ name, served }: MarketRecord, upload: Upload): MarketSummary {
  return {
    market: name,
    state: upload.state,
    upload: upload.id,
    stage: upload.stage,
    progress: upload.progress,
    missing: upload.state === "waiting" ? (upload.missing ?? []) : undefined,
    error: upload.error ?? null,
    version: served?.version ?? null,
    publishedAt: served && new Date(served.publishedAt).toISOString(),
    items: served?.items,
    reviews: served?.reviews,
  };
}

export async function listMarkets(platform: Platform, page: { limit: number; cursor?: string }) {
  const records = await platform.records.list(MARKETS, { after: page.cursor, limit: page.limit + 1 });
  const { entries, next } = pageOf(records, page.limit, ({ name }) => name);
  await outwaitVersions(
    platform,
    entries.flatMap(({ served }) => served ?? []),
  );
  return { markets: entries.flatMap((record) => (record.upload ? [summarise(record, record.upload)] : [])), next };
}

export async function marketStatus(platform: Platform, name: string): Promise<MarketStatus> {
  const record = await platform.records.get(marketKey(name));
  if (!record?.upload) throw noSuchMarket(name);
  const { upload, served } = record;
  const summary = {
    ...summarise(record, upload),
    earlier: (record.earlier ?? []).map(describeVersion),
    sources: sourcesOf(record).map(describeSource),
    pending: pendingUploads(record).map(announcedId),
    ended: endedUploads(record),
  };
  if (!served) return { ...summary, report: null };
  const report = await readVersionFile(platform, name, served.version, "report")
    .then((stored) => openSnapshot<MarketReport>(REPORT_FORMAT, stored).header)
    .catch((error) => {
      // Whoever is replacing a damaged version must be able to follow the new upload.
      const isUnreadable = error instanceof CorruptDataError || error instanceof FormatTooNewError;
      if (isUnreadable && upload.id !== served.version) return null;
      throw error;
    });
  // Whoever is told of a version must get answers from it.
  await outwaitVersions(platform, [served]);
  return { ...summary, report };
}
