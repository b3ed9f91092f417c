import { InputError } from "../../core/errors.ts";
import { Body } from "./body.ts";
import { readBytes, readText } from "./bytes.ts";
import { csvGrid } from "./csv.ts";
import { countWanted, findColumn, findHeader, missingColumn, nameColumns } from "./header.ts";
import { jsonGrid, looksLikeJson } from "./json.ts";
import { HEADER_SEARCH_ROWS, inBatches, TABLE_LIMITS, tooManyColumns } from "./limits.ts";
import { shownDecimalMark } from "./numbers.ts";
import { cleanCell } from "./text.ts";
import type { Grid, Reading, ReadOptions, Row, Table, TableSource } from "./types.ts";
import { workbookGrids } from "./xlsx.ts";

const SAMPLE_LENGTH = 256 * 1024;
const FOREIGN_FORMATS: [signature: string, name: string][] = [
  ["\xd0\xcf\x11\xe0", "an old Excel file (.xls), or a workbook with a password"],
  ["%PDF-", "a PDF"],
  ["PAR1\x15", "a Parquet file"],
  ["SQLite format", "an SQLite database"],
];

/** The file as one grid, or as one for each sheet of a workbook. */
async function openGrids(source: TableSource, reading: Reading): Promise<Grid[]> {
  const { file } = reading;
  const bytes = () => readBytes(source, reading);
  const text = () => readText(bytes(), file);
  const refuse = (what: string) => new InputError(`this is ${what}. Save the table as CSV, JSON or xlsx.`, { file });

  let start = "";
  for await (const chunk of bytes()) {
    start = chunk.toString("latin1", 0, 16);
    break;
  }
  if (start.startsWith("PK\x03\x04")) return workbookGrids(bytes(), reading);
  const foreign = FOREIGN_FORMATS.find(([signature]) => start.startsWith(signature));
  if (foreign) throw refuse(foreign[1]);

  let sample = "";
  for await (const chunk of text()) {
    sample += chunk;
    if (sample.length >= SAMPLE_LENGTH) break;
  }
  if (/^\s*<(!doctype|html|\?xml)/i.test(sample)) throw refuse("a web page or an XML file");
  return [looksLikeJson(sample) ? await jsonGrid(text, sample, reading) : csvGrid(text, sample, reading)];
}

async function topRows(grid: Grid, reading: Reading): Promise<Row[]> {
  const { limits } = reading;
  const top: Row[] = [];
  let length = 0;
  for await (const rows of grid.rows()) {
    for (const { number, cells } of rows) {
      if (number > limits.rows) return top;
      const trimmed = cells.map(cleanCell);
      const used = trimmed.findLastIndex(Boolean) + 1;
      if (used === 0) continue;
      if (used > limits.columns) throw tooManyColumns(reading, number);
      top.push({ number, cells: trimmed.slice(0, limits.columns) });
      for (const cell of trimmed) length += cell.length;
      if (top.length >= 2 * HEADER_SEARCH_ROWS || length > 4 * limits.rowLength) return top;
    }
  }
  return top;
}

function tableOf(grid: Grid, top: Row[], reading: Reading): Table {
  const { file, wanted } = reading;
  const header = grid.columns ? { number: 0, cells: grid.columns } : findHeader(top, wanted);
  const columns = grid.columns ?? nameColumns(header, top);
  const cells = top.filter((row) => row.number > header.number).flatMap((row) => row.cells);
  let latest: Body | undefined;
  return {
    file,
    format: grid.format,
    columns,
    decimalMark: shownDecimalMark(cells, grid.decimalMark),
    find: (name) => findColumn(columns, name, file),
    indexOf(name) {
      const at = findColumn(columns, name, file);
      if (at === undefined) throw missingColumn(columns, name, file);
      return at;
    },
    async *batches() {
      const body = new Body(columns, header.number, reading);
      latest = body;
      for await (const rows of grid.rows()) {
        for (const batch of inBatches(rows, columns.length)) {
          const records = body.records(batch);
          if (records.length > 0) yield records;
        }
      }
      body.end();
    },
    skipped: () => [...(latest?.skipped.values() ?? [])],
  };
}

/** Opens CSV, TSV, JSON, JSON Lines or xlsx, gzipped or not, and finds its header. The rows stream. */
export async function readTable(source: TableSource, options: ReadOptions = {}): Promise<Table> {
  const wanted = options.columns ?? [];
  const reading = {
    file: source.name,
    wanted,
    optional: options.optionalColumns ?? [],
    limits: { ...TABLE_LIMITS, ...options.limits },
  };
  const sheets: { table: Table; found: number; isTable: boolean }[] = [];
  for (const grid of await openGrids(source, reading)) {
    const top = await topRows(grid, reading);
    if (top.length === 0) continue;
    const table = tableOf(grid, top, reading);
    const sheet = {
      table,
      found: countWanted(table.columns, wanted),
      isTable: table.columns.length > 1 && top.length > 1,
    };
    sheets.push(sheet);
    if (sheet.found === wanted.length && sheet.isTable) break;
  }
  const [best] = sheets.sort((a, b) => b.found - a.found || Number(b.isTable) - Number(a.isTable));
  if (!best) throw new InputError("the file has no rows", { file: source.name });
  for (const name of wanted) best.table.indexOf(name);
  return best.table;
}
