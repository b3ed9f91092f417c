import * as z from "zod";
import { reportSchema } from "../../markets/indexing/report.ts";
import { MAX_FILES_PER_UPLOAD } from "../../markets/service/limits.ts";
import { failureSchema } from "../../platform/failure.ts";
import { nameSchema } from "../../platform/ids.ts";

export const marketSummarySchema = z
  .object({
    market: z.string(),
    state: z.enum(["waiting", "building", "ready", "failed"]).describe("Of the newest upload"),
    upload: z.string().describe("The id of the newest upload"),
    stage: z.enum(["reading", "mining", "indexing"]).optional().describe("While it is building"),
    progress: z.number().describe("From 0 to 1"),
    missing: z.array(z.string()).optional().describe("While it is waiting: the files that have not arrived"),
    error: failureSchema.nullable(),
    version: z.string().nullable().describe("The id of the upload that is being served"),
    publishedAt: z.string().optional(),
    items: z.number().optional(),
    reviews: z.number().optional(),
  })
  .meta({ id: "MarketSummary" });

export const marketStatusSchema = marketSummarySchema
  .extend({ report: reportSchema.nullable().describe("Of the version that is being served") })
  .meta({ id: "MarketStatus" });

const fileName = z.string().min(1).max(1024);
const announcedFile = z.strictObject({ name: fileName, size: z.int().nonnegative().describe("In bytes, exactly") });
const addressedFile = z.object({
  name: z.string(),
  url: z.string().describe("PUT the file here within an hour, with no token"),
});

export const uploadRequestSchema = z.strictObject({
  marketFile: announcedFile,
  files: z.array(announcedFile).max(MAX_FILES_PER_UPLOAD).describe("Each named exactly as the market file names it"),
});

export const uploadAddressesSchema = z.object({
  id: z.string().describe("The market's `version`, once this upload is served"),
  marketFile: addressedFile,
  files: z.array(addressedFile),
});

export const draftFilesSchema = z.strictObject({ items: announcedFile, reviews: announcedFile.optional() });

export const draftAddressesSchema = z.object({
  id: z.string(),
  items: addressedFile,
  reviews: addressedFile.optional(),
});

export const draftRequestSchema = z.strictObject({
  items: fileName.describe("The name of the items file"),
  reviews: fileName.optional(),
  market: nameSchema.optional(),
});

export const callerSchema = z.object({ role: z.enum(["admin", "read"]), name: z.string() });

export type MarketSummary = z.infer<typeof marketSummarySchema>;
export type MarketStatus = z.infer<typeof marketStatusSchema>;
export type UploadAddresses = z.infer<typeof uploadAddressesSchema>;
export type DraftAddresses = z.infer<typeof draftAddressesSchema>;
