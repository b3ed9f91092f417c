/** What is written beside a number. */
export interface Unit {
  /** For showing: `$`, `MXN`, `%`, `kg`. */
  symbol: string;
  /** A `word` is one that is not understood. It is kept, and converts to nothing. */
  kind: "currency" | "measure" | "word";
  /** The same for every spelling. */
  key: string;
  /** The `night` of `$80/night`, or the `100 g` of `2 € per 100 g`. */
  per?: { count: number; key: string };
  /** What a distance is measured from. */
  from?: string;
}

/** The first spelling of each is its key. */
const CURRENCIES = [
  "usd $ us$ dollar dollars",
  "eur € euro euros",
  "gbp £",
  "inr ₹ rs ₨ rupees",
  "jpy ¥ 円 yen",
  "cny cn¥ rmb 元",
  "cad ca$ c$",
  "aud au$ a$",
  "nzd nz$",
  "hkd hk$",
  "sgd s$",
  "mxn mx$",
  "twd nt$",
  "brl r$",
  "pln zł",
  "czk kč",
  "krw ₩ 원",
  "try ₺ tl",
  "rub ₽",
  "thb ฿",
  "idr rp",
  "myr rm",
  ..."chf sek nok dkk isk kr huf ron bgn uah zar aed sar qar egp mad ngn kes etb ils php vnd pkr bdt lkr".split(" "),
  ..."ars clp cop pen bhd iqd jod kwd lyd omr tnd".split(" "),
].map((line) => line.split(" "));
const CURRENCY_KEYS = new Map(CURRENCIES.flatMap((names) => names.map((name) => [name, names[0]] as const)));
/** Signs that stand for any of several currencies, until a code says which. */
const SHARED_SIGNS: Record<string, RegExp> = {
  $: /^(?:usd|cad|aud|nzd|hkd|sgd|mxn|twd|brl|ars|clp|cop)$/,
  "¥": /^(?:jpy|cny)$/,
  kr: /^(?:sek|nok|dkk|isk)$/,
  rs: /^(?:inr|pkr|lkr)$/,
};

/** Units that convert. Each has its spellings, and its size in the first of its kind. */
const MEASURES: Record<string, number>[] = [
  {
    "g gr gram": 1,
    mg: 1e-3,
    "µg μg mcg": 1e-6,
    "kg kilo kilogram": 1e3,
    "oz ounce": 28.349523125,
    "lb pound": 453.59237,
  },
  {
    mm: 1,
    cm: 10,
    "m metre meter": 1e3,
    "km kilometre kilometer": 1e6,
    'in inch inche "': 25.4,
    "ft feet": 304.8,
    "mi mile": 1609344,
  },
  { "m² m2 sqm": 1, "ft² ft2 sqft": 0.09290304, acre: 4046.8564224, "ha hectare": 1e4 },
  { "s sec second": 1, "min minute": 60, "h hr hour": 3600, "day night nuit nacht noche": 86400, "week wk": 604800 },
  { "month mo": 1, "year yr annum": 12 },
  { ml: 1, floz: 29.5735295625, cl: 10, "l litre liter": 1e3 },
  { kb: 1e-3, mb: 1, gb: 1e3, tb: 1e6 },
  { "w watt": 1, kw: 1e3, "mW milliwatt": 1e-3, "MW megawatt": 1e6 },
  { wh: 1, kwh: 1e3, mWh: 1e-3, MWh: 1e6 },
  { mah: 1, ah: 1e3 },
  { kbps: 1e-3, mbps: 1, gbps: 1e3 },
  { hz: 1e-6, khz: 1e-3, mhz: 1, ghz: 1e3 },
  { "kph kmh": 1, mph: 1.609344 },
  { db: 1 },
  { "mp megapixel": 1 },
  { "% pct percent": 1 },
  { "star ★": 1 },
];
const SIZES = new Map(
  MEASURES.flatMap((sizes, family) =>
    Object.entries(sizes).flatMap(([names, size]) => names.split(" ").map((name) => [name, { family, size }] as const)),
  ),
);

const PER = /^(.*?) ?(?:\/ ?|\b(?:per|an?|pro|par|por) )(\d{1,4})? ?(\p{L}[\p{L}²³. ]{0,19})$/iu;
const RATES: Record<string, string> = {
  nightly: "night",
  daily: "day",
  weekly: "week",
  monthly: "month",
  pcm: "month",
  yearly: "year",
  pp: "person",
  each: "item",
};
const FROM_A_PLACE = /^(k?m|mi|miles?|feet|ft) ((?:from|to) [\p{L} ]+)$/u;
const OUT_OF = /^(?:\/|out of|of|von|sur|de|van) ?(5|10|20|100)(?:[.,]0)?(?: stars)?$/i;
const WORDS = /^(?:[%"★]|[\p{L}°][\p{L}²³. ]{0,19}|(?:m|ft)2)$/u;

/** Singular, and without the points and spaces of "sq. ft.". Only letter case tells `mW` from `MW`. */
function wordKey(word: string): string {
  if (/^[mM]Wh?$/.test(word)) return word;
  return word
    .toLowerCase()
    .replace(/(?<=\p{L}{2})(?<!bp)s\.?$/u, "")
    .replace(/[. ]/g, "");
}

function currencyKey(symbol: string): string | undefined {
  const key = symbol.toLowerCase().replace(/\.$/, "");
  return CURRENCY_KEYS.get(key) ?? (/^\p{Sc}$/u.test(key) ? key : undefined);
}

/** Whether a word is a unit that converts to one of these, in any spelling. */
export const measuresAs = (word: string, units: readonly string[]): boolean =>
  SIZES.has(wordKey(word)) && units.some((unit) => ratio(wordKey(word), unit) !== undefined);

/** Whether a word is a unit of measure or a currency. */
export const isUnit = (word: string): boolean => SIZES.has(wordKey(word)) || currencyKey(word) !== undefined;

/** Whether a sign such as `$` may stand for this currency. */
export const mayMean = (sign: string, key: string): boolean =>
  currencyKey(sign) === key || (SHARED_SIGNS[sign.toLowerCase().replace(/\.$/, "")]?.test(key) ?? false);

/** One currency from all its mentions, as in `$1500 MXN`. */
function currencyOf(symbols: string[]): Unit | undefined {
  for (const symbol of symbols) {
    const key = currencyKey(symbol);
    if (key && symbols.every((other) => mayMean(other, key))) return { symbol, kind: "currency", key };
  }
  return undefined;
}

function plainUnit(before: string, after: string): Unit | undefined {
  const currency = currencyOf(`${before} ${after}`.split(" ").filter(Boolean));
  // Any other word beside money may change the amount: $20 off, $3 grand.
  if (currency || before || !WORDS.test(after)) return currency;
  const key = wordKey(after);
  return { symbol: after, kind: SIZES.has(key) ? "measure" : "word", key };
}

/** The unit that the texts before and after a number make, or undefined if they make none. */
export function readUnit(before: string, after = ""): Unit | undefined {
  const outOf = OUT_OF.exec(after)?.[1];
  if (outOf) return before ? undefined : { symbol: `/${outOf}`, kind: "measure", key: `/${outOf}` };
  // "850 m from centre" converts to "1.2 km from centre", and not to a distance from anything else.
  const [, length, landmark] = FROM_A_PLACE.exec(after) ?? [];
  if (length && !before) return { symbol: length, kind: "measure", key: wordKey(length), from: landmark.toLowerCase() };
  const rate = after.replace(/\b[a-z]+$/i, (word) => {
    const key = word.toLowerCase();
    return Object.hasOwn(RATES, key) ? `/${RATES[key]}` : word;
  });
  const [, of, count, per] = PER.exec(rate) ?? [];
  if (!per) return plainUnit(before, after);
  // In "80/night", what is counted is not said.
  const unit = before || of ? plainUnit(before, of) : { symbol: "", kind: "measure" as const, key: "" };
  const symbol = unit?.kind === "currency" ? unit.symbol : after;
  return unit && { ...unit, symbol, per: { count: Number(count) || 1, key: wordKey(per) } };
}

function ratio(from: string, to: string): number | undefined {
  if (from === to) return 1;
  const [a, b] = [SIZES.get(from), SIZES.get(to)];
  return a && a.family === b?.family ? a.size / b.size : undefined;
}

/** What to multiply a number in `from` by to have it in `to`, or undefined if no exact factor does that. */
export function conversion(from: Unit, to: Unit): number | undefined {
  const factor = from.from === to.from ? ratio(from.key, to.key) : undefined;
  if (!from.per || !to.per) return from.per === to.per ? factor : undefined;
  const period = ratio(to.per.key, from.per.key);
  return factor && period && (factor * period * to.per.count) / from.per.count;
}

/** With what it is counted by, for messages: `$ per night`. */
export function unitText({ symbol, kind, per, from }: Unit): string {
  if (from) return `${symbol} ${from}`;
  if (kind !== "currency" || !per) return symbol;
  return `${symbol} per ${per.count > 1 ? `${per.count} ` : ""}${per.key}`;
}

/** Where these are spent, a point never groups thousands. */
const DECIMAL_POINT = /^(?:usd|gbp|cad|aud|nzd|inr|chf|cny|sgd|hkd|mxn|bhd|iqd|jod|kwd|lyd|omr|tnd)$/i;

/** Whether `1.300` in this currency, given by its code, is likelier to be 1300 than a price with three decimals. */
export const groupsWithPoint = (currency: string): boolean => !DECIMAL_POINT.test(currency);
