import { isRounded } from "../indexing/item-ids.ts";
import { bonus, type Choice, choose } from "./choice.ts";
import cellWords from "./data/cells.json" with { type: "json" };
import { says, wordsOf } from "./headings.ts";
import { best, type ColumnProfile, shareOf, someOf } from "./profile.ts";
import type { Sample } from "./sample.ts";
import { headsWriting, isProse, isStars, isTimeAgo, isVoiced, isWordedRating } from "./writing.ts";

/* Which column of some reviews says what they are of, where no catalogue does, and which columns are that item's own. */

const TRAIT = new RegExp(`^(?:${cellWords.trait})$`, "i");
const REGIONS = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const COUNTRIES = new Set(LETTERS.flatMap((one) => LETTERS.map((other) => REGIONS.of(one + other)?.toLowerCase())));

const NAMED = 3;
/** Below this the column is a guess, which the draft owns up to. */
const SURE = 1.5;
/** It takes this many pairs of rows of one item to show that a column is constant for it. */
const FEWEST_PAIRS = 3;

/** Whether `column` has one value for each key. Undefined where too few keys repeat to tell. */
function isConstantFor(keys: readonly string[], column: ColumnProfile): boolean | undefined {
  const last = new Map<string, string>();
  let [pairs, changes] = [0, 0];
  for (const [at, key] of keys.entries()) {
    const cell = column.cells[at];
    if (!key || !cell) continue;
    if (last.has(key)) pairs++;
    if ((last.get(key) ?? cell) !== cell) changes++;
    last.set(key, cell);
  }
  // A column that is "yes" nine times in ten seldom changes by chance either.
  const byChance =
    column.kind === "list" ? 1 : 1 - column.counts.reduce((sum, [, count]) => sum + (count / column.filled) ** 2, 0);
  if (changes > 0.1 * Math.max(0, byChance) * pairs) return false;
  return pairs >= FEWEST_PAIRS ? true : undefined;
}

const isOfPerson = ({ name, personal }: ColumnProfile): boolean => personal || says(name, "person");

/** `hotel`, `Hotel_Name` and `placeId` say what is reviewed. `product_category` does not, and `name` only may. */
function headingScore({ name }: ColumnProfile): number {
  const words = wordsOf(name);
  const isLabel = (word: string) =>
    /^(?:url|link|domain|reviewed|display|page|unit|info|details|of|the)$/.test(word) ||
    says(word, "id") ||
    says(word, "name");
  if (
    says(name, "entity") &&
    words.filter((word) => !isLabel(word) && !says(word, "entity") && !(word === "review" && words[0] === word))
      .length <= Number(words[0] === "location")
  ) {
    return NAMED;
  }
  if (says(name, "aboutReview") || says(name, "address") || says(name, "kind") || says(name, "review")) return -NAMED;
  return says(name, "id") || says(name, "name") || words.every(isLabel) || says(name, "owner") ? 1 : 0;
}

function canNameItems(column: ColumnProfile): boolean {
  const { kind, name, filled, cells, meanLength } = column;
  const isCode = kind === "number" && headingScore(column) > 0 && !isStars(column) && !cells.some(isRounded);
  if (
    !isCode &&
    !["category", "list", "label", "url"].includes(kind) &&
    !(kind === "text" && headingScore(column) === NAMED)
  )
    return false;
  if (filled < 0.8 * cells.length || meanLength > 300 || column.nameless || isOfPerson(column)) return false;
  return (
    !says(name, "media") &&
    !says(name, "rowNumber") &&
    (!headsWriting(name) || says(name, "entity")) &&
    !says(name, "date")
  );
}

/** The share of the rows whose value no other row has. Reviewers are mostly so, and items mostly not. */
function loneShare({ cells }: ColumnProfile): number {
  const counts = new Map<string, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return shareOf(cells, (cell) => counts.get(cell) === 1);
}

const distinctIn = ({ cells }: ColumnProfile): number => new Set(cells.filter(Boolean)).size;

/** Reviews name their own item more than they name the others. */
function isSpokenOf({ cells }: ColumnProfile, writing: readonly ColumnProfile[]): boolean {
  const keywords = new Map([...new Set(cells)].slice(0, 50).map((value) => [value, wordsOf(value)[0] ?? ""]));
  let [own, others] = [0, 0];
  for (const [at, cell] of cells.entries()) {
    if (at % Math.ceil(cells.length / 1000) !== 0) continue;
    const words = new Set(writing.flatMap((column) => wordsOf(column.cells[at])));
    for (const [value, keyword] of keywords) {
      if (words.has(keyword)) value === cell ? own++ : others++;
    }
  }
  return own >= 3 && own > 3 * others;
}

/** Under any heading, links may lead to the items' own pages. Those that differ only in digits or queries may not. */
function linksToItems(column: ColumnProfile, files: number): boolean {
  if (column.kind !== "url") return false;
  const pages = new Set(column.cells.filter(Boolean).map((cell) => cell.replace(/\d+|[?#].*/g, "")));
  return pages.size > files && pages.size === distinctIn(column);
}

function itemScore(
  column: ColumnProfile,
  { columns, drawn, tables }: Sample,
  writing: readonly ColumnProfile[],
): number {
  const { cells, kind } = column;
  // A "Place" is as often where the reviewer lives, so its cells must show that it is the item.
  const isPlace = /^places?$/i.test(column.name);
  const heading = isPlace ? 0.5 : Math.max(headingScore(column), linksToItems(column, tables.length) ? 0 : -NAMED);
  const values = distinctIn(column);
  const plain = heading - (kind === "url" ? 0.5 : 0);
  if (heading < NAMED) {
    if (isWordedRating(column) || isTimeAgo(column)) return 0;
    const isTrait = shareOf(someOf(column), (cell) => TRAIT.test(cell) || COUNTRIES.has(cell.toLowerCase())) > 0.7;
    if (heading < 0 || isTrait || loneShare(column) > 0.5 || (heading === 0 && writing.includes(column))) return 0;
  }
  if (values === 1) return heading > 0 && (tables.length === 1 || heading === NAMED) ? plain + 0.5 : 0;
  const changes = cells.filter((cell, at) => at > 0 && cell !== cells[at - 1]).length;
  const signs = [
    columns.some((other) => other !== column && other.counts.length > 1 && isConstantFor(cells, other)),
    // Scrapers go item by item.
    changes < Math.min(1.5 * values * tables.length, cells.length / 2),
    tables.length > 1 &&
      isConstantFor(
        drawn.map(({ origin }) => `file ${origin}`),
        column,
      ),
    isSpokenOf(
      column,
      writing.filter((other) => other !== column),
    ),
  ];
  if (isPlace && !signs.some(Boolean) && columns.some((other) => isOfPerson(other) || /^name$/i.test(other.name)))
    return 0;
  // "Great app" heads many reviews, but unlike a film's title it judges, or stands among titles that are used once.
  const isHeadline = isVoiced(column) || (!signs.some(Boolean) && loneShare(column) > 0.05);
  const mayHead = heading < NAMED && says(column.name, "reviewTitle");
  if (mayHead && isHeadline) return 0;
  if (mayHead && !signs.some(Boolean)) return SURE - 0.5;
  return plain + 0.5 + signs.filter(Boolean).length;
}

export interface ItemColumn {
  item: Choice;
  /** The column of names, which may be the same. */
  name?: ColumnProfile;
  isSure: boolean;
}

/** Of a brand and its products, or a chain's name and its branches' ids, the items are the finer. */
function finest(first: ColumnProfile, scores: Map<ColumnProfile, number>): ColumnProfile {
  const isFiner = (column: ColumnProfile) =>
    headingScore(column) > 0 &&
    column.kind !== "url" &&
    distinctIn(column) > distinctIn(first) &&
    isConstantFor(column.cells, first) !== false;
  return best([...scores.keys()], (column) => isFiner(column) && (scores.get(column) as number)) ?? first;
}

/** With `byName` the items go by their names, which files from different sources may share as they cannot share ids. */
export function findItemColumn(sample: Sample, byName: boolean): ItemColumn | undefined {
  const writing = sample.columns.filter(isProse);
  const scores = new Map(
    sample.columns.filter(canNameItems).map((column) => [column, itemScore(column, sample, writing)]),
  );
  const first = best([...scores.keys()], (column) => scores.get(column) as number);
  const isSure = first !== undefined && (scores.get(first) as number) >= SURE;
  if (!first || (!isSure && sample.tables.length > 1)) return undefined;

  const key = finest(first, scores);
  const isOwn = (column: ColumnProfile) => isConstantFor(key.cells, column) ?? headingScore(column) === NAMED;
  const alike = [...scores.keys()].filter(
    (column) => column === key || (isOwn(column) && distinctIn(column) >= distinctIn(key) / 2),
  );
  const isCode = ({ name, kind }: ColumnProfile) => says(name, "id") || kind === "number" || kind === "url";
  const isSite = (column: ColumnProfile) => shareOf(someOf(column), (cell) => /^\S+\.[a-z]{2,}$/.test(cell)) > 0.7;
  const name = best(
    alike,
    (column) =>
      !isCode(column) &&
      (column === key || headingScore(column) > 0) &&
      5 + bonus(column, "name", 3) + headingScore(column) - bonus(column, "owner", 3) - (isSite(column) ? 2 : 0),
  );
  const slug = alike.find((column) => /slug|handle/i.test(column.name) && headingScore(column) === NAMED);
  const isId = (column: ColumnProfile) =>
    says(column.name, "id") && !/slug|handle/i.test(column.name) && distinctIn(column) >= distinctIn(key);
  const id = best(alike, (column) => isId(column) && headingScore(column));
  const isNameEnough = name && distinctIn(name) >= distinctIn(key);
  const item = byName && isNameEnough ? name : (id ?? (isNameEnough ? name : key));

  const splitsNames = (column: ColumnProfile) =>
    says(column.name, "address") &&
    !isOfPerson(column) &&
    column.meanLength > 12 &&
    column.filled === column.cells.length &&
    distinctIn(column) > distinctIn(item) &&
    loneShare(column) < 0.5 &&
    isConstantFor(column.cells, item) &&
    1;
  const address = item === name ? best(sample.columns, (column) => splitsNames(column) || 0) : undefined;
  const reason = address
    ? "There is no table of items, so these name them. The second keeps namesakes apart."
    : "There is no table of items, so each of its values is one.";
  return { item: choose(address ? [item, address] : item, reason) as Choice, name: name ?? slug, isSure };
}

const OF_A_REVIEW = ["reviewRating", "reviewTitle", "reviewId", "rowNumber", "date"] as const;

function seemsOwn(column: ColumnProfile): boolean {
  const { name, kind } = column;
  if (headsWriting(name) || kind === "date" || isStars(column)) return false;
  if (says(name, "entity") || says(name, "description")) return true;
  const isOfTheVisit = says(name, "aboutReview") && !/^(?:category|categories|type|country)$/i.test(name);
  return !isOfTheVisit && !isProse(column) && !says(name, "name") && !OF_A_REVIEW.some((sense) => says(name, sense));
}

/** The columns that are the item's and not the review's. With one review for each item, only headings can tell. */
export function ownColumns({ columns }: Sample, keys: readonly string[]): ColumnProfile[] {
  const isOthers = ({ name, filled }: ColumnProfile) => filled === 0 || says(name, "person") || says(name, "reply");
  return columns.filter((column) => !isOthers(column) && (isConstantFor(keys, column) ?? seemsOwn(column)));
}
