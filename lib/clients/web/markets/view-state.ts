import type { Narrowing } from "../../../markets/engine/schemas/narrowing.ts";
import type { ReviewsQuestion } from "../../../markets/insights/comparison.ts";
import { address, type Query, useParams } from "../address.ts";
import { useMarket } from "./market.ts";

/*
 * All that a user chooses lives in the URL and nowhere else. Every link between a market's views carries it along, so
 * it outlives tabs, failures and reloads.
 */

/** Choices that hold for whichever item is looked at. */
const OF_MARKET = [
  "item",
  "own",
  "by",
  "scope",
  "km",
  "same",
  "different",
  "within",
  "where",
  "needs",
  "from",
  "to",
  "last",
  "only",
  "split",
  "per",
];
/** Those that go when another item is chosen: a group or the portfolio in its place, its rivals, and a what-if. */
const OF_SUBJECT = ["of", "group", "vs", "vsGroup", "alone", "rival", "set"];

export const NEW_SUBJECT: Query = Object.fromEntries(OF_SUBJECT.map((name) => [name, undefined]));

/** Who counts as a rival and whose custom counts. The API takes the same names. */
export function useNarrowing(): Narrowing {
  const params = useParams();
  const many = (name: string) => (params.has(name) ? params.getAll(name) : undefined);
  return {
    scope: params.get("scope") === "off" ? "off" : undefined,
    km: Number(params.get("km")) || undefined,
    same: many("same"),
    different: many("different"),
    within: many("within"),
    where: many("where"),
    needs: many("needs"),
  };
}

/** The narrowing, and the hand-picked portfolio, whose items are not one another's rivals. */
export const useScope = (): Narrowing & { own: string[] } => ({ ...useNarrowing(), own: useParams().getAll("own") });

/** Which reviews count. */
export function useReviewChoice(): ReviewsQuestion {
  const params = useParams();
  const [from, to] = ["from", "to"].map((end) => params.get(end) ?? undefined);
  return { from, to, last: Number(params.get("last")) || undefined, only: params.getAll("only") };
}

export function useViewAddress(name: string): (view: string, query?: Query) => string {
  const params = useParams();
  return (view, query = {}) => {
    const isSameSubject =
      query.item === undefined || (query.item === params.get("item") && !params.has("of") && !params.has("group"));
    const kept = [...OF_MARKET, ...(isSameSubject ? OF_SUBJECT : [])].map((part) => [part, params.getAll(part)]);
    return address(`/markets/${name}${view && `/${view}`}`, { ...Object.fromEntries(kept), ...query });
  };
}

export const useLinks = () => useViewAddress(useMarket().market);
