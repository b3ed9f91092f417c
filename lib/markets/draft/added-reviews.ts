import { ConflictError } from "../../core/errors.ts";
import type { Market } from "../engine/index.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import { entriesOf } from "../market-file/files.ts";
import type { TableSource } from "../tables/index.ts";

/** The market's definition with these files after its other reviews. */
export async function withAddedReviews(
  { definition }: Market,
  sources: readonly TableSource[],
  itemId?: string,
): Promise<MarketDefinition> {
  const { reviews } = definition;
  if (!reviews) throw new ConflictError("The market has no reviews yet. Upload it again with them.");
  const added = sources.map(({ name }) => ({ file: name, itemId }));
  return { ...definition, reviews: { ...reviews, file: [...entriesOf(reviews), ...added] } };
}
