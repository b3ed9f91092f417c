import { NotFoundError } from "../../core/errors.ts";
import { openSnapshot } from "../../core/snapshot.ts";
import { quoted } from "../../core/wording.ts";
import { Column } from "./columns/scope-columns.ts";
import { unnest } from "./columns/sections.ts";
import { type Feature, openFeature } from "./features/feature.ts";
import { INDEX_FORMAT, type IndexHeader } from "./index-format.ts";
import { Items } from "./items.ts";
import { openSearchIndex } from "./search/open.ts";
import type { SearchIndex } from "./search/types.ts";

/** An open index. Nothing in it changes. */
export interface Market extends Pick<IndexHeader, "definition" | "featureShares" | "needs" | "customers" | "dropped"> {
  items: Items;
  features: Feature[];
  columns: Column[];
  /** The rows of the user's own items, in order of id. */
  portfolio: Uint32Array;
  /** By segment number, the largest first. */
  segmentCustomers: Float64Array;
  /** Whether `minCustomers` dropped any segment. */
  approximate: boolean;
  index: SearchIndex;
}

/** Makes views on the bytes, which must not change afterwards. */
export function openMarket(bytes: Uint8Array): Market {
  const { header, sections } = openSnapshot<IndexHeader>(INDEX_FORMAT, bytes);
  const { definition, features, columns, search, ...rest } = header;
  return {
    ...rest,
    definition,
    items: new Items(unnest("items", sections)),
    features: features.map((one, at) =>
      openFeature(definition.features[one.name], one, unnest(`feature.${at}`, sections)),
    ),
    columns: columns.map((name, at) => new Column(name, unnest(`column.${at}`, sections))),
    portfolio: sections.portfolio as Uint32Array,
    segmentCustomers: sections.segmentCustomers as Float64Array,
    approximate: header.dropped.segments > 0,
    index: openSearchIndex({ header: search, sections }),
  };
}

export function rowOf({ items }: Market, id: string): number {
  const row = items.rowOf(id);
  if (row === undefined) throw new NotFoundError(`The market has no item with the id ${quoted(id)}.`);
  return row;
}
