import type { MarketDefinition } from "../market-file/definition.ts";
import type { ScopeColumn } from "./columns/scope-columns.ts";
import type { Feature } from "./features/feature.ts";
import type { Items } from "./items.ts";

/** A market's items and their cells, without what its customers need. */
export interface Catalogue {
  definition: MarketDefinition;
  items: Items;
  features: Feature[];
  columns: ScopeColumn[];
}

export const columnNamed = ({ columns }: Catalogue, name: string | undefined): ScopeColumn | undefined =>
  columns.find((column) => column.name === name);

export function brandOf(catalogue: Catalogue, row: number): string | undefined {
  return columnNamed(catalogue, catalogue.definition.items?.brand)?.value(row)?.toString();
}
