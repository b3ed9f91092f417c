import * as z from "zod";
import { entriesOf, type FileEntry } from "../../markets/market-file/files.ts";
import { DRAFT_JOB, type DraftInput, draftKey } from "../../markets/service/drafts.ts";
import { marketKey, marketOwner } from "../../markets/service/market-record.ts";
import { openServed } from "../../markets/service/served.ts";
import { type AnnouncedFile, storedFilesOf, withLink } from "../../markets/service/uploads.ts";
import { idSchema, newId } from "../../platform/ids.ts";
import { startJob } from "../../platform/jobs/jobs.ts";
import { jobSchema } from "../../platform/jobs/schema.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import * as schemas from "./schemas.ts";
import { refuseOversized } from "./upload-routes.ts";

export const draftRoutes = [
  route({
    method: "POST",
    path: "/v1/drafts",
    operationId: "beginDraft",
    tag: "Markets",
    summary: "Get URLs for the files of a draft",
    description: "PUT each file to its URL, then POST to /v1/drafts/{draft}. The files are kept for a day.",
    access: "admin",
    body: schemas.draftFilesSchema,
    status: 201,
    reply: schemas.draftAddressesSchema,
    async handle({ body: { files = [], items, reviews } }, platform) {
      refuseOversized([...files, items, reviews]);
      const id = newId(platform);
      const addressed = (file: AnnouncedFile, slot: string | number) => withLink(platform, file, draftKey(id, slot));
      return {
        id,
        files: await Promise.all(files.map(addressed)),
        items: items && (await addressed(items, "items")),
        reviews: reviews && (await addressed(reviews, "reviews")),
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
  route({
    method: "POST",
    path: "/v1/markets/{market}/drafts",
    operationId: "draftFromStoredFiles",
    tag: "Markets",
    summary: "Draft a market file from a market's stored files",
    description: "The job's result is a new draft, whose `tables` list the sheets and columns that settings can name.",
    access: "admin",
    params: marketParams,
    status: 202,
    reply: jobSchema,
    async handle({ params: { market } }, platform) {
      const { manifest, market: index } = await openServed(platform, market);
      const stored = storedFilesOf(await platform.records.get(marketKey(market)), market, manifest.version);
      const { items, reviews, segments } = index.definition;
      const entries = [items, reviews, segments].flatMap((section) => entriesOf<FileEntry>(section));
      const files = new Map(entries.map(({ file, encoding }) => [file, { file, encoding }]));
      const set = typeof reviews?.item === "string" ? { "reviews.item": reviews.item } : undefined;
      const input = { market, stored, set, files: [...files.values()] };
      return startJob<DraftInput>(platform, { kind: DRAFT_JOB, owner: marketOwner(market), input });
    },
  }),
];
