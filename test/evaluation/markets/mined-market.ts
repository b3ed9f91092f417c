import { type LocalMarket, mineMarket } from "../../../lib/ingest/local.ts";
import { marketInput } from "../../../lib/ingest/market-input.ts";
import { MinedReviews } from "../../../lib/ingest/mined-reviews.ts";
import { openPlan } from "../../../lib/ingest/plan.ts";
import { buildIndex, type MarketDefinition, openMarket } from "../../../lib/market/index.ts";

/** Reads and mines a market once, so that it can be built under several definitions. */
export async function minedMarket(local: LocalMarket) {
  const { plan: planBytes, mined } = await mineMarket(local);
  const plan = openPlan(planBytes);
  const reviews = plan.reviews && (await new MinedReviews(plan, plan.reviews).gather(mined));
  const input = marketInput(plan, reviews?.read());
  return {
    plan,
    input,
    build: (changes: Partial<MarketDefinition> = {}) =>
      openMarket(buildIndex({ ...input, definition: { ...plan.definition, ...changes } })),
  };
}

export type MinedMarket = Awaited<ReturnType<typeof minedMarket>>;
