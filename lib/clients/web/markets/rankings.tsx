import type { RankingName } from "../../../markets/engine/schemas/answers.ts";
import { setParams, useParams } from "../address.ts";
import { Select } from "../parts/controls.tsx";
import { useMarket } from "./market.ts";

export const RANKINGS: Record<RankingName, { title: string; lead: string }> = {
  closest: { title: "Closest rivals", lead: "Customers who look at you are most likely to look at these." },
  "head-to-head": { title: "Who serves the same customers", lead: "They meet nearly the same needs as you." },
  overlap: { title: "Who can take your customers", lead: "They offer what your customers want, and often more." },
};

/** The ranking in the URL, if the market has it. */
export function useRanking(): RankingName {
  const { rankings, defaultRanking } = useMarket();
  const asked = useParams().get("by");
  return rankings.find((ranking) => ranking === asked) ?? defaultRanking;
}

export function RankingSelect({ hideLabel }: { hideLabel?: boolean }) {
  const { rankings } = useMarket();
  const by = useRanking();
  if (rankings.length < 2) return null;
  return (
    <Select
      label="List"
      hideLabel={hideLabel}
      value={by}
      options={rankings.map((ranking) => [ranking, RANKINGS[ranking].title])}
      onChange={(ranking) => setParams({ by: ranking })}
    />
  );
}
