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

/** The number that a cell stands for. A price may be a starting one, or have a footnote's mark. */
export function parseAmount(cell: string): WrittenNumber | undefined {
  const number = parseNumber(cell);
  if (number || cell.length > 80) return number;
  const text = cell.replace(ROUND_A_PRICE, "");
  const price = text === cell ? undefined : parseNumber(text);
  return price?.unit?.kind === "currency" ? price : (parsePriceRange(text) ?? parseDuration(cell));
}
