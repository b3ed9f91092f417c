import { InputError, LimitError } from "../../../core/errors.ts";
import { didYouMean } from "../../../core/suggest.ts";
import { counted, quoted } from "../../../core/wording.ts";
import type { RuleColumn } from "../../engine/columns/scope-columns.ts";
import type { BinaryCells, CategoricalCells, NumericCells, OrdinalCells } from "../../engine/input.ts";
import type { FeatureOf } from "../../market-file/definition.ts";
import {
  areStrays,
  detach,
  isMissing,
  listsIn,
  missingIn,
  NumberColumn,
  type Numbers,
  parseNumber,
  readBoolean,
  type Table,
} from "../../tables/index.ts";
import type { Findings } from "../findings.ts";
import { GrowableArray } from "../growable-array.ts";
import { MAX_EXAMPLES, MAX_VALUES } from "../limits.ts";
import type { FindingCode } from "../report.ts";
import { looseText, shorten } from "../wording.ts";
import { headsPrice, type ZeroRule } from "./zero-prices.ts";

/** Reads one column of the items file, a cell at a time. */
export interface CellReader<Cells> {
  add(cell: string, row: number): void;
  finish(): { cells: Cells; empty: boolean };
}

export interface SourceColumn {
  table: Table;
  column: string;
  findings: Findings;
}

type Unreadable = Numbers["unreadable"];

function noteCell(unreadable: Unreadable, row: number, cell: string): void {
  if (unreadable.count++ < MAX_EXAMPLES) unreadable.examples.push({ row, text: shorten(cell) });
}

/** A few cells that can't be read count as empty, and are a finding. More are a fault of the column. */
function settleUnreadable(
  { table: { file }, column, findings }: SourceColumn,
  { count, examples }: Unreadable,
  known: number,
  fault: (cell: string) => string,
): void {
  if (!areStrays(count, known)) {
    const [{ row, text }] = examples;
    const others = count > 1 ? ` The column has ${counted(count, "such cell")}.` : "";
    throw new InputError(`${quoted(text)} ${fault(text)}${others}`, { file, row, column });
  }
  findings.add(
    "unreadable-values",
    count,
    examples.map(({ row, text }) => ({ file, row, column, text })),
  );
}

export function binaryReader(column: SourceColumn): CellReader<BinaryCells> {
  const flags = new GrowableArray(Uint8Array);
  const unreadable: Unreadable = { count: 0, examples: [] };
  let known = 0;
  return {
    add(cell, row) {
      const flag = readBoolean(cell);
      if (flag !== undefined) known++;
      else if (!isMissing(cell)) noteCell(unreadable, row, cell);
      flags.push(flag ? 1 : 0);
    },
    finish() {
      settleUnreadable(
        column,
        unreadable,
        known,
        () => "is neither a yes nor a no. For other values, use `type: categorical`.",
      );
      return { cells: { type: "binary", flags: flags.finish() }, empty: known === 0 };
    },
  };
}

export function ordinalReader(column: SourceColumn, { levels }: FeatureOf<"ordinal">): CellReader<OrdinalCells> {
  const positions = new GrowableArray(Uint16Array);
  const names = levels.map(String);
  const remembered = new Map(names.map((name, at) => [name, at + 1]));
  const unreadable: Unreadable = { count: 0, examples: [] };
  let known = 0;

  /** 0 for a cell that is no level. */
  function positionOf(cell: string): number {
    const sameText = names.findIndex((name) => looseText(name) === looseText(cell));
    if (sameText >= 0 || isMissing(cell)) return sameText + 1;
    const [number, flag] = [parseNumber(cell)?.value, readBoolean(cell)];
    const sameValue = levels.findIndex((level) => level === flag || Number(String(level)) === number);
    if (sameValue >= 0) return sameValue + 1;
    // A site shows each visitor the signs of their own currency.
    return names.findIndex((name) => name.length === cell.length && /^\p{Sc}+$/u.test(name + cell)) + 1;
  }

  const fault = (cell: string) =>
    `is not one of the levels (${shorten(names.join(", "))}).${parseNumber(cell) ? "" : didYouMean(cell, names)}`;

  return {
    add(cell, row) {
      const position = remembered.get(cell) ?? positionOf(cell);
      if (remembered.size < MAX_VALUES && !remembered.has(cell)) remembered.set(detach(cell), position);
      if (position > 0) known++;
      else if (!isMissing(cell)) noteCell(unreadable, row, cell);
      positions.push(position);
    },
    finish() {
      settleUnreadable(column, unreadable, known, fault);
      return { cells: { type: "ordinal", positions: positions.finish() }, empty: known === 0 };
    },
  };
}

export interface NumberRules {
  isZeroMissing?: ZeroRule;
  /** Cells that stand for no value. */
  missing?: readonly string[];
  /** For degrees of latitude or longitude: the most, either side of 0. */
  degrees?: number;
}

export function numericReader(
  source: SourceColumn,
  { isZeroMissing, missing = [], degrees }: NumberRules,
): CellReader<NumericCells> {
  const { table, column, findings } = source;
  const { file } = table;
  const numbers = new NumberColumn(table, column);
  const rows = new GrowableArray(Float64Array);
  const blanks = new Set(missing.map((cell) => cell.toLowerCase()));
  return {
    add(cell, row) {
      numbers.add(blanks.size > 0 && blanks.has(cell.toLowerCase()) ? "" : cell, row);
      rows.push(row);
    },
    finish() {
      const { values, unit, unreadable, estimated } = numbers.finish();
      const known = () => values.reduce((count, value) => count + Number(!Number.isNaN(value)), 0);
      function empty(code: FindingCode, isNoValue: (value: number) => boolean): void {
        for (const [at, value] of values.entries()) {
          if (!isNoValue(value)) continue;
          findings.note(code, { file, row: rows.array[at], column, text: String(value) });
          values[at] = Number.NaN;
        }
      }
      settleUnreadable(
        source,
        unreadable,
        known(),
        () => "is not a number. Write a number, leave the cell empty, or list it under `missing`.",
      );
      findings.add("estimated-values", estimated, [{ file, column, text: "a level such as $$, among amounts" }]);
      if (degrees) empty("impossible-places", (value) => Math.abs(value) > degrees);
      // Programs write -1 for a price that they did not find.
      if (headsPrice(column) && !values.some((value) => value < 0 && value !== -1))
        empty("unreadable-values", (value) => value === -1);
      if (values.includes(0) && isZeroMissing?.(values)) empty("zero-prices", (value) => value === 0);
      return { cells: { type: "numeric", numbers: values, unit: unit?.symbol }, empty: known() === 0 };
    },
  };
}

/** Looking a text up costs far less than reading it again, and the short ones repeat. */
function remembering(read: (text: string, row: number) => number[]): typeof read {
  const remembered = new Map<string, number[]>();
  return (text, row) => {
    if (text.length > 100) return read(text, row);
    let codes = remembered.get(text);
    if (!codes) {
      const kept = detach(text);
      codes = read(kept, row);
      if (remembered.size < MAX_VALUES) remembered.set(kept, codes);
    }
    return codes;
  };
}

/** One value, however its accents and letters are encoded, and with or without a full stop after it. */
const plainValue = (written: string): string =>
  written
    .normalize()
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/^([^.]*\p{L}{3})\.$/u, "$1");

export function categoricalReader(
  { table, column }: SourceColumn,
  namesOf: (written: string) => string[],
): CellReader<CategoricalCells> {
  const values = new Map<string, number>();
  const starts = new GrowableArray(Uint32Array);
  const codes = new GrowableArray(Uint32Array);
  starts.push(0);

  function codeOf(name: string, row: number): number {
    if (!values.has(name)) values.set(detach(name), values.size);
    if (values.size > MAX_VALUES) {
      const reason = `it has more than ${counted(MAX_VALUES, "different value")}, the limit for a categorical feature`;
      throw new LimitError(reason, { file: table.file, row, column });
    }
    return values.get(name) as number;
  }

  const valueCodes = remembering((written, row) => namesOf(plainValue(written)).map((name) => codeOf(name, row)));
  const valuesIn = listsIn(table, column);
  const cellCodes = remembering((cell, row) => [...new Set(valuesIn(cell).flatMap((value) => valueCodes(value, row)))]);

  return {
    add(cell, row) {
      for (const code of cellCodes(cell, row)) codes.push(code);
      starts.push(codes.length);
    },
    finish: () => ({
      cells: { type: "categorical", values: [...values.keys()], starts: starts.finish(), codes: codes.finish() },
      empty: values.size === 0,
    }),
  };
}

export function textReader({ table, column }: SourceColumn): CellReader<RuleColumn["text"]> {
  const isBlank = missingIn(table, column);
  const values = new Map<string, number>();
  const codes = new GrowableArray(Int32Array);
  return {
    add(cell) {
      if (!values.has(cell) && !isBlank(cell)) values.set(detach(cell), values.size);
      codes.push(values.get(cell) ?? -1);
    },
    finish: () => ({ cells: { values: [...values.keys()], codes: codes.finish() }, empty: values.size === 0 }),
  };
}
