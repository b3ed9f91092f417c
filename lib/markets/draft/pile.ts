import { InputError, LimitError } from "../../core/errors.ts";
import { seededRandom } from "../../core/random.ts";
import { counted } from "../../core/wording.ts";
import type { FileEntry } from "../market-file/files.ts";
import { MAX_FILES } from "../market-file/limits.ts";
import {
  columnKey,
  detach,
  type PassedOver,
  type Row,
  readTables,
  stacked,
  type Table,
  type TableSource,
} from "../tables/index.ts";
import { SAMPLE_CELLS, SAMPLE_CHARACTERS, SAMPLE_ROWS } from "./limits.ts";
import { profileColumn } from "./profile.ts";
import type { Column } from "./roles/roles.ts";
import { scoreColumns } from "./roles/scorer.ts";

/** Some rows of one table, or of several that have the same layout. */
export interface Sample {
  tables: readonly Table[];
  /** All of them, one under another. */
  table: Table;
  rows: number;
  /** `origin` is the position of the row's table in `tables`. */
  drawn: (Row & { origin: number })[];
  columns: Column[];
}

/** So many samples take the memory of one each. More share it. */
const FULL_SAMPLES = 4;
/** A column with at most this many values may be taken for a scale, which must then list every one. */
const FEW_VALUES = 12;
/** A file with such a name is meant as a table, so a fault in it stops the draft. */
const TABLE_NAME = /\.(?:[ct]sv|txt|jsonl?|ndjson|xls[xm]?|parquet|zip|gz)$/i;

export async function openTables(sources: readonly TableSource[], optionalColumns?: readonly string[]) {
  const tables: Table[] = [];
  const passedOver: PassedOver[] = [];
  for (const source of sources) {
    try {
      const found = await readTables(source, { optionalColumns });
      for (const table of found.tables) {
        if (table.top.length > 0) tables.push(table);
        else passedOver.push({ file: table.file, reason: "there are no rows under the header" });
      }
      passedOver.push(...found.passedOver);
    } catch (error) {
      if (!(error instanceof InputError) || (TABLE_NAME.test(source.name) && !/no rows|is empty/.test(error.reason)))
        throw error;
      passedOver.push({ file: source.name, reason: error.reason });
    }
    if (tables.length > MAX_FILES)
      throw new LimitError(`There are more than ${counted(MAX_FILES, "table")}, the limit.`);
  }
  if (tables.length === 0) throw new InputError(passedOver[0].reason, { file: passedOver[0].file });
  return { tables, passedOver };
}

/** A shop's export names a product in its first row only, and gives further rows to its sizes and pictures. */
function leadingRows(rows: Sample["drawn"]): Sample["drawn"] {
  const leads = rows.filter(({ cells }, at) => cells[0] !== rows[at - 1]?.cells[0]);
  const named = rows.filter(({ cells }) => cells[1]);
  return leads.length > 2 && named.length === leads.length && leads.every(({ cells }) => cells[1]) ? leads : rows;
}

/**
 * Exports are often sorted, so the top of a file would mislead. This draws from all of it, the same way each time,
 * and also keeps each row that brings a new value to a column with few. `share` is its part of the memory for samples.
 */
export async function sampleTables(tables: readonly Table[], share = 1): Promise<Sample> {
  let origin = 0;
  const table = stacked(tables, (at) => {
    origin = at;
  });
  const size = Math.ceil(share * Math.min(SAMPLE_ROWS, SAMPLE_CELLS / table.columns.length));
  const random = seededRandom(1);
  const seen = table.columns.map(() => new Set<string>());
  const [even, novel]: Sample["drawn"][] = [[], []];
  const copyOf = ({ number, cells }: Row) => {
    const allowance = (share * SAMPLE_CHARACTERS) / size / (cells.filter(({ length }) => length > 100).length || 1);
    return { number, origin, cells: cells.map((cell) => detach(cell.slice(0, Math.max(100, allowance)))) };
  };
  let rows = 0;
  for await (const batch of table.batches()) {
    for (const row of batch) {
      const fresh = seen.filter(
        (values, at) => values.size <= FEW_VALUES && values.size < values.add(detach(row.cells[at].slice(0, 100))).size,
      );
      const turn = ++rows - novel.length;
      const slot = turn <= size ? turn - 1 : Math.floor(random() * turn);
      if (fresh.length > 0 && novel.length < size) novel.push(copyOf(row));
      else if (slot < size) even[slot] = copyOf(row);
    }
  }
  const drawn = leadingRows([...novel, ...even].sort((a, b) => a.origin - b.origin || a.number - b.number));
  const scored = await scoreColumns(table.columns.map((_, at) => profileColumn(table, at, drawn)));
  return { tables, table, rows, drawn, columns: scored };
}

/** A sample for each layout, the largest first. */
export async function sampleLayouts(tables: readonly Table[]): Promise<Sample[]> {
  const layouts = new Map<string, Table[]>();
  for (const table of tables) {
    // A list inside a list gives one file `images/0` and the next `images/0` to `images/7`.
    const fixed = table.columns.filter((name) => !/[/.[]\d+(?:[/.\]]|$)/.test(name));
    const layout = JSON.stringify(fixed.map(columnKey).sort());
    layouts.set(layout, [...(layouts.get(layout) ?? []), table]);
  }
  const samples: Sample[] = [];
  for (const alike of layouts.values())
    samples.push(await sampleTables(alike, Math.min(1, FULL_SAMPLES / layouts.size)));
  return samples.filter(({ rows }) => rows > 0).sort((a, b) => b.rows - a.rows);
}

/** How a market file names this table. */
export function entryOf({ source: { name, member, sheet, encoding } }: Table): FileEntry {
  return { file: name, ...(member && { member }), ...(sheet && { sheet }), ...(encoding && { encoding }) };
}

/** The keys by which a section names its files, as briefly as they can be written. */
export function fileKeys<Entry extends FileEntry>(entries: Entry[]): FileEntry | { file: (string | Entry)[] } {
  const isPlain = Object.keys(entries[0]).every((key) => ["file", "member", "sheet"].includes(key));
  if (entries.length === 1 && isPlain) return entries[0];
  return { file: entries.map((entry) => (Object.keys(entry).length === 1 ? entry.file : entry)) };
}

/** The market file's form of some keys' columns: a name, or a list of several. */
export function keysOf(chosen: Record<string, Column[]>): Record<string, string | string[]> {
  const named = Object.entries(chosen).map(([key, columns]) => [key, columns.map(({ name }) => name)] as const);
  return Object.fromEntries(
    named.flatMap(([key, names]) =>
      names.length === 0 ? [] : [[key, names.length > 1 || key === "about" ? names : names[0]]],
    ),
  );
}
