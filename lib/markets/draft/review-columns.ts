/* What each column of a table of reviews is for, and which of those choices are close calls. */

import { parseRating } from "../indexing/read-reviews/ratings.ts";
import { joinDate, parseDate } from "../tables/index.ts";
import { wordsOf } from "./headings.ts";
import type { Sample } from "./pile.ts";
import { shareOf, spread } from "./profile.ts";
import { assignRoles } from "./roles/assign.ts";
import { isFixedBy } from "./roles/features.ts";
import { choiceOf, type Option, type Settings, SURE, settled, weigh } from "./roles/questions.ts";
import { byPosition, type Column, chanceOf, IDENTITY, ITEM_ROLES, playing, type Role, WRITING } from "./roles/roles.ts";
import type { Question } from "./schema.ts";

export const REVIEW_KEYS = [
  "item",
  "text",
  "liked",
  "disliked",
  "title",
  "id",
  "date",
  "asOf",
  "rating",
  "reviewer",
] as const;

type ReviewKey = (typeof REVIEW_KEYS)[number];

export interface ReviewLayout extends Sample {
  /** Without any writing, the table is not one of reviews. */
  chosen: Record<ReviewKey, Column[]>;
  /** For each sampled row, its item as the row names it. */
  keys: string[];
  /** The columns that are the item's, which its reviews only repeat. */
  own: Column[];
  questions: Question[];
}

export interface Known {
  set: Settings;
  /** The column that finds its items in a catalogue or a market, or none where the files' names do. */
  item?: Column[];
  /** Files from different sources may share their items' names, though not their ids. */
  byName?: boolean;
}

const SIDES = ["text", "liked", "disliked"] as const;
/** A question about the item also offers this many columns that the scorer took for something else. */
const LONG_SHOTS = 3;

const ASKED = {
  item: ["Which column names what is reviewed?", "none: each file is one item"],
  rating: ["Which column is the reviewer's overall rating?", "none: there are no ratings"],
  date: ["Which column says when a review was written?", "none: there are no dates"],
  writing: ["Which columns hold what reviewers wrote?", "none"],
};

/** Whether two columns nearly always read the same. */
const agreeBy = (read: (cell: string) => unknown) => (a: Column, b: Column) =>
  shareOf(spread([...a.cells.keys()], 100), (row) => Object.is(read(a.cells[row]), read(b.cells[row]))) > 0.9;

const isPreviewOf = (whole: Column, part: Column): boolean =>
  part.meanLength > 40 && whole.meanLength > part.meanLength && agreeBy((cell) => cell.slice(0, 40))(whole, part);

/** An id and a name go together even where two branches share the name. Two names must match one to one. */
function isSameItem(a: Column, b: Column): boolean {
  const fixed = [isFixedBy(a.cells, b), isFixedBy(b.cells, a)].filter((is) => is !== false).length;
  const [fewer, more] = [a.distinct, b.distinct].sort((x, y) => x - y);
  return fixed >= 1 && (a.role !== b.role ? fewer >= more / 3 : fewer >= 0.9 * more);
}

/** The ways in which the reviews could name their items, each by its finest column. */
export function itemOptions({ columns, tables }: Sample, byName = false): Option[] {
  const able = columns.filter(
    ({ filled, cells, meanLength, role }) => filled > cells.length / 2 && meanLength <= 300 && !WRITING.includes(role),
  );
  const chanceFor = (column: Column) => chanceOf(column, IDENTITY) + column.chances.brand / 2;
  // A column with one value changes no answer, so it only counts where it is sure and alone.
  const varies = able.some((column) => column.distinct > 1 && chanceFor(column) > 0.5);
  const candidates = able.filter(
    (column) => column.distinct > 1 || (!varies && chanceFor(column) > (tables.length > 1 ? 0.95 : SURE)),
  );
  return weigh("item", candidates, chanceFor, isSameItem).map(({ columns: alike, chance }) => {
    const order: Role[] = byName ? ["url", "id", "name"] : ["url", "name", "id"];
    const isFirstOfRole = (column: Column) => column === alike.find(({ role }) => role === column.role);
    const sure = alike.filter((column, at) => at === 0 || (chanceFor(column) > 0.5 && isFirstOfRole(column)));
    const [key] = sure.sort((a, b) => b.distinct - a.distinct || order.indexOf(b.role) - order.indexOf(a.role));
    const splitsNames = ({ cells, meanLength, filled, distinct }: Column) =>
      meanLength > 12 &&
      filled === cells.length &&
      distinct > key.distinct &&
      distinct < filled / 2 &&
      isFixedBy(cells, key);
    const address = key?.role === "name" ? playing(columns, "address").find(splitsNames) : undefined;
    return { columns: [key ?? [], address ?? []].flat(), chance };
  });
}

/** The columns of a date that is split into its year, its month and perhaps its day. */
function dateParts(columns: readonly Column[]): Column[] {
  const parts = (["year", "month", "day"] as const).map((field) => {
    const names = ["en", "es", "fr", "de", "pt", "it", "nl"].map((language) =>
      new Intl.DisplayNames(language, { type: "dateTimeField" }).of(field)?.toLowerCase(),
    );
    return columns.find(({ name, role }) => role === field || names.includes(wordsOf(name).at(-1)));
  });
  const found = parts[0] && parts[1] ? parts.flatMap((column) => column ?? []) : [];
  const isDate = (row: number) => parseDate(joinDate(found.map(({ cells }) => cells[row]))).dayFirst;
  return shareOf(spread([...(found[0]?.cells.keys() ?? [])], 100), isDate) > 0.5 ? found : [];
}

export function readReviews(sample: Sample, { set, item, byName }: Known): ReviewLayout {
  const { tables, drawn } = sample;
  const columns = assignRoles(sample.columns, true);
  const given = new Map(REVIEW_KEYS.map((key) => [key, settled(set, `reviews.${key}`, tables, columns)]));
  const taken = new Set([...given.values()].flatMap((named) => named ?? []));
  const free = (...roles: Role[]) => playing(columns, ...roles).filter((column) => !taken.has(column));
  const untaken = () => columns.filter((column) => !taken.has(column));
  const chosen = {} as ReviewLayout["chosen"];
  const questions: Question[] = [];

  function choose(key: ReviewKey, guess: Column[]): void {
    chosen[key] = given.get(key) ?? guess;
    for (const column of chosen[key]) taken.add(column);
  }
  function ask(key: ReviewKey, [text, none]: string[], answers: Column[][]): void {
    // The first choice is the default, and to have no column loses the most if it is wrong.
    const choices = answers
      .toSorted((a, b) => Number(a.length === 0) - Number(b.length === 0))
      .map((answer) => choiceOf(answer, none));
    if (!given.get(key)) questions.push({ key: `reviews.${key}`, file: tables[0].file, text, choices });
  }
  function decide(key: "item" | "rating" | "date", options: Option[], longShots: Column[] = []): void {
    const answers = options.map((option) => option.columns);
    const others = longShots.filter((column) => !answers.flat().includes(column)).map((column) => [column]);
    if (options[0].chance < SURE) ask(key, ASKED[key], [...answers, ...others.slice(0, LONG_SHOTS)]);
    choose(key, answers[0]);
  }
  function decideBy(role: "rating" | "date", read: (cell: string) => unknown, otherwise: Column[]): void {
    const options = weigh(role, untaken(), ({ chances }) => chances[role], agreeBy(read));
    for (const option of options) option.columns = option.columns.length > 0 ? option.columns.slice(0, 1) : otherwise;
    decide(role, options);
  }

  const labels = free("attribute", "kind", "brand").filter(
    ({ distinct, shapes }) => distinct > 1 && shapes.words > 0.5,
  );
  const known = item?.map(({ at }) => columns[at]);
  decide(
    "item",
    known ? [{ columns: known, chance: 1 }] : itemOptions({ ...sample, columns: untaken() }, byName),
    labels,
  );
  const doubt = (column: Column) => Math.abs(chanceOf(column, [...WRITING, "title"]) - 0.5);
  const [unclear] = untaken().filter((column) => doubt(column) < 0.15 && column.filled > drawn.length / 10);
  for (const column of free(...WRITING))
    if (free(...WRITING).some((other) => isPreviewOf(other, column))) column.role = "copy";
  // Beside one person's sure rating, the only writing is their review, whatever it speaks of.
  const [aside] = free(...WRITING).length === 0 && free("rating")[0]?.chances.rating > 0.9 ? free("aside") : [];
  if (aside) aside.role = "text";
  for (const key of SIDES) choose(key, free(key).sort(byPosition));
  if (unclear && unclear.chances.title < chanceOf(unclear, WRITING)) {
    const [key] = SIDES.toSorted((a, b) => unclear.chances[b] - unclear.chances[a]);
    const others = chosen[key].filter((column) => column !== unclear);
    ask(key, ASKED.writing, [chosen[key], chosen[key].includes(unclear) ? others : [...others, unclear]]);
  }
  choose("title", free("title"));
  // Where variants share their reviews, a review's id repeats as an item's does, but the item is known by now.
  const ids = untaken().filter(
    ({ chances, distinct }) => chances.reviewId > 0.2 && distinct > (chosen.item[0]?.distinct ?? 0),
  );
  choose("id", [...free("reviewId"), ...ids.filter(({ role }) => role === "id")].slice(0, 1));

  const parts = dateParts(untaken());
  const ages = free("asOf").length > 0 || set["reviews.asOf"] ? free("age").slice(0, 1) : [];
  decideBy("date", (cell) => parseDate(cell).dayFirst, parts.length > 0 ? parts : ages);
  choose("asOf", chosen.date[0]?.shapes.age > 0 ? free("asOf") : []);
  // With one row for each item, a 4.2 beside a count of ratings is their average.
  const isPerItem = chosen.item[0]?.distinct > 0.7 * drawn.length && free("fame").length > 0;
  for (const column of isPerItem ? free("rating") : []) {
    if (column.numbers?.values.some((mark) => mark % 0.5 > 0) && !column.numbers.values.some((mark) => mark > 5))
      taken.add(column);
  }
  decideBy("rating", parseRating, free("recommends").slice(0, 1));
  // An id or a link tells people apart better than a name does.
  const people = free("reviewer").filter(({ filled, distinct }) => filled > drawn.length / 2 && distinct > filled / 10);
  choose(
    "reviewer",
    people.sort((a, b) => a.shapes.titleCase - a.shapes.digits - b.shapes.titleCase + b.shapes.digits).slice(0, 1),
  );

  const keys = drawn.map(
    ({ cells, origin }) =>
      chosen.item.map(({ at }) => cells[at]).join(" ") || (chosen.item.length > 0 ? "" : `file ${origin}`),
  );
  const mayBeOwn = free(...ITEM_ROLES, "attribute", "other").filter(({ filled }) => filled > 0);
  const own = mayBeOwn.filter((column) => isFixedBy(keys, column) ?? chanceOf(column, ITEM_ROLES) > 0.5);
  return { ...sample, columns, chosen, keys, own: own.sort(byPosition), questions };
}

export const hasWriting = ({ chosen }: ReviewLayout): boolean =>
  [chosen.text, chosen.liked, chosen.disliked].flat().length > 0;
