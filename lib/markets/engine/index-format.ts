import type { SnapshotFormat } from "../../core/snapshot.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import type { ClosestHeader } from "./closest/store.ts";
import type { FeatureHeader } from "./features/feature.ts";
import type { SearchHeader } from "./search/types.ts";
import type { Need } from "./segments/needs.ts";

export const INDEX_FORMAT: SnapshotFormat = { kind: "market index", version: 2 };

export interface MarketNeed extends Need {
  /** The share of customers who have this need. */
  share: number;
  /** No item can serve it. */
  unmet: boolean;
}

/**
 * The JSON part of an index, which does not grow with the items. All that does is in the sections: `items.*`,
 * `feature.N.*`, `column.N.*`, `portfolio`, `segmentCustomers`, `search.*` and `closest.*`.
 */
export interface IndexHeader {
  definition: MarketDefinition;
  features: FeatureHeader[];
  /** For each feature, the share of customers who need it in some form. */
  featureShares: number[];
  columns: string[];
  needs: MarketNeed[];
  /** In the segments that were kept. */
  customers: number;
  dropped: { segments: number; customers: number };
  /** Absent in a market without segments. */
  search?: SearchHeader;
  /** Absent in version 1. */
  closest?: ClosestHeader;
}
