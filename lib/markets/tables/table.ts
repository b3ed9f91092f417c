import { Body } from "./body.ts";
import { shownDecimalMark } from "./cells/decimal-marks.ts";
import { cleanCell } from "./cells/text.ts";
import { findColumn, findHeader, missingColumn, nameColumns } from "./header.ts";
import { HEADER_SEARCH_ROWS, inBatches, tooManyColumns } from "./limits.ts";
import type { Grid, Reading, Row, Table } from "./types.ts";

type Origin = Pick<Table, "source" | "name"> & { reading: Reading };

const MARKS = { comma: ",", point: "." } as const;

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

function tableOf(grid: Grid, top: Row[], { source, name, reading }: Origin): Table {
  const { file, wanted } = reading;
  const header = grid.columns ? { number: 0, cells: grid.columns } : findHeader(top, wanted);
  const columns = grid.columns ?? nameColumns(header, top);
  const below = top.filter((row) => row.number > header.number);
  const cells = below.flatMap((row) => row.cells);
  let latest: Body | undefined;
  return {
    file,
    name,
    source,
    format: grid.format,
    columns,
    top: below,
    decimalMark: source.decimal ? MARKS[source.decimal] : shownDecimalMark(cells, grid.decimalMark),
    find: (name) => findColumn(columns, name, file),
    indexOf(name) {
      const at = findColumn(columns, name, file);
      if (at === undefined) throw missingColumn(columns, name, file);
      return at;
    },
    async *batches() {
      const body = new Body(grid.format, columns, header.number, reading);
      latest = body;
      for await (const rows of grid.rows()) {
        for (const batch of inBatches(rows, columns.length)) {
          const records = body.records(batch);
          if (records.length > 0) yield records;
        }
      }
      body.end();
    },
    skipped: () => grid.skipped?.() ?? [...(latest?.skipped.values() ?? [])],
  };
}

export interface Opened {
  table: Table;
  /** False for a note, such as a sheet of one column or a header with no rows. */
  isTabular: boolean;
}

/** Finds a grid's header. A grid with no content is no table. */
export async function openGrid(grid: Grid, origin: Origin): Promise<Opened | undefined> {
  const top = await topRows(grid, origin.reading);
  if (top.length === 0) return undefined;
  const table = tableOf(grid, top, origin);
  return { table, isTabular: table.columns.length > 1 && top.length > (grid.columns ? 0 : 1) };
}
