import { InputError, LimitError } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import { counted, quoted } from "../../core/wording.ts";
import type { RuleColumn } from "../engine/columns/scope-columns.ts";
import type { BinaryCells, CategoricalCells, NumericCells, OrdinalCells } from "../engine/input.ts";
import type { FeatureOf } from "../market-file/definition.ts";
import {
  detach,
  isMissing,
  listsIn,
  missingIn,
  NumberColumn,
  parseNumber,
  readBoolean,
  type Table,
} from "../tables/index.ts";
import type { Findings } from "./findings.ts";
import { Growing } from "./growing.ts";
import { MAX_UNREADABLE_SHARE, MAX_VALUES } from "./limits.ts";
import { looseText, shorten } from "./wording.ts";
import { headsPrice, type ZeroRule } from "./zero-prices.ts";

/** Reads one column of the items file, a cell at a time. */
export interface CellReader<Cells> {
  add(cell: string, row: number): void;
  finish(): { cells: Cells; empty: boolean };
}

export interface Column {
  table: Table;
  column: string;
}

export function binaryReader({ table, column }: Column): CellReader<BinaryCells> {
  const flags = new Growing(Uint8Array);
  let empty = true;
  return {
    add(cell, row) {
      const flag = readBoolean(cell);
      if (flag === undefined && !isMissing(cell)) {
        const reason = `${quoted(cell)} is neither a yes nor a no. For other values, use \`type: categorical\`.`;
        throw new InputError(reason, { file: table.file, row, column });
      }
      empty &&= flag === undefined;
      flags.push(flag ? 1 : 0);
    },
    finish: () => ({ cells: { type: "binary", flags: flags.finish() }, empty }),
  };
}

export function ordinalReader({ table, column }: Column, { levels }: FeatureOf<"ordinal">): CellReader<OrdinalCells> {
  const positions = new Growing(Uint16Array);
  const names = levels.map(String);
  const known = new Map(names.map((name, at) => [name, at + 1]));

  function positionOf(cell: string, row: number): number {
    const sameText = names.findIndex((name) => looseText(name) === looseText(cell));
    if (sameText >= 0 || isMissing(cell)) return sameText + 1;
    const [number, flag] = [parseNumber(cell)?.value, readBoolean(cell)];
    const sameValue = levels.findIndex((level) => level === flag || Number(String(level)) === number);
    if (sameValue >= 0) return sameValue + 1;
    // A site shows each visitor the signs of their own currency.
    const sameSigns = names.findIndex((name) => name.length === cell.length && /^\p{Sc}+$/u.test(name + cell));
    if (sameSigns >= 0) return sameSigns + 1;
    const hint = number === undefined ? didYouMean(cell, names) : "";
    const reason = `${quoted(cell)} is not one of the levels (${shorten(names.join(", "))}).${hint}`;
    throw new InputError(reason, { file: table.file, row, column });
  }

  return {
    add(cell, row) {
      if (!known.has(cell)) known.set(detach(cell), positionOf(cell, row));
      positions.push(known.get(cell) as number);
    },
    finish: () => ({
      cells: { type: "ordinal", positions: positions.finish() },
      empty: !positions.array.some(Boolean),
    }),
  };
}

export function numericReader(
  { table, column }: Column,
  findings: Findings,
  isZeroMissing?: ZeroRule,
  missing: readonly string[] = [],
): CellReader<NumericCells> {
  const { file } = table;
  const numbers = new NumberColumn(table, column);
  const blanks = new Set(missing.map((cell) => cell.toLowerCase()));
  return {
    add: (cell, row) => numbers.add(blanks.size > 0 && blanks.has(cell.toLowerCase()) ? "" : cell, row),
    finish() {
      const { values, unit, unreadable, estimated } = numbers.finish();
      let known = 0;
      for (const value of values) if (!Number.isNaN(value)) known++;
      if (unreadable.count > MAX_UNREADABLE_SHARE * (known + unreadable.count)) {
        const [{ row, text }] = unreadable.examples;
        const others = unreadable.count > 1 ? ` The column has ${counted(unreadable.count, "such cell")}.` : "";
        const reason = `${quoted(text)} is not a number.${others} Write a number, leave the cell empty, or list it under \`missing\`.`;
        throw new InputError(reason, { file, row, column });
      }
      const examples = unreadable.examples.map(({ row, text }) => ({ file, row, column, text }));
      findings.add("unreadable-values", unreadable.count, examples);
      findings.add("estimated-values", estimated, [{ file, column, text: "a level such as $$, among amounts" }]);
      // Programs write -1 for a price that they did not find.
      if (headsPrice(column) && values.includes(-1) && !values.some((value) => value < 0 && value !== -1)) {
        const unknown = values.filter((value) => value === -1).length;
        findings.add("unreadable-values", unknown, [{ file, column, text: "-1" }]);
        for (const [at, value] of values.entries()) if (value === -1) values[at] = Number.NaN;
        known -= unknown;
      }
      if (values.includes(0) && isZeroMissing?.(values)) {
        const zeros = values.filter((value) => value === 0).length;
        findings.add("zero-prices", zeros, [{ file, column, text: "0" }]);
        for (const [at, value] of values.entries()) if (value === 0) values[at] = Number.NaN;
        known -= zeros;
      }
      return { cells: { type: "numeric", numbers: values, unit: unit?.symbol }, empty: known === 0 };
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
    .replace(/^([^.]*\p{L}{4})\.$/u, "$1");

export function categoricalReader(
  { table, column }: Column,
  namesOf: (written: string) => string[],
): CellReader<CategoricalCells> {
  const values = new Map<string, number>();
  const starts = new Growing(Uint32Array);
  const codes = new Growing(Uint32Array);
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

export function textReader({ table, column }: Column): CellReader<RuleColumn["text"]> {
  const isBlank = missingIn(table, column);
  const values = new Map<string, number>();
  const codes = new Growing(Int32Array);
  return {
    add(cell) {
      if (!values.has(cell) && !isBlank(cell)) values.set(detach(cell), values.size);
      codes.push(values.get(cell) ?? -1);
    },
    finish: () => ({ cells: { values: [...values.keys()], codes: codes.finish() }, empty: values.size === 0 }),
  };
}
