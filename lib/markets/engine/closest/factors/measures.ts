import type { Sections } from "../../../../core/snapshot.ts";
import { storeNumbers } from "../../columns/numbers.ts";
import { nest, unnest } from "../../columns/sections.ts";
import { ScalarFeature } from "../../features/scalar.ts";
import type { Items } from "../../items.ts";

/* Many catalogues have no column of specs, and say "64GB" or "55-inch" in the name. As words, 64 would be no nearer to 128 than to 8. */

const UNITS: Record<string, [quantity: string, times: number]> = {
  gb: ["GB", 1],
  tb: ["GB", 1000],
  mp: ["megapixels", 1],
  mah: ["mAh", 1],
  hz: ["Hz", 1],
  w: ["watts", 1],
  '"': ["inches", 1],
  "”": ["inches", 1],
  inch: ["inches", 1],
  cm: ["cm", 1],
  oz: ["ounces", 1],
  lb: ["ounces", 16],
  ml: ["ml", 1],
  l: ["ml", 1000],
  kg: ["kg", 1],
  pack: ["in a pack", 1],
  count: ["in a pack", 1],
};
const MEASURE = new RegExp(`(?<![\\w.,])(\\d{1,5}(?:\\.\\d+)?)[ -]?(${Object.keys(UNITS).join("|")})(?![\\w/])`, "g");
/** They are all that is known of what the items are, and so count for more than columns of specs do. */
export const MEASURES_STRENGTH = 3;
/** A quantity counts if this share of the names give it. */
const COMMON = 0.25;

/** Of two in one name, such as a phone's storage and its memory, the larger. */
export function storeMeasures(items: Items): { quantities: string[]; sections: Sections } {
  const columns = new Map<string, Float64Array>();
  for (let row = 0; row < items.count; row++) {
    const name = items
      .name(row)
      .slice(0, 500)
      .toLowerCase()
      .replace(/(?<=[gt]b)\//g, " ");
    for (const [, number, unit] of name.matchAll(MEASURE)) {
      const [quantity, times] = UNITS[unit];
      const column = columns.get(quantity) ?? new Float64Array(items.count).fill(Number.NaN);
      column[row] = Math.max(column[row] || 0, Number(number) * times);
      columns.set(quantity, column);
    }
  }
  const kept = Array.from(columns, ([quantity, column]) => ({ quantity, stored: storeNumbers(column) }))
    .filter(({ stored: { distinct, below } }) => distinct.length > 1 && below[distinct.length] >= COMMON * items.count)
    .sort((a, b) => (a.quantity < b.quantity ? -1 : 1));
  return {
    quantities: kept.map(({ quantity }) => quantity),
    sections: Object.assign({}, ...kept.map(({ stored }, at) => nest(String(at), stored))),
  };
}

export const openMeasures = (quantities: readonly string[], sections: Sections): ScalarFeature[] =>
  quantities.map(
    (name, at) =>
      new ScalarFeature({ type: "numeric" }, { name, unit: name, estimate: Number.NaN }, unnest(String(at), sections)),
  );
