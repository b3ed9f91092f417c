import { readAmount } from "../pages/amounts.ts";
import { CURRENCY_SIGN, currencyOf, mayWriteCrowns } from "./currencies.ts";
import {
  BILLING,
  FORMER_PRICE,
  NO_PRICE_AFTER,
  NO_PRICE_BEFORE,
  PERIODS,
  REGULAR_PRICE,
  STATISTIC,
  UNIT_PRICE,
} from "./vocabulary.ts";

/** An amount of money in a line of text. */
export interface Mention {
  amount: number;
  currency?: string;
  start: number;
  end: number;
  /** `former` is struck out or said to be past; `other` is a saving, a threshold, a fee or the top of a range. */
  kind: "price" | "former" | "other";
  /** It is called the regular price. */
  isRegular: boolean;
  period?: string;
  /** The prices of other sizes: "£3.10 / £3.90". */
  larger?: number[];
}

/** Around what is struck out. A page's own text never holds control characters. */
export const [STRUCK, UNSTRUCK] = ["\u0002", "\u0003"];

const numberWith = (groupMarks: string): string =>
  String.raw`(?:\d{1,3}(?:[${groupMarks}]\d{3}(?!\d)){1,4}(?:[.,]\d\d?)?|\d{1,12}(?:[.,]\d{1,4}){0,5})(?:[.,:][-–—]{1,2})?`;
const NUMBER = numberWith(" '’");
const SIGN = `(?:${CURRENCY_SIGN})`;
const signFirst = (number: string) =>
  new RegExp(`(?<sign>${SIGN}) ?(?<number>${number})(?![\\d%])(?: ?(?<code>${SIGN})(?! ?\\d))?`, "gu");
/** Where dollars and pounds are spent, no space groups thousands: "$9 100 seats" is two numbers. */
const [SIGN_FIRST, SIGN_FIRST_UNSPACED] = [signFirst(NUMBER), signFirst(numberWith("'’"))];
const SIGN_LAST = new RegExp(
  `(?<![\\d.,])(?:(?<split>\\d{1,6}€\\d\\d)(?![\\d.,€]| €)|(?<number>${NUMBER}) ?(?<sign>${SIGN})(?: ?(?<code>${SIGN}))?)`,
  "gu",
);
const IN_CROWNS = new RegExp(`(?<![\\p{L}\\d.,:])(?<crowns>${NUMBER}) ?:[-–—]{1,2}(?!\\d)`, "gu");
const NO_SIGN = new RegExp(`(?<![\\p{L}\\d.,])(?<number>${numberWith("'’")})(?![\\d%])`, "gu");

/** A sign between two numbers can belong to either, so a line is read in the way that leaves no number after a sign. */
function amountsIn(text: string): RegExpExecArray[] {
  const last = [...text.matchAll(SIGN_LAST)];
  const final = last.at(-1);
  const first = [...text.matchAll(/[$£]/.test(text) ? SIGN_FIRST_UNSPACED : SIGN_FIRST)];
  const isComplete = final && !/^ ?\d/.test(text.slice(final.index + final[0].length));
  return last.length > first.length || (last.length === first.length && isComplete) ? last : first;
}

export function periodIn(text: string): string | undefined {
  const said = text.replace(BILLING, "");
  const found = PERIODS.flatMap(([name, words]) => {
    const match = words.exec(said);
    return match ? [{ name, at: match.index }] : [];
  });
  return found.sort((a, b) => a.at - b.at)[0]?.name;
}

function kindOf(before: string, after: string, isStruck: boolean, isFirst: boolean): Mention["kind"] {
  if (isStruck || FORMER_PRICE.test(before)) return "former";
  const endsRange = !isFirst && /^ ?(?:[-–—]|to|bis|à) ?$/.test(before);
  const isOther =
    NO_PRICE_BEFORE.test(before) ||
    NO_PRICE_AFTER.test(after) ||
    STATISTIC.test(after) ||
    (!isFirst && UNIT_PRICE.test(after));
  return endsRange || isOther ? "other" : "price";
}

/**
 * `places` are the site's country and language, which say whose dollar or crown is meant. With `needsSign` off, a line
 * that has no currency has its numbers read as amounts.
 */
export function mentionsIn(text: string, places: string[], needsSign = true): Mention[] {
  const signed = amountsIn(text);
  if (signed.length === 0 && (mayWriteCrowns(places) || !needsSign)) signed.push(...text.matchAll(IN_CROWNS));
  const found = signed.length > 0 || needsSign ? signed : [...text.matchAll(NO_SIGN)];
  const plain = (from: number, to?: number) => text.slice(from, to).replaceAll(STRUCK, "").replaceAll(UNSTRUCK, "");
  const endOf = (at: number) => (at < 0 ? 0 : found[at].index + found[at][0].length);
  return found.flatMap(({ index: start, groups = {} }, at) => {
    const { split, crowns, number = split ?? crowns, sign = split ? "€" : crowns && "SEK", code } = groups;
    const currency = currencyOf(code && code.length === 3 ? code : sign, places);
    const amount = readAmount(number, currency);
    if (amount === undefined) return [];
    const [before, after] = [plain(endOf(at - 1), start), plain(endOf(at), found[at + 1]?.index)];
    const isStruck = text.lastIndexOf(STRUCK, endOf(at) - 1) > text.lastIndexOf(UNSTRUCK, start);
    const kind = kindOf(before, after, isStruck, at === 0);
    return {
      amount,
      currency,
      start,
      end: endOf(at),
      kind,
      isRegular: REGULAR_PRICE.test(before),
      // "Monthly: $9"
      period: periodIn(after.slice(0, 40)) ?? (/^(?:per )?\p{L}+: ?$/iu.test(before) ? periodIn(before) : undefined),
    };
  });
}

/** Takes rising prices with only a slash between them as one thing's sizes. */
export function withSizes(mentions: Mention[], text: string): Mention[] {
  const joined: Mention[] = [];
  for (const mention of mentions) {
    const last = joined.at(-1);
    const isLarger =
      last?.kind === "price" &&
      mention.kind === "price" &&
      !mention.period &&
      mention.currency === last.currency &&
      mention.amount > (last.larger?.at(-1) ?? last.amount) &&
      text.slice(last.end, mention.start).trim() === "/";
    if (isLarger) Object.assign(last, { end: mention.end, larger: [...(last.larger ?? []), mention.amount] });
    else joined.push({ ...mention });
  }
  return joined;
}
