/* Which of an item's columns are features, of what type, and which way customers prefer them. */

import { conversion } from "../../core/units.ts";
import { counted } from "../../core/wording.ts";
import { formatNumber } from "../engine/format.ts";
import { meaningOfZero } from "../indexing/read-items/zero-prices.ts";
import type { Domain, FeatureDefinition } from "../market-file/definition.ts";
import { findVocabularyFeature, type VocabularyFeature } from "../reviews/index.ts";
import { areStrays, PRICE_SIGNS, parseNumber, priceLevel } from "../tables/index.ts";
import { splitUnit, wordsOf } from "./headings.ts";
import { MAX_COLUMN_FEATURES } from "./limits.ts";
import { type ColumnProfile, knownNumbers } from "./profile.ts";
import { SURE } from "./roles/questions.ts";
import type { Column, Role } from "./roles/roles.ts";
import { type Direction, readMeasure } from "./roles/scorer.ts";

/** What is made of one column of the items. */
export interface Verdict {
  column: Column;
  /** The feature that it is, or would be if the user put it in. */
  feature?: { name: string; definition: FeatureDefinition };
  included: boolean;
  reason: string;
}

export interface Context {
  domain: Domain | undefined;
  hasReviews: boolean;
  /** The way that the reviews show customers to prefer a number. */
  directionInReviews(column: Column): Direction;
}

const MAX_CATEGORIES = 1000;
const UNLIMITED = /^(?:unlimited|unbegrenzt|illimitée?s?|ilimitad[oa]s?|illimitat[oi]|onbeperkt|∞)$/i;
/** What a heading puts round the words that a review would use: `has_pool`, `distance to station`. */
const FILLER = /^(?:has|is|free|included|available|allowed|num|number|of|distance|dist|to|from)$/;
/** Each runs from the worst to the best. */
const GRADES = [
  "terrible,very poor,bad,poor,fair,average,ok,good,very good,great,excellent,like new,new",
  "very hard,difficult,hard,moderate,medium,easy,very easy",
  "bronze,silver,gold,platinum",
  "luxury,very expensive,expensive,mid-range,moderate,inexpensive,cheap,budget",
];
/** Each runs from the least to the most, and is a scale only where the heading says which is better. */
const AMOUNTS = [
  "very low,low,medium,moderate,high,very high",
  "tiny,small,medium,large,extra large,huge",
  "g,f,e,d,c,b,a,a+,a++,a+++",
];

const NO_FEATURE: Partial<Record<Role, string>> = {
  personal: "personal details",
  fame: "counts of reviews, which nobody asks for",
  score: "ratings, which repeat what the reviews say",
  ...Object.fromEntries(
    ["town", "address", "lat", "lon"].map((role) => [role, "addresses and places, which belong in the scope"]),
  ),
};

const knownAs = (column: ColumnProfile, domain: Domain | undefined): VocabularyFeature | undefined =>
  findVocabularyFeature(domain, splitUnit(column.name).words.join(" ")) ?? findVocabularyFeature(domain, column.name);

/** The levels, from the worst to the best, of a column whose values are a familiar scale. */
function levelsOf(column: Column, better: Direction): (string | number)[] | undefined {
  const values = column.counts.map(([value]) => value);
  if (/\bstars?\b/.test(wordsOf(column.name).join(" ")) && values.every((value) => /^[1-5]([.,]0+)?$/.test(value)))
    return [1, 2, 3, 4, 5];
  if (values.every((value) => PRICE_SIGNS.test(value))) {
    const signs = Array.from({ length: Math.ceil(Math.max(4, ...values.map(priceLevel))) }, (_, at) =>
      values[0][0].repeat(at + 1),
    );
    return [...signs, ...values.filter((value) => /[-–]/.test(value))].sort((a, b) => priceLevel(b) - priceLevel(a));
  }
  if (values.length < 2 || values.length > 40) return undefined;
  // `500MB`, `5GB` and `Unlimited`, in that order.
  const unit = values.map((value) => parseNumber(value)?.unit).find(Boolean);
  const size = (value: string, number = parseNumber(value)) =>
    UNLIMITED.test(value)
      ? Number.MAX_VALUE
      : Number(number?.value) * Number(unit && number?.unit ? conversion(number.unit, unit) : 1);
  if (values.some((value) => UNLIMITED.test(value)) && !values.some((value) => Number.isNaN(size(value))))
    return values.sort((a, b) => size(a) - size(b));
  const rankIn = (scale: string, value: string) =>
    scale.split(",").indexOf(
      value
        .toLowerCase()
        .replace(/^\w+_level_/, "")
        .replaceAll("_", " "),
    );
  const scale = [...GRADES, ...(better === "unknown" ? [] : AMOUNTS)].find((one) =>
    values.every((value) => rankIn(one, value) >= 0),
  );
  const sign = scale && AMOUNTS.includes(scale) && better === "lower" ? -1 : 1;
  return scale ? values.sort((a, b) => sign * (rankIn(scale, a) - rankIn(scale, b))) : undefined;
}

function describe(column: Column, better: Direction): [FeatureDefinition, string] | undefined {
  const { name, kind, role, counts, placeholders: missing } = column;
  if (role === "personal" || column.nameless || kind === "empty") return undefined;
  const levels = levelsOf(column, better);
  if (levels) return [{ type: "ordinal", levels }, "A scale, listed from the worst to the best."];
  if (kind === "boolean") return [{ type: "binary" }, "Yes or no."];
  if (column.numbers) {
    const numbers = knownNumbers(column);
    const unit = column.numbers.unit ? undefined : splitUnit(name).unit?.replace(/^in /, "");
    const way = {
      higher: "more is taken to be better",
      lower: "less is taken to be better",
      unknown: "it is unclear which way is better, so it gets no advice",
    };
    const reason = `Numbers from ${formatNumber(numbers[0])} to ${formatNumber(numbers[numbers.length - 1])}; ${way[better]}.`;
    return [{ type: "numeric", better, ...(unit && { unit }), ...(missing && { missing }) }, reason];
  }
  if (column.fault || role === "price" || (kind !== "category" && kind !== "list" && role !== "kind")) return undefined;
  const examples = counts.slice(0, 3).map(([value]) => value.slice(0, 30));
  return [
    { type: "categorical" },
    `${kind === "list" ? "Lists drawn from" : "One of"} ${counts.length} values, such as ${examples.join(", ")}.`,
  ];
}

/** Why a column is no feature, if it is none. */
function objection(column: Column, { domain, hasReviews }: Context): string | undefined {
  const { role, kind, counts, filled, cells } = column;
  if (kind === "empty") return "empty";
  if (/^column \d+$/.test(column.name)) return "without a heading";
  // Rivals may be added to a market of one item, and are compared by its price and kind.
  if (role === "price" || role === "kind")
    return counts.length < 2 && cells.length > 1 ? "the same for every item" : undefined;
  const isKnown = role === "other" && (knownAs(column, domain)?.type ?? "opinion") !== "opinion";
  if (role !== "feature" && role !== "brand" && !isKnown && (role !== "score" || hasReviews))
    return NO_FEATURE[role] ?? "ids, dates, counts and other bookkeeping";
  // Where reviews give features enough, a doubtful number would only blur the likeness of items.
  if (column.numbers && role === "feature" && !knownAs(column, domain) && hasReviews && column.chances.feature < SURE)
    return "numbers that may be bookkeeping";
  // A column of ticks and blanks has one value, and still tells items apart.
  if (counts.length < 2 && (areStrays(cells.length - filled, filled) || (hasReviews && kind !== "boolean")))
    return "the same for every item";
  if (kind !== "boolean" && filled < cells.length / 10) return "nearly empty";
  return counts.length > MAX_CATEGORIES && !column.numbers && !isKnown ? "too many different values" : undefined;
}

/** Written out, so that next month's prices cannot change what a 0 means. */
function zeroIn(price: Column, columns: readonly Column[], domain: Domain | undefined) {
  const prices = knownNumbers(price);
  const zeros = prices.filter((amount) => amount === 0).length;
  const saysFree = ({ name, counts }: Column) =>
    /^(?:is.?)?(?:free|paid)$/i.test(name) || counts.some(([value]) => /^(?:free|gratis)$/i.test(value));
  const zero = zeros > 0 && (columns.some(saysFree) ? "free" : meaningOfZero(prices, domain));
  return zero ? { zero, reason: `The 0 of ${counted(zeros, "sampled item")} is taken as ${zero}.` } : undefined;
}

export async function judgeColumns(columns: readonly Column[], context: Context): Promise<Verdict[]> {
  const rank = (column: Column) =>
    objection(column, context)
      ? 4
      : column.role === "price"
        ? 0
        : column.role === "kind"
          ? 1
          : knownAs(column, context.domain)
            ? 2
            : 3;
  const verdicts: Verdict[] = [];
  for (const column of columns.toSorted((a, b) => rank(a) - rank(b))) {
    const { role } = column;
    const measure = await readMeasure(splitUnit(column.name).words.join(" "));
    let better = role === "price" ? "lower" : role === "score" ? "higher" : measure.better;
    if (better === "unknown" && column.numbers && role === "feature") better = context.directionInReviews(column);
    const [described, reason] = describe(column, better) ?? [];
    const against = objection(column, context);
    if (!described) {
      verdicts.push({ column, included: false, reason: against ?? (column.fault ? "unreadable" : "free text") });
      continue;
    }
    const known = knownAs(column, context.domain);
    const meaning = role === "price" ? "price" : known?.type === "opinion" ? undefined : known?.name;
    const { words } = splitUnit(column.name);
    const isFree = (name: string) => name && !verdicts.some(({ feature }) => feature?.name === name);
    const names = [
      meaning && (words.length > 1 || role === "price") ? meaning : words.join("_"),
      wordsOf(column.name).join("_"),
    ];
    const name = names.map((one) => one.slice(0, 80)).find(isFree) ?? `column_${column.at + 1}_`;
    const twin =
      meaning && role !== "kind" && verdicts.find((other) => other.included && other.feature?.name === meaning);
    const isFull = verdicts.filter(({ included }) => included).length >= MAX_COLUMN_FEATURES;
    const leftOut =
      against ??
      (twin
        ? `much the same as ${twin.column.name}`
        : isFull
          ? `past the first ${MAX_COLUMN_FEATURES} features`
          : undefined);

    const always = role === "price" || role === "kind";
    const fixed =
      role === "brand" ||
      /ingredi|zutaten/i.test(column.name) ||
      (always ? role === "kind" && column.kind !== "list" : measure.fixed && described.type !== "binary");
    const zero = role === "price" ? zeroIn(column, columns, context.domain) : undefined;
    const core = words.filter((word) => !FILLER.test(word));
    const { type, ...rest } = described;
    const definition = {
      type,
      ...(name !== column.name && { column: column.name }),
      ...rest,
      ...(zero && { zero: zero.zero }),
      ...(always && { always }),
      ...(fixed && { fixed }),
      ...(!known && !always && core.length > 0 && core.length < words.length && { words: [core.join(" ")] }),
    } as FeatureDefinition;
    const remarks = [
      reason,
      always && "It matters to every customer.",
      zero?.reason,
      fixed && "An owner cannot change it.",
    ];
    verdicts.push({
      column,
      feature: { name, definition },
      included: !leftOut,
      reason: leftOut ?? remarks.filter(Boolean).join(" "),
    });
  }
  return verdicts;
}
