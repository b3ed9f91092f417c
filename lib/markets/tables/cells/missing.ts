import { readBoolean } from "../../../core/yes-no.ts";
import type { Table } from "../types.ts";
import { isMissing } from "./text.ts";

const CODE = /^[A-Z]{2,5}$/;
const NAMES_REGION = /regi[oó]n|continent|country|market|territory|zone/i;

/** Like `isMissing`, for one column of text: among `EU` and `APAC`, or as a region, `NA` is a value. */
export function missingIn(table: Pick<Table, "top" | "find">, column: string): (cell: string) => boolean {
  const at = table.find(column);
  if (at === undefined) return isMissing;
  const others = table.top.map(({ cells }) => cells[at] ?? "").filter((cell) => !isMissing(cell));
  const codes = others.filter((cell) => CODE.test(cell) && readBoolean(cell) === undefined);
  // R writes NA for every missing value, so it is in other columns too.
  const isElsewhere = table.top.some(({ cells }) => cells.some((cell, other) => cell === "NA" && other !== at));
  const isValue = codes.length > others.length / 2 || (NAMES_REGION.test(column) && !isElsewhere);
  return isValue ? (cell) => cell !== "NA" && isMissing(cell) : isMissing;
}
