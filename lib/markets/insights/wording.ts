import { counted, label, listed, percent, quoted, spoken, stars, whole } from "../../core/wording.ts";
import type { StarScale } from "./history.ts";
import { periodText } from "./periods.ts";
import type { Phrase, Sentence, Shift, Totals, Trend } from "./schemas.ts";

/* The sentences that the brief, alerts, the command and the app share. */

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

/** Nothing for English, which goes without saying. */
export const languageName = (code = "und"): string | undefined =>
  code === "en" || code === "und" ? undefined : LANGUAGES.of(code);

const LANGUAGES_NAMED = 8;

/** Nothing if every review is in English. */
export function languagesText(
  counts: readonly { language: string; reviews: number; read: boolean }[] = [],
): string | undefined {
  if (counts.every(({ language }) => language === "en")) return undefined;
  const named = counts.filter(({ language }) => language !== "und").slice(0, LANGUAGES_NAMED);
  const others = counts.reduce((sum, count) => sum + (named.includes(count) ? 0 : count.reviews), 0);
  const parts = named.map(
    ({ language, reviews, read }) => `${whole(reviews)} in ${LANGUAGES.of(language)}${read ? "" : " (not read)"}`,
  );
  return `Reviews by language: ${listed(others > 0 ? [...parts, `${whole(others)} in other or unknown languages`] : parts)}.`;
}

export const ratingText = ({ rating }: Pick<Totals, "rating">, scale: StarScale | undefined): string =>
  rating === undefined || !scale ? "–" : stars(rating, scale.high);

export const shareText = (part: number, all: number): string => (all === 0 ? "–" : percent(part / all));

export const costText = (cost: number, { high }: StarScale): string =>
  high === 1 ? percent(cost) : `${cost.toFixed(2)}${high === 5 ? "\u00a0★" : " points"}`;

export const phrasesText = (phrases: readonly Phrase[]): string =>
  listed(phrases.map(({ phrase, count }) => `${quoted(phrase)} (${whole(count)})`));

export function dateText(date: string): string {
  return `${Number(date.slice(8))} ${periodText(date.slice(0, 7), "short")}`;
}

/** Where a sentence comes from: "3 Mar 2025 · 2 ★ · Spanish". */
export function sourceText({ date, rating, language }: Sentence, scale: StarScale | undefined): string {
  const given = rating !== undefined && scale && scale.high > 1 && stars(rating, scale.high).replace(".0", "");
  return [date && dateText(date), given, languageName(language)].filter(Boolean).join(" · ");
}

export function shiftName({ feature, measure }: Pick<Shift, "feature" | "measure">): string {
  return { rating: "Stars", positive: label(feature), complaints: `Complaints about ${spoken(feature)}` }[measure];
}

/** "Cleanliness fell from 90% to 55% positive in January 2025" */
export function shiftText(shift: Omit<Shift, "words">, scale: StarScale | undefined): string {
  const { measure, from, to, since } = shift;
  const value = (level: number) => (measure === "rating" ? ratingText({ rating: level }, scale) : percent(level));
  const unit = { rating: "", positive: " positive", complaints: " of reviews" }[measure];
  return `${shiftName(shift)} ${to > from ? "rose" : "fell"} from ${value(from)} to ${value(to)}${unit} in ${periodText(since)}`;
}

/** What a shift rests on, and the words that came with it. */
export function shiftDetail({ measure, before, after, better, words }: Shift): string {
  const basis = `${counted(before.count, measure === "positive" ? "mention" : "review")} before and ${whole(after.count)} after.`;
  return words.length === 0 ? basis : `${basis} ${better ? "Praise" : "Complaints"} turned to ${phrasesText(words)}.`;
}

export const NOTHING_MOVED = "Nothing moved by more than chance explains.";

/** For an item with no shift. Reviews of a single month could not have shown one. */
export function stillText({ per, periods }: Pick<Trend, "per" | "periods">): string {
  return per === "month" && periods.length === 1
    ? `All reviews are from ${periodText(periods[0].period)}, so no change can be told.`
    : NOTHING_MOVED;
}
