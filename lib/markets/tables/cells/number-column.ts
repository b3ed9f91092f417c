import { InputError } from "../../../core/errors.ts";
import { type DecimalMark, isOpen, tidy } from "../../../core/numbers.ts";
import { conversion, groupsWithPoint, readUnit, type Unit, unitText } from "../../../core/units.ts";
import { quoted } from "../../../core/wording.ts";
import { MAX_UNREADABLE_SHARE } from "../limits.ts";
import type { Table } from "../types.ts";
import { parseAmount } from "./amounts.ts";
import { Extent, sizesSay } from "./decimal-marks.ts";
import { PRICE_SIGNS, priceLevel } from "./price-range.ts";
import { detach, isMissing } from "./text.ts";

interface Example {
  row: number;
  text: string;
}

export interface Numbers {
  /** One for each cell added, with NaN where the cell was missing or unreadable. */
  values: Float64Array;
  unit: Unit | undefined;
  /** Cells that held something other than a number or a word for "missing". */
  unreadable: { count: number; examples: Example[] };
  /** How many cells such as `$$` were given an amount, by those beside them. */
  estimated: number;
}

const EXAMPLES = 5;
const SIMPLE = /^-?\d{1,15}(?:\.\d{1,20})?$/;
/** Beside 1.5%, a bare 0.9 is 0.9%. Beside nothing under this, it may well be 90%. */
const FAR_FROM_A_FRACTION = 5;
/** Bare numbers this near to those with a unit are taken to be in that unit. */
const SAME_UNIT_FACTOR = 5;
/** Only small prices, such as `1.799 €` for fuel, have three decimals. */
const NO_THIRD_DECIMAL = 10_000;

/** What a cell is marked with, as bits, until the column is settled. */
const OPEN = { ".": 1, ",": 2 };
const HAS_UNIT = 4;
/** The bits above these say which of the column's units a cell is in. */
const UNIT_SHIFT = 3;
const MOST_UNITS = 32;

/** Whether so many odd cells are slips. With more, the column is at fault. */
export const areStrays = (odd: number, sound: number): boolean =>
  odd === 0 || (odd < sound - 1 && odd <= Math.max(1, MAX_UNREADABLE_SHARE * (odd + sound)));

const median = (values: ArrayLike<number>): number => Float64Array.from(values).sort()[values.length >> 1];
const example = (cell: string, row: number): Example => ({ row, text: detach(cell.slice(0, 80)) });

/** Reads a column of numbers in one pass, and settles its decimal mark and its unit at the end, from all of its cells. */
export class NumberColumn {
  readonly #file: string;
  readonly #column: string;
  readonly #fileMark: DecimalMark | undefined;
  readonly #isMarkGiven: boolean;
  #values = new Float64Array(256);
  #marks = new Uint8Array(256);
  #length = 0;
  readonly #firstOpen = new Map<DecimalMark, Example>();
  /** Whether an open cell was written as no program writes a fraction: `1.300`, or with a unit. */
  #isOpenTyped = false;
  /** Whether every open cell is like `$15.000` or `10.000+`, which is how much of the world writes round thousands. */
  #isOpenRound = true;
  readonly #shown = { ".": false, ",": false };
  /** Units that don't convert to one another. At the end, the commonest is the column's. */
  readonly #units: { unit: Unit; count: number; examples: Example[] }[] = [];
  #unit: Unit | undefined;
  #withUnit: Example[] = [];
  #firstBare: Example | undefined;
  #isConverted = false;
  #bracketed = 0;
  /** The first bare number between 0 and 1, and the smallest above 0 that has a per cent sign. */
  #firstFraction: Example | undefined;
  #leastPercentage = Infinity;
  readonly #unreadable: Numbers["unreadable"] = { count: 0, examples: [] };
  /** The positions of cells such as `$$`, and their levels. */
  readonly #levels = new Map<number, number>();
  readonly #levelExamples: Example[] = [];

  constructor(table: Pick<Table, "file" | "decimalMark"> & Partial<Pick<Table, "source">>, column: string) {
    this.#file = table.file;
    this.#fileMark = table.decimalMark;
    this.#isMarkGiven = table.source?.decimal !== undefined;
    this.#column = column;
  }

  add(cell: string, row: number): void {
    if (this.#length === this.#values.length) this.#grow();
    const value = SIMPLE.test(cell) ? this.#readSimple(cell, row) : this.#read(cell, row);
    if (!this.#firstBare && !Number.isNaN(value) && !(this.#marks[this.#length] & HAS_UNIT))
      this.#firstBare = example(cell, row);
    this.#values[this.#length++] = value;
    if (value > 0 && cell.endsWith("%")) this.#leastPercentage = Math.min(this.#leastPercentage, value);
    else if (value > 0 && value < 1) this.#firstFraction ??= example(cell, row);
  }

  finish(): Numbers {
    this.#dropOtherUnits();
    if (this.#firstFraction && this.#unit?.symbol === "%" && this.#leastPercentage >= FAR_FROM_A_FRACTION) {
      const reason = "may be a share of 1 or a percentage, since other cells have a % sign. Write it with one too.";
      throw this.#refuse(this.#firstFraction, reason);
    }
    const values = this.#values.slice(0, this.#length);
    for (const [mark, first] of this.#firstOpen) {
      if (!this.#isDecimal(mark, first)) continue;
      for (let at = 0; at < values.length; at++) if (this.#marks[at] & OPEN[mark]) values[at] = tidy(values[at] / 1000);
    }
    // Accountants bracket a loss, and shops every count of reviews: "(1,204)".
    if (this.#bracketed > 1 && this.#bracketed === values.filter((value) => !Number.isNaN(value)).length) {
      for (let at = 0; at < values.length; at++) values[at] = Math.abs(values[at]);
    }
    const unit = this.#settleUnit(values);
    return { values, unit, estimated: this.#placeLevels(values), unreadable: this.#unreadable };
  }

  #drop(values: Float64Array, isStray: (marks: number) => unknown, examples: Example[]): void {
    for (let at = 0; at < this.#length; at++) {
      if (!isStray(this.#marks[at]) || Number.isNaN(values[at])) continue;
      values[at] = Number.NaN;
      this.#marks[at] = 0;
      this.#unreadable.count++;
    }
    this.#unreadable.examples = [...this.#unreadable.examples, ...examples]
      .sort((a, b) => a.row - b.row)
      .slice(0, EXAMPLES);
  }

  #dropOtherUnits(): void {
    const [main, ...others] = this.#units.toSorted((a, b) => b.count - a.count);
    [this.#unit, this.#withUnit] = [main?.unit, main?.examples ?? []];
    if (others.length === 0) return;
    if (
      !areStrays(
        others.reduce((sum, { count }) => sum + count, 0),
        main.count,
      )
    )
      throw this.#mixedUnits();
    const kept = this.#units.indexOf(main);
    this.#drop(
      this.#values,
      (marks) => marks & HAS_UNIT && marks >> UNIT_SHIFT !== kept,
      others.flatMap(({ examples }) => examples),
    );
  }

  #mixedUnits(): InputError {
    const [first, second] = this.#units;
    const reason = `is in ${unitText(second.unit)}, but earlier rows are in ${unitText(first.unit)}. Use one unit for the column.`;
    return this.#refuse(second.examples[0], reason);
  }

  /** Maps give some places `$10–20` and others `$$`. The middle level takes the middle amount, and a sign doubles it. */
  #placeLevels(values: Float64Array): number {
    const { size } = this.#levels;
    if (size === 0) return 0;
    const amounts = values.filter((value) => value > 0);
    if (this.#unit?.kind !== "currency" || amounts.length === 0) {
      this.#unreadable.count += size;
      this.#unreadable.examples = [...this.#levelExamples, ...this.#unreadable.examples].slice(0, EXAMPLES);
      return 0;
    }
    const [amount, middle] = [median(amounts), median([...this.#levels.values()])];
    for (const [at, level] of this.#levels) values[at] = Math.round(amount * 2 ** (level - middle) * 100) / 100;
    return size;
  }

  #refuse({ row, text }: Example, reason: string): InputError {
    return new InputError(`${quoted(text)} ${reason}`, { file: this.#file, row, column: this.#column });
  }

  #extent(values: Float64Array, isCounted: (marks: number) => unknown): Extent {
    const extent = new Extent();
    for (let at = 0; at < this.#length; at++) if (isCounted(this.#marks[at])) extent.add(values[at]);
    return extent;
  }

  /** Whether the mark in cells such as `1.300` is a decimal mark. */
  #isDecimal(mark: DecimalMark, first: Example): boolean {
    const { ".": point, ",": comma } = this.#shown;
    if (point !== comma) return this.#shown[mark];
    if (this.#isMarkGiven) return mark === this.#fileMark;
    if (!point) {
      const whole = this.#extent(this.#values, (marks) => !(marks & (OPEN["."] | OPEN[","])));
      const open = this.#extent(this.#values, (marks) => marks & OPEN[mark]);
      const sizes = sizesSay(whole, open);
      if (this.#fileMark ? this.#fileMark !== mark : sizes) return false;
      if (sizes === "thousands" && this.#isOpenTyped) return false;
      const isGroupedMoney = mark === "." && this.#unit?.kind === "currency" && groupsWithPoint(this.#unit.key);
      if (isGroupedMoney && (sizes || open.most >= NO_THIRD_DECIMAL)) return false;
      if (this.#fileMark && !sizes && !isGroupedMoney && !this.#isOpenRound) return true;
    }
    const written = /\d+[.,]\d{3}/.exec(first.text)?.[0] ?? first.text;
    const cause = point ? "the column uses both decimal marks" : "the file does not settle its decimal mark";
    const advice = 'Give the table "decimal: comma" or "decimal: point".';
    throw this.#refuse(first, `may be ${written.replace(/\D/, "")} or a fraction, and ${cause}. ${advice}`);
  }

  /** Where only some cells have a unit, the bare ones need evidence that they are in it too. */
  #settleUnit(values: Float64Array): Unit | undefined {
    const unit = this.#unit;
    if (!unit || unit.symbol === "%" || (unit.kind === "currency" && !unit.per)) return unit;
    const bare = this.#extent(values, (marks) => !(marks & HAS_UNIT));
    if (bare.count === 0) return unit;
    const labelled = this.#extent(values, (marks) => marks & HAS_UNIT);
    const words = this.#column.replace(/(?<=[a-z])(?=[A-Z])/g, " ").match(/[\p{L}²]+/gu) ?? [];
    for (const word of words.reverse()) {
      // In "weight in kg", "in" is no unit.
      const named = word === "in" && words[0] !== "in" ? undefined : readUnit("", word);
      const factor = named && conversion(unit, named);
      if (!factor) continue;
      for (let at = 0; at < values.length; at++) if (this.#marks[at] & HAS_UNIT) values[at] = tidy(values[at] * factor);
      return factor === 1 ? unit : named;
    }
    if (unit.kind !== "word" && !this.#isConverted && bare.isNear(labelled, SAME_UNIT_FACTOR)) return unit;
    if (areStrays(bare.count, labelled.count)) {
      this.#drop(values, (marks) => !(marks & HAS_UNIT), [this.#firstBare as Example]);
      return unit;
    }
    if (unit.kind === "word" ? labelled.count > bare.count : !areStrays(labelled.count, bare.count)) {
      const reason = `is in ${unitText(unit)}, and other cells do not say what they are in. Give each cell its unit, or none.`;
      throw this.#refuse(this.#withUnit[0], reason);
    }
    this.#drop(values, (marks) => marks & HAS_UNIT, this.#withUnit);
    return undefined;
  }

  /** Most cells of a large file are as plain as this, and skip the full grammar. */
  #readSimple(cell: string, row: number): number {
    const point = cell.indexOf(".");
    if (point < 0) return Number(cell);
    if (cell.length - point === 4 && isOpen(cell)) {
      this.#noteOpen(".", cell, row);
      return Math.round(Number(cell) * 1000);
    }
    this.#shown["."] = true;
    return Number(cell);
  }

  #read(cell: string, row: number): number {
    if (isMissing(cell)) return Number.NaN;
    const number = parseAmount(cell);
    if (!number && PRICE_SIGNS.test(cell)) {
      if (this.#levels.set(this.#length, priceLevel(cell)).size <= EXAMPLES)
        this.#levelExamples.push(example(cell, row));
      return Number.NaN;
    }
    if (!number) {
      if (this.#unreadable.count++ < EXAMPLES) this.#unreadable.examples.push(example(cell, row));
      return Number.NaN;
    }
    if (number.shows) this.#shown[number.shows] = true;
    if (number.open) this.#noteOpen(number.open, cell, row);
    if (cell[0] === "(" && !number.unit) this.#bracketed++;
    return number.unit ? this.#inColumnUnit(number.value, number.unit, cell, row) : number.value;
  }

  #noteOpen(mark: DecimalMark, cell: string, row: number): void {
    this.#marks[this.#length] |= OPEN[mark];
    if (!this.#firstOpen.has(mark)) this.#firstOpen.set(mark, example(cell, row));
    this.#isOpenRound &&= /^\$ ?\d+\.\d00$|\.\d00\+$/.test(cell);
    this.#isOpenTyped ||= String(Number(cell)) !== cell;
  }

  #inColumnUnit(value: number, unit: Unit, cell: string, row: number): number {
    let at = this.#units.findIndex((known) => conversion(unit, known.unit) !== undefined);
    if (at < 0) at = this.#units.push({ unit: structuredClone(unit), count: 0, examples: [] }) - 1;
    if (at === MOST_UNITS) throw this.#mixedUnits();
    const known = this.#units[at];
    this.#marks[this.#length] |= HAS_UNIT | (at << UNIT_SHIFT);
    if (known.count++ < EXAMPLES) known.examples.push(example(cell, row));
    const factor = conversion(unit, known.unit) as number;
    if (factor === 1) return value;
    this.#isConverted = true;
    return tidy(value * factor);
  }

  #grow(): void {
    const values = new Float64Array(Math.ceil(this.#length * 1.5));
    const marks = new Uint8Array(values.length);
    values.set(this.#values);
    marks.set(this.#marks);
    this.#values = values;
    this.#marks = marks;
  }
}
