import type { MarketDefinition } from "../market-file/definition.ts";
import type { Column } from "./columns/scope-columns.ts";
import type { Feature } from "./features/feature.ts";
import type { Items } from "./items.ts";

/** A market's items and their cells, without what its customers need. */
export interface Catalogue {
  definition: MarketDefinition;
  items: Items;
  features: Feature[];
  columns: Column[];
}

export const columnNamed = ({ columns }: Catalogue, name: string | undefined): Column | undefined =>
  columns.find((column) => column.name === name);

export function brandOf(catalogue: Catalogue, row: number): string | undefined {
  return columnNamed(catalogue, catalogue.definition.items?.brand)?.value(row)?.toString();
}
