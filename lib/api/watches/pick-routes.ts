import { z } from "zod";
import { withFilesOf } from "../../watches/service/files.ts";
import { pickPrice, productPageSchema, productPages } from "../../watches/service/offers/price-picks.ts";
import { pagesQuery, pagesReply, watchParams } from "../../watches/service/schemas.ts";
import { route } from "../route.ts";
import { sliceOf } from "./slice.ts";

export const pickRoutes = [
  route({
    method: "GET",
    path: "/v1/watches/{watch}/amounts",
    operationId: "listAmounts",
    tag: "Watches",
    summary: "List product pages with the amounts that may be their price",
    description: "Without `q`, the pages whose price was not read. With it, all product pages that match.",
    access: "read",
    params: watchParams,
    query: pagesQuery.omit({ site: true }),
    reply: pagesReply.pick({ total: true, next: true }).extend({ pages: z.array(productPageSchema) }),
    handle: ({ params, query }, platform) =>
      withFilesOf(platform, params.watch, async (watch) => {
        const pages = (await productPages(platform.data, watch)).filter(({ price }) => query.q || price === undefined);
        // A page that is asked for by its address comes before those whose addresses only begin so.
        pages.sort((a, b) => Number(b.url === query.q) - Number(a.url === query.q));
        const { total, entries, next } = sliceOf(pages, query, ({ url, title }) => [url, title]);
        return { total, pages: entries, next };
      }),
  }),
  route({
    method: "POST",
    path: "/v1/watches/{watch}/picks",
    operationId: "pickPrice",
    tag: "Watches",
    summary: "Say which amount on a page is its price",
    description: "From the next run, it holds for every page of that site with the same template.",
    access: "admin",
    params: watchParams,
    body: z.strictObject({ url: z.string().max(2_048), amount: z.number().describe("One of the page's `amounts`") }),
    reply: productPageSchema,
    handle: ({ params, body }, platform) => pickPrice(platform, params.watch, body.url, body.amount),
  }),
];
