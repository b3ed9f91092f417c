import { isRounded } from "../indexing/item-ids.ts";
import { bonus, choose, type Roles } from "./choice.ts";
import { says } from "./headings.ts";
import { best, type ColumnProfile, shareOf, someOf } from "./profile.ts";
import { headsWriting, isProse, isReply } from "./writing.ts";

export type ItemRoles = Roles<"id" | "name" | "url" | "about">;

const MOST_ABOUT = 3;
/** An API may give `places/ChIJ4x` as a name. */
const RESOURCE = /^[a-z]+s\/[\w/-]+$/;

/** How much a column looks like the key of its table. A row's number is none: next month it is another item's. */
export function keyScore(column: ColumnProfile): number {
  const { name, kind, uniqueness, meanLength, at } = column;
  if (meanLength > 300 || ["date", "empty", "boolean"].includes(kind) || column.nameless || says(name, "media"))
    return 0;
  const isHeaded = says(name, "id") || says(name, "name") || says(name, "entity");
  // A list of prices has each item many times.
  if (uniqueness < 0.5)
    return isHeaded && column.counts.length > 1 && column.filled > column.cells.length / 2 && !column.personal
      ? 0.2 + uniqueness
      : 0;
  const isMeasure =
    kind === "number" && !says(name, "id") && (at > 0 || !column.cells.every((cell) => /^\d+$/.test(cell)));
  if (isMeasure || (kind === "number" && says(name, "rowNumber")) || column.cells.some(isRounded))
    return uniqueness / 10;
  const heading = Math.max(bonus(column, "id", 1), bonus(column, "name", 0.5)) + bonus(column, "entity", 0.1);
  return (
    4 * uniqueness ** 4 +
    heading +
    (at === 0 ? 0.3 : 0) -
    (column.personal ? 3 : 0) -
    bonus(column, "person", 1) -
    (isHeaded ? 0 : bonus(column, "description", 2))
  );
}

function nameScore(column: ColumnProfile): number {
  const { name, kind, uniqueness, meanLength, at } = column;
  const isWords =
    shareOf(column.cells, (cell) => /\p{L}{2}/u.test(cell) && !RESOURCE.test(cell)) >=
    (says(name, "ownName") ? 0.5 : 0.7);
  if (!isWords || column.personal || column.fault || ["url", "date", "boolean", "number"].includes(kind)) return 0;
  if (says(name, "id") || says(name, "address") || says(name, "kind")) return 0;
  const isPlain =
    says(name, "ownName") || (says(name, "entity") && (says(name, "name") || !/[ _]|[a-z][A-Z]/.test(name)));
  if (uniqueness < (isPlain ? 0.01 : 0.4) || (says(name, "owner") && uniqueness < 0.95)) return 0;
  const heading = bonus(column, "name", 2) + bonus(column, "entity", 0.5) - bonus(column, "owner", 1);
  const isUnlikely = meanLength > 100 || uniqueness < 0.8 || says(name, "hours") || (kind === "list" && at > 1);
  return heading < 2 && !isPlain && isUnlikely ? 0 : uniqueness + heading + (at <= 1 ? 0.5 : 0);
}

export const findName = (columns: readonly ColumnProfile[]): ColumnProfile | undefined => best(columns, nameScore);

export const findUrl = (columns: readonly ColumnProfile[]): ColumnProfile | undefined =>
  best(columns, (column) => {
    const isOthers = (["media", "person", "review"] as const).some((sense) => says(column.name, sense));
    return column.kind === "url" && !isOthers && !column.fault && 1 + bonus(column, "ownSite", 1);
  });

/** An id that its source gave, or else the name, or else whatever tells the rows apart. */
export function findKey(columns: readonly ColumnProfile[]): ColumnProfile | undefined {
  const key = best(columns, keyScore);
  const isGiven = key && says(key.name, "id") && !says(key.name, "rowNumber") && keyScore(key) > 1;
  return isGiven ? key : (findName(columns) ?? key);
}

function isAbout(column: ColumnProfile): boolean {
  const { name } = column;
  const isReview = says(name, "description") ? says(name, "review") : headsWriting(name);
  const isOthers =
    says(name, "aboutOwner") || says(name, "address") || says(name, "hours") || isReview || isReply(column);
  if (isOthers || column.uniqueness * column.cells.length < 0.2 * column.filled) return false;
  const isBulleted = column.kind === "text" && !column.personal && column.counts[0][0].startsWith('["');
  // A subheading in capitals, or a run of keywords, is no sentence.
  const isWorded =
    (["label", "text"].includes(column.kind) || (column.kind === "list" && says(name, "bookkeeping"))) &&
    !column.personal &&
    !column.nameless &&
    shareOf(someOf(column), (cell) => /^[^[{].*(?: \p{L}.*){3}/u.test(cell.slice(0, 100))) >= 0.8;
  if (!isProse(column) && !isBulleted) return isWorded && (says(name, "description") || says(name, "highlights"));
  return (
    says(name, "description") ||
    ((isBulleted || column.meanLength > 80) && !says(name, "bookkeeping") && column.kind !== "list")
  );
}

export function labelRoles(columns: readonly ColumnProfile[], name: ColumnProfile | undefined): ItemRoles {
  // A home for sale goes by its address.
  name ??= columns.find(
    (column) => says(column.name, "street") && column.uniqueness > 0.9 && column.meanLength > 8 && !column.personal,
  );
  const about = columns.filter((column) => column !== name && isAbout(column)).sort((a, b) => b.filled - a.filled);
  return {
    name: choose(name, "Items are shown and searched by it."),
    url: choose(findUrl(columns), "It holds URLs, which watches can follow."),
    about: choose(about.slice(0, MOST_ABOUT), "Free text on what an item is. Close rivals are described alike."),
  };
}
