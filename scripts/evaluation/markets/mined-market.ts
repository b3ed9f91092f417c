import { buildIndex, type Market, type MarketDefinition, openMarket } from "../../../lib/markets/engine/index.ts";
import { marketInput } from "../../../lib/markets/indexing/assemble/market-input.ts";
import { MinedReviews } from "../../../lib/markets/indexing/assemble/mined-reviews.ts";
import { reviewFactors } from "../../../lib/markets/indexing/closest/review-factors.ts";
import { type LocalMarket, mineMarket } from "../../../lib/markets/indexing/local.ts";
import { openPlan } from "../../../lib/markets/indexing/plan.ts";

/** Reads and mines a market once, so that it can be built under several definitions. */
export async function minedMarket(local: LocalMarket) {
  const { plan: planBytes, mined } = await mineMarket(local);
  const plan = openPlan(planBytes);
  const reviews = plan.reviews && (await new MinedReviews(plan, plan.reviews).gather(mined));
  const factors = plan.reviews && reviews && reviewFactors(plan, plan.reviews, reviews);
  const input = { ...marketInput(plan, reviews?.read()), ...factors?.input };
  return {
    plan,
    reviews,
    input,
    build: (changes: Partial<MarketDefinition> = {}) =>
      openMarket(buildIndex({ ...input, definition: { ...plan.definition, ...changes } })),
  };
}

export type MinedMarket = Awaited<ReturnType<typeof minedMarket>>;

/** The market without each factor of `closest` in turn, to show what that factor adds. */
export function ablations({ plan, build }: MinedMarket): [name: string, market: Market][] {
  const { closest } = plan.definition;
  return build().closeness.factors.map(({ factor }) => [
    `closest, without ${factor}`,
    build({ closest: { ...closest, [factor]: { ...closest?.[factor], weight: 0 } } }),
  ]);
}
