import * as z from "zod";
import { resolveItem } from "../../markets/engine/index.ts";
import { marketKey } from "../../markets/service/market-record.ts";
import { noSuchMarket, openServed } from "../../markets/service/served.ts";
import { sourceAddress, steamInput } from "../../markets/service/sources/addresses.ts";
import { fetchNow, removeSource, saveSource, sourcesOf } from "../../markets/service/sources/sources.ts";
import { jobSchema } from "../../platform/jobs/schema.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import { newSourceSchema, sourceSchema } from "./schemas.ts";
import { describeSource } from "./status.ts";

const sourceParams = marketParams.extend({ source: z.string().max(100).describe("The source's id") });

export const sourceRoutes = [
  route({
    method: "POST",
    path: "/v1/markets/{market}/sources",
    operationId: "addSource",
    tag: "Markets",
    summary: "Fetch reviews from an address on a schedule",
    description:
      "The address and the headers' values are never given back. A source with this address and item is replaced.",
    access: "admin",
    params: marketParams,
    body: newSourceSchema,
    status: 201,
    reply: sourceSchema,
    async handle({ params, body: { url, headers, ...fields } }, platform) {
      const address = sourceAddress(url, headers);
      const { market } = await openServed(platform, params.market);
      const named = fields.item ?? (address.kind === "steam" ? String(steamInput(address).appid) : undefined);
      // Without a table of items, a new name is a new item.
      const item = named && market.definition.items?.file ? resolveItem(market, named).id : named;
      return describeSource(await saveSource(platform, params.market, { ...fields, address, item }));
    },
  }),
  route({
    method: "GET",
    path: "/v1/markets/{market}/sources",
    operationId: "listSources",
    tag: "Markets",
    summary: "A market's sources of reviews, and how each last went",
    access: "read",
    params: marketParams,
    reply: z.object({ sources: z.array(sourceSchema) }),
    async handle({ params }, { records }) {
      const record = await records.get(marketKey(params.market));
      if (!record?.upload) throw noSuchMarket(params.market);
      return { sources: sourcesOf(record).map(describeSource) };
    },
  }),
  route({
    method: "DELETE",
    path: "/v1/markets/{market}/sources/{source}",
    operationId: "removeSource",
    tag: "Markets",
    summary: "Stop fetching from a source. Its reviews stay",
    access: "admin",
    params: sourceParams,
    handle: ({ params }, platform) => removeSource(platform, params.market, params.source),
  }),
  route({
    method: "POST",
    path: "/v1/markets/{market}/sources/{source}/fetches",
    operationId: "fetchSource",
    tag: "Markets",
    summary: "Fetch from a source now",
    description:
      "The job's result has `upload`: the id to follow in the market's `pending`, or null if nothing was new.",
    access: "admin",
    params: sourceParams,
    status: 202,
    reply: jobSchema,
    handle: ({ params }, platform) => fetchNow(platform, params.market, params.source),
  }),
];
