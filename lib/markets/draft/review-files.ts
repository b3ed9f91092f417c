/* The `reviews` section of a draft. */

import { parseRating } from "../indexing/read-reviews/ratings.ts";
import type { ReviewEntry, ReviewsDefinition } from "../market-file/definition.ts";
import { MAX_ATTRIBUTES, MAX_MARKS } from "../market-file/limits.ts";
import { columnKey, htmlToText, type Table } from "../tables/index.ts";
import { wordsOf } from "./headings.ts";
import { entryOf, fileKeys, keysOf } from "./pile.ts";
import type { ReviewLayout } from "./review-columns.ts";
import { correlation } from "./roles/features.ts";
import { byPosition, type Column, isPrivate, playing, type Role } from "./roles/roles.ts";

const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
/** What tells one export of an item from the next: `-2025-06`, `_june`, ` (2)`, `-page3`. */
const EDITION = new RegExp(
  `(?:[ _-]+(?:20\\d\\d[_-]?[01]\\d(?:[_-]?[0-3]\\d)?(?:[_t-][\\d-]+)?|(?:${MONTH})(?:[ _-]?20\\d\\d)?|(?:page|part)[ _-]?\\d+|new|copy)| ?\\(\\d+\\))+$`,
  "i",
);
const PERIOD = new RegExp(`^(?:[\\d_.-]*|${MONTH})$`, "i");
const MOST_ATTRIBUTE_VALUES = 300;

export const withoutEdition = (name: string): string => name.replace(EDITION, "") || name;

/** The item of a table, where a file is one: its name or, if two files have that, its folder's. */
function itemOfTable(table: Table, tables: readonly Table[]): string | undefined {
  const { name, member, sheet } = table.source;
  const others = tables.filter((other) => other !== table);
  const folder =
    (member ?? name)
      .replace(/\.[^/]*$/, "")
      .split("/")
      .at(sheet ? -1 : -2) ?? "";
  const base = withoutEdition(table.name);
  if (others.some((other) => other.name === table.name)) return PERIOD.test(folder) ? base : folder;
  return base !== table.name && others.some((other) => withoutEdition(other.name) === base) ? base : undefined;
}

/** What each sampled reviewer wrote, with "" for a bare rating. */
export function textsIn({ drawn, chosen: { title, text, liked, disliked } }: ReviewLayout): string[] {
  const columns = [title, text, liked, disliked].flat();
  return drawn.map((_, row) => columns.flatMap(({ cells }) => htmlToText(cells[row]) || []).join("\n"));
}

/** What an entry says of a file that has columns of its own. A `name` there is an item's only if it behaves so. */
export function entryKeys({ chosen, own }: ReviewLayout, itemColumns: readonly string[]): Omit<ReviewEntry, "file"> {
  const matching = itemColumns.flatMap((ours) =>
    own.flatMap(({ name }) => (columnKey(name) === columnKey(ours) ? [[ours, name]] : [])),
  );
  return { ...keysOf(chosen), ...(matching.length > 0 && { columns: Object.fromEntries(matching) }) };
}

/** The columns in these roles that are each review's own, and have no other use. */
function spare(layouts: readonly ReviewLayout[], ...roles: Role[]): Column[] {
  const found = layouts.flatMap(({ columns, chosen, own }) => {
    const used = [...Object.values(chosen).flat(), ...own];
    return playing(columns, ...roles).filter(
      (column) => !used.includes(column) && column.distinct > 1 && !isPrivate(column),
    );
  });
  return [...new Map(found.map((column) => [columnKey(column.name), column])).values()];
}

/** Whether a column's values tell the rating, as a sentiment or an emotion does. A split by it would show nothing. */
function restatesRating({ cells }: Column, [rating]: Column[]): boolean {
  const marks = (rating?.cells ?? []).map((cell) => parseRating(cell));
  const sums = new Map<string, number[]>();
  for (const [row, mark] of marks.entries()) {
    const [sum, count] = sums.get(cells[row]) ?? [0, 0];
    if (mark >= 0) sums.set(cells[row], [sum + mark, count + 1]);
  }
  const meanFor = ([sum, count]: number[] = []) => sum / count;
  return correlation(marks.map((mark, row) => [mark, meanFor(sums.get(cells[row]))])) > 0.75;
}

/** What would describe an item is an attribute too, where it varies among the item's reviews, as a product line does. */
export function attributesOf(layouts: readonly ReviewLayout[]): string[] {
  const splits = ({ distinct, filled, cells, meanLength, shapes }: Column) =>
    distinct <= Math.min(MOST_ATTRIBUTE_VALUES, filled / 4) &&
    filled >= cells.length / 5 &&
    meanLength < 60 &&
    shapes.age < 0.5;
  const ratingBeside = (column: Column) => layouts.find(({ columns }) => columns.includes(column))?.chosen.rating ?? [];
  const columns = spare(layouts, "attribute", "kind", "feature", "town", "name", "brand").filter(
    (column) => splits(column) && !restatesRating(column, ratingBeside(column)),
  );
  return columns.slice(0, MAX_ATTRIBUTES).map(({ name }) => name);
}

/** A mark's topic is what its heading doesn't share with the other marks', under a drafted topic's name if it has one. */
export function marksOf(layouts: readonly ReviewLayout[], topics: readonly string[]): Record<string, string> {
  const columns = spare(layouts, "mark").sort(byPosition).slice(0, MAX_MARKS);
  const isShared = (word: string) => columns.length > 1 && columns.every(({ name }) => wordsOf(name).includes(word));
  const marks = new Map<string, string>();
  for (const { name, at } of columns) {
    const words = wordsOf(name).filter((word) => !isShared(word) && !/^(?:ratings?|scores?|stars?)$/.test(word));
    const names = [...topics.filter((topic) => words.includes(topic)), words.join("_").slice(0, 80)];
    marks.set(names.find((topic) => topic && !marks.has(topic)) ?? `mark_${at + 1}`, name);
  }
  return Object.fromEntries(marks);
}

/** The first layout's columns are the section's own. A file with other columns names them itself. */
export function reviewsSection(
  layouts: readonly ReviewLayout[],
  itemColumns: readonly string[] = [],
): ReviewsDefinition {
  const unnamed = layouts.flatMap(({ tables, chosen }) => (chosen.item.length > 0 ? [] : tables));
  const entries = layouts.flatMap((layout, at) =>
    layout.tables.map((table): ReviewEntry => {
      const itemId = unnamed.includes(table) && itemOfTable(table, unnamed);
      return { ...entryOf(table), ...(itemId && { itemId }), ...(at > 0 && entryKeys(layout, itemColumns)) };
    }),
  );
  return { ...fileKeys(entries), ...keysOf(layouts[0].chosen) };
}
