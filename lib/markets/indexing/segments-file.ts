import { InputError, LimitError } from "../../core/errors.ts";
import { counted } from "../../core/wording.ts";
import type { SegmentRow } from "../engine/input.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import { detach, NumberColumn, readTable, type TableSource } from "../tables/index.ts";
import type { Findings } from "./findings.ts";
import { GrowableArray } from "./growable-array.ts";
import { MAX_SEGMENT_ROWS } from "./limits.ts";

export interface SegmentsFile {
  file: string;
  rowsRead: number;
  rows: SegmentRow[];
}

const TOTAL = /^(?:grand )?totals?:?$/i;

/** A search log repeats itself, so rows with the same needs are added up. */
export async function readSegments(
  source: TableSource,
  { features }: MarketDefinition,
  findings: Findings,
): Promise<SegmentsFile> {
  const table = await readTable(source, { columns: ["needs", "customers"] });
  const { file } = table;
  const [needsAt, customersAt] = [table.indexOf("needs"), table.indexOf("customers")];
  const customers = new NumberColumn(table, "customers");
  const positions = new Map<string, number>();
  const rows: SegmentRow[] = [];
  const rowNumbers = new GrowableArray(Uint32Array);
  const rowPositions = new GrowableArray(Uint32Array);
  let rowsRead = 0;
  for await (const batch of table.batches()) {
    rowsRead += batch.length;
    for (const { number, cells } of batch) {
      const needs = detach(cells[needsAt]);
      if (needs === "" || (TOTAL.test(needs) && !Object.hasOwn(features, needs))) {
        findings.note("skipped-rows", { file, row: number, text: cells.filter(Boolean).join(", ") });
        continue;
      }
      if (!positions.has(needs)) {
        const place = { file, row: number, column: "needs" };
        if (rows.length === MAX_SEGMENT_ROWS) {
          throw new LimitError(`there are more than ${counted(MAX_SEGMENT_ROWS, "different row")}, the limit`, place);
        }
        positions.set(needs, rows.push({ needs, customers: 0, place }) - 1);
      }
      rowPositions.push(positions.get(needs) as number);
      rowNumbers.push(number);
      customers.add(cells[customersAt], number);
    }
  }
  findings.noteSkippedRows(table);
  for (const [at, count] of customers.finish().values.entries()) {
    if (!(count >= 0)) {
      const place = { file, row: rowNumbers.array[at], column: "customers" };
      throw new InputError("write how many customers have these needs, as a number that is 0 or more", place);
    }
    rows[rowPositions.array[at]].customers += count;
  }
  return { file, rowsRead, rows };
}
