import type { Cell } from "./xlsx-writer.ts";

/** A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. */
function csvCell(text: string): string {
  const inert = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) && !/^-\d+$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function csvField(cell: Cell) {
  if (typeof cell === "string") return csvCell(cell);
  return cell && typeof cell === "object" ? `${(100 * cell.share).toFixed(1)}%` : cell;
}

export const csvLine = (cells: readonly Cell[]): string => `${cells.map(csvField).join(",")}\n`;
