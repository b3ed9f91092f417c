import { posix } from "node:path";
import { columnKey } from "../../core/column-key.ts";
import { InputError } from "../../core/errors.ts";
import { counted } from "../../core/wording.ts";
import { Archive } from "./formats/archive.ts";
import { ownEncoding } from "./formats/bytes.ts";
import { unflattened } from "./formats/flattened.ts";
import { openFile } from "./formats/open-file.ts";
import { countWanted, noSuch } from "./header.ts";
import { TABLE_LIMITS, tooManyTables } from "./limits.ts";
import { type Opened, openGrid } from "./table.ts";
import type { Grid, Reading, ReadOptions, Table, TableSource } from "./types.ts";

export interface PassedOver {
  file: string;
  reason: string;
}

/** In an archive, a file with such a name is meant as a table, so a fault in it is not passed over. */
const TABLE_EXTENSION = /\.(?:csv|tsv|json|jsonl|ndjson|xlsx?|xlsm|parquet)(?:\.gz)?$/i;
const DOCUMENTATION = /\.(?:md|py|ipynb|r|js|sql|log|ya?ml)$|(?:^|\/)(?:readme|licen[cs]e)[^/]*$/i;
const MEDIA = /\.(?:jpe?g|png|gif|webp|avif|heic|svg|bmp|tiff?|ico|mp4|mov|webm)$/i;
/** Names that say nothing of whom a sheet is about. */
const DEFAULT_SHEET = /^(?:sheet|tabelle|feuil|hoja|blad|planilha|foglio|data|review)\w? ?\d*$/i;

const stem = (path: string) => posix.basename(path.replaceAll("\\", "/")).replace(/(?:\.[a-z]{3,7})?(?:\.gz)?$/i, "");

/** The candidates with exactly this name, or else those that differ from it only in letter case and spacing. */
function named<Candidate>(all: Candidate[], name: string, namesOf: (one: Candidate) => string[]): Candidate[] {
  const exact = all.filter((one) => namesOf(one)[0] === name);
  const key = columnKey(name);
  return exact.length > 0 ? exact : all.filter((one) => namesOf(one).some((other) => columnKey(other) === key));
}

function chosenGrids(grids: Grid[], { file, sheet }: Reading): Grid[] {
  if (sheet === undefined) return grids.filter(({ hidden }) => !hidden);
  const sheets = grids.flatMap((grid) => grid.sheet ?? []);
  if (sheets.length === 0) throw new InputError('the file has no sheets. Remove "sheet".', { file });
  const chosen = named(grids, sheet, (grid) => [grid.sheet as string]);
  if (chosen.length === 0) throw new InputError(noSuch("sheet", sheet, sheets), { file });
  return chosen;
}

/** In `{"boa": [...], "cbe": [...]}` each list's key is its name; in `{"feed": {"entry": [...]}}` it is not. */
function namesItself(grid: Grid, grids: readonly Grid[]): boolean {
  const { sheet = "", columns } = grid;
  if (!columns) return !DEFAULT_SHEET.test(sheet);
  return grids.some((other) => other !== grid && countWanted(other.columns ?? [], columns) > columns.length * 0.75);
}

/** A grid that flattens lists gives way to one for its rows and one for each list of reviews in them. */
async function withInnerLists(grids: Grid[], source: TableSource, reading: Reading): Promise<Grid[]> {
  const all: Grid[] = [];
  for (const grid of grids) {
    const isAsked = columnKey(reading.sheet ?? grid.sheet ?? "").startsWith(columnKey(grid.sheet ?? ""));
    const file = grids.length > 1 ? `${reading.file} [${grid.sheet}]` : reading.file;
    const origin = { source, name: "", reading: { ...reading, file } };
    const opened = isAsked && !grid.columns && !grid.hidden ? await openGrid(grid, origin) : undefined;
    all.push(...((opened?.isTabular && (await unflattened(opened.table, grid, origin.reading))) || [grid]));
  }
  return all;
}

async function* openSheets(found: Grid[], source: TableSource, reading: Reading): AsyncGenerator<Opened> {
  const grids = await withInnerLists(found, source, reading);
  const isOneOfSeveral = grids.some(({ hidden }) => hidden) || grids.length > 1;
  for (const grid of chosenGrids(grids, reading)) {
    const sheet = isOneOfSeveral ? grid.sheet : undefined;
    const opened = await openGrid(grid, {
      source: sheet === source.sheet ? source : { ...source, sheet },
      name: sheet && namesItself(grid, grids) ? sheet : stem(reading.file),
      reading: sheet ? { ...reading, file: `${reading.file} [${sheet}]` } : reading,
    });
    if (opened) yield opened;
  }
}

function chosenMembers(archive: Archive, { name: file, member }: TableSource): string[] {
  const members = archive.members();
  if (member === undefined) return members;
  const chosen = named(members, member, (path) => [path, posix.basename(path)]);
  if (chosen.length === 0) throw new InputError(noSuch("member", member, members), { file });
  return chosen;
}

async function* openMembers(
  archive: Archive,
  source: TableSource,
  reading: Reading,
): AsyncGenerator<Opened | PassedOver> {
  const all = chosenMembers(archive, source);
  const members = all.filter((member) => source.member !== undefined || !MEDIA.test(member));
  if (members.length > reading.limits.tables) throw tooManyTables(reading);
  if (members.length < all.length) {
    yield {
      file: source.name,
      reason: `${counted(all.length - members.length, "picture or film", "pictures and films")} in it`,
    };
  }
  for (const member of members) {
    const file = `${source.name}/${member}`;
    const isMeant = source.member !== undefined || TABLE_EXTENSION.test(member);
    if (source.member === undefined && DOCUMENTATION.test(member)) {
      yield { file, reason: "it is no table" };
      continue;
    }
    try {
      const inner = { ...reading, file };
      const packed = { name: file, encoding: source.encoding, open: () => archive.read(member) };
      const encoding = await ownEncoding(packed, inner);
      const grids = await openFile({ ...packed, encoding }, inner);
      if (grids instanceof Archive) throw new InputError("it is a zip inside a zip. Unpack it first.", { file });
      yield* openSheets(grids, { ...source, member, encoding }, inner);
    } catch (error) {
      if (isMeant || !(error instanceof InputError)) throw error;
      yield { file, reason: error.reason };
    }
  }
}

async function* openTables(
  given: TableSource,
  options: ReadOptions,
  isEncodingShared = false,
): AsyncGenerator<Opened | PassedOver> {
  const reading: Reading = {
    isEncodingShared,
    file: given.name,
    wanted: options.columns ?? [],
    optional: options.optionalColumns ?? [],
    sheet: given.sheet,
    limits: { ...TABLE_LIMITS, ...options.limits },
  };
  const source = { ...given, encoding: await ownEncoding(given, reading) };
  const content = await openFile(source, reading);
  if (!(content instanceof Archive) && source.member !== undefined) {
    throw new InputError('the file is no zip archive. Remove "member".', { file: source.name });
  }
  let count = 0;
  const all = content instanceof Archive ? openMembers(content, given, reading) : openSheets(content, source, reading);
  for await (const found of all) {
    if ("table" in found && ++count > reading.limits.tables) throw tooManyTables(reading);
    yield found;
  }
}

function noTable(file: string, [first]: readonly PassedOver[]): InputError {
  const reason = first ? `the archive holds no table (${first.file}: ${first.reason})` : "the file has no rows";
  return new InputError(reason, { file });
}

/**
 * Opens every table in a file: each member of a zip, each visible sheet, and each list of nested records. A table's
 * `source` keeps the encoding only if its text is not UTF-8.
 */
export async function readTables(
  source: TableSource,
  options: Omit<ReadOptions, "columns"> = {},
): Promise<{ tables: Table[]; passedOver: PassedOver[] }> {
  const opened: Opened[] = [];
  const passedOver: PassedOver[] = [];
  for await (const found of openTables(source, options, true)) {
    if ("table" in found) opened.push(found);
    else passedOver.push(found);
  }
  if (opened.length === 0) throw noTable(source.name, passedOver);
  const notes = opened.some(({ isTabular }) => isTabular) ? opened.filter(({ isTabular }) => !isTabular) : [];
  for (const { table } of notes) passedOver.push({ file: table.file, reason: "it has one column, or no rows" });
  return { tables: opened.filter((one) => !notes.includes(one)).map(({ table }) => table), passedOver };
}

/** The tables of a file, those with the most of the wanted columns first. */
async function rankTables(source: TableSource, options: ReadOptions): Promise<(Opened & { found: number })[]> {
  const wanted = options.columns ?? [];
  const candidates: (Opened & { found: number })[] = [];
  const passedOver: PassedOver[] = [];
  for await (const opened of openTables(source, options)) {
    if ("table" in opened) candidates.push({ ...opened, found: countWanted(opened.table.columns, wanted) });
    else passedOver.push(opened);
  }
  if (candidates.length === 0) throw noTable(source.name, passedOver);
  return candidates.sort((a, b) => b.found - a.found || Number(b.isTabular) - Number(a.isTabular));
}

/** The best table of each member of a zip, or the best of any other file. It may lack some of the wanted columns. */
export async function readBestTables(source: TableSource, options: ReadOptions): Promise<Table[]> {
  const tables = (await rankTables(source, options)).map(({ table }) => table);
  const members = new Set<string | undefined>();
  return tables.filter(({ source: { member } }) => members.size < members.add(member).size);
}

/** Opens the table that the source names, or else the first that has the wanted columns. The rows stream. */
export async function readTable(source: TableSource, options: ReadOptions = {}): Promise<Table> {
  const candidates = await rankTables(source, options);
  const [best] = candidates;
  for (const name of options.columns ?? []) best.table.indexOf(name);
  const { member } = best.table.source;
  const rival = candidates.find(
    ({ table, found, isTabular }) => isTabular && found === best.found && table.source.member !== member,
  );
  if (rival) {
    const reason = `both ${member} and ${rival.table.source.member} could be the table. Name one with "member".`;
    throw new InputError(reason, { file: source.name });
  }
  return best.table;
}
