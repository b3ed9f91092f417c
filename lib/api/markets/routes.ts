import * as z from "zod";
import { LimitError } from "../../core/errors.ts";
import { nextCursor, pageQuery } from "../../core/paging.ts";
import { deleteMarket } from "../../markets/service/delete-market.ts";
import { DRAFT_JOB, type DraftInput, draftKey } from "../../markets/service/drafts.ts";
import { type AnnouncedFile, announceUpload } from "../../markets/service/uploads.ts";
import { MAX_FILE_BYTES } from "../../markets/tables/limits.ts";
import { idSchema, newId } from "../../platform/ids.ts";
import { startJob } from "../../platform/jobs/jobs.ts";
import { jobSchema } from "../../platform/jobs/schema.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import * as schemas from "./schemas.ts";
import { listMarkets, marketStatus } from "./status.ts";

function refuseOversized(files: (AnnouncedFile | undefined)[]): void {
  const oversized = files.find((file) => file && file.size > MAX_FILE_BYTES);
  if (oversized)
    throw new LimitError(`A file may hold ${MAX_FILE_BYTES / 2 ** 30} GB. Try gzip.`, { file: oversized.name });
}

export const marketRoutes = [
  route({
    method: "GET",
    path: "/v1/markets",
    operationId: "listMarkets",
    tag: "Markets",
    summary: "List the markets",
    access: "read",
    query: pageQuery,
    reply: z.object({ markets: z.array(schemas.marketSummarySchema), next: nextCursor }),
    handle: ({ query }, platform) => listMarkets(platform, query),
  }),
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
  route({
    method: "POST",
    path: "/v1/markets/{market}/uploads",
    operationId: "beginUpload",
    tag: "Markets",
    summary: "Begin an upload",
    description:
      "Gives an address for each file. The build starts when all have arrived; poll the market until `version` is " +
      "this upload's `id`, or `state` is `failed`. It replaces any upload that is not yet served.",
    access: "admin",
    params: marketParams,
    body: schemas.uploadRequestSchema,
    status: 201,
    reply: schemas.uploadAddressesSchema,
    handle({ params, body }, platform) {
      refuseOversized([body.marketFile, ...body.files]);
      return announceUpload(platform, params.market, body.marketFile, body.files);
    },
  }),
  route({
    method: "POST",
    path: "/v1/drafts",
    operationId: "beginDraft",
    tag: "Markets",
    summary: "Get addresses for the files of a draft",
    description: "PUT each file to its address, then POST to /v1/drafts/{draft}. The files are kept for a day.",
    access: "admin",
    body: schemas.draftFilesSchema,
    status: 201,
    reply: schemas.draftAddressesSchema,
    async handle({ body }, { clock, random, links }) {
      refuseOversized([body.items, body.reviews]);
      const id = newId({ clock, random });
      const addressed = async ({ name, size }: AnnouncedFile, role: "items" | "reviews") => ({
        name,
        url: await links.upload(draftKey(id, role), size),
      });
      return {
        id,
        items: await addressed(body.items, "items"),
        reviews: body.reviews && (await addressed(body.reviews, "reviews")),
      };
    },
  }),
  route({
    method: "POST",
    path: "/v1/drafts/{draft}",
    operationId: "draftMarket",
    tag: "Markets",
    summary: "Draft a market file from the uploaded tables",
    description:
      "The job's result holds the market file as `yaml` and as a `definition`, and the reason for each guess.",
    access: "admin",
    params: z.object({ draft: idSchema }),
    body: schemas.draftRequestSchema,
    status: 202,
    reply: jobSchema,
    handle: ({ params, body }, platform) =>
      startJob<DraftInput>(platform, { kind: DRAFT_JOB, input: { id: params.draft, ...body } }),
  }),
];
