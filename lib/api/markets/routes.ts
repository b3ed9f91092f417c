import * as z from "zod";
import { nextCursor, pageQuery } from "../../core/paging.ts";
import { deleteMarket } from "../../markets/service/delete-market.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import { draftRoutes } from "./draft-routes.ts";
import * as schemas from "./schemas.ts";
import { sourceRoutes } from "./source-routes.ts";
import { listMarkets, marketStatus } from "./status.ts";
import { uploadRoutes } from "./upload-routes.ts";

export const listMarketsRoute = route({
  method: "GET",
  path: "/v1/markets",
  operationId: "listMarkets",
  tag: "Markets",
  summary: "List the markets",
  access: "read",
  query: pageQuery,
  reply: z.object({ markets: z.array(schemas.marketSummarySchema), next: nextCursor }),
  handle: ({ query }, platform) => listMarkets(platform, query),
});

export const marketRoutes = [
  listMarketsRoute,
  route({
    method: "GET",
    path: "/v1/markets/{market}",
    operationId: "getMarket",
    tag: "Markets",
    summary: "A market's state and report",
    access: "read",
    params: marketParams,
    reply: schemas.marketStatusSchema,
    handle: ({ params }, platform) => marketStatus(platform, params.market),
  }),
  route({
    method: "DELETE",
    path: "/v1/markets/{market}",
    operationId: "deleteMarket",
    tag: "Markets",
    summary: "Delete a market and all of its data",
    access: "admin",
    params: marketParams,
    handle: ({ params }, platform) => deleteMarket(platform, params.market),
  }),
  ...uploadRoutes,
  ...sourceRoutes,
  ...draftRoutes,
];
