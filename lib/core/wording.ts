/* How every message, table and page writes a count, a share and a quotation. */

const LOCALE = "en-GB";
/* Making a format takes as long as a search, so it is made once. */
let listFormat: Intl.ListFormat | undefined;
const QUOTE_LENGTH = 80;

/** At most `length` code units, ending in an ellipsis if it was cut, and never in half a character. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Someone else's text inside a sentence, on one line. */
export const quoted = (text: string, length: number = QUOTE_LENGTH): string =>
  `"${shorten(text.slice(0, 2 * length).replace(/\s+/g, " "), length)}"`;

export const whole = (count: number): string => Math.round(count).toLocaleString(LOCALE);

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${whole(count)} ${count === 1 ? one : many}`;

/** Never rounds a part up to the whole, or down to nothing. */
export function percent(share: number): string {
  const hundredths = share * 100;
  if (hundredths > 99 && hundredths < 99.9999) return "99%";
  if (hundredths > 0 && hundredths < 0.01) return "<0.01%";
  return `${Math.abs(hundredths) < 9.5 ? Number(hundredths.toPrecision(2)) : whole(hundredths)}%`;
}

export const signedPercent = (share: number): string => `${share < 0 ? "−" : "+"}${percent(Math.abs(share))}`;

/** For a share that was measured on a sample, of which "all" is never known. */
export const sampledPercent = (share: number): string => percent(Math.min(share, 0.99));

/** A mean rating on its own scale: "4.3 ★", "8.8/10", or "82%" for thumbs. */
export function stars(rating: number, outOf: number, digits = 1): string {
  if (outOf === 1) return percent(rating);
  return `${rating.toFixed(outOf > 10 ? digits - 1 : digits)}${outOf === 5 ? "\u00a0★" : `/${outOf}`}`;
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function listed(parts: readonly string[]): string {
  listFormat ??= new Intl.ListFormat(LOCALE);
  return listFormat.format(parts);
}

/** Headings of common exports that are no English as they stand. */
const PLAIN_NAMES = new Map([
  ["accommodates", "guest capacity"],
  ["checkin", "check-in"],
  ["checkout", "check-out"],
  ["wifi", "Wi-Fi"],
  ["host is superhost", "superhost"],
  ["work life balance", "work-life balance"],
  ["ui", "user interface"],
]);

/** A column's or a feature's name as words: `has_pool`, `appVersion` and `host_id` are "pool", "app version" and "host". */
export function spoken(name: string): string {
  const words = name
    .replace(/(?<=\b\p{Ll}{2,}\w*)(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (letter) => ` ${letter.toLowerCase()}`)
    .replaceAll("_", " ")
    .trim()
    .replace(/^(?:is|has) | (?:id|text|cleansed)$/gi, "");
  return PLAIN_NAMES.get(words.toLowerCase()) ?? (words || name);
}

export const label = (name: string): string => capital(spoken(name));

/** A message for somebody who sees neither a command line nor a market file: without its advice about those. */
export function withoutKeys(message: string): string {
  const plain = message
    .split(/(?<=[.?]) (?=\p{Lu})/u)
    .filter((sentence, at) => at === 0 || !/`|(?:^| )--[a-z]/.test(sentence));
  return plain.join(" ");
}
