import { columnKey } from "../../core/column-key.ts";
import { findColumn, missingColumn } from "./header.ts";
import type { Row, Table } from "./types.ts";

const FILES_NAMED = 3;

/** A table that is worked out from others. All but its columns and rows come from `like`. */
export function tableOfRows(like: Table, { columns, top, batches }: Pick<Table, "columns" | "top" | "batches">): Table {
  const find = (name: string) => findColumn(columns, name, like.file);
  return {
    ...like,
    columns,
    top,
    find,
    indexOf(name) {
      const at = find(name);
      if (at === undefined) throw missingColumn(columns, name, like.file);
      return at;
    },
    batches,
    skipped: () => [],
  };
}

/** The table with some columns under other headings: `{ price: "Cost" }` calls its Cost `price`. */
export function withHeadings(table: Table, headings: Record<string, string> = {}): Table {
  const renamed = new Map(Object.entries(headings).map(([ours, theirs]) => [table.indexOf(theirs), ours]));
  if (renamed.size === 0) return table;
  const taken = new Set([...renamed.values()].map(columnKey));
  const columns = table.columns.map(
    (name, at) => renamed.get(at) ?? (taken.has(columnKey(name)) ? `${name} (own)` : name),
  );
  return { ...tableOfRows(table, { ...table, columns }), skipped: () => table.skipped() };
}

/** The rows of several tables, one under another. A table that lacks a column has empty cells there. */
export function stacked(tables: readonly Table[], onTable?: (at: number) => void): Table {
  const [first] = tables;
  if (tables.length === 1) return first;
  const headings = new Map<string, string>();
  for (const name of tables.flatMap(({ columns }) => columns))
    headings.set(columnKey(name), headings.get(columnKey(name)) ?? name);
  const keys = [...headings.keys()];
  const marks = new Set(tables.flatMap(({ decimalMark }) => decimalMark ?? []));
  const files = tables.slice(0, FILES_NAMED).map(({ file }) => file);
  const file = `${files.join(" or ")}${tables.length > FILES_NAMED ? " or another" : ""}`;
  const decimalMark = marks.size === 1 ? [...marks][0] : undefined;
  const aligned = (table: Table) => {
    const own = table.columns.map(columnKey);
    const positions = keys.map((key) => own.indexOf(key));
    return ({ number, cells }: Row) => ({ number, cells: positions.map((from) => cells[from] ?? "") });
  };
  return tableOfRows(
    { ...first, file, decimalMark },
    {
      columns: [...headings.values()],
      top: tables.slice(0, FILES_NAMED).flatMap((table) => table.top.map(aligned(table))),
      async *batches() {
        for (const [at, table] of tables.entries()) {
          onTable?.(at);
          const align = aligned(table);
          for await (const rows of table.batches()) yield rows.map(align);
        }
      },
    },
  );
}
