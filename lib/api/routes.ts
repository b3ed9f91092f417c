import { answerRoutes, answerWritingRoutes } from "./answers/routes.ts";
import { assistantRoutes } from "./assistant/routes.ts";
import { briefRoutes } from "./insights/brief-routes.ts";
import { insightRoutes } from "./insights/routes.ts";
import { themeRoutes } from "./insights/theme-routes.ts";
import { withLongQueries } from "./long-queries.ts";
import { marketRoutes } from "./markets/routes.ts";
import type { Route } from "./route.ts";
import { serviceRoutes } from "./service-routes.ts";
import { watchRoutes } from "./watches/routes.ts";

type HttpFunctionName = "markets" | "mcp" | "top-k" | "watches";

export const marketsFunctionRoutes = [
  ...marketRoutes,
  ...answerWritingRoutes,
  ...themeRoutes,
  ...serviceRoutes((): Omit<Route, "handle">[] => ROUTES),
];

const servedBy = (name: HttpFunctionName, routes: readonly Route[]) =>
  withLongQueries(routes).map((route) => ({ ...route, function: name }));

/** Every route, with the function that serves it. */
export const ROUTES: (Omit<Route, "handle"> & { function: HttpFunctionName })[] = [
  ...servedBy("markets", marketsFunctionRoutes),
  ...servedBy("top-k", [...answerRoutes, ...insightRoutes]),
  ...servedBy("watches", [...watchRoutes, ...briefRoutes]),
  ...assistantRoutes.map((route) => ({ ...route, function: "mcp" as const })),
];

/** Takes requests that match no route, so that they too get a problem document. */
export const FALLBACK_FUNCTION: HttpFunctionName = "markets";

type Declared = (
  | typeof marketsFunctionRoutes
  | typeof answerRoutes
  | typeof insightRoutes
  | typeof watchRoutes
  | typeof briefRoutes
)[number];

/** What each route takes and gives, under its method and path. The client is typed from this. */
export type Operations = {
  [One in Declared as NonNullable<One["types"]>["key"]]: NonNullable<One["types"]>;
};
