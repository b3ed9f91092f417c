/* The one parser of numbers as people write them: in cells, in conditions and on rivals' pages. */

import { conversion, readUnit, type Unit } from "./units.ts";

export type DecimalMark = "." | ",";

export interface WrittenNumber {
  /** For an `open` number, the value if its mark groups thousands. See `valueWith`. */
  value: number;
  /** The decimal mark that it proves. */
  shows?: DecimalMark;
  /** The mark in a number such as `1,300`, which may be a decimal mark or may group thousands. */
  open?: DecimalMark;
  unit?: Unit;
}

const MAX_LENGTH = 60;
const PARTS =
  /^([-+]?) ?((?:[A-Z]{3} )?[A-Za-z]{0,3}\p{Sc}|\p{L}{2,3}\.?)? ?([-+]?)(\d(?:[\d.,' ]*\d)?|[.,]\d+)(?:[eE]([-+]?\d{1,3}))?(?:[.,]-?)?\+? ?(.*)$/u;
const GROUPED = /^\d{1,3}(?:([., '])\d{3}(?:\1\d{3})*|(?:,\d{2})+,\d{3})$/;
const STARS = /^(?:[★⭐]\ufe0f?)+☆*$/u;
const FREE = /^(?:free|gr[aá]tis|gratuit[eo]?|kostenlos)$/i;
const TWICE = /^([\d.][^/(]*[^\d/( ]) ?[/(] ?([\d.][^/()]*)\)?$/;
const OPEN = /^-?[1-9]\d{0,2}[.,]\d{3}$/;

/** "mil" is left out: it is a thousand in Spanish and a million in English. */
const SCALES: [RegExp, number][] = [
  [/^(?:k|thousand|tsd|tausend|duizend)$/i, 1e3],
  [/^(?:lakh|lac)s?$/i, 1e5],
  [/^(?:m|mn|mln|mio|millions?|millionen|mill[oó]n|millones|milhão|milhões|miljoen)$/i, 1e6],
  [/^(?:cr|crores?)$/i, 1e7],
  [/^(?:b|bn|billions?|mrd|milliards?|milliarden?|miljard)$/i, 1e9],
  [/^trillions?$/i, 1e12],
];

/** Fifteen digits are all that a double is sure of: 1.1 million is not 1100000.0000000002. */
export const tidy = (value: number): number => Number(value.toPrecision(15));

export const isOpen = (digits: string): boolean => OPEN.test(digits);

const other = (mark: DecimalMark): DecimalMark => (mark === "." ? "," : ".");

/** With one spelling for each digit, sign and space. */
export function plainDigits(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text
    .replace(/[\uff01-\uff5e\uffe0-\uffe6]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[٠-٩۰-۹๐-๙]/g, (digit) => String(digit.charCodeAt(0) & 15))
    .replace(/[०-९০-৯]/g, (digit) => String((digit.charCodeAt(0) & 15) - 6))
    .replace(/[\u200e\u200f]/g, "")
    .replace(/\s+/g, " ")
    .replace(/[−–]/g, "-")
    .replace(/[’٬]/g, "'")
    .replaceAll("٫", ".")
    .replace(/^(\d+) ?€ ?(\d\d)$/, "$1,$2 €")
    .replace(/(?<![\d.,])(\d+(?:\.\d+)?)[万萬만] ?(\d,?\d{0,3})?/, (_, myriads, rest = "") =>
      String(Math.round(myriads * 10_000) + Number(rest.replace(",", ""))),
    );
}

function readDigits(digits: string): WrittenNumber | undefined {
  if (/^\d+$/.test(digits)) return { value: Number(digits) };
  const whole = Number(digits.replace(/\D/g, ""));
  if (OPEN.test(digits)) return { value: whole, open: digits.at(-4) as DecimalMark };
  if (digits[0] !== "0" && GROUPED.test(digits)) {
    const mark = digits.at(-4);
    return { value: whole, shows: mark === "." || mark === "," ? other(mark) : undefined };
  }
  const [, integer, mark, fraction] = /^(.*)([.,])(\d+)$/.exec(digits) ?? [];
  if (!mark || integer.includes(mark) || !(/^\d*$/.test(integer) || GROUPED.test(integer))) return undefined;
  return { value: Number(`${integer.replace(/\D/g, "")}.${fraction}`), shows: mark as DecimalMark };
}

/** The scale word that opens the text after a number, and what follows it. */
function readScale(number: WrittenNumber, before: string, text: string): [scale: number, after: string] {
  const [, word, plus, after] = /^(\p{L}+)\.?(\+?) ?(.*)$/u.exec(text) ?? [];
  const scale = word && SCALES.find(([name]) => name.test(word))?.[1];
  if (!scale || /^[\d²³]/.test(after)) return [1, text];
  if (word.length > 1 || before || plus || readUnit("", after)?.kind === "currency") return [scale, after];
  // A letter alone may be a unit: 5 m long, seat 12B, 2700K light.
  const isUnit = word === "m" || (scale === 1e9 ? !number.shows : word === "K" && number.value >= 1000 && !number.open);
  return isUnit ? [1, text] : [scale, after];
}

/** `1.7 oz / 50 ml` and `35.6 cm (14 inch)` say one amount twice, and are no rate. */
function saidTwice(text: string): WrittenNumber | undefined {
  const [, ...halves] = TWICE.exec(text) ?? [];
  const [first, second] = halves.map(parseNumber);
  if (!first?.unit || !second?.unit || first.unit.per) return undefined;
  const asFluid = (unit: Unit) => (unit.key === "oz" ? { ...unit, key: "floz" } : unit);
  const factor = conversion(second.unit, first.unit) ?? conversion(asFluid(second.unit), asFluid(first.unit));
  // Labels round freely. Ounces of weight and of volume differ by less than that.
  return factor && Math.abs(Math.log((second.value * factor) / first.value)) < 0.2 ? first : undefined;
}

/** A whole text as a number. Each word beside it scales it or is kept as its unit; if not, the text is no number. */
export function parseNumber(text: string): WrittenNumber | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  if (FREE.test(text)) return { value: 0 };
  if (STARS.test(text)) return { value: text.replace(/[^★⭐]/gu, "").length };
  const plain = plainDigits(text)
    .replace(/ {2,}/g, " ")
    .replace(/^'|^="(.*)"$/, "$1")
    .replace(/^\((\P{L}*)\)$/u, "-$1")
    .replace(/^(.*\d)-$/, "-$1");
  const [, sign, before = "", innerSign, digits, exponent, rest] = PARTS.exec(plain.trim()) ?? [];
  if (!digits || (sign && innerSign)) return undefined;
  const number = exponent ? { value: Number(`${digits.replace(",", ".")}e${exponent}`) } : readDigits(digits);
  if (!number) return undefined;
  const once = rest.length > 4 && /[/(] ?[\d.]/.test(rest) ? saidTwice(plain) : undefined;
  if (once) return once;
  const [scale, after] = rest ? readScale(number, before, rest) : [1, ""];
  if (scale > 1) number.value = tidy(number.value * scale);
  if (sign === "-" || innerSign === "-") number.value = 0 - number.value;
  if (!Number.isFinite(number.value)) return undefined;
  if (!before && !after) return number;
  number.unit = readUnit(before, after);
  return number.unit && number;
}

/** A number's value, once its decimal mark is settled. */
export const valueWith = ({ value, open }: WrittenNumber, decimal: DecimalMark): number =>
  open === decimal ? tidy(value / 1000) : value;
