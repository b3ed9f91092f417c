import { seededRandom } from "../../core/random.ts";
import { detach, type Row, stacked, type Table } from "../tables/index.ts";
import { says } from "./headings.ts";
import { SAMPLE_CELLS, SAMPLE_CHARACTERS, SAMPLE_ROWS } from "./limits.ts";
import { type ColumnProfile, profileColumn } from "./profile.ts";

/** Some rows of one table, or of several that have the same layout. */
export interface Sample {
  tables: readonly Table[];
  /** All of them, one under another. */
  table: Table;
  rows: number;
  sampled: number;
  drawn: DrawnRow[];
  columns: ColumnProfile[];
}

export interface DrawnRow extends Row {
  /** Its table's position in `tables`. */
  origin: number;
}

/** A column with at most this many values may be taken for a scale or a yes/no, which one stray cell would disprove. */
const FEW_VALUES = 12;

function shortened(cells: string[], allowance: number): string[] {
  const long = cells.filter((cell) => cell.length > 100).length;
  return cells.map((cell) => detach(cell.slice(0, Math.max(100, allowance / (long || 1)))));
}

/** `rows` is the number that the drawn rows stand for. */
export function sampleOf(from: Pick<Sample, "tables" | "table">, drawn: DrawnRow[], rows: number): Sample {
  const { tables, table } = from;
  const columns = table.columns.map((_, at) => profileColumn(table, at, drawn));
  // Where the rows are people, such as tutors, an age or a weight is personal too.
  if (columns.some(({ name, personal }) => personal && says(name, "identity"))) {
    for (const column of columns) column.personal ||= says(column.name, "ofPerson");
  }
  return { tables, table, rows, sampled: drawn.length, drawn, columns };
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
  const allowance = (share * SAMPLE_CHARACTERS) / size;
  const random = seededRandom(1);
  const seen = table.columns.map(() => new Set<string>());
  const drawn: DrawnRow[] = [];
  const novel: DrawnRow[] = [];
  const copyOf = ({ number, cells }: Row) => ({ number, origin, cells: shortened(cells, allowance) });
  let rows = 0;
  for await (const batch of table.batches()) {
    for (const row of batch) {
      let isNovel = false;
      for (const [at, values] of seen.entries()) {
        if (values.size > FEW_VALUES || row.cells[at].length > 100 || values.has(row.cells[at])) continue;
        values.add(detach(row.cells[at]));
        isNovel = true;
      }
      rows++;
      const turn = rows - novel.length;
      const slot = turn <= size ? turn - 1 : Math.floor(random() * turn);
      if (isNovel && novel.length < size) novel.push(copyOf(row));
      else if (slot < size) drawn[slot] = copyOf(row);
    }
  }
  const kept = [...novel, ...drawn].sort((a, b) => a.origin - b.origin || a.number - b.number);
  return sampleOf({ tables, table }, kept, rows);
}
