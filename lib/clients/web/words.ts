import { parseCondition } from "../../markets/market-file/conditions.ts";

const LOCALE = "en-GB";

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

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const listed = (parts: readonly string[]): string => new Intl.ListFormat(LOCALE).format(parts);

/** A column's or a feature's name as words. */
export const spoken = (name: string): string => name.replaceAll("_", " ").trim() || name;
export const label = (name: string): string => capital(spoken(name));

const OPERATORS = { "<": "under", "<=": "up to", "=": "is", "!=": "is not", ">=": "at least", ">": "over" };

/** `minimum_nights<28` as "minimum nights under 28". */
export function conditionText(written: string, show = (_name: string, value: string) => value): string {
  const condition = parseCondition(written);
  if (!condition) return spoken(written);
  return `${spoken(condition.name)} ${OPERATORS[condition.operator]} ${show(condition.name, condition.value)}`;
}

export const dateText = (at: string | number): string =>
  new Date(at).toLocaleDateString(LOCALE, { day: "numeric", month: "short", year: "numeric" });

export const timeText = (at: string | number): string =>
  new Date(at).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });

export function relativeTime(at: string): string {
  const minutes = (Date.parse(at) - Date.now()) / 60_000;
  const format = new Intl.RelativeTimeFormat(LOCALE);
  if (Math.abs(minutes) < 1) return minutes > 0 ? "in a moment" : "just now";
  if (Math.abs(minutes) < 60) return format.format(Math.round(minutes), "minute");
  if (Math.abs(minutes) < 36 * 60) return format.format(Math.round(minutes / 60), "hour");
  return format.format(Math.round(minutes / (24 * 60)), "day");
}

export function sizeText(bytes: number): string {
  return bytes < 1e6 ? `${whole(Math.ceil(bytes / 1e3))} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Any text as the name of a market or a watch. */
export function slug(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-/, "")
    .slice(0, 63);
}
