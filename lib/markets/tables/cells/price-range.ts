import { parseNumber, plainDigits, tidy, type WrittenNumber } from "../../../core/numbers.ts";
import { conversion } from "../../../core/units.ts";

const END = String.raw`([^\d-]{0,5}?)(\d(?:[\d.,' ]{0,15}\d)?)([^\d-]{0,20}?)`;
const RANGE = new RegExp(`^${END}(?: ?[-—~] ?| to )${END}$`);

/** The middle of `$10–20` or `52 € - 166 €`. An end takes from the other the currency and the scale that it lacks. */
export function parsePriceRange(cell: string): WrittenNumber | undefined {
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
