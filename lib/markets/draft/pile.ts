import { InputError, LimitError } from "../../core/errors.ts";
import { counted } from "../../core/wording.ts";
import type { FileEntry } from "../market-file/files.ts";
import { MAX_FILES } from "../market-file/limits.ts";
import { columnKey, type PassedOver, readTables, type Table, type TableSource } from "../tables/index.ts";
import { says } from "./headings.ts";
import { type Sample, sampleOf, sampleTables } from "./sample.ts";
import { REVIEWS_FROM, reviewsScore } from "./writing.ts";

/** The tables of some files, sorted by what they hold. Those with one layout are one sample, the largest first. */
export interface Pile {
  reviews: Sample[];
  /** Catalogues, and whatever else came with the export. */
  others: Sample[];
  segments?: Table;
  passedOver: PassedOver[];
}

/** So many samples take the memory of one each. More share it. */
const FULL_SAMPLES = 4;

/** A list inside a list gives one file `images/0` and the next `images/0` to `images/7`. */
function layoutOf({ columns }: Table): string {
  const fixed = columns.filter((name) => !/[/.[]\d+(?:[/.\]]|$)/.test(name));
  return JSON.stringify(fixed.map(columnKey).sort());
}

export async function openTables(
  sources: readonly TableSource[],
  optionalColumns?: readonly string[],
): Promise<{ tables: Table[]; passedOver: PassedOver[] }> {
  const tables: Table[] = [];
  const passedOver: PassedOver[] = [];
  for (const source of sources) {
    const found = await readTables(source, { optionalColumns });
    tables.push(...found.tables);
    passedOver.push(...found.passedOver);
    if (tables.length > MAX_FILES)
      throw new LimitError(`There are more than ${counted(MAX_FILES, "table")}, the limit.`);
  }
  return { tables, passedOver };
}

/** A shop's export names a product in its first row only, and gives further rows to its sizes and pictures. */
function leadingRows(sample: Sample): Sample {
  const [key, ...others] = sample.columns;
  const name = others.find((column) => /^(?:name|title)$/i.test(column.name));
  if (!name || !says(key.name, "id") || key.filled < sample.sampled || name.filled === sample.sampled) return sample;
  const named = sample.drawn.filter((_, row) => name.cells[row]);
  const keys = new Set(named.map(({ cells }) => cells[key.at]));
  const goesOn = key.cells.some((cell, row) => !name.cells[row] && keys.has(cell));
  return goesOn && keys.size === named.length ? sampleOf(sample, named, sample.rows) : sample;
}

export async function sortTables(tables: readonly Table[]): Promise<Pile> {
  const segments = tables.find((table) => ["needs", "customers"].every((name) => table.find(name) !== undefined));
  const empty = tables.filter(({ top }) => top.length === 0);
  if (empty.length === tables.length)
    throw new InputError("there are no rows under the header", { file: empty[0].file });
  const layouts = new Map<string, Table[]>();
  for (const table of tables.filter((one) => one !== segments && !empty.includes(one))) {
    layouts.set(layoutOf(table), [...(layouts.get(layoutOf(table)) ?? []), table]);
  }
  const samples: Sample[] = [];
  for (const alike of layouts.values())
    samples.push(await sampleTables(alike, Math.min(1, FULL_SAMPLES / layouts.size)));
  samples.sort((a, b) => b.rows - a.rows);
  const reviews = samples.filter((sample) => reviewsScore(sample) >= REVIEWS_FROM);
  return {
    reviews,
    others: samples.filter((sample) => sample.rows > 0 && !reviews.includes(sample)).map(leadingRows),
    segments,
    passedOver: empty.map(({ file }) => ({ file, reason: "it has no rows" })),
  };
}

/** How a market file names this table. */
export function entryOf({ source: { name, member, sheet, encoding } }: Table): FileEntry {
  return { file: name, ...(member && { member }), ...(sheet && { sheet }), ...(encoding && { encoding }) };
}

/** The keys by which a section names its files, as briefly as they can be written. */
export function fileKeys<Entry extends FileEntry>(entries: Entry[]): FileEntry | { file: (string | Entry)[] } {
  const [first] = entries;
  const isPlain = Object.keys(first).every((key) => ["file", "member", "sheet", "encoding"].includes(key));
  if (entries.length === 1 && isPlain) return first;
  return { file: entries.map((entry) => (Object.keys(entry).length === 1 ? entry.file : entry)) };
}
