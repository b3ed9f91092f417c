import { InputError, type Place } from "../../../core/errors.ts";
import { quoted } from "../../../core/wording.ts";
import type { ItemsDefinition } from "../../market-file/definition.ts";
import { detach, isMissing, type Row, type Table } from "../../tables/index.ts";
import type { Findings } from "../findings.ts";
import { idReader, isRounded, ROUNDED_ADVICE } from "./item-ids.ts";

interface Repeats {
  idColumns: string[];
  repeated: Set<string>;
  /** The positions of the columns in which rows of one item must agree. */
  compared: number[];
  keep: ItemsDefinition["repeats"];
  locate(place: Place): Place;
}

const ADVICE =
  "If the rows are one item, set `items.repeats: first`. If they are two, add a column that tells them apart to `items.id`.";

/**
 * Rows with one id fill each other's empty cells. Where they disagree, to pick one unasked would be a guess.
 * Gives the cells of each item that is no longer its first row.
 */
export async function joinRepeatedRows(
  table: Table,
  { idColumns, repeated, compared, keep, locate }: Repeats,
  findings: Findings,
): Promise<Map<string, string[]>> {
  const { file, columns } = table;
  const idOf = idReader(table, idColumns);
  const firstRows = new Map<string, Row>();
  const joined = new Map<string, string[]>();
  for await (const rows of table.batches()) {
    for (const { number: row, cells } of rows) {
      const id = idOf(cells);
      if (!repeated.has(id)) continue;
      const first = firstRows.get(id);
      if (!first) {
        firstRows.set(detach(id), { number: row, cells: cells.map(detach) });
        continue;
      }
      const differs = (at: number) => cells[at] !== first.cells[at] && !isMissing(cells[at]);
      const clash = compared.find((at) => differs(at) && !isMissing(first.cells[at]));
      if (clash !== undefined && (!keep || isRounded(id))) {
        const [here, there] = [row, first.number].map((number) => locate({ file, row: number }));
        const reason = `row ${there.row}${there.file === here.file ? "" : ` of ${there.file}`} has the id ${quoted(id)} too, and another "${columns[clash]}".`;
        throw new InputError(`${reason} ${isRounded(id) ? ROUNDED_ADVICE : ADVICE}`, {
          file,
          row,
          column: idColumns[0],
        });
      }
      if (clash !== undefined) {
        findings.note("differing-cells", { file, row, column: columns[clash], text: `${id}: ${cells[clash]}` });
      }
      for (const at of cells.keys()) {
        if (!differs(at) || !(keep === "last" || isMissing(first.cells[at]))) continue;
        first.cells[at] = detach(cells[at]);
        joined.set(detach(id), first.cells);
      }
    }
  }
  return joined;
}
