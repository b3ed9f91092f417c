import { InputError } from "../../core/errors.ts";
import { seededRandom } from "../../core/random.ts";
import { detach, type Row, readTable, type Table, type TableSource } from "../tables/index.ts";
import { says } from "./headings.ts";
import { SAMPLE_CELLS, SAMPLE_CHARACTERS, SAMPLE_ROWS } from "./limits.ts";
import { type Profile, profileColumn } from "./profile.ts";

export interface Sample {
  table: Table;
  rows: number;
  sampled: number;
  columns: Profile[];
}

/** A column with at most this many values may be taken for a scale or a yes/no, which one stray cell would disprove. */
const FEW_VALUES = 12;

function copyOf({ number, cells }: Row, allowance: number): Row {
  const long = cells.filter((cell) => cell.length > 100).length;
  return { number, cells: cells.map((cell) => detach(cell.slice(0, Math.max(100, allowance / (long || 1))))) };
}

/**
 * Exports are often sorted, so the top of a file would mislead. This draws from all of it, the same way each time,
 * and also keeps each row that brings a new value to a column with few.
 */
export async function sampleTable(source: TableSource): Promise<Sample> {
  const table = await readTable(source);
  const size = Math.min(SAMPLE_ROWS, Math.floor(SAMPLE_CELLS / table.columns.length));
  const allowance = SAMPLE_CHARACTERS / size;
  const random = seededRandom(1);
  const seen = table.columns.map(() => new Set<string>());
  const drawn: Row[] = [];
  const novel: Row[] = [];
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
      if (isNovel && novel.length < size) novel.push(copyOf(row, allowance));
      else if (slot < size) drawn[slot] = copyOf(row, allowance);
    }
  }
  if (rows === 0) throw new InputError("there are no rows under the header", { file: table.file });
  const kept = [...novel, ...drawn].sort((a, b) => a.number - b.number);
  const columns = table.columns.map((_, at) => profileColumn(table, at, kept));
  // Where the rows are people, such as tutors, an age or a weight is personal too.
  if (columns.some(({ name, personal }) => personal && says(name, "identity"))) {
    for (const column of columns) column.personal ||= says(column.name, "ofPerson");
  }
  return { table, rows, sampled: kept.length, columns };
}
