import { pythonAsJson } from "../formats/flattened.ts";
import type { Table } from "../types.ts";
import { missingIn } from "./missing.ts";
import { isMissing } from "./text.ts";

/** In order of precedence: with semicolons or bars between values, a comma is part of one. */
const SEPARATORS = ["\n", "|", ";", "•", "·", ","];
const QUOTED_OR_BARE = /\s*(?:"((?:[^"\\]|\\.)*)"|u?'((?:[^'\\]|\\.)*)'|([^,]+))/g;

/** One entry of `{'garage': False, 'street': True}`. */
const FLAG = /["']([^"']{1,200})["']: ?(true|false|none|null)\b/gi;

const isFlags = (value: unknown): value is Record<string, boolean> =>
  typeof value === "object" && value !== null && Object.values(value).every((inner) => typeof inner === "boolean");

function fromFlags(cell: string): string[] | undefined {
  const flags = [...cell.matchAll(FLAG)];
  return flags.length > 0 ? flags.flatMap(([, name, flag]) => (/true/i.test(flag) ? name : [])) : undefined;
}

function fromJson(cell: string): string[] | undefined {
  try {
    const values: unknown[] = JSON.parse(cell);
    // A list of records, such as [{"id": 7, "name": "Thai"}], stands for their names.
    const label = (record: object) => {
      const { name, title, label, key, value } = record as Record<string, unknown>;
      if (typeof key === "string" && typeof value === "string") return `${key}: ${value}`;
      return name ?? title ?? label ?? Object.values(record).find((inner) => typeof inner === "string");
    };
    // Scrapers write amenities as [{"Delivery": true}, {"Takeout": false}].
    if (values.every(isFlags)) return values.flatMap((flags) => Object.keys(flags).filter((key) => flags[key]));
    return values.map((value) => String((value && typeof value === "object" ? label(value) : value) ?? ""));
  } catch {
    return undefined;
  }
}

/** Python's `['a', 'b']` and PostgreSQL's `{a,"b c"}`. */
const fromBrackets = (cell: string): string[] =>
  Array.from(cell.slice(1, -1).matchAll(QUOTED_OR_BARE), ([, double, single, bare]) =>
    bare === undefined ? (double ?? single).replace(/\\(.)/g, "$1") : bare,
  );

/** Splits outside parentheses, and not inside a number such as 1,000. */
function split(cell: string, separator: string): string[] {
  const values: string[] = [];
  let depth = 0;
  let start = 0;
  const balanced = cell.includes(")");
  for (let at = 0; at < cell.length; at++) {
    if (cell[at] === "(" && balanced) depth++;
    else if (cell[at] === ")" && depth > 0) depth--;
    else if (cell[at] === separator && depth === 0) {
      if (separator === "," && at > 0 && /^\d,\d{3}(\D|$)/.test(cell.slice(at - 1, at + 5))) continue;
      values.push(cell.slice(start, at));
      start = at + 1;
    }
  }
  return [...values, cell.slice(start)];
}

/** The distinct parts of a cell that holds one value, a delimited list or an array. */
function splitList(cell: string, separators = SEPARATORS): string[] {
  const ends = cell[0] + cell.at(-1);
  const separator = separators.find((candidate) => cell.includes(candidate));
  let values = separator ? undefined : [cell];
  if (ends === "[]") values = fromJson(cell.startsWith("[{'") ? pythonAsJson(cell) : cell) ?? fromBrackets(cell);
  else if (ends === "{}") values = fromFlags(cell) ?? fromBrackets(cell);
  // Python's own spelling of a string, as Yelp's attributes have it.
  else if (/^u?'[^']*'$/.test(cell)) values = fromBrackets(`[${cell}]`);
  values ??= split(cell, separator as string);
  return [...new Set(values.map((value) => value.trim()))];
}

export const readList = (cell: string): string[] => splitList(cell).filter((value) => !isMissing(value));

/** Like `readList`, by the habits of one column: where semicolons part the values, "Pool, heated" alone is one. */
export function listsIn(table: Pick<Table, "top" | "find">, column: string): (cell: string) => string[] {
  const at = table.find(column) ?? -1;
  const used = table.top.map(({ cells }) => SEPARATORS.find((separator) => cells[at]?.includes(separator)));
  const commas = used.filter((separator) => separator === ",").length;
  const others = used.filter(Boolean).length - commas;
  const separators = others > commas ? SEPARATORS.filter((separator) => separator !== ",") : SEPARATORS;
  const isBlank = missingIn(table, column);
  return (cell) => splitList(cell, separators).filter((value) => !isBlank(value));
}
