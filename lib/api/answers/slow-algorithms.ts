import { LimitError } from "../../core/errors.ts";
import { counted } from "../../core/wording.ts";
import { formatNumber } from "../../markets/engine/format.ts";
import type { Algorithm, SearchIndex } from "../../markets/engine/search/types.ts";
import { MAX_SEARCH_WORK } from "./limits.ts";

/** The algorithms kept for comparison may go through every segment for every item, and a search cannot be stopped. */
export function refuseSlowAlgorithm(
  { itemCount, segmentCount }: Pick<SearchIndex, "itemCount" | "segmentCount">,
  algorithm: Algorithm = "cminer++",
): void {
  if (itemCount * segmentCount <= MAX_SEARCH_WORK[algorithm]) return;
  throw new LimitError(
    `${algorithm} would outlast the request: the market has ${counted(itemCount, "item")} and ` +
      `${counted(segmentCount, "segment")}, and its limit is ${formatNumber(MAX_SEARCH_WORK[algorithm])} ` +
      "items times segments. The default, cminer++, gives the same list.",
  );
}
