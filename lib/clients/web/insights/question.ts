import type { OpinionsQuestion } from "../../../markets/insights/opinions.ts";
import type { SubjectQuestion } from "../../../markets/insights/subject.ts";
import type { EvidenceLink } from "../../../markets/insights/topic-table.ts";
import { address, type Query, useParams } from "../address.ts";
import { useScope } from "../markets/view-state.ts";

/** From the URL: a group, else the portfolio if `of` says so, else the chosen item. Nothing if none is chosen. */
export function useSubject(): SubjectQuestion | undefined {
  const params = useParams();
  const [group, item] = [params.get("group"), params.get("item")];
  if (group) return { group };
  if (params.get("of") === "portfolio") return { item: params.getAll("own") };
  return item ? { item: [item] } : undefined;
}

export function useComparison(): OpinionsQuestion {
  const params = useParams();
  return { ...useSubject(), ...useScope(), rival: params.getAll("vs"), rivalGroup: params.get("vsGroup") ?? undefined };
}

export function usePeriod(): { from?: string; to?: string } {
  const params = useParams();
  return { from: params.get("from") ?? undefined, to: params.get("to") ?? undefined };
}

/** A URL with all that this one has, but for the changes. */
export function useChangedLink(): (changes: Query, path?: string) => string {
  const params = useParams();
  const kept = Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
  return (changes, path = location.pathname) => address(path, { ...kept, ...changes });
}

/** Sentences open over the view, which keeps its place. */
export function useEvidenceLink(): EvidenceLink {
  const link = useChangedLink();
  return (question) => link({ said: address("", question as Query) });
}
