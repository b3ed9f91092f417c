import * as z from "zod";
import { reportSchema } from "../../markets/indexing/report.ts";
import { encodingSchema, marketDefinitionSchema } from "../../markets/market-file/definition.ts";
import { MAX_FILES } from "../../markets/market-file/limits.ts";
import { SOURCE_KINDS } from "../../markets/service/sources/addresses.ts";
import { failureSchema } from "../../platform/failure.ts";
import { idSchema, nameSchema } from "../../platform/ids.ts";
import { intervalSchema } from "../../platform/interval.ts";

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

const versionSchema = z
  .object({ version: z.string(), publishedAt: z.string(), items: z.number(), reviews: z.number() })
  .meta({ id: "MarketVersion" });

export const sourceSchema = z
  .object({
    id: z.string(),
    kind: z.enum(SOURCE_KINDS),
    host: z.string().describe("The rest of the address is secret"),
    headers: z.array(z.string()).describe("Their names. Their values are secret"),
    every: z.string(),
    item: z.string().nullable(),
    nextFetchAt: z.string(),
    last: z
      .object({
        at: z.string(),
        state: z.enum(["adding", "done", "failed"]),
        newReviews: z.number(),
        error: z.string().nullable(),
      })
      .nullable(),
  })
  .meta({ id: "Source" });

const itemOfAll = z
  .string()
  .min(1)
  .max(1000)
  .optional()
  .describe("The item that they all review, if no column says so");
const HEADER_NAME = /^(?!(?:host|content-length|connection|transfer-encoding)$)[\w-]{1,100}$/i;

export const newSourceSchema = z.strictObject({
  url: z.string().max(4000).describe("A Google Sheet, an Apify task, actor or dataset, a game on Steam, or any export"),
  every: intervalSchema.default("1d").describe("The time between fetches: 6h, 1d, 2w"),
  headers: z
    .record(z.string(), z.string().regex(/^[ -~]{1,4000}$/, "must be one line of plain characters"))
    .refine((headers) => Object.keys(headers).every((name) => HEADER_NAME.test(name)), "holds a name that can't be set")
    .optional()
    .describe("Sent to the address's own origin, and not on to where it redirects"),
  item: itemOfAll,
  encoding: encodingSchema,
});

export const marketStatusSchema = marketSummarySchema
  .extend({
    report: reportSchema.nullable().describe("Of the version that is being served"),
    earlier: z.array(versionSchema).describe("Replaced versions that can be brought back, the latest first"),
    sources: z.array(sourceSchema).describe("Where reviews are fetched from"),
    pending: z.array(z.string()).describe("The ids of the uploads that are at work, or waiting for their turn"),
    ended: z
      .array(z.object({ upload: z.string(), error: failureSchema.nullable(), newReviews: z.number() }))
      .describe("How the latest uploads ended, the last first"),
  })
  .meta({ id: "MarketStatus" });

const fileName = z.string().min(1).max(1024);
const announcedFile = z.strictObject({ name: fileName, size: z.int().nonnegative().describe("In bytes, exactly") });
const addressedFile = z.object({
  name: z.string(),
  url: z.string().describe("PUT the file here within an hour, with no token"),
  key: z.string().describe("For POST /v1/upload-links, once the hour has passed"),
});

export const linkRequestSchema = z.strictObject({
  key: z
    .string()
    .regex(
      /^(uploads\/[a-z0-9-]{1,63}|drafts)\/\d{8}T\d{6}-[0-9a-f]{12}\/\w{1,10}$/,
      "is not a key that Compset gave out",
    ),
  size: announcedFile.shape.size,
});
export const linkSchema = addressedFile.pick({ url: true });

const announcedFiles = z
  .array(announcedFile)
  .max(MAX_FILES)
  .refine((files) => new Set(files.map(({ name }) => name)).size === files.length, "two files have one name");
const ifUpload = z
  .string()
  .max(100)
  .nullable()
  .optional()
  .describe("Answer 409 unless this is still the market's `upload`. With null, unless there is no such market");

export const uploadRequestSchema = z.strictObject({
  marketFile: announcedFile,
  files: z.array(announcedFile).max(MAX_FILES).describe("Each named exactly as the market file names it"),
  keepFilesOf: idSchema
    .optional()
    .describe("The version that is served, or an upload that has just failed: its files need not be sent again"),
  leaveOut: z
    .array(fileName)
    .max(MAX_FILES)
    .optional()
    .describe("With `keepFilesOf`, added reviews stay though the market file doesn't name them, but for these files"),
  ifUpload,
});

const settings = z
  .record(z.string().max(2000), z.string().max(100_000))
  .optional()
  .describe(
    'Keys of the market file that are settled, such as `{ "reviews.item": "hotel" }`. `FILE:KEY` is for one file',
  );

export const addReviewsSchema = z.strictObject({
  files: announcedFiles.min(1),
  item: itemOfAll,
  encoding: encodingSchema,
  set: settings,
  ifUpload,
});

export const uploadAddressesSchema = z.object({
  id: z.string().describe("The market's `version`, once this upload is served"),
  marketFile: addressedFile,
  files: z.array(addressedFile),
  replaces: versionSchema.nullable().describe("What is served until this upload is ready"),
});

export const restoreRequestSchema = z.strictObject({
  version: idSchema.optional().describe("The default is the version replaced last"),
  ifUpload,
});

export const settingsSchema = z.object({ version: z.string(), definition: marketDefinitionSchema });

const hasOneForm = ({ files, items, reviews }: Record<string, unknown>) =>
  files ? !items && !reviews : items || reviews;
const ONE_FORM = "give either `files`, or `items` and `reviews`";

export const draftFilesSchema = z
  .strictObject({
    files: announcedFiles.min(1).optional().describe("Any tables, in any order"),
    items: announcedFile.optional(),
    reviews: announcedFile.optional(),
  })
  .refine(hasOneForm, ONE_FORM);

export const draftAddressesSchema = z.object({
  id: z.string(),
  files: z.array(addressedFile),
  items: addressedFile.optional(),
  reviews: addressedFile.optional(),
});

export const draftRequestSchema = z
  .strictObject({
    files: z.array(fileName).min(1).max(MAX_FILES).optional().describe("Their names, in the order announced"),
    items: fileName.optional(),
    reviews: fileName.optional(),
    market: nameSchema.optional(),
    encoding: encodingSchema,
    set: settings,
  })
  .refine(hasOneForm, ONE_FORM);

export const callerSchema = z.object({ role: z.enum(["admin", "read"]), name: z.string() });

export type MarketSummary = z.infer<typeof marketSummarySchema>;
export type MarketStatus = z.infer<typeof marketStatusSchema>;
export type SourceStatus = z.infer<typeof sourceSchema>;
export type MarketVersion = z.infer<typeof versionSchema>;
