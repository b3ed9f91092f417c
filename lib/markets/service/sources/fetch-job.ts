import Papa from "papaparse";
import { CompsetError, InputError } from "../../../core/errors.ts";
import { listOf } from "../../../core/list-of.ts";
import { listed } from "../../../core/wording.ts";
import type { JobKind } from "../../../platform/jobs/run-job.ts";
import { withFetcher } from "../../../platform/network/network.ts";
import type { Platform } from "../../../platform/platform.ts";
import type { Market } from "../../engine/index.ts";
import { columnsFromReviews } from "../../indexing/read-items/items.ts";
import { asOfDay, openReviewTables, type ReviewColumns } from "../../indexing/read-reviews/review-tables.ts";
import type { ReviewEntry, ReviewsDefinition } from "../../market-file/definition.ts";
import { entriesOf, writingColumns } from "../../market-file/files.ts";
import { memorySource, readTable, readTables, stacked, type Table, type TableSource } from "../../tables/index.ts";
import { definitionWith } from "../adding/added-reviews.ts";
import { lookAgain } from "../build-step.ts";
import { announcedKey } from "../layout.ts";
import { FILES_BEFORE_JOINING } from "../limits.ts";
import { type Manifest, marketKey, type Source } from "../market-record.ts";
import { openVersion, servedManifest } from "../served.ts";
import { announcedFiles, openStored } from "../stored-files.ts";
import { beginUpload } from "../uploads.ts";
import { type SourceAddress, withoutSecrets } from "./addresses.ts";
import { download } from "./download.ts";
import { KnownRows } from "./known-rows.ts";
import { changeSources, FETCH_JOB, type FetchInput, noSuchSource } from "./sources.ts";
import { STEAM_COLUMNS, steamReviews } from "./steam.ts";

/*
 * A fetch stores the rows that its source has not brought before, and adds them as a user's file would be. What it
 * has brought is read from the version that is served, so after a restore or a new upload it brings them again.
 */

/** After a failure, the next try comes no later than this. */
const RETRY_MS = 3600_000;
/** What messages call the fetched file. It says nothing of an item, and nothing of the address. */
const FETCHED = "export";

interface StoredFile {
  upload: string;
  table: Table;
}

const givenColumns = ({ kind }: SourceAddress): ReviewColumns | undefined =>
  kind === "steam" ? STEAM_COLUMNS : undefined;

async function storedFiles(
  platform: Platform,
  market: string,
  { inputs = [] }: Manifest,
  source: string,
): Promise<StoredFile[]> {
  const stored: StoredFile[] = [];
  for (const files of inputs) {
    if (!("upload" in files) || files.source !== source) continue;
    const folder = await announcedFiles(platform, market, files);
    stored.push({ upload: files.upload, table: await readTable(openStored(platform, [folder], files.names[0])) });
  }
  return stored;
}

async function cellsUnder(headings: readonly string[], table: Table): Promise<string[][]> {
  const positions = headings.map((heading) => table.find(heading) ?? -1);
  const rows: string[][] = [];
  for await (const batch of table.batches())
    for (const { cells } of batch) rows.push(positions.map((at) => cells[at] ?? ""));
  return rows;
}

async function fetchFile(
  { network, clock }: Platform,
  { address, encoding }: Source,
  stored: StoredFile[],
): Promise<TableSource | undefined> {
  const content = await withFetcher(network, async (fetcher) => {
    if (address.kind !== "steam") return download({ fetcher, clock }, address);
    const ids = await Promise.all(stored.map(({ table }) => cellsUnder([STEAM_COLUMNS.id], table)));
    return Buffer.from(await steamReviews({ fetcher, clock }, address, new Set(ids.flat(2))));
  });
  const isEmpty = content.length < 100 && /^\s*(?:\[\s*\])?\s*$/.test(new TextDecoder().decode(content));
  return isEmpty ? undefined : { ...memorySource(FETCHED, content), encoding };
}

/** The file's reviews as one table, and what its columns hold. Undefined for a header with no rows under it. */
async function reviewsIn(file: TableSource, market: Market, { item, address, needs = [] }: Source, now: number) {
  const { tables } = await readTables(file, { optionalColumns: needs });
  const [lacking] = tables
    .map((table) => needs.filter((name) => table.find(name) === undefined))
    .sort((a, b) => a.length - b.length);
  if (lacking.length > 0) {
    const names = listed(lacking.map((name) => `"${name}"`));
    throw new InputError(`Its layout has changed: it no longer has ${names}. If that is meant, add the source again.`);
  }
  if (tables.every(({ top, columns }) => top.length === 0 && columns.length > 1)) return undefined;
  const definition = await definitionWith(market, [file], { itemId: item, columns: givenColumns(address) }, now);
  const section = definition.reviews as ReviewsDefinition;
  const entries = entriesOf<ReviewEntry>(section).slice(entriesOf(market.definition.reviews).length);
  if (new Set(entries.map(({ itemId }) => itemId)).size > 1) {
    throw new InputError(
      "It holds a table for each item. Give each its own address, or add a column that names the item.",
    );
  }
  const open = ({ member, sheet, encoding }: Partial<ReviewEntry>) => ({ ...file, member, sheet, encoding });
  const found = await openReviewTables(entries, section, open, columnsFromReviews(definition));
  return { table: stacked(found.map(({ table }) => table)), columns: found[0].columns };
}

/** The columns without which a later fetch would be read otherwise. */
function neededColumns(table: Table, columns: ReviewColumns): string[] {
  const { item, id, date, rating } = columns;
  return [...writingColumns(columns), ...[item, id, date, rating].flatMap(listOf)].filter(
    (name) => table.find(name) !== undefined,
  );
}

/** Gives the upload that it began, if there was anything new. */
async function fetchSource(
  platform: Platform,
  name: string,
  source: Source,
): Promise<{ upload?: string; needs?: string[] }> {
  const { manifest, market } = await openVersion(platform, name, await servedManifest(platform, name));
  const stored = await storedFiles(platform, name, manifest, source.id);
  const file = await fetchFile(platform, source, stored);
  const reviews = file && (await reviewsIn(file, market, source, platform.clock.now()));
  if (!reviews) return {};
  const needs = neededColumns(reviews.table, reviews.columns);

  // Files with the same headings share their scale of ratings and their order of dates.
  const alike = stored.filter(({ table }) => needs.every((heading) => table.find(heading) !== undefined));
  const headings = (alike.at(-1) ?? reviews).table.columns;
  const known = new KnownRows(headings, reviews.columns);
  for (const { table } of alike) known.restore(await cellsUnder(headings, table));
  const fresh = known.takeNew(await cellsUnder(headings, reviews.table));
  if (fresh.length === 0) return { needs };

  // Dates such as "3 days ago" count back from their own file's day.
  const all = alike.length >= FILES_BEFORE_JOINING && !asOfDay(reviews.columns) ? known.all : undefined;
  const joins = all && alike.map(({ upload }) => upload);
  const bytes = Buffer.from(`${Papa.unparse([[...headings], ...(all ?? fresh)])}\r\n`);
  const files = [
    { name: `reviews-${new Date(platform.clock.now()).toISOString().slice(0, 10)}.csv`, size: bytes.length },
  ];
  const { id: upload } = await beginUpload(platform, name, {
    files,
    itemId: reviews.columns.itemId,
    columns: givenColumns(source.address),
    source: source.id,
    joins,
  });
  await platform.uploads.put(announcedKey({ market: name, upload }, 0), bytes);
  await lookAgain(platform, name);
  return { upload, needs };
}

export const fetchJob: JobKind<FetchInput> = {
  kind: FETCH_JOB,
  async step({ input: { market, source: id } }, platform) {
    const source = (await platform.records.get(marketKey(market)))?.sources?.find((one) => one.id === id);
    if (!source) throw noSuchSource(id);
    const at = platform.clock.now();
    const note = (fields: Partial<Source>) =>
      changeSources(platform, market, (sources) => sources.map((one) => (one.id === id ? { ...one, ...fields } : one)));
    try {
      const { upload, needs = source.needs } = await fetchSource(platform, market, source);
      await note({ needs, last: { at, upload, newReviews: 0 } });
      return { result: { upload: upload ?? null } };
    } catch (fault) {
      if (!(fault instanceof CompsetError)) throw fault;
      const error = withoutSecrets(fault.message.replace(`${FETCHED}: `, "In what it gave, "), source.address).slice(
        0,
        500,
      );
      await note({ nextFetchAt: Math.min(source.nextFetchAt, at + RETRY_MS), last: { at, error, newReviews: 0 } });
      throw new InputError(error);
    }
  },
};
