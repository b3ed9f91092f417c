import { parseNumber, plainDigits, tidy, type WrittenNumber } from "../../core/numbers.ts";
import { conversion } from "../../core/units.ts";

const END = String.raw`([^\d-]{0,5}?)(\d(?:[\d.,' ]{0,15}\d)?)([^\d-]{0,20}?)`;
const RANGE = new RegExp(`^${END}(?: ?[-—~] ?| to )${END}$`);
const ROUND_A_PRICE = /^(?:from|start(?:s|ing) (?:at|from)|ab|desde|dès|[aà] partir de|vanaf|da) |\*$/gi;
const HOURS_AND_MINUTES = /^(\d+) ?h(?:ours?|rs?)?\.?,? ?(\d+) ?m(?:in(?:ute)?s?)?\.?$/i;
const ISO_DURATION = /^PT(?:(\d+)H)?(?:(\d+)M)?$/;

/** The middle of `$10–20` or `52 € - 166 €`. An end takes from the other the currency and the scale that it lacks. */
function parsePriceRange(cell: string): WrittenNumber | undefined {
  const [, lowBefore, from, lowAfter, highBefore, to, highAfter] = RANGE.exec(plainDigits(cell)) ?? [];
  if (!from) return undefined;
  const high = parseNumber((highBefore || lowBefore) + to + highAfter);
  // In "$900-1.2K" the K is the upper end's alone.
  const low = [lowAfter || highAfter, lowAfter]
    .map((after) => parseNumber(lowBefore + from + after))
    .find((end) => end && high && end.value <= high.value);
  if (!low?.unit || high?.unit?.kind !== "currency" || conversion(low.unit, high.unit) !== 1) return undefined;
  return { value: tidy((low.value + high.value) / 2), unit: high.unit };
}

export const PRICE_SIGNS = /^(\p{Sc})\1{0,9}(?: ?[-–] ?\1{1,10})?$/u;

/** 2 for `$$`, and 2.5 for `$$ - $$$`. */
export function priceLevel(signs: string): number {
  const ends = signs.split(/ ?[-–] ?/);
  return ends.reduce((sum, { length }) => sum + length, 0) / ends.length;
}

/** `1 hr 15 mins`, `1h 30m` and `PT1H30M`, in minutes. */
function parseDuration(cell: string): WrittenNumber | undefined {
  const [, hours, minutes] = HOURS_AND_MINUTES.exec(cell) ?? ISO_DURATION.exec(cell) ?? [];
  return hours || minutes ? parseNumber(`${Number(hours ?? 0) * 60 + Number(minutes ?? 0)} min`) : undefined;
}

const HEADS = ["one", "two"];

/** What pages write round a number, and what the number is without it. */
const DRESSINGS: [RegExp, (...parts: string[]) => string][] = [
  // UTF-8 that was once read as Windows-1252.
  [/Â(?=\P{L})|â‚¬|â‚¹/gu, (sign) => (sign === "Â" ? "" : sign.endsWith("¬") ? "€" : "₹")],
  [/(?<=\d) (night|day|week|month|year|person)$/i, (_, period) => `/${period}`],
  [
    / for (one|two|\d\d?)(?: people| persons?| (nights?|days?))?$/i,
    (_, count, period = "person") => `/${HEADS.indexOf(count.toLowerCase()) + 1 || count} ${period}`,
  ],
  [/^(?:scored|rated|bewertet mit|(?:score|rating|not[ae]|puntuación) ?:) (\d[\d.,]*)(?: \1)?/i, (_, score) => score],
  // A score with its count of votes, and a count with a second one.
  [/^(\d\d?[.,]\d\d?) ?\(\d[\d.,]*k?\+?(?: \p{L}+)?\)$/iu, (_, score) => score],
  [/^(\d[\d.,]* ratings?) (?:&|and) \d[\d.,]* reviews?$/i, (_, count) => count],
];

function parseDressed(cell: string): WrittenNumber | undefined {
  const line = cell.replace(/\s+/g, " ");
  const bare = DRESSINGS.reduce((text, [dressing, without]) => text.replace(dressing, without), line);
  return bare === cell ? undefined : parseNumber(bare);
}

/** The number that a cell stands for. A price may be a starting one, or have a footnote's mark. */
export function parseAmount(cell: string): WrittenNumber | undefined {
  const number = parseNumber(cell);
  if (number || cell.length > 80 || !/\p{Nd}/u.test(cell)) return number;
  const text = cell.replace(ROUND_A_PRICE, "");
  const price = text === cell ? undefined : (parseNumber(text) ?? parseDressed(text));
  return price?.unit?.kind === "currency"
    ? price
    : (parsePriceRange(text) ?? parseDuration(cell) ?? parseDressed(cell));
}
