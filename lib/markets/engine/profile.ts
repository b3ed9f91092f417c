import type { Catalogue } from "./catalogue.ts";
import type { Numbers } from "./columns/numbers.ts";
import type { Feature } from "./features/feature.ts";
import type { ScalarFeature } from "./features/scalar.ts";
import type { SetFeature } from "./features/set.ts";
import type { Value } from "./schemas/items.ts";
import type { Subject } from "./search/types.ts";
import { type Need, scalarNeedValue, setNeedValue } from "./segments/needs.ts";

/** The item that a question is about: one of the market's, one of them with changes, or a new one. */
export interface ItemProfile {
  row?: number;
  /** Of a new item. */
  name?: string;
  /** Changed cells, of scalar features and of the scope's columns alike. */
  numbers?: ReadonlyMap<Numbers, number>;
  sets?: ReadonlyMap<SetFeature, string[]>;
}

export function numberOf({ row, numbers }: ItemProfile, column: Numbers): number {
  return numbers?.get(column) ?? (row === undefined ? Number.NaN : column.at(row));
}

export function scalarOf(profile: ItemProfile, feature: ScalarFeature): number {
  const cell = numberOf(profile, feature.column);
  return feature.definition.type === "binary" ? cell || 0 : cell;
}

export function setOf({ row, sets }: ItemProfile, feature: SetFeature): string[] {
  return sets?.get(feature) ?? (row === undefined ? [] : feature.cell(row));
}

export function featureValue(profile: ItemProfile, feature: Feature): Value {
  if (feature.isSet) return feature.describe(setOf(profile, feature));
  return feature.describe(scalarOf(profile, feature), profile.numbers?.has(feature.column) ? undefined : profile.row);
}

export const featureValues = ({ features }: Catalogue, profile: ItemProfile): Value[] =>
  features.map((feature) => featureValue(profile, feature));

export function estimatesOf({ features }: Catalogue, profile: ItemProfile): string[] {
  return features
    .filter((feature) => !feature.isSet && Number.isNaN(scalarOf(profile, feature)))
    .map(({ name }) => name);
}

/** The profile as the search takes it, placed on the market's scales as they stand. */
export function subjectOf({ needs, features }: Catalogue & { needs: Need[] }, profile: ItemProfile): Subject {
  if (profile.row !== undefined && !profile.numbers && !profile.sets) return profile.row;
  const sets = features.map((feature) => (feature.isSet ? setOf(profile, feature) : []));
  return needs.map((need) => {
    const feature = features[need.feature];
    return feature.isSet
      ? setNeedValue(need, feature, sets[need.feature])
      : scalarNeedValue(need, feature, scalarOf(profile, feature));
  });
}
