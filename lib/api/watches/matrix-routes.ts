import { startJob } from "../../platform/jobs/jobs.ts";
import { jobSchema } from "../../platform/jobs/schema.ts";
import type { Platform } from "../../platform/platform.ts";
import { jobOwner } from "../../watches/service/delete-watch.ts";
import { withFilesOf } from "../../watches/service/files.ts";
import { CATALOGUE_JOB, removeCatalogue } from "../../watches/service/matrix/catalogue.ts";
import { readMatched, readShops } from "../../watches/service/matrix/matched.ts";
import {
  chosenRivals,
  findProduct,
  matrixOf,
  onlyTheirs,
  productOf,
  queueOf,
} from "../../watches/service/matrix/matrix.ts";
import * as schemas from "../../watches/service/matrix/schemas.ts";
import { saveVerdict } from "../../watches/service/matrix/verdicts.ts";
import { readWatch, refOf } from "../../watches/service/records.ts";
import { watchParams } from "../../watches/service/schemas.ts";
import { route } from "../route.ts";
import { sliceOf } from "./slice.ts";

/** So many cells fit a reply, with long names and URLs. */
const CELLS_PER_PAGE = 4000;

const textsOf = ({ name, sku, gtin, brand, url }: schemas.Product) => [name, sku, gtin, brand, url];
const matchedOf = (platform: Platform, name: string) =>
  withFilesOf(platform, name, (watch) => readMatched(platform, watch));

export const matrixRoutes = [
  route({
    method: "GET",
    path: "/v1/watches/{watch}/matrix",
    operationId: "getMatrix",
    tag: "Watches",
    summary: "Read our products' prices beside every rival's",
    description: "A row for each of our products, and a cell for each rival. Doubtful matches count for nothing.",
    access: "read",
    params: watchParams,
    query: schemas.matrixQuery,
    reply: schemas.matrixReply,
    async handle({ params, query }, platform) {
      const { head, rows, show } = matrixOf(await matchedOf(platform, params.watch), query);
      const limit = Math.min(query.limit, Math.ceil(CELLS_PER_PAGE / (head.rivals.length + 1)));
      const { total, entries, next } = sliceOf(rows, { ...query, limit }, ({ ours }) => textsOf(ours));
      return { ...head, total, rows: entries.map(show), next };
    },
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}/only-theirs",
    operationId: "listOnlyTheirs",
    tag: "Watches",
    summary: "List what rivals sell and we don't",
    access: "read",
    params: watchParams,
    query: schemas.offersQuery,
    reply: schemas.onlyTheirsReply,
    async handle({ params, query }, platform) {
      const rivals = chosenRivals(await matchedOf(platform, params.watch), query.rival);
      const { total, entries, next } = sliceOf(rivals.flatMap(onlyTheirs), query, textsOf);
      return { total, products: entries, next };
    },
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}/offers/{offer}",
    operationId: "getOffer",
    tag: "Watches",
    summary: "Read the price history of one product, ours or a rival's",
    access: "read",
    params: schemas.offerParams,
    reply: schemas.offerReply,
    handle: ({ params }, platform) =>
      withFilesOf(platform, params.watch, async (watch) => {
        const { ours, rivals } = await readShops(platform, watch);
        const { product } = findProduct([{ shop: ours }, ...rivals], params.offer, "the watch's");
        return { ...productOf(product), points: product.points };
      }),
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}/matches",
    operationId: "listDoubtfulMatches",
    tag: "Watches",
    summary: "List the pairs of products that wait for a yes or a no",
    access: "read",
    params: watchParams,
    query: schemas.offersQuery,
    reply: schemas.queueReply,
    async handle({ params, query }, platform) {
      const queue = queueOf(chosenRivals(await matchedOf(platform, params.watch), query.rival));
      const { total, entries, next } = sliceOf(queue, query, ({ ours, theirs }) => [ours, theirs].flatMap(textsOf));
      return { total, pairs: entries, next };
    },
  }),
  route({
    method: "PUT",
    path: "/v1/watches/{watch}/matches",
    operationId: "judgeMatch",
    tag: "Watches",
    summary: "Confirm or reject that two offers are one product",
    description: "It applies at once, and holds through renames and moves. A later yes replaces an earlier one.",
    access: "admin",
    params: watchParams,
    body: schemas.verdictBody,
    reply: schemas.verdictReply,
    handle: ({ params, body: { same, ...given } }, platform) =>
      withFilesOf(platform, params.watch, async (watch) => {
        const shops = await readShops(platform, watch);
        const { product: ours } = findProduct([{ shop: shops.ours }], given.ours, "our");
        const { product: theirs, holder } = findProduct(shops.rivals, given.theirs, "the rivals'");
        await saveVerdict(platform, watch, { ours: ours.id, theirs: theirs.id, same });
        return { site: holder.site, siteName: holder.name, ours: productOf(ours), theirs: productOf(theirs), same };
      }),
  }),
  route({
    method: "POST",
    path: "/v1/watches/{watch}/catalogue",
    operationId: "setCatalogue",
    tag: "Watches",
    summary: "Take our products and prices from a table",
    description:
      "Send the file through POST /v1/drafts first. It replaces the watch's catalogue, and the job's result says what was read.",
    access: "admin",
    params: watchParams,
    body: schemas.catalogueBody,
    status: 202,
    reply: jobSchema,
    async handle({ params, body }, platform) {
      const watch = await readWatch(platform, params.watch);
      const input = { ...body, watch: refOf(watch) };
      return startJob(platform, { kind: CATALOGUE_JOB, input, owner: jobOwner(watch) });
    },
  }),
  route({
    method: "DELETE",
    path: "/v1/watches/{watch}/catalogue",
    operationId: "removeCatalogue",
    tag: "Watches",
    summary: "Remove the watch's catalogue",
    access: "admin",
    params: watchParams,
    handle: async ({ params }, platform) => removeCatalogue(platform, await readWatch(platform, params.watch)),
  }),
];
