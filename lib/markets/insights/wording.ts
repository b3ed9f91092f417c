import { capital, counted, listed, percent, quoted, spoken, stars, whole } from "../../core/wording.ts";
import type { StarScale } from "./history.ts";
import { periodText, spanText } from "./periods.ts";
import type { Concentration, Legend, Opinions, Phrase, Sentence, Shift, Totals, Trend } from "./schemas.ts";

/* The sentences that the brief, alerts, the command and the app share. */

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
/** The detector has one code for these two. */
const nameOfLanguage = (code: string) => (code === "ms" ? "Malay or Indonesian" : LANGUAGES.of(code));

/** Nothing for English, which goes without saying. */
export const languageName = (code = "und"): string | undefined =>
  code === "en" || code === "und" ? undefined : nameOfLanguage(code);

const LANGUAGES_NAMED = 8;

/** Nothing if every review is in English. */
export function languagesText(
  counts: readonly { language: string; reviews: number; read: boolean }[] = [],
): string | undefined {
  if (counts.every(({ language }) => language === "en")) return undefined;
  const named = counts.filter(({ language }) => language !== "und").slice(0, LANGUAGES_NAMED);
  const others = counts.reduce((sum, count) => sum + (named.includes(count) ? 0 : count.reviews), 0);
  const parts = named.map(
    ({ language, reviews, read }) => `${whole(reviews)} in ${nameOfLanguage(language)}${read ? "" : " (not read)"}`,
  );
  return `Reviews by language: ${listed(others > 0 ? [...parts, `${whole(others)} in other or unknown languages`] : parts)}.`;
}

export const VERDICTS = { better: "We win", worse: "We lose", level: "No clear gap", thin: "Too little to tell" };

export const ratingText = ({ rating }: Pick<Totals, "rating">, scale: StarScale | undefined): string =>
  rating === undefined || !scale ? "–" : stars(rating, scale.high);

export const shareText = (part: number, all: number): string => (all === 0 ? "–" : percent(part / all));

export const costText = (cost: number, { high }: StarScale): string =>
  high === 1 ? percent(cost) : `${cost.toFixed(2)}${high === 5 ? "\u00a0★" : " points"}`;

export const phrasesText = (phrases: readonly Phrase[]): string =>
  listed(phrases.map(({ phrase, count }) => `${quoted(phrase)} (${whole(count)})`));

export function dateText(date: string, precision?: Sentence["precision"]): string {
  if (precision === "year") return `around ${date.slice(0, 4)}`;
  const month = periodText(date.slice(0, 7), "short");
  return precision ? month : `${Number(date.slice(8))} ${month}`;
}

/** Where a sentence comes from: "3 Mar 2025 · 2 ★ · Spanish". */
export function sourceText({ date, precision, rating, language }: Sentence, scale: StarScale | undefined): string {
  const given = rating !== undefined && scale && scale.high > 1 && stars(rating, scale.high).replace(".0", "");
  return [date && dateText(date, precision), given, languageName(language)].filter(Boolean).join(" · ");
}

/** A topic or a mark, at the head of a row or a sentence. */
export const titleOf = ({ labels }: Legend, feature: string): string => capital(labels[feature]);

/** `app_version=2.1` as "app version 2.1". */
export function filterText(filter: string): string {
  const [name, ...value] = filter.split("=");
  return `${spoken(name)} ${value.join("=") || "not given"}`;
}

/** Which reviews an answer is about: "January 2025 to March 2025, only country DE". */
export function selectionText({ period, only }: Pick<Legend, "period" | "only">): string {
  return (period ? spanText(period) : "All time") + (only.length > 0 ? `, only ${listed(only.map(filterText))}` : "");
}

/** "Text was read in 60 of our 260 reviews, and in 58 of the rivals' 60" */
export function readText(totals: Opinions["totals"]): string {
  const { reviews, read } = totals.rivals;
  const theirs = reviews > 0 ? `, and in ${whole(read)} of the rivals' ${whole(reviews)}` : "";
  return `Text was read in ${whole(totals.read)} of our ${counted(totals.reviews, "review")}${theirs}`;
}

/** "Complaints gather in reviews with app version 2.1: 20 of those 50 (40%), against 3% of the rest" */
export function concentrationText({ attribute, value, negative, read, others }: Concentration): string {
  const where = filterText(`${attribute}=${value}`);
  return `Complaints gather in reviews with ${where}: ${whole(negative)} of those ${whole(read)} (${percent(negative / read)}), against ${shareText(others.negative, others.read)} of the rest`;
}

/** "in January 2025", or "around 2023" where the dates hold no month. */
export const whenText = (period: string): string => `${period.includes("-") ? "in" : "around"} ${periodText(period)}`;

export type Measured = Pick<Shift, "feature" | "measure">;

/** The scale of a mean rating or mark. A share has none. */
export const scaleOf = ({ feature, measure }: Measured, { scale, markScales }: Legend): StarScale | undefined =>
  measure === "rating" ? scale : measure === "mark" ? markScales[feature] : undefined;

export function measureName({ feature, measure }: Measured, legend: Legend): string {
  if (measure === "rating") return "Stars";
  if (measure === "positive") return titleOf(legend, feature);
  return `${measure === "mark" ? "Marks for" : "Complaints about"} ${legend.labels[feature]}`;
}

/** "Cleanliness fell from 90% to 55% positive in January 2025" */
export function shiftText(shift: Omit<Shift, "words">, legend: Legend): string {
  const { measure, from, to, since } = shift;
  const scale = scaleOf(shift, legend);
  const value = (level: number) => (scale ? stars(level, scale.high) : percent(level));
  const unit = { rating: "", mark: "", positive: " positive", complaints: " of reviews" }[measure];
  return `${measureName(shift, legend)} ${to > from ? "rose" : "fell"} from ${value(from)} to ${value(to)}${unit} ${whenText(since)}`;
}

export const themeName = ({ name }: { name: string }): string => quoted(name, 100);

/** 'The theme "No hot water" went from 1% to 14% of the written reviews' */
export const driverText = (theme: NonNullable<Shift["theme"]>): string =>
  `The theme ${themeName(theme)} went from ${percent(theme.from)} to ${percent(theme.to)} of the written reviews`;

/** What a shift rests on, and the theme that drove it or else the words that came with it. */
export function shiftDetail({ measure, before, after, better, words, theme }: Shift): string {
  const basis = `${counted(before.count, measure === "positive" ? "mention" : "review")} before and ${whole(after.count)} after.`;
  if (theme) return `${basis} ${driverText(theme)}.`;
  return words.length === 0 ? basis : `${basis} ${better ? "Praise" : "Complaints"} turned to ${phrasesText(words)}.`;
}

export const NOTHING_MOVED = "Nothing moved by more than chance explains.";

/** For an item with no shift. Reviews of a single period could not have shown one. */
export function stillText({ period, periods }: Pick<Trend, "period" | "periods">): string {
  return periods.length === 1 && !period
    ? `All reviews are from ${periodText(periods[0].period)}, so no change can be told.`
    : NOTHING_MOVED;
}
