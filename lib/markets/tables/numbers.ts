import { InputError } from "../../core/errors.ts";
import { detach, isMissing } from "./text.ts";
import type { DecimalMark, Table } from "./types.ts";
import { conversion, isCurrency, type Unit } from "./units.ts";

export interface NumberCell {
  /** For an `open` cell, the value if its mark groups thousands. */
  value: number;
  /** The decimal mark that the cell proves. */
  shows?: DecimalMark;
  /** The mark in a cell such as `1,300`, which may be a decimal mark or may group thousands. */
  open?: DecimalMark;
  unit?: Unit;
}

const MAX_LENGTH = 60;
const PARTS =
  /^([-+]?) ?([A-Za-z]{0,3}\p{Sc}|[A-Za-z]{2,3}\.?)? ?([-+]?)(\d(?:[\d.,' ]*\d)?|[.,]\d+)(?:[eE]([-+]?\d{1,3}))?(?:[.,]-?)?\+? ?(.*)$/u;
const SUFFIX = /^(?:[\p{L}\p{Sc}%°"★/][\p{L}\p{Sc}²³/. ]{0,19}|(?:\/|out of) ?\d{1,3}(?: stars)?)$/u;
const GROUPED = /^\d{1,3}(?:([., '])\d{3}(?:\1\d{3})*|(?:,\d{2})+,\d{3})$/;
const STARS = /^(?:[★⭐]\ufe0f?)+☆*$/u;
const OPEN = /^-?[1-9]\d{0,2}[.,]\d{3}$/;
const other = (mark: DecimalMark): DecimalMark => (mark === "." ? "," : ".");

function readDigits(digits: string): NumberCell | undefined {
  if (/^\d+$/.test(digits)) return { value: Number(digits) };
  const whole = Number(digits.replace(/\D/g, ""));
  if (OPEN.test(digits)) return { value: whole, open: digits.at(-4) as DecimalMark };
  if (digits[0] !== "0" && GROUPED.test(digits)) {
    const mark = digits.at(-4);
    return { value: whole, shows: mark === "." || mark === "," ? other(mark) : undefined };
  }
  const [, integer, mark, fraction] = /^(.*)([.,])(\d+)$/.exec(digits) ?? [];
  if (!mark || integer.includes(mark) || !(/^\d*$/.test(integer) || GROUPED.test(integer))) return undefined;
  return { value: Number(`${integer.replace(/\D/g, "")}.${fraction}`), shows: mark as DecimalMark };
}

/** One cell as a number with its unit, or undefined if it is none. */
export function parseNumber(cell: string): NumberCell | undefined {
  if (cell.length > MAX_LENGTH) return undefined;
  if (/^free$/i.test(cell)) return { value: 0 };
  if (STARS.test(cell)) return { value: cell.replace(/[^★⭐]/gu, "").length };
  const plain = cell
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s+/g, " ")
    .replace(/[−–]/g, "-")
    .replaceAll("’", "'")
    .replace(/^'|^="(.*)"$/, "$1")
    .replace(/^\((.*)\)$/, "-$1")
    .replace(/^(.*\d)-$/, "-$1");
  const [, sign, before, innerSign, digits, exponent, rest] = PARTS.exec(plain) ?? [];
  if (!digits || (before && !isCurrency(before))) return undefined;
  const scale = /^k\b/.test(rest) || (before && /^K\b/.test(rest)) ? 1e3 : before && /^[mM]\b/.test(rest) ? 1e6 : 1;
  const after = scale === 1 ? rest : rest.slice(1).trim();
  if (after && !SUFFIX.test(after)) return undefined;
  const number = exponent ? { value: Number(`${digits.replace(",", ".")}e${exponent}`) } : readDigits(digits);
  if (!number || !Number.isFinite(number.value)) return undefined;
  number.value *= sign === "-" || innerSign === "-" ? -scale : scale;
  if (before) number.unit = { symbol: before, position: "before" };
  else if (after) number.unit = { symbol: after, position: "after" };
  return number;
}

/** The decimal mark that a sample of a file's cells points to, given the one that its format implies. */
export function shownDecimalMark(cells: readonly string[], implied?: DecimalMark): DecimalMark | undefined {
  const shown = new Set(cells.map((cell) => parseNumber(cell)?.shows).filter(Boolean));
  if (shown.size !== 1) return implied;
  const [mark] = shown;
  // A bare 38,40 may be a list of sizes: enough to cast doubt on the format's mark, but not to overrule it.
  const isSure = (cell: string) => !/^\d+,\d+$/.test(cell) && parseNumber(cell)?.shows;
  return !implied || mark === implied || cells.some(isSure) ? mark : undefined;
}

export interface Numbers {
  /** One for each cell added, with NaN where the cell was missing or unreadable. */
  values: Float64Array;
  unit: Unit | undefined;
  /** Cells that held something other than a number or a word for "missing". */
  unreadable: { count: number; examples: { row: number; text: string }[] };
}

const EXAMPLES = 5;
const SIMPLE = /^-?\d{1,15}(?:\.\d{1,20})?$/;
/** Beside 1.5%, a bare 0.9 is 0.9%. Beside nothing under this, it may well be 90%. */
const FAR_FROM_A_FRACTION = 5;
const OPEN_CODES = { ".": 1, ",": 2 };

/** Reads a column of numbers in one pass, and settles its decimal mark and its unit at the end. */
export class NumberColumn {
  readonly #file: string;
  readonly #column: string;
  readonly #fileMark: DecimalMark | undefined;
  #values = new Float64Array(256);
  #open = new Uint8Array(256);
  #length = 0;
  #firstOpen: { row: number; text: string } | undefined;
  readonly #shown = { ".": false, ",": false };
  #unit: Unit | undefined;
  /** The first bare number between 0 and 1, and the smallest above 0 that has a per cent sign. */
  #firstFraction: { row: number; text: string } | undefined;
  #leastPercentage = Infinity;
  readonly #factors = new Map<string, number>();
  readonly #unreadable: Numbers["unreadable"] = { count: 0, examples: [] };

  constructor(table: Pick<Table, "file" | "decimalMark">, column: string) {
    this.#file = table.file;
    this.#fileMark = table.decimalMark;
    this.#column = column;
  }

  add(cell: string, row: number): void {
    if (this.#length === this.#values.length) this.#grow();
    const value = SIMPLE.test(cell) ? this.#readSimple(cell, row) : this.#read(cell, row);
    this.#values[this.#length++] = value;
    if (value > 0 && cell.endsWith("%")) this.#leastPercentage = Math.min(this.#leastPercentage, value);
    else if (value > 0 && value < 1) this.#firstFraction ??= { row, text: detach(cell) };
  }

  finish(): Numbers {
    if (this.#firstFraction && this.#unit?.symbol === "%" && this.#leastPercentage >= FAR_FROM_A_FRACTION) {
      const { row, text } = this.#firstFraction;
      const reason = `"${text}" may be a share of 1 or a percentage, since other cells have a % sign. Write it with one too.`;
      throw new InputError(reason, { file: this.#file, row, column: this.#column });
    }
    const values = this.#values.slice(0, this.#length);
    if (this.#firstOpen) {
      const decimal = OPEN_CODES[this.#settle(this.#firstOpen)];
      for (let at = 0; at < values.length; at++) if (this.#open[at] === decimal) values[at] /= 1000;
    }
    return { values, unit: this.#unit, unreadable: this.#unreadable };
  }

  #settle({ row, text }: { row: number; text: string }): DecimalMark {
    const { ".": point, ",": comma } = this.#shown;
    if (point !== comma) return point ? "." : ",";
    // Outside the English-speaking world, 1.300 € is far likelier to be 1300 than a price with three decimals.
    const isDoubtful =
      this.#fileMark === "." && text.includes(".") && isCurrency(this.#unit?.symbol ?? "") && !/^-?[$£]/.test(text);
    if (!point && this.#fileMark && !isDoubtful) return this.#fileMark;
    const written = (/\d+[.,]\d{3}/.exec(text) as RegExpExecArray)[0];
    const [thousands, fraction] = [written.replace(/\D/, ""), `${written}0`];
    const cause = point ? "the column uses both decimal marks" : "the file does not settle its decimal mark";
    const reason = `"${text}" may be ${thousands} or a fraction, and ${cause}. Write it as ${thousands} or as ${fraction}.`;
    throw new InputError(reason, { file: this.#file, row, column: this.#column });
  }

  /** Most cells of a large file are as plain as this, and skip the full grammar. */
  #readSimple(cell: string, row: number): number {
    const point = cell.indexOf(".");
    if (point < 0) return Number(cell);
    if (cell.length - point === 4 && OPEN.test(cell))
      return this.#noteOpen(".", cell, row, Math.round(Number(cell) * 1000));
    this.#shown["."] = true;
    return Number(cell);
  }

  #read(cell: string, row: number): number {
    if (isMissing(cell)) return Number.NaN;
    const number = parseNumber(cell);
    if (!number) {
      if (this.#unreadable.count++ < EXAMPLES) this.#unreadable.examples.push({ row, text: detach(cell.slice(0, 80)) });
      return Number.NaN;
    }
    if (number.shows) this.#shown[number.shows] = true;
    const value = number.unit ? number.value * this.#factor(number.unit, cell, row) : number.value;
    return number.open ? this.#noteOpen(number.open, cell, row, value) : value;
  }

  #noteOpen(mark: DecimalMark, cell: string, row: number, grouped: number): number {
    this.#open[this.#length] = OPEN_CODES[mark];
    this.#firstOpen ??= { row, text: detach(cell) };
    return grouped;
  }

  #factor(unit: Unit, cell: string, row: number): number {
    this.#unit ??= { ...unit, symbol: detach(unit.symbol) };
    const factor = this.#factors.get(unit.symbol) ?? conversion(unit.symbol, this.#unit.symbol);
    if (factor === undefined) {
      const reason = `"${cell}" is in ${unit.symbol}, but earlier rows are in ${this.#unit.symbol}. Use one unit for the column.`;
      throw new InputError(reason, { file: this.#file, row, column: this.#column });
    }
    this.#factors.set(unit.symbol, factor);
    return factor;
  }

  #grow(): void {
    const values = new Float64Array(Math.ceil(this.#length * 1.5));
    const open = new Uint8Array(values.length);
    values.set(this.#values);
    open.set(this.#open);
    this.#values = values;
    this.#open = open;
  }
}
