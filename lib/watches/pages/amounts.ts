const SYMBOL = "[$€£¥₹₩₽₺₪฿₫]";
const NAME = "USD|EUR|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|JPY|CNY|BRL|MXN|ZAR|AED|Rs|kr|zł|Kč|Ft|euros?";
const PRICE = new RegExp(
  `(?:${SYMBOL}|\\b(?:${NAME})\\.?) ?\\d|\\d(?:[.,]-)? ?(?:${SYMBOL}|円|元|(?:${NAME})(?![a-z]))`,
);

export const hasPrice = (text: string): boolean => PRICE.test(text);

const THREE_DECIMALS = new Set(["BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"]);

/**
 * Reads "1,299.00", "1.299,00 €", "1 299", "1'299.–" and "1,29,900". A lone mark before three digits groups thousands,
 * unless it is a point and the currency is one that writes its decimals with a point.
 */
export function readAmount(written: unknown, currency?: string): number | undefined {
  if (typeof written === "number") return Number.isFinite(written) && written >= 0 ? written : undefined;
  if (typeof written !== "string") return undefined;
  const text = written
    .slice(0, 100)
    .normalize("NFKC")
    .replace(/[٠-٩۰-۹๐-๙]/g, (digit) => String(digit.charCodeAt(0) & 15))
    .replace(/[०-९০-৯]/g, (digit) => String((digit.charCodeAt(0) & 15) - 6))
    .replace(/(\d+(?:\.\d+)?)[万萬만] ?(\d,?\d{0,3})?/, (_, myriads, rest = "") =>
      String(Math.round(myriads * 10_000) + Number(rest.replace(",", ""))),
    )
    .replace(/^(?:free|gratis|gratuit|kostenlos)$/i, "0")
    .replaceAll("٫", ".")
    .replace(/(?<=\d)[ '’٬](?=\d{3}(?!\d))/g, "")
    .replace(/^(\d+) ?€ ?(\d\d)$/, "$1.$2");
  const number = /(?<![\p{L}\d.])\.\d+|\d+(?:[.,]\d+)*/u.exec(text)?.[0];
  if (number === undefined) return undefined;
  const groups = number.split(/[.,]/);
  const marks = number.replace(/\d/g, "");
  if (marks === "") return Number(number);

  const last = groups.pop() as string;
  const whole = groups.join("");
  const grouping =
    marks.length > 1
      ? marks.at(-1) === marks[0] && last.length === 3
      : last.length === 3 && /^[1-9]\d{0,2}$/.test(whole) && !hasThirdDecimal(marks, currency);
  return Number(grouping ? whole + last : `${whole}.${last}`);
}

/** Where these are spent a point never groups thousands. */
const DECIMAL_POINT = new Set(["USD", "GBP", "CAD", "AUD", "NZD", "INR", "CHF", "CNY", "SGD", "HKD", "MXN"]);

function hasThirdDecimal(mark: string, currency = ""): boolean {
  return mark === "." && (THREE_DECIMALS.has(currency) || DECIMAL_POINT.has(currency));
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
