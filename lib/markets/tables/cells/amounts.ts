import { parseNumber, type WrittenNumber } from "../../../core/numbers.ts";
import { parsePriceRange } from "./price-range.ts";

const ROUND_A_PRICE = /^(?:from|start(?:s|ing) (?:at|from)|ab|desde|dès|[aà] partir de|vanaf|da) |\*$/gi;
const HOURS_AND_MINUTES = /^(\d+) ?h(?:ours?|rs?)?\.?,? ?(\d+) ?m(?:in(?:ute)?s?)?\.?$/i;
const ISO_DURATION = /^PT(?:(\d+)H)?(?:(\d+)M)?$/;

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
