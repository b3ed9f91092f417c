import { parseNumber, plainDigits, valueWith } from "../../core/numbers.ts";
import { groupsWithPoint } from "../../core/units.ts";
import { mayHaveSign, readSign } from "./currencies.ts";

/** The first number in a text, and the word after it, which may scale it. */
const AMOUNT = /((?<![\p{L}\d.])\.\d+|\d+(?:[.,]\d+|[ ']\d{3}(?!\d))*)( ?\p{L}+(?![\p{L}\d]))?/u;

/** The first amount in a price as a page shows it: "from 1.299,00 €", "$1.2 million", "Free". */
export function readAmount(written: unknown, currency = ""): number | undefined {
  if (typeof written === "number") return Number.isFinite(written) && written >= 0 ? written : undefined;
  if (typeof written !== "string") return undefined;
  const text = plainDigits(written.slice(0, 100));
  const [, digits, word = ""] = AMOUNT.exec(text) ?? [];
  // With a currency sign, a word is read only if it is a scale.
  const number = digits ? (parseNumber(`¤${digits}${word}`) ?? parseNumber(digits)) : parseNumber(text);
  return number && valueWith(number, number.open === "." && groupsWithPoint(currency) ? "," : ".");
}

/** An amount in a text, from `start` up to `end` with its sign. */
export interface Mention {
  value: number;
  currency?: string;
  form: "signed" | "cents" | "whole" | "free";
  start: number;
  end: number;
}

const NUMBER =
  /(?<![\d]|\d[.,:])(?:\d{1,4}万[\d,]{0,5}|(?<![$£]\s?)\d{1,3}(?:[ '’]\d{3}(?!\d)){1,4}(?:[.,]\d\d?)?|\d{1,12}(?:[.,'’]\d{1,4}){0,5})(?:[.,][-–—]{1,2}|€\t?\d\d(?![\d.,€]|\s€))?(?![\d%]|:\d)/g;
const SIGN_BEFORE = /(?:(?<!\p{L})(?:US |[A-Z]{1,3})[$£¥₵]|\p{Sc}|(?<![\p{L}.])\p{L}[\p{L}./]{0,4})(?=\s?$)/u;
const SIGN_AFTER = /^\s?([A-Z]{0,3}\p{Sc}|[円元원]|:-|\p{L}[\p{L}.]{0,4}(?<!\.)(?!\p{L}))/u;

/** The amounts in a text that have a currency sign or, failing those and with `needsSign` off, all its numbers. */
export function mentionsIn(text: string, countries: string[], needsSign = true): Mention[] {
  if (needsSign && !mayHaveSign(text)) return [];
  const numbers = [...text.matchAll(NUMBER)].map(({ 0: digits, index }) => {
    const end = index + digits.length;
    const hasCents = /[.,](?:\d\d|[-–—]+)$/.test(digits);
    const read = (sign: string | undefined, at: number) => {
      const meaning = sign && readSign(sign, countries, hasCents || (sign === ":-" && !needsSign));
      return meaning ? { ...meaning, at, length: sign.length } : undefined;
    };
    const head = text.slice(Math.max(0, index - 8), index);
    const [first, last] = [SIGN_BEFORE.exec(head), SIGN_AFTER.exec(text.slice(end, end + 8))];
    const prefix = read(first?.[0], index - head.length + (first?.index ?? 0));
    const suffix = digits.includes("€")
      ? read("€", end - 1)
      : read(last?.[1], end + (last ? last[0].length - last[1].length : 0));
    return { digits, index, end, hasCents, prefix, suffix };
  });
  // A sign between two numbers goes to the one that has no other. A word in a name, as in "AMD 7 $99", is no sign.
  for (const [at, number] of numbers.entries()) {
    const next = numbers[at + 1];
    if (!number.suffix || number.suffix.at !== next?.prefix?.at) continue;
    const touches = number.suffix.at === number.end;
    if (!number.prefix && (next.suffix || touches || (number.hasCents && !next.hasCents))) next.prefix = undefined;
    else number.suffix = undefined;
  }
  const signed = numbers.filter(({ prefix, suffix }) => prefix ?? suffix);
  return (signed.length > 0 || needsSign ? signed : numbers).flatMap(
    ({ digits, index, end, hasCents, prefix, suffix }) => {
      const { currency } = (suffix?.length === 3 ? suffix : (prefix ?? suffix)) ?? {};
      const value = readAmount(digits.replace("\t", ""), currency);
      const form = signed.length > 0 ? "signed" : hasCents || /[.,]\d$/.test(digits) ? "cents" : "whole";
      const span = { start: prefix?.at ?? index, end: suffix ? suffix.at + suffix.length : end };
      return value === undefined ? [] : { value, currency, form, ...span };
    },
  );
}

export const hasPrice = (text: string): boolean => /\d/.test(text) && mentionsIn(text, []).length > 0;
