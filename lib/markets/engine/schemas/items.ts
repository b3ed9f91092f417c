import * as z from "zod";
import { closestSchema } from "../../market-file/closest.ts";

export const count = z.int().nonnegative();
export const share = z.number().describe("From 0 to 1");
const featureType = z.enum(["binary", "ordinal", "numeric", "categorical", "opinion"]);

export const rankingSchema = z.enum(["overlap", "head-to-head", "closest"]);
export const factorName = closestSchema.keyof();
export const WITH_SEGMENTS = "Absent in a market without segments";

const placeSchema = z.object({ lat: z.number(), lon: z.number() });

export const itemSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    url: z.string().optional().describe("As the items file has it: it may be any text"),
    brand: z.string().optional(),
    place: placeSchema.optional().describe("In degrees"),
    reviews: count,
    rating: z.number().optional().describe("The mean of its reviews' stars, on the file's own scale"),
    ratingOutOf: z.number().optional().describe("The top of that scale"),
    reach: z.number().optional().describe(`The share of customers that it can serve. ${WITH_SEGMENTS}`),
    estimates: z.array(z.string()).describe("The features whose values are estimates"),
  })
  .meta({ id: "Item" });

export const valueSchema = z
  .object({
    feature: z.string(),
    value: z
      .union([z.number(), z.string(), z.boolean(), z.array(z.string())])
      .describe("By type: a number in the user's units, a level, yes or no, a list of values, an opinion from 0 to 1"),
    text: z.string().describe("The value as a person would write it: $89"),
    score: z.number().describe("The model's value, from 0 to 1, before its weight. More is better"),
    estimate: z.boolean().describe("The cell is empty, or no review mentions it"),
    betterThan: share.optional().describe("The share of the market's known values that are worse"),
    mentions: count.optional().describe("For an opinion: the reviews that mention it"),
    positive: count.optional().describe("For an opinion: those that are positive on it"),
  })
  .meta({ id: "Value" });

export const spreadSchema = z
  .object({
    min: z.number(),
    lowerQuartile: z.number(),
    median: z.number(),
    upperQuartile: z.number(),
    max: z.number(),
  })
  .meta({ id: "Spread" });

const featureInfoSchema = z
  .object({
    name: z.string(),
    label: z.string().describe("What people call it"),
    type: featureType,
    always: z.boolean(),
    fixed: z.boolean(),
    weight: z.number(),
    share: share.describe("The share of customers who need it, or one of its values"),
    estimated: count.describe("Items whose value is an estimate"),
    usual: z.string().optional().describe("The market's median, as text"),
    unit: z.string().optional(),
    better: z.enum(["higher", "lower", "unknown"]).optional().describe("For a number"),
    spread: spreadSchema.optional().describe("For a number or an opinion: the market's known values"),
    step: z.number().optional().describe("For a number or an opinion: a fitting step for a slider"),
    levels: z.array(z.string()).optional().describe("For an ordinal feature, from the worst to the best"),
    items: count.optional().describe("For a binary feature: the items that have it"),
    single: z.boolean().optional().describe("For a categorical feature: no item has more than one value"),
    valueCount: count.optional(),
    values: z
      .array(z.object({ value: z.string(), items: count, share: share.describe("Of customers, who ask for it") }))
      .optional()
      .describe("For a categorical feature: up to 200 values, those most asked for first"),
  })
  .meta({ id: "Feature" });

export const scopeRuleSchema = z
  .object({
    kind: z.enum(["same", "different", "within", "near", "where", "variants", "not-a-rival"]),
    column: z.string().optional(),
    text: z.string().describe("What a rival must be, in words: price within 50%"),
    skipped: z.boolean().optional().describe("The item has no value for this rule, so it does not apply"),
    cut: count.optional().describe("Items that passed the rules above, and failed this one"),
  })
  .meta({ id: "ScopeRule" });

const factorInfoSchema = z.object({
  factor: factorName,
  weight: z.number().describe("How many times the factor counts"),
  text: z.string().describe("What it compares"),
});

export const featuresSchema = z.object({
  rankings: z.array(rankingSchema).describe("Those that the market can answer with"),
  defaultRanking: rankingSchema.describe("The one that answers unless another is asked for"),
  factors: z.array(factorInfoSchema).describe("Those of `closest` that the market has data for"),
  notes: z.array(z.string()).describe("For each ranking that it lacks, how to get it"),
  hasPlaces: z.boolean().describe("Items have a `place`, and a request can give `km`"),
  items: count,
  segments: count,
  customers: z.number(),
  approximate: z.boolean(),
  features: z.array(featureInfoSchema),
  scope: z.array(scopeRuleSchema).describe("The market file's rules"),
  columns: z.array(z.string()).describe("The columns, beside the features, that a request's rules can name"),
  portfolio: count.describe("Items in the market file's portfolio"),
  hasUrls: z.boolean(),
});

export const itemListSchema = z.object({
  items: z.array(itemSchema),
  next: z.string().optional().describe("The `cursor` of the next page, if there is one"),
});

export const itemDetailsSchema = z.object({
  item: itemSchema,
  layer: count.optional().describe(`Its layer of the pyramid. On layer 1, no item beats it outright. ${WITH_SEGMENTS}`),
  values: z.array(valueSchema),
  columns: z.array(z.object({ column: z.string(), value: z.union([z.string(), z.number()]).nullable() })),
});

export const segmentListSchema = z.object({
  approximate: z.boolean(),
  total: count.describe("The segments that match"),
  share: share.describe("Their share of all customers"),
  needs: z.array(z.object({ need: z.string(), share })).describe("What those customers ask for most"),
  segments: z.array(z.object({ needs: z.array(z.string()), share, customers: z.number() })).describe("Largest first"),
  next: z.string().optional().describe("The `cursor` of the next page, if there is one"),
});

export type Item = z.infer<typeof itemSchema>;
export type Place = z.infer<typeof placeSchema>;
export type FactorInfo = z.infer<typeof factorInfoSchema>;
export type Value = z.infer<typeof valueSchema>;
export type Spread = z.infer<typeof spreadSchema>;
export type FeatureInfo = z.infer<typeof featureInfoSchema>;
export type ScopeRule = z.infer<typeof scopeRuleSchema>;
export type Features = z.infer<typeof featuresSchema>;
export type ItemList = z.infer<typeof itemListSchema>;
export type ItemDetails = z.infer<typeof itemDetailsSchema>;
export type SegmentList = z.infer<typeof segmentListSchema>;
