/* What a draft tells its user: the use of each column, and notes on what is left out. */

import { counted, listed, quoted } from "../../core/wording.ts";
import { type PassedOver, parseDate, type Table } from "../tables/index.ts";
import type { Verdict } from "./column-features.ts";
import type { Sample } from "./pile.ts";
import { knownNumbers } from "./profile.ts";
import type { ReviewLayout } from "./review-columns.ts";
import { byPosition, type Column, isPrivate, playing } from "./roles/roles.ts";
import type { DraftTable } from "./schema.ts";

const ROWS_SHOWN = 5;
const FILES_NAMED = 10;

/** The comment on each key that a draft may write, by section. */
export const REASONS: Record<string, Record<string, string>> = {
  items: {
    id: "It tells the items apart. Any further column keeps namesakes apart.",
    name: "Items are shown and searched by it.",
    url: "It holds URLs, which watches can follow.",
    about: "Free text on what an item is. Close rivals are described alike.",
    brand: "Lists show it beside each name.",
    repeats: "Some items have several rows. They are joined, and where they disagree the first counts.",
    variantsByName: "Several names differ only in colour, size or carrier. Such a product takes one place in a list.",
  },
  reviews: {
    item: "It says which item a review is of.",
    text: "What the reviewers wrote.",
    liked: "What it mentions counts as praise.",
    disliked: "What it mentions counts as a complaint.",
    title: "It is read with the text.",
    id: "A review that repeats counts once, and items that share their reviews are known as variants.",
    date: "Trends go by it. Add `since: 2024-01-01` to leave out older reviews.",
    asOf: 'Dates such as "3 months ago" are counted back from it.',
    rating: "The reviewer's own rating.",
    reviewer: "Only to count the reviewers that two items share. No name is indexed or shown.",
    attributes: "Answers can be filtered and split by these.",
    marks: "The reviewers' own marks, by topic.",
  },
};

/** The words round a date may name the reviewer. */
const shown = ({ kind }: Column, cell: string): string =>
  kind === "date" && /\p{L} \p{L}+ \p{L}/u.test(cell) ? (parseDate(cell).dayFirst ?? "") : cell.slice(0, 60);

/** `uses` gives the reason for each column that the definition names, other than as a feature. */
export function describeTable(
  sample: Sample,
  all: readonly Table[],
  uses: ReadonlyMap<string, string>,
  verdicts: readonly Verdict[] = [],
): DraftTable {
  const columns = sample.columns.map((column) => {
    const verdict = verdicts.find((one) => one.column === column);
    const use = verdict?.included ? verdict.reason : uses.get(column.name);
    // A column of a review that nothing explains may hold reviewers' names.
    const isUnexplained = !use && !verdict && ["label", "text"].includes(column.kind);
    const isHidden = isUnexplained || (isPrivate(column) && use !== REASONS.reviews.item && use !== REASONS.items.name);
    const numbers = isHidden ? [] : knownNumbers(column);
    return {
      name: column.name,
      kind: column.kind,
      filled: column.filled,
      distinct: column.counts.length,
      examples: isHidden ? [] : column.counts.slice(0, 3).flatMap(([value]) => shown(column, value) || []),
      cells: isHidden ? [] : column.cells.slice(0, ROWS_SHOWN).map((cell) => shown(column, cell)),
      min: numbers.at(0),
      max: numbers.at(-1),
      unit: column.numbers?.unit?.symbol,
      used: use !== undefined,
      reason: use ?? verdict?.reason ?? (isHidden ? "personal details" : "not needed"),
      feature: verdict?.feature,
    };
  });
  const tables = sample.tables.map((table) => all.indexOf(table));
  return { file: sample.table.file, tables, rows: sample.rows, sampled: sample.drawn.length, columns };
}

export function reviewNotes({ columns, chosen }: ReviewLayout): string[] {
  const why = {
    copy: "it repeats the text",
    reply: "it holds the owner's replies",
    aside: "it speaks of something else",
  };
  const unread = playing(columns, "copy", "reply", "aside").filter(
    (column) => !Object.values(chosen).flat().includes(column),
  );
  const reasons = unread
    .sort(byPosition)
    .map(({ name, role }) => `${quoted(name)}, as ${why[role as keyof typeof why]}`);
  const [age] = chosen.date.length > 0 ? [] : playing(columns, "age");
  return [
    reasons.length > 0 && `Writing that is not read: ${listed(reasons)}. To read it, add it to \`reviews.text\`.`,
    age &&
      `There are no trends: ${quoted(age.name)} counts back from a day that the file does not give. Give the day with --set reviews.asOf=2025-01-31.`,
  ].flatMap((note) => note || []);
}

export function itemNotes(
  columns: readonly Column[],
  verdicts: readonly Verdict[],
  spellings: Record<string, string[]>,
): string[] {
  const [currency] = playing(columns, "currency");
  const quotes = playing(columns, "aside").filter(({ name }) => /review/i.test(name));
  const [first, ...more] = Object.entries(spellings).map(([name, others]) =>
    listed([name, ...others.slice(0, 2)].map((one) => quoted(one))),
  );
  const others = more.length > 0 ? `, as may ${counted(more.length, "more set")} of names` : "";
  return [
    currency?.distinct > 1 &&
      `${quoted(currency.name)} holds several currencies, and prices are not converted. Use one.`,
    ...verdicts.map(
      ({ column, reason }) =>
        reason === "unreadable" &&
        `The column ${quoted(column.name)} is left out until it is put right: ${column.fault}`,
    ),
    ...quotes.map(
      ({ name }) => `Writing that is not read: ${quoted(name)}. To read it, give a table with one row for each review.`,
    ),
    first &&
      `${first} may be one item${others}. To merge them, copy them from the end of the market file to \`items.merge\`.`,
  ].flatMap((note) => note || []);
}

export function leftOutNotes(passedOver: readonly PassedOver[]): string[] {
  return [...new Set(passedOver.map(({ reason }) => reason))].slice(0, FILES_NAMED).map((why) => {
    const files = passedOver.flatMap(({ file, reason }) => (reason === why ? file : []));
    const more = files.length > FILES_NAMED ? [`${files.length - FILES_NAMED} more`] : [];
    return `Left out: ${listed([...files.slice(0, FILES_NAMED), ...more])} (${why.replace(/\.$/, "")}).`;
  });
}
