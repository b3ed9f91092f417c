import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { FeaturesReply } from "../../../api/answers/schemas.ts";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";
import { address, type Query, useParams } from "../address.ts";
import { request } from "../api.ts";
import { STEADY } from "../parts/queries.ts";

export interface Market extends FeaturesReply {
  definition: MarketDefinition;
  /** What its items are called. */
  noun: string;
  /** The feature that is its price, if it has one. */
  price?: string;
}

const NOUNS = { hotels: "hotel", rentals: "listing", restaurants: "restaurant", cameras: "camera", recipes: "recipe" };

export async function fetchMarket(name: string): Promise<Market> {
  const [about, { definition }] = await Promise.all([
    request<FeaturesReply>("GET", `/markets/${name}/features`),
    request<{ definition: MarketDefinition }>("GET", `/markets/${name}/definition`),
  ]);
  const numbers = about.features.filter(({ type }) => type === "numeric");
  const price =
    numbers.find(({ name }) => name.toLowerCase() === "price") ??
    numbers.find(({ name, unit = "" }) => /price|cost/i.test(name) || /\p{Sc}/u.test(unit));
  return { ...about, definition, noun: definition.domain ? NOUNS[definition.domain] : "item", price: price?.name };
}

export const MarketContext = createContext<Market | undefined>(undefined);
export const useMarket = (): Market => use(MarketContext) as Market;

/** Asks the open market. A new version of it has new answers. */
export function useAnswer<Reply>(route: string, query: Query) {
  const { market, version } = useMarket();
  const path = address(`/markets/${market}/${route}`, query);
  return useQuery({
    queryKey: [path, version],
    queryFn: ({ signal }) => request<Reply>("GET", path, { signal }),
    ...STEADY,
  });
}

/** Who counts as a rival and whose custom counts, from the address. The API takes the same names. */
export function useScope() {
  const params = useParams();
  const many = (name: string) => (params.has(name) ? params.getAll(name) : undefined);
  return {
    scope: params.get("scope") ?? undefined,
    km: params.get("km") ?? undefined,
    within: many("within"),
    where: many("where"),
    needs: many("needs"),
  };
}

/** Makes the addresses of the market's views, which keep the chosen item and the scope. */
export function useViewAddress(name: string): (view: string, query?: Query) => string {
  const kept = { item: useParams().get("item") ?? undefined, ...useScope() };
  return (view, query) => address(`/markets/${name}${view && `/${view}`}`, { ...kept, ...query });
}

export const useLinks = () => useViewAddress(useMarket().market);
