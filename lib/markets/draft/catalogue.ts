/* Tables of items: their key, how several fit together, and how reviews find their items in them. */

import { InputError } from "../../core/errors.ts";
import { looseId } from "../indexing/read-items/item-ids.ts";
import { columnKey, isMissing, withHeadings } from "../tables/index.ts";
import { settleId } from "./namesakes.ts";
import { entryOf, fileKeys, type Sample, sampleTables } from "./pile.ts";
import { shareOf } from "./profile.ts";
import { assignRoles } from "./roles/assign.ts";
import { type Column, chanceOf, IDENTITY, playing } from "./roles/roles.ts";

/** A row for each item, from a catalogue or from the reviews. */
export interface Items extends Sample {
  id: Column[];
  /** The keys of `items` that name no column. */
  settings?: object;
}

export interface Join {
  /** The catalogue's column. */
  key: Column;
  /** The reviews' column, or none where the files are named after their items. */
  item: Column[];
  /** The share of the sampled reviews that find their item. */
  share: number;
  score: number;
}

const KEYS_TRIED = 6;

export const asCatalogue = (sample: Sample): Sample => ({ ...sample, columns: assignRoles(sample.columns, false) });

/** What any catalogue may have, under whatever headings. */
export const landmarks = ({ columns }: Sample): (Column | undefined)[] =>
  (["name", "url", "price", "kind", "lat", "lon"] as const).map((role) => playing(columns, role)[0]);

/** The columns that could tell the rows apart, the best first: an id that the source gave, then a name. */
export function keysIn({ columns }: Sample): Column[] {
  const merit = (column: Column) => {
    const uniqueness = column.distinct / column.cells.length;
    const byRole = column.role === "id" ? 3 * Number(uniqueness > 0.3) : column.role === "name" ? 2 : 0;
    return byRole + chanceOf(column, IDENTITY) + uniqueness - Number(column.kind === "number" && column.role !== "id");
  };
  const able = columns.filter(
    ({ filled, meanLength, nameless, role }) => filled > 0 && meanLength <= 300 && !nameless && role !== "personal",
  );
  return able.sort((a, b) => merit(b) - merit(a)).slice(0, KEYS_TRIED);
}

/** Small whole numbers match by chance (a rating of 4, an item numbered 4), so a column's own chances count too. */
export const joinFit = (column: Column): number => (chanceOf(column, IDENTITY) - 0.5) * (column.numbers ? 1.5 : 0.4);

/** The pair of columns by which the most reviews find an item, tried against every row of the catalogue. */
export async function findJoin(
  items: Sample,
  reviews: Sample,
  keys: Column[] = keysIn(items),
): Promise<Join | undefined> {
  const able = reviews.columns.filter(
    ({ filled, meanLength, nameless }) => filled > 0 && meanLength <= 300 && !nameless,
  );
  const files = reviews.drawn.map(({ origin }) => reviews.tables[origin].name);
  const candidates = [...able.map((column) => [column]), []].map((item) => ({
    item,
    cells: (item[0]?.cells ?? files).map(looseId),
  }));
  const wanted = new Set(candidates.flatMap(({ cells }) => cells.filter(Boolean)));
  const tried = keys.map((key) => ({ key, found: new Set<string>() }));
  for await (const rows of items.table.batches()) {
    for (const { key, found } of tried) {
      for (const id of rows.map(({ cells }) => looseId(cells[key.at]))) if (wanted.has(id)) found.add(id);
    }
  }
  const joins = tried.flatMap(({ key, found }, rank) =>
    candidates.map(({ item, cells }): Join => {
      const named = cells.filter((cell) => found.has(cell) || !isMissing(cell));
      const share = shareOf(named, (cell) => found.has(cell));
      const reach = new Set(cells.filter((cell) => found.has(cell))).size / Math.min(items.rows, cells.length);
      const isNamedAlike = columnKey(item[0]?.name ?? "") === columnKey(key.name);
      const fit =
        (item[0] ? joinFit(item[0]) : 0) +
        joinFit(key) / 2 +
        Number(isNamedAlike) / 4 +
        key.distinct / key.cells.length -
        1;
      return { key, item, share, score: Math.sqrt(share) + reach / 2 + fit - rank / 50 };
    }),
  );
  return joins.filter(({ share, score }) => share >= 0.02 && score >= 0.7).sort((a, b) => b.score - a.score)[0];
}

/** How another table's headings map onto the main one's, if it lists the same sort of items. */
function headingsFor(other: Sample, main: Sample, key: Column): Record<string, string> | undefined {
  const [ours, theirs] = [main, other].map(landmarks);
  const pairs = ours.flatMap((column, at) => (column && theirs[at] ? [[column.name, theirs[at].name]] : []));
  const sameKey = other.columns.find(({ name }) => columnKey(name) === columnKey(key.name));
  // A log of visits or a calendar has the id too, but many rows to an item, and a list of users has its own ids.
  const addsColumns =
    sameKey &&
    sameKey.distinct > 0.9 * sameKey.cells.length &&
    playing(other.columns, "feature", "price", "kind", "lat", "about").length > 0;
  const theirKey = sameKey ?? playing(other.columns, key.role)[0];
  if (!theirKey || !(addsColumns || (ours[0] && theirs[0] && pairs.length >= 2))) return undefined;
  return Object.fromEntries(
    [...pairs, [key.name, theirKey.name]].filter(([our, their]) => columnKey(our) !== columnKey(their)),
  );
}

/** `reviewedBy` is the column that the reviews go by, if there are any. The other tables join the main one where they fit. */
export async function draftCatalogue(main: Sample, others: readonly Sample[], reviewedBy?: Column): Promise<Items> {
  const key = reviewedBy ?? keysIn(main)[0];
  if (!key || (key.distinct === 1 && main.rows > 1 && key.role !== "name")) {
    const reason = "no column tells the rows apart. Give a table with one row for each item, and an id or a name.";
    throw new InputError(reason, { file: main.table.file });
  }
  const parts = [main, ...others.filter((other) => other !== main)].flatMap((part) => {
    const columns = part === main ? {} : headingsFor(part, main, key);
    return columns ? part.tables.map((table) => ({ table, columns })) : [];
  });
  const renamed = parts.map(({ table, columns }) => withHeadings(table, columns));
  const sample = parts.length === main.tables.length ? main : asCatalogue(await sampleTables(renamed));
  const { id, repeats } = await settleId(
    sample,
    sample.columns[sample.table.indexOf(key.name)],
    reviewedBy !== undefined,
  );
  const entries = parts.map(({ table, columns }) => ({
    ...entryOf(table),
    ...(Object.keys(columns).length > 0 && { columns }),
  }));
  const settings = { ...fileKeys(entries), ...(repeats && { repeats: "first" }) };
  return { ...sample, tables: parts.map(({ table }) => table), id, settings };
}
