import { z } from "zod";

export const FINDING_CODES = [
  "shrunk-files",
  "skipped-rows",
  "items-without-id",
  "duplicate-items",
  "shared-ids",
  "differing-cells",
  "zero-prices",
  "items-without-reviews",
  "variants",
  "reviews-without-item",
  "loosely-joined-reviews",
  "broken-rows",
  "rounded-ids",
  "duplicate-reviews",
  "replaced-reviews",
  "shared-reviews",
  "empty-reviews",
  "old-reviews",
  "stray-ratings",
  "rescaled-ratings",
  "unreadable-dates",
  "rounded-dates",
  "dates-in-doubt",
  "undated-reviews",
  "reviews-without-mentions",
  "unreadable-values",
  "impossible-places",
  "estimated-values",
  "unneeded-features",
  "unmet-needs",
  "empty-columns",
  "rare-segments",
] as const;

const count = z.int().nonnegative();
const share = z.number().min(0).max(1);

const exampleSchema = z.object({
  file: z.string().optional(),
  row: count.optional(),
  column: z.string().optional(),
  text: z.string().describe("The user's own text, shortened"),
});

const findingSchema = z.object({
  code: z.enum(FINDING_CODES),
  count,
  message: z.string().describe("A sentence that holds the count and says what was done"),
  examples: z.array(exampleSchema),
});

const agreementSchema = z.object({
  verdict: z.enum(["enough", "nearly", "too-few"]),
  message: z.string(),
  agreement: share.describe("The mean share of an item's head-to-head rivals on which two halves of the reviews agree"),
  chance: share.describe("What lists drawn at random would reach"),
  k: count,
  itemsCompared: count,
});

const selfCheckSchema = z.object({
  source: z.enum(["known-rivals", "shared-reviewers"]),
  message: z.string(),
  pairs: count.describe("The pairs behind `score`"),
  score: share.describe(
    "For known rivals, the mean share of an item's that are in its top 10. For shared reviewers, the mean share of " +
      "items with as many reviews that rank below the other item",
  ),
  error: z.number().describe("The standard error of `score`"),
  chance: share,
});

export const reportSchema = z.object({
  files: z.array(z.object({ role: z.enum(["items", "reviews", "segments", "rivals"]), file: z.string(), rows: count })),
  items: count,
  reviews: count.describe("Distinct reviews that were mined"),
  languages: z
    .array(
      z.object({ language: z.string().describe("An ISO 639-1 code, or `und`"), reviews: count, read: z.boolean() }),
    )
    .optional()
    .describe("The reviews that have words, by language, the commonest first. One that is not `read` gives no opinion"),
  segments: count,
  customers: z.number().describe("Reviews that mention something, plus the counts in the segments file"),
  findings: z.array(findingSchema).describe("All that was left out, merged or estimated. No finding has a count of 0"),
  features: z.array(
    z.object({
      name: z.string(),
      type: z.string(),
      share: share.describe("The share of customers who need it, or one of its values"),
      estimated: count.describe("Items whose value is an estimate"),
    }),
  ),
  topNeeds: z.array(z.object({ need: z.string(), share })).describe("What customers ask for most"),
  topSegments: z.array(z.object({ needs: z.array(z.string()), share })),
  layers: z.object({ count, sizes: z.array(count).describe("Items in each of the first layers, the skyline first") }),
  enoughReviews: agreementSchema.optional().describe("Absent without reviews, or with too few items to compare"),
  selfCheck: selfCheckSchema
    .optional()
    .describe("How well `closest` finds pairs that are known to compete, if any are"),
});

export type MarketReport = z.infer<typeof reportSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type FindingCode = Finding["code"];
export type Example = z.infer<typeof exampleSchema>;
export type Agreement = z.infer<typeof agreementSchema>;
export type SelfCheck = z.infer<typeof selfCheckSchema>;
