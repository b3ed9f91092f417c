import { counted } from "../../../core/wording.ts";
import { buildIndex, type MarketFacts, marketFacts, openMarket } from "../../engine/index.ts";
import { reviewFactors } from "../closest/review-factors.ts";
import { selfCheck } from "../closest/self-check.ts";
import { Findings } from "../findings.ts";
import { MAX_LISTED, MAX_NEEDS_SHOWN } from "../limits.ts";
import type { MinedPart } from "../mine/parts.ts";
import { openPlan } from "../plan.ts";
import type { AssembledMarket } from "../types.ts";
import { shorten } from "../wording.ts";
import { agreementOfHalves } from "./agreement.ts";
import { marketInput } from "./market-input.ts";
import { MinedReviews } from "./mined-reviews.ts";

function noteFacts({ features, unneededFeatures, unmetNeeds, dropped }: MarketFacts, findings: Findings): void {
  for (const { name, estimated } of features.toSorted((a, b) => b.estimated - a.estimated)) {
    findings.add("estimated-values", estimated, [{ text: `${name}: ${counted(estimated, "item")}` }]);
  }
  for (const text of unneededFeatures) findings.note("unneeded-features", { text });
  for (const text of unmetNeeds) findings.note("unmet-needs", { text });
  const lost = counted(Math.round(dropped.customers), "customer");
  findings.add("rare-segments", dropped.segments, [{ text: `${lost} in all` }]);
}

/** The last stage. The mined parts may come in any order, and more than once. */
export async function assembleMarket(
  planBytes: Uint8Array,
  minedParts: AsyncIterable<MinedPart> | Iterable<MinedPart>,
): Promise<AssembledMarket> {
  const plan = openPlan(planBytes);
  const findings = new Findings(plan.findings);
  const mined = plan.reviews && (await new MinedReviews(plan, plan.reviews).gather(minedParts));
  const reading = mined?.read();
  const reviews = mined?.noteOutcomes(findings) ?? 0;
  const factors = plan.reviews && mined && reviewFactors(plan, plan.reviews, mined);
  const index = buildIndex({ ...marketInput(plan, reading), ...factors?.input });
  const market = openMarket(index);
  const check = selfCheck(market, plan, factors);
  const facts = marketFacts(market);
  noteFacts(facts, findings);

  const report = {
    files: plan.files,
    items: facts.items,
    reviews,
    languages: mined?.languages(),
    segments: facts.segments,
    customers: facts.customers,
    findings: findings.list(),
    features: facts.features,
    topNeeds: facts.topNeeds.slice(0, MAX_LISTED).map(({ need, share }) => ({ need: shorten(need), share })),
    topSegments: facts.topSegments.slice(0, MAX_LISTED).map(({ needs, share }) => ({
      needs: listed(needs),
      share,
    })),
    layers: { count: facts.layerSizes.length, sizes: facts.layerSizes.slice(0, MAX_LISTED) },
    enoughReviews: mined && market.hasSegments ? agreementOfHalves(plan, mined, facts.segments) : undefined,
    selfCheck: check,
  };
  return { index, history: mined && ((earlier) => mined.history(earlier)), report };
}

/** Keeps the report small enough to be stored with the market's status. */
function listed(needs: string[]): string[] {
  const shown = needs.slice(0, MAX_NEEDS_SHOWN).map((need) => shorten(need, 60));
  return needs.length > shown.length ? [...shown, `${needs.length - shown.length} more`] : shown;
}
