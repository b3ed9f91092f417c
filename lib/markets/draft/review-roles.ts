import { InputError } from "../../core/errors.ts";
import { listed, quoted } from "../../core/wording.ts";
import { parseRating } from "../indexing/ratings.ts";
import { parseDate } from "../tables/index.ts";
import { bonus, type Choice, choose, type Roles } from "./choice.ts";
import { says, wordsOf } from "./headings.ts";
import { best, type ColumnProfile, knownNumbers, shareOf, someOf } from "./profile.ts";
import type { Sample } from "./sample.ts";
import { headsWriting, isProse, isReply, isStars, isTimeAgo, isWordedRating, polarityOf } from "./writing.ts";

export type ReviewRoles = Roles<
  "item" | "text" | "liked" | "disliked" | "title" | "id" | "date" | "rating" | "reviewer"
>;

export interface ReviewReading {
  roles: ReviewRoles;
  /** On each column of writing that is left out. */
  notes: string[];
}

const PREVIEW_LENGTH = 40;

function whyLeftOut(column: ColumnProfile, others: readonly ColumnProfile[]): string | undefined {
  if (isReply(column)) return "it holds the owner's replies";
  if (says(column.name, "otherProduct")) return "it speaks of other products";
  const holdsThroughout = (test: (at: number) => boolean) =>
    column.filled > column.cells.length / 2 && shareOf([...column.cells.keys()], test) > 0.9;
  const isCopyOf = (other: ColumnProfile) =>
    other !== column &&
    other.filled >= column.filled &&
    !isReply(other) &&
    !says(other.name, "translation") &&
    (says(column.name, "translation") ||
      (other.at < column.at && holdsThroughout((at) => column.cells[at] === other.cells[at])));
  const isWholeOf = (other: ColumnProfile) =>
    other.meanLength > column.meanLength &&
    column.meanLength > PREVIEW_LENGTH &&
    holdsThroughout((at) => other.cells[at].startsWith(column.cells[at].slice(0, PREVIEW_LENGTH)));
  const original = others.find((other) => isCopyOf(other) || isWholeOf(other));
  return original && `it repeats ${quoted(original.name)}`;
}

function isForAll(name: string): boolean {
  const isAspect = (word: string) =>
    !(["reviewRating", "review", "person"] as const).some((sense) => says(word, sense)) &&
    !/^(?:value|given|raw)$/.test(word);
  const words = wordsOf(name);
  return !words.some(isAspect) || (words.includes("overall") && words.length <= 3);
}

function ratingScore(column: ColumnProfile, isOwn: boolean): number {
  const { name, kind } = column;
  const cells = someOf(column);
  const isScale = shareOf(cells, (cell) => cell.length <= 40 && parseRating(cell) <= 100) >= 0.8;
  const isRowNumber = says(name, "rowNumber") && !/^column \d+$/.test(name);
  if (!isScale || kind === "date" || says(name, "average") || says(name, "id") || isRowNumber) return 0;
  // An item's average is the same in each of its rows, and seldom whole.
  if (isOwn && !cells.every((cell) => Number.isInteger(parseRating(cell)))) return 0;
  const filled = column.filled / column.cells.length;
  if (!says(name, "reviewRating")) {
    if (isWordedRating(column) && !isOwn) return 0.3;
    if (/^(?:voted.?up|recommend(?:ed|ation)?)$|likely.*recommend|satisf|^nps$/i.test(name)) return 0.1;
    // A count of votes has many zeros, and stars have none.
    const isCount = shareOf(cells, (cell) => cell === "0") > 0.1;
    return isStars(column) &&
      !isCount &&
      !isOwn &&
      filled > 0.9 &&
      !says(name, "aboutReview") &&
      !says(name, "popularity")
      ? 0.2
      : 0;
  }
  const isTheirs = says(name, "review") || says(name, "person");
  return (filled * (isForAll(name) ? 4 : 1) + (isTheirs ? 0.5 : 0)) * (isOwn ? 0.1 : 1) - bonus(column, "entity", 2);
}

/** An id, or else a name that tells people apart. */
function reviewerScore({ name, kind, uniqueness, filled, cells }: ColumnProfile): number {
  if (filled < cells.length / 2 || uniqueness < 0.1 || says(name, "media") || /owner|host|seller|staff/i.test(name))
    return 0;
  const rest = wordsOf(name).filter(
    (word) => !says(word, "person") && !says(word, "review") && !/^(?:display|steam|full)$/.test(word),
  );
  const what = rest.join(" ");
  if (!says(name, "person")) return /^(?:name|nombre|nom|naam)$/.test(what) ? 0.5 : 0;
  if (/^(?:steam)?(?:id|uid|uuid)$/.test(what)) return 3;
  return kind === "url" ? 2 : kind !== "number" && /^(?:name|title|)$/.test(what) ? 1 : 0;
}

/** The columns of a date that is split into its year, its month and perhaps its day. */
function dateParts(columns: readonly ColumnProfile[]): ColumnProfile[] {
  const isWithin = (column: ColumnProfile, least: number, most: number) =>
    column.kind === "number" &&
    knownNumbers(column).every((part) => Number.isInteger(part) && part >= least && part <= most);
  const isNamedMonth = (column: ColumnProfile) =>
    shareOf(someOf(column), (cell) => !/\d/.test(cell) && parseDate(`${cell} 2000`).dayFirst) > 0.9;
  const year = columns.find(
    (column) => says(column.name, "year") && !says(column.name, "entity") && isWithin(column, 1990, 2100),
  );
  const month = columns.find(
    (column) => says(column.name, "month") && (isWithin(column, 1, 12) || isNamedMonth(column)),
  );
  const day = columns.find(
    (column) => says(column.name, "day") && !/week/i.test(column.name) && isWithin(column, 1, 31),
  );
  return year && month ? [year, month, ...(day ? [day] : [])] : [];
}

/** `own` are the item's columns, which a review only repeats. */
export function reviewRoles(
  { table, columns }: Sample,
  item: Choice | undefined,
  own: readonly ColumnProfile[],
): ReviewReading {
  const free = columns.filter((column) => column.filled > 0 && !column.nameless && !item?.columns.includes(column));
  const take = (score: (column: ColumnProfile) => number | false, mayBeOwn = false) => {
    const column = best(free, (one) => (mayBeOwn || !own.includes(one)) && score(one));
    if (column) free.splice(free.indexOf(column), 1);
    return column;
  };

  // Reviews that happen to agree are still reviews.
  const written = free.filter(isProse);
  const varying = written.filter((column) => !own.includes(column) || headsWriting(column.name));
  const prose = varying.length > 0 ? varying : written;
  const isTitle = (column: ColumnProfile) =>
    says(column.name, "reviewTitle") &&
    !says(column.name, "entity") &&
    !says(column.name, "person") &&
    column.meanLength < 150 &&
    !/job/i.test(column.name);
  const hasBody = prose.some((column) => !isTitle(column) && !isReply(column));
  const title = take((column) => hasBody && isTitle(column) && !column.personal && column.filled);
  const writing = prose.filter((column) => column !== title);
  const leftOut = new Map(writing.map((column) => [column, whyLeftOut(column, writing)]));
  let kept = writing.filter((column) => !leftOut.get(column));
  // In a survey, the customers' own words are the response.
  if (kept.length === 0) kept = writing.slice(0, 1);
  if (kept.length === 0) throw new InputError("no column holds the reviews' text", { file: table.file });
  const side = (polarity?: "liked" | "disliked") => kept.filter((column) => polarityOf(column) === polarity);

  const id = take(
    (column) =>
      says(column.name, "reviewId") && column.uniqueness >= 0.1 && column.uniqueness + bonus(column, "review", 1),
  );
  const date = take((column) => {
    if (
      column.kind !== "date" ||
      says(column.name, "reply") ||
      /scrape|crawl|fetch|since|joined/i.test(column.name.replace(/since.epoch/i, ""))
    )
      return 0;
    const filled = column.filled / column.cells.length;
    return (
      4 * filled +
      bonus(column, "date", 1) +
      bonus(column, "review", 1) -
      bonus(column, "otherDate", 2.5) -
      bonus(column, "person", 9) -
      (own.includes(column) ? 3 : 0)
    );
  }, true);
  const dated = date ? [date] : dateParts(free.filter(({ name }) => !says(name, "person")));
  const ago = dated.length === 0 ? free.find((column) => isTimeAgo(column) && !isReply(column)) : undefined;
  // With one row for each item, only its count of ratings shows that 4.2 is their average.
  const isPerItem = item?.columns.every(({ uniqueness }) => uniqueness > 0.7) ?? false;
  const isAveraged = isPerItem && columns.some(({ name, kind }) => kind === "number" && says(name, "popularity"));
  const isItems = (column: ColumnProfile) =>
    own.includes(column) || (isAveraged && !says(column.name, "person") && !says(column.name, "review"));
  const scoreOf = (column: ColumnProfile) =>
    kept.includes(column) || dated.includes(column) ? 0 : ratingScore(column, isItems(column));
  // Marks for the seats, the food and the crew stand side by side, and none of them is for the whole.
  const marks = free.filter((column) => scoreOf(column) > 0 && isStars(column) && !isForAll(column.name));
  const isAspect = (column: ColumnProfile) => marks.length > 2 && marks.includes(column);
  const rating = take((column) => scoreOf(column) / (isAspect(column) ? 100 : 1), true);
  const reviewer = take((column) => !kept.includes(column) && reviewerScore(column));

  const reasons = [...leftOut].flatMap(([column, why]) =>
    why && !kept.includes(column) ? `${quoted(column.name)}, as ${why}` : [],
  );
  return {
    roles: {
      item,
      text: choose(side(), "What the reviewers wrote."),
      liked: choose(side("liked"), "What it mentions counts as praise."),
      disliked: choose(side("disliked"), "What it mentions counts as a complaint."),
      title: choose(title, "It is read with the text."),
      id: choose(id, "A review that repeats counts once, and items that share their reviews are known as variants."),
      date: choose(dated, "Trends go by it. Add `since: 2024-01-01` to leave out older reviews."),
      rating: choose(rating, "The reviewer's own rating."),
      reviewer: choose(reviewer, "Only to count the reviewers that two items share. No name is indexed or shown."),
    },
    notes: [
      ...(reasons.length > 0
        ? [`Writing that is not read: ${listed(reasons)}. To read it, add it to \`reviews.text\`.`]
        : []),
      ...(rating && isAspect(rating)
        ? [`No column is an overall rating, so ${quoted(rating.name)} stands in. Check \`reviews.rating\`.`]
        : []),
      ...(ago
        ? [`There are no trends: ${quoted(ago.name)} counts back from a day that the file does not give. Export dates.`]
        : []),
    ],
  };
}
