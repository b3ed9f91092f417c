import { stat } from "node:fs/promises";
import { quoted } from "../../core/wording.ts";
import { fileSource, readTable } from "../../markets/tables/index.ts";
import { UsageError } from "./options.ts";

async function startsWithColumns(file: string, layouts: readonly string[][]): Promise<boolean> {
  const table = await readTable(fileSource(file)).catch(() => undefined);
  return layouts.some((columns) => columns.every((column, at) => table?.columns[at] === column));
}

/** A new export may replace an earlier one, which starts with one of these lists of columns. Any other file may be the user's only copy. */
export async function refuseToOverwrite(file: string, layouts: readonly string[][]): Promise<void> {
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile() || found.size === 0 || (await startsWithColumns(file, layouts))) return;
  throw new UsageError(`${quoted(file, 200)} exists, and is no earlier export. Name another file, or add --force.`);
}
