export interface Unit {
  /** As the cells write it: `$`, `%`, `kg`. */
  symbol: string;
  position: "before" | "after";
}

const CURRENCIES: Record<string, string[]> = {
  $: ["usd", "us$", "dollar", "dollars"],
  "€": ["eur", "euro", "euros"],
  "£": ["gbp"],
  "₹": ["inr", "rs", "rupees"],
  "¥": ["jpy", "yen"],
};
const CURRENCY_CODE = /^(cad|aud|nzd|chf|sek|nok|dkk|pln|czk|huf|cny|rmb|hkd|sgd|brl|mxn|zar|aed|krw|thb|kr|zł|rp|rm)$/;

/** Units that convert, each with its size in the first of its kind. */
const MEASURES: Record<string, number>[] = [
  { g: 1, gram: 1, mg: 1e-3, µg: 1e-6, mcg: 1e-6, kg: 1e3, oz: 28.349523125, ounce: 28.349523125, lb: 453.59237 },
  {
    mm: 1,
    cm: 10,
    m: 1e3,
    km: 1e6,
    in: 25.4,
    inch: 25.4,
    inche: 25.4,
    '"': 25.4,
    ft: 304.8,
    mi: 1609344,
    mile: 1609344,
  },
  { s: 1, sec: 1, second: 1, min: 60, minute: 60, h: 3600, hr: 3600, hour: 3600, day: 86400, week: 604800 },
  { month: 1, mo: 1, year: 12, yr: 12 },
  { ml: 1, cl: 10, l: 1e3, litre: 1e3, liter: 1e3 },
  { mb: 1, gb: 1e3, tb: 1e6 },
  { w: 1, kw: 1e3 },
  { mhz: 1, ghz: 1e3 },
  { mp: 1, megapixel: 1 },
];

function unitKey(symbol: string): string {
  const key = symbol.toLowerCase().replace(/\.$/, "");
  const sign = Object.keys(CURRENCIES).find((candidate) => CURRENCIES[candidate].includes(key));
  return sign ?? (key.length > 2 ? key.replace(/s$/, "") : key);
}

export const isCurrency = (symbol: string): boolean =>
  /\p{Sc}/u.test(unitKey(symbol)) || CURRENCY_CODE.test(unitKey(symbol));

/** What to multiply a number in `from` by to have it in `to`, or undefined if they measure different things. */
export function conversion(from: string, to: string): number | undefined {
  const [a, b] = [unitKey(from), unitKey(to)];
  if (a === b) return 1;
  const measure = MEASURES.find((sizes) => Object.hasOwn(sizes, a) && Object.hasOwn(sizes, b));
  return measure && measure[a] / measure[b];
}
