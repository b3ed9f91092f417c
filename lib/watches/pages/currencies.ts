import { groupBy } from "./text.ts";

/** What people write and `Intl` does not know. */
const SPELLINGS = `EUR:euro EUR:euros USD:US$ AUD:AU$ SGD:S$ SGD:SG$ CAD:C$ CHF:Fr INR:Rs JPY:円 CNY:元 TWD:元 KRW:원
  RUB:руб RUB:р BYN:руб BYN:р UAH:грн KZT:тг TRY:TL VND:đ SEK::-`;
/** What a shared sign means where the site's country does not say. */
const USUAL = ["USD", "GBP", "JPY", "CNY", "INR", "KRW", "RUB", "CAD"];
/** Signs that are also words, sizes or makes. "PHP 8" is money only in the Philippines, or with cents. */
const HOMONYM = /^(?:[A-Z][A-Za-z]|:-|ALL|AMD|BAM|BOB|CUP|GEL|MAD|MOP|PEN|PHP|SOS|TOP|TRY|[A-Z]SD|CVE|KGS|ISK|MRU)$/;

let known: Map<string, string[]> | undefined;

/** Each sign's currencies. A code opens with its country, whose language gives the sign that is written there. */
function currenciesBySign(): Map<string, string[]> {
  const names = new Intl.DisplayNames("en", { type: "currency" });
  // The name of a former currency gives its years.
  const codes = Intl.supportedValuesOf("currency").filter((code) => !/\d/.test(names.of(code) ?? ""));
  const spellings = codes.flatMap((currency) => {
    const sign = (locale: string, currencyDisplay: "symbol" | "narrowSymbol") =>
      new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay })
        .formatToParts(1)
        .find(({ type }) => type === "currency")?.value;
    const country = currency.slice(0, 2);
    const home = `${new Intl.Locale(`und-${country}`).maximize().language}-${country}`;
    const signs = [currency, sign("en", "symbol"), sign("en", "narrowSymbol"), sign(home, "symbol")];
    return [...new Set(signs)].map((each = currency) => [currency, each]);
  });
  const all = [...spellings, ...SPELLINGS.split(/\s+/).map((pair) => [pair.slice(0, 3), pair.slice(4)])];
  const bySign = groupBy(all, ([, sign]) => sign.replace(/\.$/, ""));
  return new Map([...bySign].map(([sign, pairs]) => [sign, [...new Set(pairs.map(([code]) => code))]]));
}

let signByDigit: RegExp | undefined;

/** A quick first look for a sign beside a digit, which every block of every page gets. */
export function mayHaveSign(text: string): boolean {
  known ??= currenciesBySign();
  if (!signByDigit) {
    const written = [...known.keys()].flatMap((sign) => [sign, sign[0].toUpperCase() + sign.slice(1)]);
    const signs = [...new Set(written)].map((sign) => sign.replace(/[$.]/g, "\\$&")).join("|");
    const [before, after] = [`(?<![A-Za-z])(?:${signs})\\.?\\s?`, `[.,–—-]{0,3}\\s?(?:${signs})(?![A-Za-z])`];
    signByDigit = new RegExp(`[$¢-¥₠-⃀]|\\d(?:${after}|(?<=${before}\\d))`);
  }
  return signByDigit.test(text);
}

/** The countries that a site's name and its page's `lang` point at, the surest first. */
export function countriesOf(url: string, language = ""): string[] {
  const ending = URL.parse(url)?.hostname.split(".").at(-1) ?? "";
  const [, tongue, region] = /^([a-z]{2,3})(?:[-_]([a-z]{2}))?(?![a-z])/i.exec(language) ?? [];
  const likely = tongue && new Intl.Locale(tongue).maximize().region;
  // The ending .co is sold to everyone, and templates come with en-US.
  return [ending === "co" ? "" : ending, region ?? likely ?? ""].map((country) => country.toUpperCase());
}

/** What a sign beside a number stands for, if it is money. A crown of no known country has no `currency`. */
export function readSign(written: string, countries: string[], hasCents = true): { currency?: string } | undefined {
  known ??= currenciesBySign();
  const sign = written.replace(/\.$| /g, "");
  const codes = known.get(sign) ?? (sign.length > 1 ? known.get(sign[0].toLowerCase() + sign.slice(1)) : undefined);
  if (!codes) return /^\p{Sc}$/u.test(sign) ? {} : undefined;
  const local = countries.flatMap((country) => codes.filter((code) => code.slice(0, 2) === country))[0];
  if (local) return { currency: local };
  const isHomonym = HOMONYM.test(sign) && !/^(?:USD|Rs|Rp|RM|Ft|Kr)$/.test(sign);
  if (/^[A-Za-zр]$/.test(sign) || (isHomonym && !hasCents)) return undefined;
  return { currency: codes.length === 1 ? codes[0] : USUAL.find((code) => codes.includes(code)) };
}

/** An ISO 4217 code, from a code or from a sign that only one currency has. */
export function readCurrency(written?: string): string | undefined {
  if (written === undefined) return undefined;
  if (/^[a-z]{3}$/i.test(written.trim())) return written.trim().toUpperCase();
  const [sign = ""] = /[A-Z]{0,2} ?\p{Sc}|\p{L}+/u.exec(written) ?? [];
  return (
    /(?<![A-Z])[A-Z]{3}(?![A-Z])/.exec(written)?.[0] ??
    (/^ ?[$¥]?$/.test(sign) ? undefined : readSign(sign, [])?.currency)
  );
}
