import type { ReviewEntry, ReviewsDefinition } from "../market-file/definition.ts";
import { columnKey, htmlToText, type Table } from "../tables/index.ts";
import { type Choice, keysOf } from "./choice.ts";
import { ownColumns } from "./item-column.ts";
import { entryOf, fileKeys } from "./pile.ts";
import type { ColumnProfile } from "./profile.ts";
import { type ReviewReading, reviewRoles } from "./review-roles.ts";
import type { Sample } from "./sample.ts";

/** Files of reviews with one layout, and what their columns are for. */
export interface ReviewLayout extends ReviewReading {
  sample: Sample;
  /** For each sampled row, its item as the row names it. */
  keys: string[];
  own: ColumnProfile[];
}

const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
/** What tells one export of an item from the next: `-2025-06`, `_june`, ` (2)`, `-page3`. */
const EDITION = new RegExp(
  `(?:[ _-]+(?:20\\d\\d[_-]?[01]\\d(?:[_-]?[0-3]\\d)?(?:[_t-][\\d-]+)?|(?:${MONTH})(?:[ _-]?20\\d\\d)?|(?:page|part)[ _-]?\\d+|new|copy)| ?\\(\\d+\\))+$`,
  "i",
);

export const withoutEdition = (name: string): string => name.replace(EDITION, "") || name;

/** The item of each table, where a file is one: its name or, if two files have that, its folder's. */
function itemsOfFiles(tables: readonly Table[]): Map<Table, string> {
  const folderOf = ({ source: { name, member, sheet } }: Table) =>
    (member ?? name)
      .replace(/\.[^/]*$/, "")
      .split("/")
      .at(sheet ? -1 : -2);
  return new Map(
    tables.map((table) => {
      const isShared = tables.some((other) => other !== table && other.name === table.name);
      const folder = isShared ? folderOf(table) : undefined;
      const isPeriod =
        folder === undefined || /^[\d_.-]+$/.test(folder) || new RegExp(`^(?:${MONTH})$`, "i").test(folder);
      const base = withoutEdition(table.name);
      const hasSibling = tables.some((other) => other !== table && withoutEdition(other.name) === base);
      return [table, isPeriod ? (hasSibling ? base : table.name) : folder];
    }),
  );
}

export function readLayout(sample: Sample, item: Choice | undefined): ReviewLayout {
  const keys = sample.drawn.map(
    ({ cells, origin }) => item?.columns.map(({ at }) => cells[at]).join(" ") ?? `file ${origin}`,
  );
  const own = ownColumns(sample, keys);
  return { sample, keys, own, ...reviewRoles(sample, item, own) };
}

/** All that the sampled reviewers wrote, a text for each. */
export function textsOf(layouts: readonly ReviewLayout[]): string[] {
  return layouts.flatMap(({ sample, roles: { title, text, liked, disliked } }) => {
    const columns = [title, text, liked, disliked].flatMap((choice) => choice?.columns ?? []);
    const texts = sample.drawn.map((_, row) => columns.flatMap(({ cells }) => htmlToText(cells[row]) || []).join("\n"));
    return texts.filter(Boolean);
  });
}

/** What an entry says of a file that has columns of its own. A `name` there is an item's only if it behaves so. */
export function entryKeys({ roles, own }: ReviewLayout, itemColumns: readonly string[]): Omit<ReviewEntry, "file"> {
  const matching = itemColumns.flatMap((ours) =>
    own.flatMap(({ name }) => (columnKey(name) === columnKey(ours) ? [[ours, name]] : [])),
  );
  return { ...keysOf(roles), ...(matching.length > 0 && { columns: Object.fromEntries(matching) }) };
}

/** The first layout's columns are the section's own. A file with other columns names them itself. */
export function reviewsSection(
  layouts: readonly ReviewLayout[],
  itemColumns: readonly string[] = [],
): ReviewsDefinition {
  const shared = keysOf(layouts[0].roles);
  const unnamed = layouts.flatMap(({ sample, roles }) => (roles.item ? [] : sample.tables));
  const itemIds = itemsOfFiles(unnamed);
  const entries = layouts.flatMap((layout, at) => {
    const own = at === 0 ? {} : entryKeys(layout, itemColumns);
    return layout.sample.tables.map((table): ReviewEntry => {
      const itemId = itemIds.get(table);
      const isImplied = itemId === table.name && !unnamed.some((other) => other !== table && other.name === itemId);
      return { ...entryOf(table), ...(itemId && !isImplied && { itemId }), ...own };
    });
  });
  return { ...fileKeys(entries), ...shared };
}
