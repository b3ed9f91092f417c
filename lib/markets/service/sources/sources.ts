import { LimitError, NotFoundError } from "../../../core/errors.ts";
import { counted } from "../../../core/wording.ts";
import { intervalMs } from "../../../platform/interval.ts";
import { describeError } from "../../../platform/invocation.ts";
import { startJob } from "../../../platform/jobs/jobs.ts";
import type { Job } from "../../../platform/jobs/schema.ts";
import type { Platform } from "../../../platform/platform.ts";
import { UNCHANGED } from "../../../platform/records.ts";
import { announcedId, endedUploads, pendingUploads } from "../adding/upload-queue.ts";
import { MAX_SOURCES_BYTES } from "../limits.ts";
import { MARKETS, type MarketRecord, marketKey, marketOwner, type Source } from "../market-record.ts";
import { noSuchMarket } from "../served.ts";

export const FETCH_JOB = "fetch";

/** A job's input can be read back, so it names its source and holds none of its secrets. */
export interface FetchInput {
  market: string;
  source: string;
}

/** With this many uploads pending, a market's other sources wait for the next minute. */
const MOST_AT_ONCE = 3;

/** The sources, with the outcome of each one's last upload if that has ended. */
export function sourcesOf(record: MarketRecord): Source[] {
  const pending = pendingUploads(record).map(announcedId);
  return (record.sources ?? []).map((source) => {
    const { upload, at = 0 } = source.last ?? {};
    if (!upload || pending.includes(upload)) return source;
    const ended = endedUploads(record).find((one) => one.upload === upload);
    return { ...source, last: { at, error: ended?.error?.message, newReviews: ended?.newReviews ?? 0 } };
  });
}

export async function changeSources(
  { records }: Platform,
  market: string,
  edit: (sources: Source[], record: MarketRecord) => Source[],
): Promise<Source[]> {
  const record = await records.change(marketKey(market), (current) => {
    if (!current?.upload) throw noSuchMarket(market);
    const sources = edit(sourcesOf(current), current);
    return JSON.stringify(sources) === JSON.stringify(current.sources ?? []) ? UNCHANGED : { ...current, sources };
  });
  return record?.sources ?? [];
}

export const noSuchSource = (id: string): NotFoundError => new NotFoundError(`The market has no source "${id}".`);

/** A source with the same address and item is replaced, and goes on from where it was. */
export async function saveSource(
  platform: Platform,
  market: string,
  fields: Omit<Source, "id" | "nextFetchAt">,
): Promise<Source> {
  const id = platform.random.hex(4);
  const isSame = ({ address, item }: Source) => address.url === fields.address.url && item === fields.item;
  const saved = await changeSources(platform, market, (sources) => {
    const source = { ...fields, id: sources.find(isSame)?.id ?? id, nextFetchAt: platform.clock.now() };
    const all = [...sources.filter((other) => !isSame(other)), source];
    if (Buffer.byteLength(JSON.stringify(all)) <= MAX_SOURCES_BYTES) return all;
    throw new LimitError(`A market's sources may take ${counted(MAX_SOURCES_BYTES, "byte")}. Remove some.`);
  });
  return saved.find(isSame) as Source;
}

/** The reviews that it brought stay. */
export async function removeSource(platform: Platform, market: string, id: string): Promise<void> {
  let wasThere = false;
  await changeSources(platform, market, (sources) => {
    wasThere ||= sources.some((source) => source.id === id);
    return sources.filter((source) => source.id !== id);
  });
  if (!wasThere) throw noSuchSource(id);
}

/** Starts a fetch of each source that `pick` gives, and sets the time of its next. */
async function startFetches(
  platform: Platform,
  market: string,
  pick: (sources: Source[], record: MarketRecord) => Source[],
): Promise<Job[]> {
  const now = platform.clock.now();
  const picked = new Set<string>();
  await changeSources(platform, market, (sources, record) => {
    const due = pick(sources, record);
    for (const { id } of due) picked.add(id);
    return sources.map((source) =>
      due.includes(source) ? { ...source, nextFetchAt: now + intervalMs(source.every) } : source,
    );
  });
  const start = (source: string) =>
    startJob<FetchInput>(platform, { kind: FETCH_JOB, input: { market, source }, owner: marketOwner(market) });
  return Promise.all([...picked].map(start));
}

export async function fetchNow(platform: Platform, market: string, id: string): Promise<Job> {
  const [job] = await startFetches(platform, market, (sources) => sources.filter((source) => source.id === id));
  if (!job) throw noSuchSource(id);
  return job;
}

/** The scheduler's work of each minute. It also writes down how uploads ended, before the record forgets. */
export async function fetchDueSources(platform: Platform): Promise<void> {
  const now = platform.clock.now();
  const isDue = ({ nextFetchAt }: Source) => nextFetchAt <= now;
  for (const { name, sources = [] } of await platform.records.list(MARKETS)) {
    if (!sources.some((source) => isDue(source) || source.last?.upload)) continue;
    await startFetches(platform, name, (current, record) =>
      current
        .filter(isDue)
        .sort((a, b) => a.nextFetchAt - b.nextFetchAt)
        .slice(0, Math.max(0, MOST_AT_ONCE - pendingUploads(record).length)),
    ).catch((error) =>
      platform.log.write("error", "A market's sources could not be started", { market: name, ...describeError(error) }),
    );
  }
}
