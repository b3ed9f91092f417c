import { InputError } from "../../../core/errors.ts";
import { quoted } from "../../../core/wording.ts";
import { type Condition, meets, type Operator, parseCondition } from "../../market-file/conditions.ts";
import { invert, type Lists, listAt } from "../columns/sections.ts";
import { cellKey } from "../columns/strings.ts";
import { type Feature, featureNamed, findNamed } from "../features/feature.ts";
import type { ScalarFeature } from "../features/scalar.ts";
import type { SetFeature } from "../features/set.ts";
import type { ValueNamer } from "../features/synonyms.ts";
import type { NeedValues } from "../search/types.ts";

/** A feature as a whole, one value of a categorical feature, or a threshold. */
export interface Need {
  /** As a segments file writes it: `parking`, `amenities=pool`, `price<=120`. */
  name: string;
  /** The feature's position in the market. */
  feature: number;
  value?: string;
  threshold?: { operator: Operator; limit: number };
}

export function featureNeed(features: readonly Feature[], feature: Feature, written?: string): Need {
  const whole = { name: feature.name, feature: features.indexOf(feature) };
  if (written === undefined || !feature.isSet) return whole;
  const value = feature.values.find(written) === undefined ? cellKey(written) : feature.spelling(written);
  return { ...whole, name: `${feature.name}=${value}`, value };
}

function conditionNeed(
  features: readonly Feature[],
  { name, operator, value }: Condition,
  nameValue: ValueNamer,
): Need {
  const feature = featureNamed(features, name);
  if (feature.isSet) {
    if (operator !== "=")
      throw new InputError(`${quoted(feature.name)} is categorical, so it takes =, not ${operator}.`);
    const known = feature.values.find(value) !== undefined;
    return featureNeed(features, feature, known ? value : nameValue(feature.name, value));
  }
  const limit = feature.parseQuantity(value);
  const whole = featureNeed(features, feature);
  if (feature.definition.type === "binary" && operator === "=" && limit === 1) return whole;
  return { ...whole, name: feature.name + operator + feature.quantityName(limit), threshold: { operator, limit } };
}

export function parseNeed(features: readonly Feature[], written: string, nameValue: ValueNamer): Need {
  const condition = parseCondition(written);
  return condition
    ? conditionNeed(features, condition, nameValue)
    : featureNeed(features, featureNamed(features, written.trim()));
}

/** Needs are joined by " + ". A bare + joins them too where a feature's name follows it, as it does not in `C++`. */
export function splitNeeds(features: readonly Feature[], written: string): string[] {
  const startsWithFeature = (part: string) => findNamed(features, parseCondition(part)?.name ?? part) !== undefined;
  return ` ${written} `
    .split(/\s\+(?=\s)/)
    .filter((part) => part.trim())
    .flatMap((part) => (part.split("+").every(startsWithFeature) ? part.split("+") : part))
    .map((part) => part.trim());
}

const weightOf = ({ definition }: Feature): number => definition.weight ?? 1;

export function scalarNeedValue({ threshold }: Need, feature: ScalarFeature, cell: number): number {
  if (threshold) return Number(meets(feature.quantity(cell), threshold.operator, threshold.limit));
  return feature.score(cell) * weightOf(feature);
}

export function setNeedValue({ value }: Need, feature: SetFeature, cell: readonly string[]): number | number[] {
  return value === undefined ? feature.codesOf(cell) : Number(cell.includes(value)) * weightOf(feature);
}

function scalarSearchNeed(need: Need, feature: ScalarFeature): NeedValues {
  const values = feature.column.map((cell) => scalarNeedValue(need, feature, cell));
  if (!need.threshold && feature.definition.type !== "binary") return { kind: "graded", values };
  const holders = new Uint32Array(values.length).map((_, row) => row).filter((row) => values[row] > 0);
  return { kind: "binary", holders, weight: need.threshold ? 1 : weightOf(feature) };
}

/** Every item's value for each need, as the search takes them. */
export function searchNeeds(needs: readonly Need[], features: readonly Feature[], itemCount: number): NeedValues[] {
  const holdersByFeature = new Map<SetFeature, Lists>();
  return needs.map((need): NeedValues => {
    const feature = features[need.feature];
    if (!feature.isSet) return scalarSearchNeed(need, feature);
    const weight = weightOf(feature);
    if (need.value === undefined) {
      const sets = Array.from({ length: itemCount }, (_, row) => feature.codes(row));
      return { kind: "pairwise", sets, valueCount: Math.max(1, feature.values.length), weight };
    }
    const holders = holdersByFeature.get(feature) ?? invert(feature.sections, feature.values.length);
    holdersByFeature.set(feature, holders);
    const code = feature.values.find(need.value);
    return { kind: "binary", holders: code === undefined ? [] : listAt(holders, code), weight };
  });
}
