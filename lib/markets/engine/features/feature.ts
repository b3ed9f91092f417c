import { columnKey } from "../../../core/column-key.ts";
import { InputError } from "../../../core/errors.ts";
import { didYouMean } from "../../../core/suggest.ts";
import { quoted } from "../../../core/wording.ts";
import type { FeatureDefinition } from "../../market-file/definition.ts";
import { ScalarFeature, type ScalarHeader, type ScalarSections } from "./scalar.ts";
import { SetFeature, type SetHeader, type SetSections } from "./set.ts";

export type Feature = ScalarFeature | SetFeature;
export type FeatureHeader = ScalarHeader | SetHeader;
export type FeatureSections = ScalarSections | SetSections;

export function openFeature(definition: FeatureDefinition, header: FeatureHeader, sections: FeatureSections): Feature {
  return definition.type === "categorical"
    ? new SetFeature(definition, header as SetHeader, sections as SetSections)
    : new ScalarFeature(definition, header as ScalarHeader, sections as ScalarSections);
}

/** Finds a feature or a column by the name that a user typed, in any letter case. */
export function findNamed<Named extends { name: string }>(all: readonly Named[], typed: string): Named | undefined {
  const lowered = typed.trim().toLowerCase();
  return all.find(({ name }) => name === typed) ?? all.find(({ name }) => name.toLowerCase() === lowered);
}

export function unknownName(what: string, typed: string, known: readonly { name: string }[]): InputError {
  const names = [...new Set(known.map(({ name }) => name))];
  const hint = didYouMean(typed, names) || ` It has ${names.slice(0, 30).join(", ")}.`;
  return new InputError(`The market has no ${what} ${quoted(typed)}.${hint}`);
}

export function featureNamed(features: readonly Feature[], typed: string): Feature {
  const feature = findNamed(features, typed);
  if (!feature) throw unknownName("feature", typed, features);
  return feature;
}

/** Whether a feature was read from this column of the items file. */
export const readsColumn = ({ name, definition }: Feature, column: string): boolean =>
  definition.type !== "opinion" && columnKey(definition.column ?? name) === columnKey(column);

/** A feature by its own name, or by its column's. */
export function findFeature(features: readonly Feature[], typed: string): Feature | undefined {
  return findNamed(features, typed) ?? features.find((feature) => readsColumn(feature, typed));
}

/** Nobody can be said to need a number of which neither more nor less is known to be better. */
export const hasDirection = (feature: Feature): boolean => feature.isSet || feature.direction !== 0;
