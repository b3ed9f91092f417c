import { InputError } from "../../core/errors.ts";
import { percent, quoted } from "../../core/wording.ts";
import type { FileEntry } from "../market-file/files.ts";
import { columnKey, withHeadings } from "../tables/index.ts";
import { findCoordinates } from "./closest.ts";
import { findKind, findPrice } from "./column-features.ts";
import { says } from "./headings.ts";
import { findKey, findName, findUrl, type ItemRoles, labelRoles } from "./item-roles.ts";
import { findJoin, type Join } from "./join.ts";
import { settleId } from "./namesakes.ts";
import { entryOf, fileKeys } from "./pile.ts";
import type { ColumnProfile } from "./profile.ts";
import { type Sample, sampleTables } from "./sample.ts";
import type { Guess } from "./schema.ts";

/** The items of a draft, from a catalogue or from the reviews. */
export interface DraftedItems {
  sample: Sample;
  roles: ItemRoles;
  /** The column that items are called by, if there is one. */
  names?: ColumnProfile;
  /** The keys of `items` that name no column. */
  settings: object;
  guesses: Guess[];
}

export interface Catalogue extends DraftedItems {
  /** The samples that went into it. */
  used: Sample[];
}

/** What any catalogue may have, under whatever headings. */
function landmarks({ columns }: Sample): (ColumnProfile | undefined)[] {
  const name = findName(columns);
  const place = findCoordinates(columns);
  return [name, findUrl(columns), findPrice(columns), findKind(columns, { names: name }), place?.lat, place?.lon];
}

/** How another table's headings map onto the main one's, if it lists the same sort of items. */
function headingsFor(other: Sample, main: Sample, key: ColumnProfile): Record<string, string> | undefined {
  const [ours, theirs] = [main, other].map(landmarks);
  const pairs = ours.flatMap((column, at) => (column && theirs[at] ? [[column.name, theirs[at].name]] : []));
  const sameKey = other.columns.find(({ name }) => columnKey(name) === columnKey(key.name));
  const isAlike = ours[0] && theirs[0] && pairs.length >= 2;
  // A log of visits or a calendar has the id too, but many rows to an item, and so has a list of users its own ids.
  const addsColumns =
    sameKey &&
    sameKey.uniqueness > 0.9 &&
    !/^id$/i.test(key.name) &&
    !other.columns.some(({ kind }) => kind === "date");
  if (!isAlike && !addsColumns) return undefined;
  const theirKey = sameKey ?? (key === ours[0] ? theirs[0] : findKey(other.columns));
  if (!theirKey || (theirKey === theirs[0] && key !== ours[0])) return undefined;
  const renamed = [...pairs, [key.name, theirKey.name]].filter(([our, their]) => columnKey(our) !== columnKey(their));
  return Object.fromEntries(renamed);
}

/** `key` is the column that the reviews go by, if there are any. The other tables join the main one where they fit. */
export async function draftCatalogue(main: Sample, others: readonly Sample[], key?: ColumnProfile): Promise<Catalogue> {
  const first = key ?? findKey(main.columns);
  if (!first) {
    const reason = "no column tells the rows apart. Give a table with one row for each item, and an id or a name.";
    throw new InputError(reason, { file: main.table.file });
  }
  const parts = [{ sample: main, headings: {} }].concat(
    others.flatMap((sample) => {
      const headings = sample !== main && headingsFor(sample, main, first);
      return headings ? [{ sample, headings }] : [];
    }),
  );
  const renamed = parts.flatMap(({ sample, headings }) => sample.tables.map((table) => withHeadings(table, headings)));
  const sample = parts.length === 1 ? main : await sampleTables(renamed);
  const entries = parts.flatMap(({ sample: { tables }, headings }) =>
    tables.map(
      (table): FileEntry => ({ ...entryOf(table), ...(Object.keys(headings).length > 0 && { columns: headings }) }),
    ),
  );

  const reason = key ? "The reviews refer to items by it." : "It tells the items apart.";
  const { id, repeats } = await settleId(
    sample,
    sample.columns[sample.table.indexOf(first.name)],
    reason,
    key !== undefined,
  );
  return {
    sample,
    names: findName(sample.columns),
    used: parts.map((part) => part.sample),
    roles: { id, ...labelRoles(sample.columns, findName(sample.columns)) },
    settings: { ...fileKeys(entries), ...(repeats && { repeats: "first" }) },
    guesses: repeats ? [{ path: ["items", "repeats"], reason: repeats }] : [],
  };
}

/** A table of people is none, however large. */
export function isCatalogue({ columns, rows }: Sample): boolean {
  const key = findKey(columns);
  return rows > 1 && key !== undefined && !says(key.name, "person") && findName(columns) !== undefined;
}

export function mainCatalogue(others: readonly Sample[]): Sample {
  const promise = (sample: Sample) => landmarks(sample).filter(Boolean).length + (isCatalogue(sample) ? 3 : 0);
  return others.toSorted((a, b) => promise(b) - promise(a))[0];
}

/** The table that the most of these reviews find their items in. */
export async function reviewedCatalogue(
  others: readonly Sample[],
  reviews: Sample,
): Promise<{ main: Sample; join: Join } | undefined> {
  const found: { main: Sample; join: Join; score: number }[] = [];
  for (const main of others) {
    const join = await findJoin(main, reviews);
    if (join) found.push({ main, join, score: join.score + landmarks(main).filter(Boolean).length / 4 });
  }
  return found.sort((a, b) => b.score - a.score)[0];
}

export function noJoin(items: Sample, reviews: Sample): InputError {
  const key = findKey(items.columns);
  const like = key ? `, such as ${quoted(key.counts[0][0])} in ${quoted(key.name)}` : "";
  const reason = `no column holds the ids or names of the items in ${items.table.file}${like}.`;
  return new InputError(`${reason} Check that the files belong together, or give the reviews alone.`, {
    file: reviews.table.file,
  });
}

export const weakJoinNote = ({ share }: Join, { table }: Sample): string[] =>
  share < 0.8
    ? [`Only ${percent(share)} of the reviews in ${table.file} find their item. Check that the files belong together.`]
    : [];
