import { InputError } from "../core/errors.ts";
import { seededRandom } from "../core/random.ts";
import { detach, type Row, readTable, type Table, type TableSource } from "../tables/index.ts";
import { SAMPLE_CELLS, SAMPLE_CHARACTERS, SAMPLE_ROWS } from "./limits.ts";
import { type Profile, profileColumn } from "./profile.ts";

export interface Sample {
  table: Table;
  rows: number;
  sampled: number;
  columns: Profile[];
}

/** Exports are often sorted, so the top of a file would mislead. This draws from all of it, the same way each time. */
export async function sampleTable(source: TableSource): Promise<Sample> {
  const table = await readTable(source);
  const size = Math.min(SAMPLE_ROWS, Math.floor(SAMPLE_CELLS / table.columns.length));
  const rowAllowance = SAMPLE_CHARACTERS / size;
  const random = seededRandom(1);
  const kept: Row[] = [];
  let rows = 0;
  for await (const batch of table.batches()) {
    for (const { number, cells } of batch) {
      const slot = rows < size ? rows : Math.floor(random() * (rows + 1));
      rows++;
      if (slot >= size) continue;
      const long = cells.filter((cell) => cell.length > 100).length;
      kept[slot] = {
        number,
        cells: cells.map((cell) => detach(cell.slice(0, Math.max(100, rowAllowance / (long || 1))))),
      };
    }
  }
  if (rows === 0) throw new InputError("there are no rows under the header", { file: table.file });
  kept.sort((a, b) => a.number - b.number);
  return { table, rows, sampled: kept.length, columns: table.columns.map((_, at) => profileColumn(table, at, kept)) };
}
