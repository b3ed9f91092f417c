import { columnKey } from "../../../core/column-key.ts";
import type { Grid, Reading, Row, Table } from "../types.ts";
import { type Entry, namesReviews, recordGrids } from "./records.ts";

/* A table whose rows hold lists is read as the nested records that it was made from. */

/** `reviews/0/text`, `reviews[0].text`, `reviews.0.text` and `categories/0`, but not `USB 3.0`. */
const PATH = /^(.+?)(?:\/(\d{1,4})|\[(\d{1,4})\]|\.(\d{1,4})(?=\.\D))(?:[/.](.+))?$/;
/** `Review 1` and `review_2_rating`. */
const NUMBERED = /^reviews?[ _]?(\d{1,4})(?:[ _](.+))?$/i;
const NUMBERED_LIST = "numbered reviews";

/** Where a column belongs in a list. It has no field if it is a whole element. */
interface Place {
  at: number;
  list: string;
  position: number;
  field?: string;
}

function placeOf(heading: string, at: number): Place[] {
  const [, list, slashed, bracketed, dotted, field] = PATH.exec(heading) ?? [];
  if (list) return [{ at, list, position: Number(slashed ?? bracketed ?? dotted), field }];
  const [, position, part = "text"] = NUMBERED.exec(heading) ?? [];
  return position ? [{ at, list: NUMBERED_LIST, position: Number(position), field: part }] : [];
}

/** `Open 24/7` is no list, as it has no first element, and `reviews_5_star` counts reviews and holds none. */
function spreadLists({ columns, top }: Table): Map<string, Place[]> {
  const lists = new Map<string, Place[]>();
  for (const place of columns.flatMap(placeOf)) lists.set(place.list, [...(lists.get(place.list) ?? []), place]);
  const holdsWords = ({ at }: Place) => top.some(({ cells }) => /\p{L} \p{L}/u.test(cells[at] ?? ""));
  const isList = ([name, places]: [string, Place[]]) =>
    name === NUMBERED_LIST
      ? new Set(places.filter(holdsWords).map(({ position }) => position)).size > 1
      : places.some(({ position }) => position === 0);
  return new Map([...lists].filter(isList));
}

function elementsIn(cells: readonly string[], places: readonly Place[]): unknown[] {
  const elements = new Map<number, string | Record<string, unknown>>();
  for (const { at, position, field } of places) {
    const cell = cells[at];
    if (!cell) continue;
    const value = /^(?:true|false)$/i.test(cell) ? /^t/i.test(cell) : cell;
    const held = elements.get(position);
    elements.set(position, field ? { ...(typeof held === "object" && held), [field]: value } : cell);
  }
  return [...elements].sort(([a], [b]) => a - b).map(([, element]) => element);
}

const PYTHON_TOKEN = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|[()]|None|True|False|nan/gs;
const AS_JSON: Record<string, string> = { "(": "[", ")": "]", None: "null", nan: "null", True: "true", False: "false" };

function unescaped(_: string, code: string): string {
  if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
  return code === "n" ? "\n" : /[rt]/.test(code) ? " " : code;
}

/** pandas saves a list as Python writes it. */
export const pythonAsJson = (cell: string): string =>
  cell.replace(
    PYTHON_TOKEN,
    (token) =>
      AS_JSON[token] ??
      JSON.stringify(token.slice(1, -1).replace(/\\(x[\da-f]{2}|U000[\da-f]{5}|u[\da-f]{4}|.)/gis, unescaped)),
  );

/** In `('Rated 4.0', 'Fine food')` only the positions have names. */
const named = (element: unknown): unknown =>
  Array.isArray(element) ? Object.fromEntries(element.map((part, at) => [`part ${at + 1}`, part])) : element;

function arrayIn(cell = ""): unknown[] | undefined {
  if (!/^\[\s*["'{(]/.test(cell)) return undefined;
  try {
    return JSON.parse(pythonAsJson(cell)).map(named);
  } catch {
    return undefined;
  }
}

/** The grids of the records that `table` flattens, if it does. `grid` is the one that it was opened from. */
export async function unflattened(table: Table, grid: Grid, reading: Reading): Promise<Grid[] | undefined> {
  const { columns, top } = table;
  const lists = spreadLists(table);
  const packed = [...columns.keys()].filter(
    (at) => namesReviews(columns[at]) && top.some(({ cells }) => arrayIn(cells[at])),
  );
  if (lists.size + packed.length === 0 || new Set(columns).size < columns.length) return undefined;

  const asked = new Set([...reading.wanted, ...reading.optional].map(columnKey));
  const spread = new Set([...lists.values()].flat().map(({ at }) => at));
  const kept = [...columns.keys()].filter((at) => !spread.has(at) || asked.has(columnKey(columns[at])));
  const entryOf = ({ number, cells }: Row): Entry => {
    const fields = new Map<string, unknown>(kept.map((at) => [columns[at], cells[at]]));
    // What is no array is one review, and not none.
    for (const at of packed)
      fields.set(columns[at], arrayIn(cells[at]) ?? (/\p{L}/u.test(cells[at]) ? [cells[at]] : ""));
    for (const [name, places] of lists) {
      const elements = elementsIn(cells, places);
      fields.set(name, elements.length > 0 ? elements : fields.get(name));
    }
    return { list: grid.sheet ?? "", number, record: Object.fromEntries(fields) };
  };
  async function* entries(): AsyncGenerator<Entry[]> {
    for await (const rows of table.batches()) yield rows.map(entryOf);
  }
  const [outer, ...inner] = await recordGrids(grid.format, entries, reading);
  return [{ ...outer, skipped: table.skipped }, ...inner].map((one) => ({ ...one, decimalMark: grid.decimalMark }));
}
