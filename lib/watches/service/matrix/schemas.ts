import * as z from "zod";
import { nextCursor } from "../../../core/paging.ts";
import { encodingSchema } from "../../../markets/market-file/definition.ts";
import { idSchema } from "../../../platform/ids.ts";
import { priceSeriesSchema } from "../reports/report.ts";
import { pricesQuery, watchParams } from "../schemas.ts";
import { siteAddressSchema } from "../settings.ts";

const productSchema = priceSeriesSchema
  .omit({ site: true, siteName: true, title: true, markedPrice: true, ours: true, points: true })
  .extend({ price: z.number().optional(), availability: z.string().optional() })
  .meta({ id: "Product" });

const matchFields = {
  by: z.enum(["gtin", "partNumber", "name", "user"]).describe("What the match rests on"),
  perUnit: z
    .object({ ourPack: z.number(), theirPack: z.number(), ours: z.number().optional(), theirs: z.number().optional() })
    .optional()
    .describe("Only where the packs differ: the count in each, and the price of one unit"),
};

const cellSchema = productSchema.extend({
  ...matchFields,
  gap: z.number().optional().describe("Their price over ours, less 1. It is negative where they are cheaper"),
  notCompared: z
    .enum(["noPrice", "currency", "period", "unseen", "soldOut", "pack"])
    .optional()
    .describe("Why there is no gap. Such a price is never the cheapest, and is in no index"),
});

const rowSchema = productSchema.extend({
  cells: z.array(cellSchema.nullable()).describe("One for each of `rivals`, in that order"),
  cheapest: z.object({ site: z.string(), name: z.string(), price: z.number() }).optional().describe("Among rivals"),
  gap: z
    .number()
    .optional()
    .describe("Our price over the cheapest rival's, less 1. It is positive where we are dearer"),
});

const indexPointSchema = z.object({
  at: z.string(),
  index: z.number().describe("The geometric mean of their prices, with ours at 100"),
  products: z.number().describe("How many products are behind it"),
});

const rivalSchema = z.object({
  site: z.string(),
  name: z.string(),
  matched: z.number().describe("Our products that have a match there"),
  cheaper: z.number().describe("Those of them on which they undercut us"),
  doubtful: z.number().describe("Pairs that wait for a yes or a no"),
  onlyTheirs: z.number().describe("Their products that have neither"),
  index: indexPointSchema.optional().describe("Now"),
  history: z.array(indexPointSchema).describe("The index at each run in which it changed, oldest first"),
});

export const catalogueSchema = z.object({
  file: z.string(),
  uploadedAt: z.string(),
  products: z.number(),
  columns: z.record(z.string(), z.string()).describe("The heading that was read for each field"),
  notes: z.array(z.string()),
});

export const ROW_FILTERS = ["dearer", "cheapest", "matched", "unmatched"] as const;
export const ROW_ORDERS = ["gap", "name", "price"] as const;

export const offersQuery = pricesQuery.extend({
  rival: siteAddressSchema.optional().describe("A rival's start URL, to leave the others out"),
});

export const matrixQuery = offersQuery.extend({
  only: z.enum(ROW_FILTERS).optional().describe("Only the products on which we are dearer than a rival, and so on"),
  sort: z.enum(ROW_ORDERS).default("gap").describe("By `gap`, those on which we are dearest come first"),
  reverse: z.stringbool().default(false),
});

export const matrixReply = z.object({
  rivals: z.array(rivalSchema),
  products: z.number().describe("All of ours"),
  dearer: z.number().describe("Those on which some rival undercuts us"),
  catalogue: catalogueSchema.optional(),
  notes: z.array(z.string()),
  total: z.number().describe("The rows that pass the filters"),
  rows: z.array(rowSchema),
  next: nextCursor,
});

const atRival = { site: z.string(), siteName: z.string() };
const pairSchema = z.object({ ...atRival, ours: productSchema, theirs: productSchema });

export const queueReply = z.object({
  total: z.number(),
  pairs: z.array(pairSchema.extend(matchFields)).describe("The likeliest first"),
  next: nextCursor,
});

export const onlyTheirsReply = z.object({
  total: z.number(),
  products: z.array(productSchema.extend(atRival)),
  next: nextCursor,
});

const reference = z.string().trim().min(1).max(2048).describe("An offer's id, SKU or URL");

export const verdictBody = z.strictObject({
  ours: reference,
  theirs: reference,
  same: z.boolean().nullable().describe("True confirms the pair, false rejects it, and null takes either back"),
});
export const verdictReply = pairSchema.extend({ same: verdictBody.shape.same });

export const offerParams = watchParams.extend({ offer: z.string().max(40).describe("An id from the matrix") });
export const offerReply = productSchema.extend({ points: priceSeriesSchema.shape.points });

export const CATALOGUE_FIELDS = "name price sale sku gtin mpn brand currency stock url".split(" ") as [string];

export const catalogueBody = z.strictObject({
  draft: idSchema.describe("The id that POST /v1/drafts gave for this one file"),
  file: z.string().min(1).max(500).describe("The file's name"),
  currency: z
    .string()
    .regex(/^[A-Za-z]{3}$/, "must be a code such as EUR")
    .toUpperCase()
    .optional()
    .describe("For prices that state none"),
  columns: z
    .partialRecord(z.enum(CATALOGUE_FIELDS), z.string().max(500))
    .default({})
    .describe("The heading of a field, where the guess is wrong"),
  encoding: encodingSchema,
});

export type Product = z.infer<typeof productSchema>;
export type MatrixCell = z.infer<typeof cellSchema>;
export type MatrixRow = z.infer<typeof rowSchema>;
export type MatrixRival = z.infer<typeof rivalSchema>;
export type IndexPoint = z.infer<typeof indexPointSchema>;
export type Catalogue = z.infer<typeof catalogueSchema>;
export type CatalogueUpload = z.output<typeof catalogueBody>;
export type MatrixQuery = z.output<typeof matrixQuery>;
export type Matrix = z.infer<typeof matrixReply>;
export type QueuedPair = z.infer<typeof queueReply>["pairs"][number];
export type TheirProduct = z.infer<typeof onlyTheirsReply>["products"][number];
