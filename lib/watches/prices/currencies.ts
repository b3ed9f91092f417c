import { readCurrency } from "../pages/amounts.ts";

const CODES = `USD EUR GBP CHF CAD AUD NZD SEK NOK DKK ISK PLN CZK HUF RON INR JPY CNY KRW HKD SGD TWD THB IDR MYR VND
  BRL MXN ARS CLP COP ZAR AED SAR QAR KWD ILS TRY`.split(/\s+/);
const NAMES = `${CODES.join("|")}|Rs\\.?|[kK]r\\.?|Fr\\.|zł|Kč|Ft|[eE]uros?`;

/** The source of a pattern for all that says "this number is money". */
export const CURRENCY_SIGN = `(?<!\\p{L})(?:(?:US|CA?|AU?|NZ|HK|SG?|MX|NT|R) ?\\$|(?:${NAMES})(?!\\p{L}))|[$€£¥￥₹₩₽₺₪฿₫円元]`;

const SYMBOL = /[$€£¥￥₹₩₽₺₪฿₫円元]/;
const NAME_BY_NUMBER = new RegExp(`\\b(?:${NAMES}) ?\\d|\\d(?:[.,][-–])? ?(?:${NAMES})(?![a-z])`);

/** A quick first look, which every block of every page gets. */
export const hasSign = (text: string): boolean => SYMBOL.test(text) || (/\d/.test(text) && NAME_BY_NUMBER.test(text));

/** In Sweden "495:-" is 495 crowns. Elsewhere ":-" also follows the number of a step or a question. */
export const mayWriteCrowns = (places: string[]): boolean => places.includes("se") || places.includes("sv");
export const CROWNS = /\d ?:[-–—]/;

const OWN_SIGNS: Record<string, string> = {
  C$: "CAD",
  CA$: "CAD",
  A$: "AUD",
  AU$: "AUD",
  NZ$: "NZD",
  HK$: "HKD",
  S$: "SGD",
  SG$: "SGD",
  MX$: "MXN",
  NT$: "TWD",
  "FR.": "CHF",
  FT: "HUF",
  EURO: "EUR",
  EUROS: "EUR",
  "₽": "RUB",
  "₪": "ILS",
  "฿": "THB",
  "₫": "VND",
  元: "CNY",
};

/** Signs that several currencies share: the usual one, and the others by the site's country or language. */
const SHARED_SIGNS: [RegExp, string | undefined, Record<string, string>][] = [
  [
    /^\$$/,
    "USD",
    { ca: "CAD", au: "AUD", nz: "NZD", sg: "SGD", hk: "HKD", tw: "TWD", mx: "MXN", ar: "ARS", cl: "CLP", co: "COP" },
  ],
  [/^[¥￥]$/, "JPY", { cn: "CNY", zh: "CNY" }],
  [/^kr\.?$/i, undefined, { se: "SEK", sv: "SEK", no: "NOK", nb: "NOK", dk: "DKK", da: "DKK", is: "ISK" }],
  [/^Rs/, "INR", { pk: "PKR", lk: "LKR", np: "NPR" }],
];

/** The country and language of a site, as far as its name and its page's `lang` tell. */
export function placesOf(url: string, language = ""): string[] {
  const ending = URL.parse(url)?.hostname.split(".").at(-1) ?? "";
  const [tongue, region] = language.toLowerCase().split(/[-_]/);
  // .co is sold to everyone, ca and ar are languages too, and templates come with en-US.
  return [ending === "co" ? "" : ending, region, /^(?:ca|ar)$/.test(tongue) ? "" : tongue];
}

export function currencyOf(sign: string | undefined, places: string[]): string | undefined {
  if (!sign) return undefined;
  const shared = SHARED_SIGNS.find(([signs]) => signs.test(sign));
  if (!shared) return OWN_SIGNS[sign.toUpperCase().replace(" ", "")] ?? readCurrency(sign);
  const [, usual, byPlace] = shared;
  return places.filter((place) => Object.hasOwn(byPlace, place)).map((place) => byPlace[place])[0] ?? usual;
}
