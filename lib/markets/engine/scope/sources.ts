import { InputError } from "../../../core/errors.ts";
import { parseNumber } from "../../../core/numbers.ts";
import { quoted } from "../../../core/wording.ts";
import { parseLimit } from "../../market-file/conditions.ts";
import type { Numbers } from "../columns/numbers.ts";
import { findFeature, findNamed, unknownName } from "../features/feature.ts";
import { extentOf } from "../features/scalar.ts";
import type { SetFeature } from "../features/set.ts";
import { type ValueNamer, valueNamer } from "../features/synonyms.ts";
import { REVIEW_COUNT } from "../input.ts";
import type { Market } from "../market.ts";
import { type ItemProfile, numberOf, scalarOf } from "../profile.ts";

/** What a rule reads: a number for each item, NaN where it has none. Text is read as its code. */
export interface Source {
  name: string;
  at(row: number): number;
  of(profile: ItemProfile): number;
  parse(text: string): number;
  /** Present where the numbers are a stored column's own, which can list the rows in a range. */
  column?: Numbers;
}

function columnSource(name: string, column: Numbers, parse: Source["parse"]): Source {
  return { name, at: (row) => column.at(row), of: (profile) => numberOf(profile, column), parse, column };
}

function readLimit(text: string, column?: Numbers): number {
  const limit = parseLimit(text, column && extentOf(column));
  if (Number.isNaN(limit)) throw new InputError(`${quoted(text)} is not a number.`);
  return limit;
}

export function reviewCountSource({ items }: Market): Source {
  const at = (row: number) => items.reviews(row);
  return { name: REVIEW_COUNT, at, of: ({ row }) => (row === undefined ? 0 : at(row)), parse: readLimit };
}

/** The market file's rules name stored columns. A request's rules can name features too. */
export function sourceNamed(market: Market, typed: string, use: "equality" | "order"): Source | SetFeature {
  const column = findNamed(market.columns, typed);
  if (column?.codes && use === "equality")
    return columnSource(column.name, column.codes, (text) => column.codeOf(text));
  const feature = findFeature(market.features, typed);
  if (column?.numbers) {
    // A column is stored without its unit, which a feature of its name knows.
    const parse = (text: string) =>
      feature && !feature.isSet && feature.unit ? feature.parse(text) : readLimit(text, column.numbers);
    return columnSource(column.name, column.numbers, parse);
  }
  if (feature && !feature.isSet) {
    return {
      name: feature.name,
      at: (row) => feature.quantity(feature.cell(row)),
      of: (profile) => feature.quantity(scalarOf(profile, feature)),
      parse: (text) => feature.parseQuantity(text),
    };
  }
  if (feature && use === "equality") return feature;
  if (feature || column) throw new InputError(`${quoted(typed)} holds text, and this rule needs numbers.`);
  throw unknownName("feature or scope column", typed, [...market.features, ...market.columns]);
}

export const numbersNamed = (market: Market, typed: string): Source => sourceNamed(market, typed, "order") as Source;

/** An export asks about one market's scope for every item, and a vocabulary takes a while to load. */
const namers = new WeakMap<Market, ValueNamer>();

/** `amenities=wi-fi` asks whether a list holds the value, under any spelling, not whether the whole cell is that word. */
export function listHolding(
  market: Market,
  typed: string,
  written: string,
): { list: SetFeature; code: number } | undefined {
  const list = findFeature(market.features, typed);
  if (!list?.isSet) return undefined;
  const nameValue = namers.get(market) ?? valueNamer(market.definition);
  namers.set(market, nameValue);
  const code = list.values.find(written) ?? list.values.find(nameValue(list.name, written));
  return code === undefined ? undefined : { list, code };
}

/** `price!=0` is about the amount, which a cell may write as $0.00. */
export function comparesAmounts({ features, columns }: Market, typed: string, value: string): boolean {
  const isAmount = findNamed(columns, typed)?.numbers || findFeature(features, typed)?.definition.type === "numeric";
  return Boolean(isAmount) && parseNumber(value) !== undefined;
}
