import type { ComparisonQuestion } from "../../../markets/insights/comparison.ts";
import type { SubjectQuestion } from "../../../markets/insights/subject.ts";
import { address, type Query, useParams } from "../address.ts";
import { useReviewChoice, useScope } from "../markets/view-state.ts";

/** From the URL: a group, else the portfolio if `of` says so, else the chosen item. Nothing if none is chosen. */
export function useSubject(): SubjectQuestion | undefined {
  const params = useParams();
  const [group, item] = [params.get("group"), params.get("item")];
  if (group) return { group };
  if (params.get("of") === "portfolio") return { item: params.getAll("own") };
  return item ? { item: [item] } : undefined;
}

/** The one question that every view of the reviews asks. */
export function useComparison(): ComparisonQuestion {
  const params = useParams();
  const rivals = {
    rival: params.getAll("vs"),
    rivalGroup: params.get("vsGroup") ?? undefined,
    k: params.has("alone") ? 0 : undefined,
  };
  return { ...useSubject(), ...useScope(), ...useReviewChoice(), ...rivals };
}

/** A URL with all that this one has, but for the changes. */
export function useChangedLink(): (changes: Query, path?: string) => string {
  const params = useParams();
  const kept = Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
  return (changes, path = location.pathname) => address(path, { ...kept, ...changes });
}
