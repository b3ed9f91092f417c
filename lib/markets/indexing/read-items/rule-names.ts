import { REVIEW_COUNT } from "../../engine/input.ts";
import { parseCondition } from "../../market-file/conditions.ts";
import type { MarketDefinition } from "../../market-file/definition.ts";

/** The column of the feature with this name, where the feature gives one. */
export function featureColumn({ features }: MarketDefinition, name: string): string | undefined {
  const feature = Object.hasOwn(features, name) ? features[name] : undefined;
  return feature?.type === "opinion" ? undefined : feature?.column;
}

/** The scope and the portfolio name columns. Where the file lacks one, a feature of that name stands for its own. */
export function withRulesOnColumns(
  definition: MarketDefinition,
  hasColumn: (name: string) => boolean,
): MarketDefinition {
  const column = (name: string) => (hasColumn(name) ? name : (featureColumn(definition, name) ?? name));
  const byColumn = <Value>(rules: Record<string, Value>) =>
    Object.fromEntries(Object.entries(rules).map(([name, value]) => [column(name), value]));
  const condition = (written: string) => {
    const name = parseCondition(written)?.name ?? REVIEW_COUNT;
    return name === REVIEW_COUNT ? written : written.replace(name, () => column(name));
  };
  const { scope, portfolio } = definition;
  const { same, different, within, near, where } = scope ?? {};
  const rules = {
    ...(same && { same: same.map(column) }),
    ...(different && { different: different.map(column) }),
    ...(within && { within: byColumn(within) }),
    ...(near && { near: { ...near, lat: column(near.lat), lon: column(near.lon) } }),
    ...(where && { where: where.map(condition) }),
  };
  return { ...definition, ...(scope && { scope: rules }), ...(portfolio && { portfolio: byColumn(portfolio) }) };
}
