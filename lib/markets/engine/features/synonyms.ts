import type { MarketDefinition } from "../../market-file/definition.ts";
import { valuesOf } from "../../reviews/categories.ts";
import { createValueMapper } from "../../reviews/values.ts";
import { cellKey } from "../columns/strings.ts";

/** From a categorical feature's value as somebody wrote it to the name that a cell with that text would get. */
export type ValueNamer = (feature: string, written: string) => string;

export function valueNamer(definition: MarketDefinition): ValueNamer {
  const mappers = new Map<string, (text: string) => string[]>();
  return (feature, written) => {
    if (!mappers.has(feature)) {
      const values = valuesOf(feature, definition.features[feature], definition.domain);
      mappers.set(feature, createValueMapper({ values }));
    }
    const names = mappers.get(feature)?.(written) ?? [];
    return names.find((name) => cellKey(name) === cellKey(written)) ?? names[0] ?? written;
  };
}
