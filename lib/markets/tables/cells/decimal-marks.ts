import { type DecimalMark, parseNumber } from "../../../core/numbers.ts";

/** A bare `38,40` may be a list of sizes. Lists rise, so `8,8` and `9,1` are numbers. */
function mayBeList(cell: string): boolean {
  const [, first, second] = /^(\d+),(\d+)$/.exec(cell) ?? [];
  return Number(first) < Number(second);
}

/** The decimal mark that a sample of a file's cells points to, given the one that its format implies. */
export function shownDecimalMark(cells: readonly string[], implied?: DecimalMark): DecimalMark | undefined {
  const showing = [...new Set(cells)].filter((cell) => /[.,]\d/.test(cell) && parseNumber(cell)?.shows);
  const shown = new Set(showing.map((cell) => parseNumber(cell)?.shows));
  if (shown.size !== 1) return implied;
  const [mark] = shown;
  // What may be a list is enough to cast doubt on the format's mark, but not to overrule it.
  return !implied || mark === implied || !showing.every(mayBeList) ? mark : undefined;
}

/** The sizes of some of a column's numbers, zeros aside. */
export class Extent {
  count = 0;
  least = Infinity;
  most = 0;

  add(value: number): void {
    const size = Math.abs(value);
    if (!(size > 0)) return;
    this.count++;
    this.least = Math.min(this.least, size);
    this.most = Math.max(this.most, size);
  }

  /** Whether the two overlap, or come within a factor of each other. */
  isNear({ least, most }: Pick<Extent, "least" | "most">, factor: number): boolean {
    return least <= this.most * factor && most * factor >= this.least;
  }
}

const NEIGHBOURING = 10;
/** Among this many whole numbers, some fraction would have had other than three decimals. */
const MANY_WHOLE = 8;

/** How a column's whole numbers bear on those such as `1.300`, which are given as thousands. */
export function sizesSay(whole: Extent, open: Extent): "thousands" | "likely thousands" | undefined {
  if (whole.count === 0) return undefined;
  const asFractions = { least: open.least / 1000, most: open.least / 1000 };
  if (whole.isNear(open, NEIGHBOURING) && !whole.isNear(asFractions, NEIGHBOURING)) return "thousands";
  return whole.isNear(open, NEIGHBOURING) && whole.count >= MANY_WHOLE ? "likely thousands" : undefined;
}
