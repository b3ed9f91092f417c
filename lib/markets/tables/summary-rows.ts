/* Tells totals and footnotes from records, by how they compare with the records above them. */

import { parseNumber, valueWith } from "../../core/numbers.ts";
import { isMissing } from "./cells/text.ts";
import type { Row } from "./types.ts";

const SUM = "totals?|totale|totaal|totaux|sum|summe|gesamt|suma|soma|somme";
const MEAN = "average|avg|mean|median|durchschnitt|moyenne|promedio|média|gemiddelde";
const CERTAIN = "sub[- ]?(?:totals?|totaal)|sous-total|grand total|total g[eé]n[eé]ral|zwischensumme|gesamtsumme";
const IS_CERTAIN = new RegExp(`^(?:${CERTAIN})(?![a-z])| (?:${CERTAIN}):?$|^(?:${SUM}|${MEAN}):$`, "i");
const IS_LABEL = new RegExp(`^(?:${SUM}|${MEAN})$`, "i");
/** "All" and "All shops" are totals only where they add up. */
const ALL = "(?:all|overall|alle|tous|todos|insgesamt)(?: [a-z]+s)?:?$";
const HAS_LABEL = new RegExp(`^(?:${SUM}|${MEAN}|${CERTAIN}|${ALL})(?![a-z])| (?:${SUM}|${MEAN}|${CERTAIN}):?$`, "i");
const LABEL_LENGTH = 40;
const FIRST_LETTER = "A".charCodeAt(0);
/** A sum is checked against this many rows at most, so that a large file costs nothing more. */
const REMEMBERED = 2000;
const COMPARED = 200;
/** Cells added up in all, for a file in which every other name holds the word "total". */
const MAX_CHECKED = 1_000_000;

/** What sets a sentence apart from a name or an id. */
const TRAITS = [/\p{L}/u, /:/, /^[^\p{L}\d]/u, /\.$/, /^\S+(?: [^\s\p{Lu}]+)+$/u, /\b(?:19|20)\d\d\b/];
const hasLabel = (cell = "") =>
  cell.charCodeAt(0) >= FIRST_LETTER && cell.length <= LABEL_LENGTH && HAS_LABEL.test(cell);
const wordsIn = (text: string) => text.split(" ").length;

/** Whether a figure is the sum of the cells above it, or their mean as a spreadsheet would round it. */
function relation(figure: string, above: readonly string[]): "sum" | "mean" | undefined {
  const [own, parts] = [parseNumber(figure), above.flatMap((cell) => parseNumber(cell) ?? [])];
  if (!own || parts.length < 2) return undefined;
  const rounding = 0.51 / 10 ** (own.shows ? (/[.,](\d+)\D*$/.exec(figure)?.[1].length ?? 0) : 0);
  for (const mark of [".", ","] as const) {
    const sum = parts.reduce((total, part) => total + valueWith(part, mark), 0);
    if (sum !== 0 && Math.abs(sum - valueWith(own, mark)) < rounding) return "sum";
    if (Math.abs(sum / parts.length - valueWith(own, mark)) < rounding) return "mean";
  }
  return undefined;
}

export class RowsAbove {
  /** The file's first records, and those since the latest total. */
  readonly #first: Row[] = [];
  #group: Row[] = [];
  #checked = 0;

  add(row: Row): void {
    if (this.#first.length < REMEMBERED) this.#first.push(row);
    if (this.#group.length < REMEMBERED) this.#group.push(row);
  }

  /** "Total" also sells petrol, so a label alone makes a row `unsure`: a total only if no record follows it. */
  totalKind({ cells }: Row): "total" | "unsure" | undefined {
    const first = cells[0] ? 0 : cells.findIndex(Boolean);
    const at = hasLabel(cells[first]) ? first : hasLabel(cells[first + 1]) ? first + 1 : -1;
    return at < 0 || this.#first.length === 0 ? undefined : this.#weigh(cells, at, at === first);
  }

  #weigh(cells: readonly string[], at: number, isFirst: boolean): "total" | "unsure" | undefined {
    const rest = [...cells.keys()].filter((column) => column > at && !isMissing(cells[column]));
    const figures = rest.filter((column) => parseNumber(cells[column]));
    const hasText = rest.some((column) => !figures.includes(column) && !/^(?:all|total)\b/i.test(cells[column]));
    const isBare = isFirst && !hasText && IS_LABEL.test(cells[at]);
    const addsUp = (rows: Row[]) => {
      if (rows.length === REMEMBERED || (hasText && !IS_LABEL.test(cells[at])) || this.#checked > MAX_CHECKED)
        return false;
      this.#checked += rows.length * figures.length;
      const found = figures.flatMap((column) => {
        const above = rows.map((row) => row.cells[column]);
        return relation(cells[column], above) ?? [];
      });
      return found.includes("sum") && (isBare || found.length * 2 >= figures.length);
    };
    if (!IS_CERTAIN.test(cells[at]) && !addsUp(this.#group) && !addsUp(this.#first))
      return isBare ? "unsure" : undefined;
    this.#group = [];
    return "total";
  }

  /** Whether a text, alone in its row, is written as this column's cells are. */
  resemble(text: string, column: number): boolean {
    const above = this.#first.slice(0, COMPARED).map(({ cells }) => cells[column]);
    if (!above.some((cell) => wordsIn(cell) + 2 >= wordsIn(text))) return false;
    return TRAITS.every((trait) => !trait.test(text) || above.some((cell) => trait.test(cell)));
  }
}
