import { InputError, NotFoundError } from "../../core/errors.ts";
import { openSnapshot } from "../../core/snapshot.ts";
import { quoted } from "../../core/wording.ts";
import type { Catalogue } from "./catalogue.ts";
import { Closeness } from "./closest/closeness.ts";
import { ScopeColumn } from "./columns/scope-columns.ts";
import { unnest } from "./columns/sections.ts";
import { openFeature } from "./features/feature.ts";
import { INDEX_FORMAT, type IndexHeader } from "./index-format.ts";
import { Items } from "./items.ts";
import { openSearchIndex } from "./search/open.ts";
import type { SearchIndex } from "./search/types.ts";

export const NO_SEGMENTS =
  "Nothing is known of what this market's customers need, so it has no reach or overlap. Add reviews, a search log or a survey.";
export const NO_CLOSEST =
  "This market was built by release 0.1.0, which had no closest ranking. To get it, upload its data again. " +
  "Draft the market file anew first, with `compset init`.";

/** An open index. Nothing in it changes. */
export interface Market extends Catalogue, Pick<IndexHeader, "featureShares" | "needs" | "customers" | "dropped"> {
  /** The rows of the user's own items, in order of id. */
  portfolio: Uint32Array;
  /** By segment number, the largest first. */
  segmentCustomers: Float64Array;
  /** Whether `minCustomers` dropped any segment. */
  approximate: boolean;
  hasSegments: boolean;
  hasClosest: boolean;
  /** Without segments, asking for it throws an error that tells the user so. */
  readonly index: SearchIndex;
  /** Opened at its first use. Asking for it in a market that lacks it throws likewise. */
  readonly closeness: Closeness;
}

/** Makes views on the bytes, which must not change afterwards. */
export function openMarket(bytes: Uint8Array): Market {
  const { header, sections } = openSnapshot<IndexHeader>(INDEX_FORMAT, bytes);
  const { definition, features, columns, search, closest, ...rest } = header;
  const catalogue: Catalogue = {
    definition,
    items: new Items(unnest("items", sections)),
    features: features.map((one, at) =>
      openFeature(definition.features[one.name], one, unnest(`feature.${at}`, sections)),
    ),
    columns: columns.map((name, at) => new ScopeColumn(name, unnest(`column.${at}`, sections))),
  };
  const index = search && openSearchIndex({ header: search, sections });
  let closeness: Closeness | undefined;
  return {
    ...rest,
    ...catalogue,
    portfolio: sections.portfolio as Uint32Array,
    segmentCustomers: sections.segmentCustomers as Float64Array,
    approximate: rest.dropped.segments > 0,
    hasSegments: index !== undefined,
    hasClosest: closest !== undefined,
    get index() {
      if (!index) throw new InputError(NO_SEGMENTS);
      return index;
    },
    get closeness() {
      if (!closest) throw new InputError(NO_CLOSEST);
      closeness ??= new Closeness(catalogue, closest, unnest("closest", sections));
      return closeness;
    },
  };
}

export function rowOf({ items }: Market, id: string): number {
  const row = items.rowOf(id);
  if (row === undefined) throw new NotFoundError(`The market has no item with the id ${quoted(id)}.`);
  return row;
}
