import { type Element, isTag } from "domhandler";
import { textContent } from "domutils";
import { tidy } from "../pages/text.ts";
import { ancestorsOf } from "./lines.ts";
import { mentionsIn } from "./mentions.ts";
import { SELECT } from "./vocabulary.ts";

const MOST = { columns: 40, headRows: 3, headLength: 240 };

const childrenOf = (element: Element): Element[] => element.children.filter(isTag);
const textOf = (cell: Element): string => tidy(textContent(cell).slice(0, MOST.headLength));
export const isBareNumber = (text: string): boolean => /^[\d.,–-]+$/.test(text);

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
          hasAmount: isBareNumber(text) || mentionsIn(text, []).length > 0,
          isButton: SELECT.test(text) && childrenOf(element).some(({ name }) => /^(?:a|button|label)$/.test(name)),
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
    const worded = [...new Set(own.slice(0, column))].filter(
      (cell) => cell && !cell.hasAmount && /\p{L}{2}/u.test(cell.head),
    );
    const labels = worded[0]?.isButton && worded.length > 1 ? worded.slice(1) : worded;
    // A label that spans rows needs the next one too.
    const spans = (cell: Cell) => [row - 1, row + 1].some((other) => this.#places[other]?.[cell.column] === cell);
    const last = labels.findIndex((cell) => !spans(cell));
    // A head row may lack the corner.
    const above = this.#headRows.flatMap((places) => places[column - Math.max(0, own.length - places.length)] ?? []);
    const joined = (cells: Cell[]) => [...new Set(cells.map(({ head }) => head))].filter(Boolean).join(", ");
    return { row: joined(last < 0 ? labels : labels.slice(0, last + 1)), column: joined(above) };
  }
}

export interface Heads {
  row: string;
  column: string;
}

const grids = new WeakMap<Element, Grid | undefined>();

function gridOf(table: Element, rowsOf: () => Element[] | undefined): Grid | undefined {
  if (!grids.has(table)) {
    const rows = rowsOf();
    grids.set(table, rows && new Grid(rows));
  }
  return grids.get(table);
}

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
  const isHead = names.every((text) => mentionsIn(text, []).length === 0) && names.slice(1).every(Boolean);
  const isEven = rest.every((texts) => texts.length === names.length);
  return isHead && isEven && rest.some((texts) => texts.filter(isPrice).length > 1) ? rows : undefined;
}

export function tableHeads(cell: Element): Heads {
  const table = [...ancestorsOf(cell, 3)].find(({ name }) => name === "table");
  const grid = table && gridOf(table, () => rowsIn(table).filter(({ name }) => name === "tr"));
  const placed = grid?.cells.get(cell);
  return grid && placed ? grid.headsOf(placed) : { row: "", column: "" };
}

/** The heads of a price whose table is made of other elements than `table`. */
export function boxHeads(element: Element): Heads | undefined {
  const around = [element, ...ancestorsOf(element, 4)];
  for (const table of around.slice(2)) {
    const grid = gridOf(table, () => rowsOfBoxes(table));
    const placed = around.map((each) => grid?.cells.get(each)).find(Boolean);
    if (grid && placed) return grid.headsOf(placed);
  }
}
