import { columnKey } from "../../../core/column-key.ts";
import { InputError } from "../../../core/errors.ts";
import { didYouMean } from "../../../core/suggest.ts";
import { quoted } from "../../../core/wording.ts";
import { parseLimit } from "../../market-file/conditions.ts";
import type { Numbers } from "../columns/numbers.ts";
import type { ScopeColumn } from "../columns/scope-columns.ts";
import { cellKey } from "../columns/strings.ts";
import { type Feature, findFeature, findNamed, readsColumn, unknownName } from "../features/feature.ts";
import type { SetFeature } from "../features/set.ts";
import { valueNamer } from "../features/synonyms.ts";
import type { Market } from "../market.ts";
import { featureValue, type ItemProfile, scalarOf, setOf } from "../profile.ts";
import { valueShares } from "./overview.ts";

/** A new value, in the user's units. A list replaces a set of values, `add` and `remove` edit it, and null empties. */
export type Change = number | string | boolean | null | string[] | { add?: string[]; remove?: string[] };

function changedSet(market: Market, feature: SetFeature, today: string[], change: Change): string[] {
  const askedFor = valueShares(market, feature);
  const nameValue = valueNamer(market.definition);
  const spelt = (written: string) => {
    if (feature.values.find(written) !== undefined) return feature.spelling(written);
    const meant = nameValue(feature.name, written);
    if (feature.values.find(meant) !== undefined) return feature.spelling(meant);
    if (askedFor.has(cellKey(meant))) return cellKey(meant);
    const some = Array.from({ length: Math.min(feature.values.length, 5000) }, (_, code) => feature.values.at(code));
    const hint = didYouMean(written, [...askedFor.keys(), ...some]);
    throw new InputError(`No item has ${quoted(written)} in ${quoted(feature.name)}, and nobody asks for it.${hint}`);
  };
  // As in a cell, "pool, wifi" is two values.
  const valuesIn = (texts: string[] = []) =>
    texts
      .flatMap((text) => (feature.values.find(text) === undefined ? text.split(/[,;|]/) : text))
      .filter((text) => text.trim())
      .map(spelt);
  if (change === null) return [];
  if (typeof change !== "object") return [...new Set(valuesIn([String(change)]))];
  if (Array.isArray(change)) return [...new Set(valuesIn(change))];
  const removed = new Set(valuesIn(change.remove));
  return [...new Set([...valuesIn(change.add), ...today])].filter((value) => !removed.has(value));
}

function singleText(name: string, change: Change): string | null {
  if (change !== null && typeof change === "object")
    throw new InputError(`${quoted(name)} takes one value, not a list.`);
  return change === null ? null : String(change);
}

function setColumn(numbers: Map<Numbers, number>, column: ScopeColumn, text: string | null): void {
  if (column.codes) numbers.set(column.codes, text === null ? Number.NaN : column.codeOf(text));
  if (column.numbers) numbers.set(column.numbers, text === null ? Number.NaN : parseLimit(text));
}

/** An item of the market whose cell is the profile's. */
function rowAlike({ items }: Market, profile: ItemProfile, feature: Feature): number | undefined {
  if (!feature.isSet) {
    const cell = scalarOf(profile, feature);
    return items.rowsById.find((row) => feature.cell(row) === cell);
  }
  const values = setOf(profile, feature);
  const own = new Set(feature.codesOf(values));
  const isAlike = (codes: ArrayLike<number> & Iterable<number>) =>
    codes.length === values.length && [...codes].every((code) => own.has(code));
  return items.rowsById.find((row) => isAlike(feature.codes(row)));
}

/** The scope reads a feature's column as the file wrote it, so a change must reach that too: a new price, new rivals. */
function followInScope(market: Market, profile: ItemProfile, feature: Feature, numbers: Map<Numbers, number>): void {
  for (const column of market.columns.filter(({ name }) => readsColumn(feature, name))) {
    const { value, estimate } = featureValue(profile, feature);
    setColumn(numbers, column, estimate ? null : String(value) || null);
    const alike = column.codes && !estimate ? rowAlike(market, profile, feature) : undefined;
    if (column.codes && alike !== undefined) numbers.set(column.codes, column.codes.at(alike));
  }
}

/** The item in `row` with these changes, or a new item that has only these values. */
export function changedProfile(market: Market, row: number | undefined, changes: Record<string, Change>): ItemProfile {
  const numbers = new Map<Numbers, number>();
  const sets = new Map<SetFeature, string[]>();
  const profile = { row, numbers, sets };
  for (const [name, change] of Object.entries(changes)) {
    const feature = findFeature(market.features, name);
    const column = findNamed(market.columns, name);
    if (feature?.isSet) {
      sets.set(feature, changedSet(market, feature, setOf(profile, feature), change));
    } else if (feature) {
      const text = singleText(name, change);
      const value = text === null ? Number.NaN : feature.parse(text);
      if (value < 0 && feature.column.nth(0) >= 0) {
        throw new InputError(`${quoted(feature.name)} is never below 0 in this market, so it cannot be ${value}.`);
      }
      numbers.set(feature.column, value);
    } else if (column) {
      const text = singleText(name, change);
      if (column.numbers && text !== null && Number.isNaN(parseLimit(text))) {
        throw new InputError(`${quoted(column.name)} takes a number, not ${quoted(text)}.`);
      }
      for (const same of market.columns.filter((one) => columnKey(one.name) === columnKey(column.name))) {
        setColumn(numbers, same, text);
      }
    } else {
      throw unknownName("feature or scope column", name, [...market.features, ...market.columns]);
    }
    if (feature) followInScope(market, profile, feature, numbers);
  }
  return profile;
}
