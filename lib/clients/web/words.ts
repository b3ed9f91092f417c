import { spoken, whole } from "../../core/wording.ts";
import { unaccented } from "../../core/words.ts";
import { parseCondition } from "../../markets/market-file/conditions.ts";

const LOCALE = "en-GB";

const OPERATORS = { "<": "under", "<=": "up to", "=": "is", "!=": "is not", ">=": "at least", ">": "over" };

/** `minimum_nights<28` as "minimum nights under 28". */
export function conditionText(written: string, labelOf = spoken, show = (value: string) => value): string {
  const condition = parseCondition(written);
  if (!condition) return labelOf(written);
  return `${labelOf(condition.name)} ${OPERATORS[condition.operator]} ${show(condition.value)}`;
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
  return unaccented(text)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-/, "")
    .slice(0, 63)
    .replace(/-$/, "");
}
