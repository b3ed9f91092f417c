import { InputError } from "../../core/errors.ts";
import { percent } from "../../core/wording.ts";
import { columnKey } from "../tables/index.ts";
import { says, wordsOf } from "./headings.ts";
import { best, knownNumbers, type Profile, shareOf } from "./profile.ts";
import type { Sample } from "./sample.ts";

/** A column picked for a purpose, and why. */
export interface Choice {
  column: Profile;
  reason: string;
}

export type ItemRoles = { id: Choice } & Partial<Record<"name" | "url", Choice>>;
export type ReviewRoles = Record<"item" | "text", Choice> & Partial<Record<"id" | "date" | "title" | "rating", Choice>>;

const choose = (column: Profile | undefined, reason: string) => column && { column, reason };
const bonus = (column: Profile, sense: Parameters<typeof says>[1], points: number) =>
  says(column.name, sense) ? points : 0;

/** How much a column looks like the key of its table. */
function keyScore(column: Profile): number {
  const { kind, uniqueness, meanLength, at } = column;
  if (uniqueness < 0.5 || meanLength > 250 || kind === "date" || kind === "empty" || column.nameless) return 0;
  const isMeasure =
    kind === "number" && !says(column.name, "id") && (at > 0 || !column.cells.every((cell) => /^\d+$/.test(cell)));
  if (isMeasure) return uniqueness / 10;
  const heading = Math.max(bonus(column, "id", 1), bonus(column, "name", 0.5)) + bonus(column, "entity", 0.1);
  const isRowNumber = /^(column 1|unnamed.*|index)$/i.test(column.name);
  return (
    4 * uniqueness ** 4 +
    (isRowNumber ? -1 : heading) +
    (at === 0 ? 0.3 : 0) -
    (column.personal ? 3 : 0) -
    bonus(column, "person", 1)
  );
}

export interface Join {
  id: Profile;
  item: Profile;
  /** The share of the sampled reviews that find their item. */
  share: number;
}

const joinKey = (cell: string) => cell.toLowerCase().replace(/\s+/g, " ");

/** Small whole numbers match by chance (a rating of 4, an item numbered 4), so headings count as well. */
function headingFit(id: Profile, item: Profile, itemsFile: string): number {
  if (says(item.name, "reviewId") || says(item.name, "reviewRating") || says(item.name, "person")) return -0.6;
  const [first = ""] = wordsOf(item.name);
  const named = columnKey(item.name) === columnKey(id.name) || says(item.name, "entity");
  return named || (first.length > 2 && itemsFile.toLowerCase().includes(first)) ? 0.5 : bonus(item, "id", 0.25);
}

/** The pair of columns by which the most reviews find an item, tried against every row of the items file. */
export async function findJoin(items: Sample, reviews: Sample): Promise<Join> {
  const candidates = reviews.columns.filter(
    (column) => column.filled > 0 && column.meanLength <= 250 && !column.nameless,
  );
  const wanted = new Set(candidates.flatMap(({ counts }) => counts.map(([value]) => joinKey(value))));
  const keys = items.columns.filter((column) => keyScore(column) > 0).map((id) => ({ id, found: new Set<string>() }));
  const tried = keys.sort((a, b) => keyScore(b.id) - keyScore(a.id)).slice(0, 6);
  for await (const rows of items.table.batches()) {
    for (const { cells } of rows) {
      for (const { id, found } of tried) {
        const key = joinKey(cells[id.at]);
        if (wanted.has(key)) found.add(key);
      }
    }
  }
  const joins = tried.flatMap(({ id, found }) =>
    candidates.map((item) => {
      const share = shareOf(item.cells, (cell) => found.has(joinKey(cell)));
      const reached = item.counts.filter(([value]) => found.has(joinKey(value))).length;
      const spread = reached / Math.min(items.rows, reviews.sampled);
      return {
        id,
        item,
        share,
        score: share + spread / 2 + headingFit(id, item, items.table.file) + keyScore(id) / 10,
      };
    }),
  );
  const [join] = joins.filter(({ share }) => share >= 0.02).sort((a, b) => b.score - a.score);
  if (join && join.score >= 0.9) return join;
  const like = tried[0] ? `, such as "${tried[0].id.counts[0][0].slice(0, 60)}" in "${tried[0].id.name}"` : "";
  const reason = `no column holds the ids or names of the items in ${items.table.file}${like}.`;
  throw new InputError(`${reason} Check that the files belong together, and give the items first.`, {
    file: reviews.table.file,
  });
}

function nameScore(column: Profile): number {
  const { name, kind, uniqueness, meanLength, at } = column;
  const isWords = shareOf(column.cells, (cell) => /\p{L}{2}/u.test(cell)) >= 0.7;
  if (!isWords || column.personal || column.fault || kind === "url" || kind === "date" || uniqueness < 0.4) return 0;
  if (says(name, "id") || says(name, "address") || says(name, "owner")) return 0;
  const heading = bonus(column, "name", 2) + bonus(column, "entity", 0.5);
  if (heading < 2 && (meanLength > 100 || uniqueness < 0.8 || says(name, "hours") || (kind === "list" && at > 1)))
    return 0;
  return uniqueness + heading + (at <= 1 ? 0.5 : 0);
}

export function itemRoles({ table, columns }: Sample, join: Join | undefined): ItemRoles {
  const id = join?.id ?? best(columns, keyScore);
  if (!id) {
    const reason = "no column tells the rows apart. Give a table with one row for each item, and an id or a name.";
    throw new InputError(reason, { file: table.file });
  }
  const name = best(columns, nameScore);
  const url = best(columns, (column) => {
    const isOthers = says(column.name, "media") || says(column.name, "person");
    return column.kind === "url" && !isOthers && !column.fault && 1 + bonus(column, "ownSite", 1);
  });
  const unique = id.uniqueness === 1 ? "Every row has its own." : "Some rows lack one or repeat another's.";
  return {
    id: { column: id, reason: join ? `The reviews refer to items by it. ${unique}` : unique },
    name: choose(name, "Items are shown and searched by it."),
    url: choose(url, "It holds web addresses, which watches can follow."),
  };
}

export function reviewRoles({ table, columns }: Sample, { item, share }: Join): ReviewRoles {
  const free = columns.filter((column) => column !== item && !column.personal && !column.nameless);
  const take = (score: (column: Profile) => number | false) => {
    const column = best(free, score);
    if (column) free.splice(free.indexOf(column), 1);
    return column;
  };
  const text = take((column) => {
    if (["number", "date", "url", "boolean"].includes(column.kind) || says(column.name, "id")) return 0;
    const written = (column.meanLength * column.filled) / column.cells.length;
    return written * (1 + bonus(column, "reviewText", 2)) * (says(column.name, "reply") ? 0.05 : 1);
  });
  if (!text) throw new InputError("no column holds the reviews' text", { file: table.file });
  const id = take((column) => says(column.name, "reviewId") && column.uniqueness >= 0.1 && column.uniqueness);
  const date = take((column) => column.kind === "date" && !says(column.name, "reply") && 1 + bonus(column, "date", 1));
  const title = take((column) => says(column.name, "reviewTitle") && !says(column.name, "entity") && column.filled);
  const rating = take((column) => {
    const numbers = knownNumbers(column);
    const isScale = numbers.length > 0 && numbers[0] >= 0 && (numbers.at(-1) as number) <= 100;
    const overall = /overall/i.test(column.name) ? 1 : 1 / wordsOf(column.name).length;
    return isScale && says(column.name, "reviewRating") && !/helpful|useful|count/i.test(column.name) && overall;
  });
  return {
    item: { column: item, reason: `${percent(share)} of the sampled reviews find their item by it.` },
    text: { column: text, reason: `It holds the most writing: ${Math.round(text.meanLength)} characters on average.` },
    id: choose(id, "A review that repeats counts once, and items that share their reviews are known as variants."),
    date: choose(date, "Add `since: 2024-01-01` to leave out older reviews."),
    title: choose(title, "It is read with the text."),
    rating: choose(rating, "The reviewer's rating helps to learn which words are praise in this market."),
  };
}
