import { escapeUTF8 } from "entities";

/** A piece of text as a PDF places it, with `y` growing upwards. */
export interface Run {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

/** Text that belongs together on one line. It has several cells where wide gaps part it. */
interface Row {
  cells: string[];
  size: number;
  /** Where its first run comes in the file, which is the order in which columns are read. */
  order: number;
}

/* Distances, in heights of the text. */
const SAME_LINE = 0.5;
const WORD_GAP = 0.15;
const CELL_GAP = 1.2;
const HEADING_SIZE = 1.2;

const AMOUNT = /^[^\p{L}\d]{0,3}(?:[A-Z]{3} ?)?\d[\d.,' –-]*(?:\S{1,3})?(?: ?\/ ?\S+)?$/u;
const ENDS_IN_AMOUNT = /\d[.,–-]* ?(?:[$€£]|[A-Z]{3})?$/;

type Placed = Run & { order: number };

function linesOf(runs: Run[]): Placed[][] {
  const lines: Placed[][] = [];
  const placed = runs.filter(({ text }) => text.trim()).map((run, order) => ({ ...run, order }));
  for (const run of placed.sort((a, b) => b.y - a.y)) {
    const line = lines.at(-1);
    if (line && line[0].y - run.y <= SAME_LINE * Math.max(run.size, line[0].size)) line.push(run);
    else lines.push([run]);
  }
  return lines.map((line) => line.sort((a, b) => a.x - b.x));
}

/** After a wide gap comes the row's price or next cell, or else a line of another column. */
function rowsOf(line: Placed[]): Row[] {
  const rows: Row[] = [];
  for (const [at, run] of line.entries()) {
    const [row, last] = [rows.at(-1), line[at - 1]];
    const gap = last ? (run.x - last.x - last.width) / Math.max(run.size, last.size) : 0;
    const cell = row?.cells.at(-1) ?? "";
    // Bold is at times faked by drawing the text twice.
    if (last?.text === run.text && Math.abs(run.x - last.x) < 1) continue;
    const areCents = last && run.size < 0.8 * last.size && /^\d\d$/.test(run.text) && /(?<![.,]\d*)\d$/.test(cell);
    const isNextCell = run.order === last?.order + 1 && !ENDS_IN_AMOUNT.test(cell);
    if (row && gap < CELL_GAP) row.cells.splice(-1, 1, cell + (areCents ? "." : gap > WORD_GAP ? " " : "") + run.text);
    else if (row && (AMOUNT.test(run.text.trim()) || /^[$€£]$/.test(run.text.trim()) || isNextCell))
      row.cells.push(run.text);
    else rows.push({ cells: [run.text], size: run.size, order: run.order });
  }
  return rows;
}

/** Joins the lines of a paragraph, so that an edit does not show as a change to every line after it. */
function unwrapped(rows: Row[]): Row[] {
  const joined: Row[] = [];
  for (const row of rows) {
    const last = joined.at(-1);
    const [before, text] = [last?.cells[0] ?? "", row.cells[0]];
    const isPlain = last?.size === row.size && last.cells.length + row.cells.length === 2;
    const runsOn = before.length > 45 && !/[.!?:]$/.test(before) && !ENDS_IN_AMOUNT.test(before.slice(-20));
    if (isPlain && runsOn && /^\p{Ll}/u.test(text)) last.cells[0] = `${before} ${text}`;
    else joined.push(row);
  }
  return joined;
}

/** The size in which most of the text is set. */
function usualSize(rows: Row[]): number {
  const sorted = rows.toSorted((a, b) => a.size - b.size);
  let left = rows.reduce((sum, { cells }) => sum + cells.join("").length, 0) / 2;
  for (const { cells, size } of sorted) {
    left -= cells.join("").length;
    if (left <= 0) return size;
  }
  return 0;
}

/** A PDF's pages as headings, paragraphs and tables, so that they can be read and compared as a web page is. */
export function pdfAsHtml(pages: Run[][]): string {
  const rows = pages.flatMap((runs) =>
    unwrapped(
      linesOf(runs)
        .flatMap(rowsOf)
        .sort((a, b) => a.order - b.order),
    ),
  );
  const usual = usualSize(rows);
  const isTable = (row?: Row) => row !== undefined && row.cells.length > 1;
  const html = rows.map((row, at) => {
    const cells = row.cells.map((cell) => escapeUTF8(cell.replace(/(?:[._·…] ?){4,}/g, " … ")));
    if (!isTable(row)) return row.size >= HEADING_SIZE * usual ? `<h2>${cells[0]}</h2>` : `<p>${cells[0]}</p>`;
    const [opening, closing] = [isTable(rows[at - 1]) ? "" : "<table>", isTable(rows[at + 1]) ? "" : "</table>"];
    return `${opening}<tr>${cells.map((cell) => `<td>${cell}</td>`).join("")}</tr>${closing}`;
  });
  return html.join("\n");
}
