import { createContext, use } from "react";
import type { FeaturesReply } from "../../../api/answers/schemas.ts";
import { spoken } from "../../../core/wording.ts";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";
import type { Call, Operation, QueryOf } from "../../api-client/operations.ts";
import { client } from "../client.ts";
import { STEADY, useGet } from "../parts/queries.ts";

export interface OpenedMarket extends FeaturesReply {
  definition: MarketDefinition;
  /** What its items are called. */
  noun: string;
  nouns: string;
  /** The feature that is its price, if it has one. */
  price?: string;
  /** The ranking behind "closest rivals". A market built before `closest` has head-to-head in its place. */
  close: "closest" | "head-to-head";
  /** Without them there is no reach, and no list of who can take your customers. */
  hasSegments: boolean;
  /** What people call a feature or a column. */
  labelOf(name: string): string;
}

const NOUNS = {
  hotels: "hotel",
  rentals: "listing",
  restaurants: "restaurant",
  cameras: "camera",
  recipes: "recipe",
  apps: "app",
  software: "product",
  electronics: "product",
  groceries: "product",
  services: "business",
};

export async function fetchMarket(name: string): Promise<OpenedMarket> {
  const [about, { definition }] = await Promise.all([
    client.call("GET /v1/markets/{market}/features", { market: name }),
    client.call("GET /v1/markets/{market}/definition", { market: name }),
  ]);
  const numbers = about.features.filter(({ type }) => type === "numeric");
  const price =
    numbers.find(({ name }) => name.toLowerCase() === "price") ??
    numbers.find(({ name, unit = "" }) => /price|cost/i.test(name) || /\p{Sc}/u.test(unit));
  const noun = definition.domain ? NOUNS[definition.domain] : "item";
  return {
    ...about,
    definition,
    noun,
    nouns: noun.endsWith("s") ? `${noun}es` : `${noun}s`,
    price: price?.name,
    close: about.rankings.includes("closest") ? "closest" : "head-to-head",
    labelOf: (named) => about.features.find((feature) => feature.name === named)?.label ?? spoken(named),
    hasSegments: about.rankings.includes("overlap"),
  };
}

export const MarketContext = createContext<OpenedMarket | undefined>(undefined);
export const useMarket = (): OpenedMarket => use(MarketContext) as OpenedMarket;

type RouteIn<Key> = Key extends `GET /v1/markets/{market}/${infer Route}` ? Route : never;
type AnswerRoute = RouteIn<Operation>;
type AnswerKey<Route extends AnswerRoute> = Extract<Operation, `GET /v1/markets/{market}/${Route}`>;

/** Asks the open market. A new version of it has new answers. */
export function useAnswer<Route extends AnswerRoute>(
  route: Route,
  query: QueryOf<AnswerKey<Route>>,
  { enabled = true } = {},
) {
  const { market, version } = useMarket();
  const key = `GET /v1/markets/{market}/${route}` as AnswerKey<Route>;
  return useGet(key, { market, query } as unknown as Call<AnswerKey<Route>>, { enabled, stamp: version, ...STEADY });
}
