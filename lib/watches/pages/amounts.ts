import { parseNumber, plainDigits, valueWith } from "../../core/numbers.ts";
import { groupsWithPoint } from "../../core/units.ts";

const SYMBOL = "[$€£¥₹₩₽₺₪฿₫]";
const NAME = "USD|EUR|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|JPY|CNY|BRL|MXN|ZAR|AED|Rs|kr|zł|Kč|Ft|euros?";
const PRICE = new RegExp(
  `(?:${SYMBOL}|\\b(?:${NAME})\\.?) ?\\d|\\d(?:[.,]-)? ?(?:${SYMBOL}|円|元|(?:${NAME})(?![a-z]))`,
);

export const hasPrice = (text: string): boolean => PRICE.test(text);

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

const CURRENCIES: [RegExp, string][] = [
  [/€/, "EUR"],
  [/£/, "GBP"],
  [/₹/, "INR"],
  [/R\$/, "BRL"],
  [/US ?\$/, "USD"],
  [/zł/, "PLN"],
  [/Kč/, "CZK"],
  [/円/, "JPY"],
  [/₩/, "KRW"],
  [/₺/, "TRY"],
];

/** An ISO 4217 code, from a code or from a sign that only one currency has. */
export function readCurrency(written: unknown): string | undefined {
  if (typeof written !== "string") return undefined;
  if (/^[a-z]{3}$/i.test(written.trim())) return written.trim().toUpperCase();
  return CURRENCIES.find(([sign]) => sign.test(written))?.[1] ?? /(?<![A-Z])[A-Z]{3}(?![A-Z])/.exec(written)?.[0];
}
