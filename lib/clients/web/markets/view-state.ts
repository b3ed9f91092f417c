import type { Narrowing } from "../../../markets/engine/schemas/narrowing.ts";
import { address, type Query, useParams } from "../address.ts";
import { useMarket } from "./market.ts";

/*
 * The chosen item and rival, the narrowing, a hand-picked portfolio and a what-if live in the URL and nowhere else.
 * Every link between a market's views carries them along, so they outlive tabs, failures and reloads.
 */

/** Who counts as a rival and whose custom counts. The API takes the same names. */
export function useScope(): Narrowing {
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

export function useViewAddress(name: string): (view: string, query?: Query) => string {
  const params = useParams();
  const [item, rival, set] = ["item", "rival", "set"].map((part) => params.get(part) ?? undefined);
  const ofMarket = { item, ...useScope(), own: params.getAll("own") };
  return (view, query = {}) => {
    // A rival and a what-if belong to one item.
    const ofItem = (query.item ?? item) === item && { rival, set };
    return address(`/markets/${name}${view && `/${view}`}`, { ...ofMarket, ...ofItem, ...query });
  };
}

export const useLinks = () => useViewAddress(useMarket().market);
