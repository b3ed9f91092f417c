import { conversion } from "../../core/units.ts";
import { counted } from "../../core/wording.ts";
import { formatNumber } from "../engine/format.ts";
import { meaningOfZero } from "../indexing/zero-prices.ts";
import type { Domain, FeatureDefinition } from "../market-file/definition.ts";
import { findVocabularyFeature, type VocabularyFeature, vocabularyOf } from "../reviews/index.ts";
import { PRICE_SIGNS, parseNumber, priceLevel, readList } from "../tables/index.ts";
import scales from "./data/scales.json" with { type: "json" };
import { says, splitUnit, wordsOf } from "./headings.ts";
import { MAX_COLUMN_FEATURES } from "./limits.ts";
import { best, type ColumnProfile, knownNumbers, shareOf } from "./profile.ts";

/** What is made of one column of the items file. */
export interface Verdict {
  column: ColumnProfile;
  /** The feature that it is, or would be if the user put it in. */
  feature?: { name: string; definition: FeatureDefinition };
  included: boolean;
  reason: string;
}

export interface Context {
  domain: Domain | undefined;
  hasReviews: boolean;
  /** The column of items' names, if there is one. */
  names: ColumnProfile | undefined;
}

export const UNREADABLE = "unreadable";
const LEAST_FILLED = 0.1;
const STARS = 5;
const MOST_POINTS = 5000;
const MAX_CATEGORIES = 1000;
const MOST_MPG = 150;
const MOST_ALLOWANCES = 40;
const UNLIMITED = /^(?:unlimited|unbegrenzt|illimitée?s?|ilimitad[oa]s?|illimitat[oi]|onbeperkt|∞)$/i;

export const knownAs = (column: ColumnProfile, domain: Domain | undefined): VocabularyFeature | undefined =>
  findVocabularyFeature(domain, splitUnit(column.name).words.join(" ")) ?? findVocabularyFeature(domain, column.name);

const isMoney = ({ name, numbers }: ColumnProfile): boolean =>
  numbers?.unit?.kind === "currency" || says(name, "price");

/** A discount is already in the price. */
const isOfPrice = ({ name, kind }: ColumnProfile): boolean =>
  says(name, "price") || (says(name, "discount") && kind !== "boolean");

function prefersLower(column: ColumnProfile): boolean {
  const { name } = column;
  if (isMoney(column)) return says(name, "price") || !/discount|saving|cashback/i.test(name);
  // A car's mileage is better low, unless it is in miles to the gallon.
  if (/^(?:mpg|kmpl|km\/)/i.test(column.numbers?.unit?.symbol ?? "")) return false;
  if (/mile?age/i.test(name) && column.numbers && Number(knownNumbers(column).at(-1)) < MOST_MPG) return false;
  return says(name, "lower") && !says(name, "higher");
}

/** `PRICE_LEVEL_VERY_EXPENSIVE` is "very expensive". */
const levelName = (value: string): string =>
  value
    .toLowerCase()
    .replace(/^\w+_level_/, "")
    .replaceAll("_", " ");

/** From `$$$$` down to `$`, with each span such as `$$ - $$$` between its ends. */
function priceLevels(values: string[]): string[] {
  const most = Math.ceil(Math.max(4, ...values.map(priceLevel)));
  const plain = Array.from({ length: most }, (_, at) => values[0][0].repeat(at + 1));
  return [...plain, ...values.filter((value) => /[-–]/.test(value))].sort((a, b) => priceLevel(b) - priceLevel(a));
}

/** `500MB`, `5GB` and `Unlimited`, in that order. */
function allowances(values: string[]): string[] | undefined {
  const limited = values.filter((value) => !UNLIMITED.test(value));
  if (limited.length === values.length || limited.length === 0 || values.length > MOST_ALLOWANCES) return undefined;
  const unit = parseNumber(limited[0])?.unit;
  const size = (value: string) => {
    const number = parseNumber(value);
    return Number(number?.value) * Number(unit && number?.unit ? conversion(number.unit, unit) : 1);
  };
  if (limited.map(size).some(Number.isNaN)) return undefined;
  return [...limited.sort((a, b) => size(a) - size(b)), ...values.filter((value) => UNLIMITED.test(value))];
}

/** The levels, from the worst to the best, of a column whose values are a familiar scale. */
function levelsOf(column: ColumnProfile): (string | number)[] | undefined {
  const values = column.counts.map(([value]) => value);
  if (column.kind === "list" && column.cells.some((cell) => cell[0] === "[" || readList(cell).length > 1))
    return undefined;
  const allowed = allowances(values);
  if (allowed) return allowed;
  if (column.kind === "number") {
    const isStars = says(column.name, "stars") && values.every((value) => /^[1-5]([.,]0+)?$/.test(value));
    return isStars ? [1, 2, 3, 4, 5] : undefined;
  }
  if (values.length > 0 && values.every((value) => PRICE_SIGNS.test(value))) return priceLevels(values);
  if (values.length < 2) return undefined;
  const scale = scales.find((levels) => values.every((value) => levels.includes(levelName(value))));
  if (!scale || (scale[0] === "g" && !/energy|grade|rating|efficiency|score/i.test(column.name))) return undefined;
  values.sort((a, b) => scale.indexOf(levelName(a)) - scale.indexOf(levelName(b)));
  return prefersLower(column) || scale.includes("easy") || scale.includes("cheap") ? values.reverse() : values;
}

function describe(column: ColumnProfile): { definition: FeatureDefinition; reason: string } | undefined {
  const levels = levelsOf(column);
  if (column.personal || column.nameless || (column.fault && !levels)) return undefined;
  if (levels) return { definition: { type: "ordinal", levels }, reason: "A scale, listed from the worst to the best." };
  if (column.kind === "boolean") return { definition: { type: "binary" }, reason: "Yes or no." };
  if (column.kind === "number") {
    const numbers = knownNumbers(column);
    const lower = prefersLower(column);
    const unit = column.numbers?.unit ? undefined : splitUnit(column.name).unit?.replace(/^in /, "");
    const [least, most] = [numbers[0], numbers.at(-1) as number].map((number) => formatNumber(number));
    const missing = column.placeholders;
    const gaps = missing ? ` The words under \`missing\` are taken as empty cells.` : "";
    return {
      definition: {
        type: "numeric",
        better: lower ? "lower" : "higher",
        ...(unit && { unit }),
        ...(missing && { missing }),
      },
      reason: `Numbers from ${least} to ${most}; ${lower ? "less" : "more"} is taken to be better.${gaps}`,
    };
  }
  if (column.kind !== "category" && column.kind !== "list") return undefined;
  const examples = column.counts.slice(0, 3).map(([value]) => value.slice(0, 30));
  const what = `${column.kind === "list" ? "Lists drawn from" : "One of"} ${column.counts.length} values`;
  return { definition: { type: "categorical" }, reason: `${what}, such as ${examples.join(", ")}.` };
}

/** `excellent` to `awful` count reviews whatever they are called: they are whole, and add up to a count beside them. */
function isPartOfCount({ at }: ColumnProfile, columns: readonly ColumnProfile[]): boolean {
  const countsAt = (place: number) => {
    const values = columns.find((column) => column.at === place)?.numbers?.values;
    return values?.every((value) => Number.isNaN(value) || (Number.isInteger(value) && value >= 0))
      ? values
      : undefined;
  };
  if (!countsAt(at)) return false;
  const totals = columns.flatMap((column) => (says(column.name, "popularity") && countsAt(column.at) ? column.at : []));
  return Array.from({ length: STARS }, (_, back) => at - back).some((start) => {
    const parts = Array.from({ length: STARS }, (_, step) => countsAt(start + step));
    if (!parts.every((values) => values !== undefined)) return false;
    return totals.some((place) => {
      const rows = [...(countsAt(place) as Float64Array).entries()].filter(([, total]) => total > 0);
      const addsUp = ([row, total]: [number, number]) =>
        Math.abs(parts.reduce((sum, values) => sum + values[row], 0) - total) <= total / 20;
      return shareOf(rows, addsUp) > 0.8;
    });
  });
}

/** Why a column is no feature, if it is none. */
function objection(
  column: ColumnProfile,
  { domain, hasReviews }: Context,
  all: readonly ColumnProfile[],
): string | undefined {
  const { name, kind, counts, filled, cells } = column;
  if (column.personal) return "personal details";
  if (kind === "empty") return "empty";
  // A column of ticks and blanks has one value, and still tells items apart.
  const isBadge = kind === "boolean" || (kind === "category" && !hasReviews && filled < 0.8 * cells.length);
  const isUniform = counts.length < 2 && (!isBadge || filled === cells.length);
  // Rivals may be added to a market of one item, and are compared by these.
  const awaitsRivals = cells.length === 1 && (findPrice([column]) ?? findKind([column], {}));
  if (isUniform && !awaitsRivals) return "the same for every item";
  if (kind !== "boolean" && filled < cells.length * LEAST_FILLED) return "nearly empty";
  if (kind === "url" || (kind === "list" && says(name, "media") && wordsOf(name).length === 1)) return "URLs";
  if (kind === "date") return "dates";
  const known = knownAs(column, domain);
  const isMeasure = kind === "number" || kind === "boolean";
  // Where nothing has a street or a town, a country is where a thing comes from.
  const isPlace = (other: ColumnProfile) => says(other.name, "address") && !says(other.name, "origin");
  const isOrigin = kind === "category" && !all.some(isPlace) && !domain?.match(/hotels|rentals|restaurants|apps/);
  if (says(name, "address") && !isOrigin && !(isMeasure && says(name, "measureOfPlace"))) {
    return "addresses and places, which belong in the scope";
  }
  const isKnownColumn = known !== undefined && known.type !== "opinion" && !/^rate$/i.test(name);
  if (!isKnownColumn) {
    if (kind !== "boolean" && (says(name, "id") || shareOf(cells, (cell) => /^0\d+$/.test(cell)) > 0.05))
      return "ids and codes";
    if (kind === "number" && says(name, "rowNumber")) return "ids and codes";
    if (/[/.[]\d+(?:[/.\]]|$)/.test(name)) return "single entries of a list";
    if (says(name, "aboutOwner")) return "about the owner, not the item";
    const isTally = says(name, "rating") && knownNumbers(column).some((number) => number > MOST_POINTS);
    if (
      kind !== "boolean" &&
      (says(name, "popularity") || isTally || isPartOfCount(column, all)) &&
      !says(name, "price")
    )
      return "counts and scores of reviews or sales, which nobody asks for";
    const isScore = kind === "number" && !levelsOf(column) && !isMoney(column);
    if (says(name, "rating") && hasReviews && isScore && wordsOf(name.split(/[./]/).at(-1) ?? "").length <= 2) {
      return "ratings, which repeat what the reviews say";
    }
    if (says(name, "hours") && !isMeasure) return "opening hours";
    if (kind !== "text" && says(name, "bookkeeping") && !(kind === "boolean" && /available/i.test(name)))
      return "bookkeeping and notes";
    if (/^column \d+$/.test(name)) return "without a heading";
    if (counts.length > MAX_CATEGORIES && kind !== "number" && !says(name, "kind")) return "too many different values";
  }
  if (column.fault && !describe(column)) return UNREADABLE;
  return describe(column) ? undefined : "free text";
}

export function findPrice(columns: readonly ColumnProfile[]): ColumnProfile | undefined {
  return best(columns, (column) => {
    if (column.kind !== "number" && !levelsOf(column)) return 0;
    const unit = column.numbers?.unit;
    const inMoney = unit ? unit.kind === "currency" : /\p{Sc}/u.test(column.counts[0][0]);
    const score = (says(column.name, "price") ? 2 : 0) + (inMoney ? 1 : 0);
    const main = (says(column.name, "sidePrice") ? 0.2 : 1) * (column.kind === "number" ? 1 : 0.9);
    return prefersLower(column) || inMoney ? (score * main * column.filled) / (2 + wordsOf(column.name).length) : 0;
  });
}

/** The column that says which kind of thing an item is: by its heading, or because items are named after it. */
export function findKind(
  columns: readonly ColumnProfile[],
  { domain, names }: Partial<Context>,
): ColumnProfile | undefined {
  return best(columns, (column) => {
    const { name, kind, cells, counts, filled } = column;
    if ((kind !== "category" && kind !== "list") || levelsOf(column) || filled < cells.length / 2) return 0;
    if (says(name, "notKind") || says(name, "owner") || /colou?r/i.test(name)) return 0;
    const rows = cells.map((cell, at) => [cell.toLowerCase(), names?.cells[at].toLowerCase() ?? ""]);
    const inNames = shareOf(rows, ([cell, itemName]) => cell.length > 2 && itemName.includes(cell));
    const sign = says(name, "kind") ? 3 : says(name, "weakKind") ? 2 : inNames >= 0.5 ? 1 : 0;
    // Of a category and its subcategory, the finer one wins as long as its groups are not tiny.
    const grain = filled / counts.length >= 10 ? Math.min(counts.length, 100) / 200 : 0;
    return sign && sign + grain + (knownAs(column, domain) ? 1 : 0);
  });
}

function nameFor(column: ColumnProfile, known: VocabularyFeature | undefined, taken: ReadonlySet<string>): string {
  const { words } = splitUnit(column.name);
  const usual = known && known.type !== "opinion" && words.length > 1 ? known.name : words.join("_");
  const names = [usual, wordsOf(column.name).join("_"), `column_${column.at + 1}`].map((name) => name.slice(0, 80));
  return names.find((name) => name && !taken.has(name)) ?? `${names[2]}_`;
}

/** Reviews say "wifi" where a heading says `free_wifi_available`, and "station" for `distance_to_station`. */
function wordsFor(column: ColumnProfile, domain: Domain | undefined): { words: string[] } | undefined {
  const { words } = splitUnit(column.name);
  const landmark = /\b(?:distance|dist|km|miles|minutes|walk) (?:to|from) (?:the |nearest )?(.+)/.exec(words.join(" "));
  const core = landmark?.[1] ?? words.filter((word) => !says(word, "filler")).join(" ");
  if (!core || core === words.join(" ") || wordsOf(column.name).join(" ") === `has ${core}`) return undefined;
  const value = vocabularyOf(domain)
    .features.flatMap(({ values }) => values)
    .find(({ name }) => name === core);
  return { words: [core, ...(value?.match.filter((phrase) => phrase !== core).slice(0, 4) ?? [])] };
}

/** Written out, so that next month's prices cannot change what a 0 means. */
function zeroIn(price: ColumnProfile, columns: readonly ColumnProfile[], domain: Domain | undefined) {
  const prices = knownNumbers(price);
  const zeros = prices.filter((amount) => amount === 0).length;
  if (zeros === 0) return undefined;
  const saysFree = ({ name, counts }: ColumnProfile) =>
    /^(?:is.?)?(?:free|paid)$/i.test(name) || counts.some(([value]) => /^(?:free|gratis)$/i.test(value));
  const zero = columns.some(saysFree) ? "free" : meaningOfZero(prices, domain);
  return {
    zero,
    reason: `The 0 of ${counted(zeros, "sampled item")} is taken as ${zero === "free" ? "free, not as missing" : "missing, not as free"}.`,
  };
}

export interface ColumnFeatures {
  verdicts: Verdict[];
  price?: ColumnProfile;
  kind?: ColumnProfile;
}

export function judgeColumns(columns: readonly ColumnProfile[], context: Context): ColumnFeatures {
  const objections = new Map(columns.map((column) => [column, objection(column, context, columns)]));
  const fit = columns.filter((column) => !objections.get(column));
  // A fee does not stand in for a price that cannot be read.
  const isUnread = (column: ColumnProfile) => objections.get(column) === UNREADABLE && says(column.name, "price");
  const price = findPrice(columns.some(isUnread) ? fit.filter(({ name }) => says(name, "price")) : fit);
  const kind = findKind(fit, context);
  const rank = (column: ColumnProfile) =>
    column === price ? 0 : column === kind ? 1 : objections.get(column) ? 4 : knownAs(column, context.domain) ? 2 : 3;

  const names = new Set<string>();
  const meanings = new Map<string, ColumnProfile>();
  let included = 0;
  const verdicts = columns
    .toSorted((a, b) => rank(a) - rank(b))
    .map((column): Verdict => {
      const known = knownAs(column, context.domain);
      const meaning = column === price ? "price" : known?.type === "opinion" ? undefined : known?.name;
      const twin = meanings.get(meaning ?? "") ?? (isOfPrice(column) && column !== price ? price : undefined);
      let against = objections.get(column);
      if (twin && column !== kind && (against ?? UNREADABLE) === UNREADABLE) against = `much the same as ${twin.name}`;
      if (included >= MAX_COLUMN_FEATURES) against ??= `past the first ${MAX_COLUMN_FEATURES} features`;
      const described = describe(column);
      if (!described) return { column, included: false, reason: against ?? "free text" };

      const name = column === price ? "price" : nameFor(column, known, names);
      names.add(name);
      const always = column === price || column === kind;
      const fixed = (column === kind && column.kind === "category") || (!always && says(column.name, "fixed"));
      const { type, ...rest } = described.definition;
      const zero = column === price ? zeroIn(price, columns, context.domain) : undefined;
      const definition = {
        type,
        ...(name !== column.name && { column: column.name }),
        ...rest,
        ...(zero && { zero: zero.zero }),
        ...(always && { always }),
        ...(fixed && { fixed }),
        ...(!known && !always && wordsFor(column, context.domain)),
      };
      const feature = { name, definition: definition as FeatureDefinition };
      if (against) return { column, feature, included: false, reason: against };
      included++;
      if (meaning) meanings.set(meaning, column);
      const why = column === price ? "Everybody minds the price" : "It says which kind of thing an item is";
      const reason = always
        ? `${described.reason} ${why}, so it always applies. ${zero?.reason ?? ""}`.trim()
        : described.reason;
      return { column, feature, included: true, reason: fixed ? `${reason} An owner cannot change it.` : reason };
    });
  return { verdicts, price, kind };
}
