import { type Element, isTag } from "domhandler";
import { textContent } from "domutils";
import { hasPrice, mentionsIn } from "../pages/amounts.ts";
import { tidy } from "../pages/text.ts";
import { around } from "./lines.ts";
import { saysSomething } from "./vocabulary.ts";

const MOST = { columns: 40, headRows: 3, headLength: 240 };

/** A column of sizes: S, XL or 12". */
const SIZE = /^(?:X*[SML]|\d\d? ?(?:["”]|cm))$/;

const childrenOf = (element: Element): Element[] => element.children.filter(isTag);
const textOf = (cell: Element): string => tidy(textContent(cell).slice(0, MOST.headLength));

/** A cell's first words, since a plan's cell may go on with a description and a button. */
function headOf(cell: Element): string {
  const first = cell.children.find((child) => textContent(child).trim());
  const isLead = first && isTag(first) && first.name !== "sup" && cell.children.length !== 1;
  return textOf(isLead ? first : cell).replace(/[ .…]{2,}$/, "");
}

interface Cell {
  head: string;
  hasAmount: boolean;
  isButton: boolean;
  row: number;
  column: number;
}

/** Rows of cells as they are drawn: one that spans several places stands in each. */
class Grid {
  readonly cells = new Map<Element, Cell>();
  readonly #places: Cell[][];
  readonly #headRows: Cell[][];

  constructor(rows: Element[]) {
    this.#places = rows.map(() => []);
    for (const [row, parent] of rows.entries()) {
      let column = 0;
      for (const element of childrenOf(parent).slice(0, MOST.columns)) {
        while (this.#places[row][column]) column++;
        const text = textOf(element);
        const cell = {
          head: headOf(element),
          hasAmount: /^[\d.,–-]+$/.test(text) || hasPrice(text),
          isButton: text.length < 8 && childrenOf(element).some(({ name }) => /^(?:a|button|label)$/.test(name)),
          row,
          column,
        };
        const span = (name: string) => Math.min(MOST.columns, Math.max(1, Number(element.attribs[name]) || 1));
        const end = Math.min(MOST.columns, column + span("colspan"));
        for (const places of this.#places.slice(row, row + span("rowspan")))
          for (let at = column; at < end; at++) places[at] = cell;
        this.cells.set(element, cell);
      }
    }
    // A second row is a head if it divides the first. One cell across the table is a caption.
    const top = this.#places.slice(0, MOST.headRows).filter((places) => new Set(places).size > 1);
    const divides = (at: number) => at === 0 || new Set(top[at - 1]).size < new Set(top[at]).size;
    const end = top.findIndex((places, at) => !divides(at) || places.some(({ hasAmount }) => hasAmount));
    this.#headRows = end < 0 ? top : top.slice(0, end);
  }

  headsOf({ row, column }: Cell): Heads {
    const own = this.#places[row];
    const left = [...new Set(own.slice(0, column))];
    const worded = left.filter((cell) => cell && !cell.hasAmount && /\p{L}{2}/u.test(cell.head));
    const labels = worded[0]?.isButton && worded.length > 1 ? worded.slice(1) : worded;
    // A label that spans rows needs the next one too.
    const spans = (cell: Cell) => [row - 1, row + 1].some((other) => this.#places[other]?.[cell.column] === cell);
    const last = labels.findIndex((cell) => !spans(cell));
    // A head row may lack the corner.
    const lacking = (places: Cell[]) => (own.at(-1)?.hasAmount ? Math.max(0, own.length - places.length) : 0);
    const above = this.#headRows.flatMap((places) => places[column - lacking(places)] ?? []);
    const joined = (cells: Cell[]) => [...new Set(cells.map(({ head }) => head))].filter(Boolean).join(", ");
    const heads = [joined(last < 0 ? labels : labels.slice(0, last + 1)), joined(above)];
    const named = heads.map((head) => head.replace(/\(?\p{Sc}\)?/u, "").trim());
    return { text: heads.join(" | "), name: named.filter((head) => saysSomething(head) || SIZE.test(head)).join(", ") };
  }
}

/** All the heads of a cell, and those of them that name something, unlike "Price per month". */
export type Heads = Record<"text" | "name", string>;

const grids = new WeakMap<Element, Grid | undefined>();

const rowsIn = (element: Element): Element[] =>
  childrenOf(element).flatMap((child) =>
    /^t(?:head|body|foot)$/.test(child.name) || child.attribs.role === "rowgroup" ? childrenOf(child) : child,
  );

/** Boxes set as a table: a row of names, over as wide a row with several prices and nothing else in their boxes. */
function rowsOfBoxes(table: Element): Element[] | undefined {
  const rows = rowsIn(table).filter((row) => childrenOf(row).length > 2);
  if (rows.length < 2 || rows.some((row) => childrenOf(row).some(({ name }) => !/^(?:div|li)$/.test(name))))
    return undefined;
  const [names = [], ...rest] = rows.map((row) => childrenOf(row).map(textOf));
  const isPrice = (text: string) => text.length < 30 && mentionsIn(text, [])[0]?.start === 0;
  const isHead = names.every((text) => !hasPrice(text)) && names.slice(1).every(Boolean);
  const isEven = rest.every((texts) => texts.length === names.length);
  return isHead && isEven && rest.some((texts) => texts.filter(isPrice).length > 1) ? rows : undefined;
}

/** The heads of the row and the column that an element stands in, be its table made of cells or of boxes. */
export function headsOf(element: Element, cell?: Element): Heads | undefined {
  const outer = around(cell ?? element, 5);
  for (const table of cell ? outer.filter(({ name }) => name === "table") : outer.slice(2)) {
    if (!grids.has(table)) {
      const rows = cell ? rowsIn(table).filter(({ name }) => name === "tr") : rowsOfBoxes(table);
      grids.set(table, rows && new Grid(rows));
    }
    const grid = grids.get(table);
    const placed = outer.map((each) => grid?.cells.get(each)).find(Boolean);
    if (grid && placed) return grid.headsOf(placed);
  }
}
