import * as z from "zod";
import { pageQuery } from "../../core/paging.ts";
import {
  closeRankingSchema,
  competitorsSchema,
  improvementsSchema,
  portfolioSchema,
  rankingSchema,
  rivalOfSchema,
  versusSchema,
  whatIfSchema,
} from "../../markets/engine/schemas/answers.ts";
import {
  count,
  featuresSchema,
  itemDetailsSchema,
  itemListSchema,
  segmentListSchema,
} from "../../markets/engine/schemas/items.ts";
import { narrowingSchema } from "../../markets/engine/schemas/narrowing.ts";
import { ALGORITHMS } from "../../markets/engine/search/types.ts";
import { MAX_K, MAX_LISTED_SEGMENTS, MAX_PORTFOLIO_PAGE } from "../../markets/limits.ts";
import { marketDefinitionSchema } from "../../markets/market-file/definition.ts";

/*
 * Under /v1/markets/{market}:
 *
 *   GET    /definition                      DefinitionReply
 *   GET    /features                        FeaturesReply
 *   GET    /items        itemsQuery         ItemsReply
 *   GET    /item         itemQuery          ItemReply
 *   GET    /segments     segmentsQuery      SegmentsReply
 *   GET    /competitors  competitorsQuery   CompetitorsReply
 *   POST   /competitors  whatIfBody         WhatIfReply; whatIfQuery too
 *   GET    /versus       versusQuery        VersusReply
 *   GET    /improvements improvementsQuery  ImprovementsReply
 *   GET    /portfolio    portfolioQuery     PortfolioReply
 *   GET    /not-rivals   notRivalsQuery     NotRivalsReply
 *   PUT    /not-rivals   notRivalQuery      204, and so does DELETE
 *   POST   /exports      exportBody         202, a job with CSV files and an ExportResult
 *   POST   /rival-of     rivalOfBody        202, a job with CSV files and a RivalOfResult
 */

export const text = z.string().min(1).max(2000);
const itemId = text.describe("The item's id");
export const upTo = (most: number) => z.coerce.number().int().min(1).max(most);
const offsetCursor = z
  .string()
  .regex(/^\d{1,9}$/, "pass `next` of the page before")
  .optional();
export const page = { limit: pageQuery.shape.limit, cursor: offsetCursor.describe("`next` of the page before") };

const { needs, ...narrowedScope } = narrowingSchema.shape;

const ids = z.array(text).max(MAX_PORTFOLIO_PAGE).optional();
export const own = ids.describe(
  "The ids of your own items, which are not one another's rivals. The default is the portfolio",
);

const scope = {
  ...narrowedScope,
  own,
  notRivals: z.enum(["hide", "show"]).default("hide").describe('What to do with items saved as "not a rival"'),
};

const ranked = {
  k: upTo(MAX_K).default(10).describe("How many competitors"),
  by: rankingSchema
    .optional()
    .describe(
      "`closest`: who am I really up against. `overlap`: who can take my customers. `head-to-head`: who serves the " +
        "same customers. The default is `closest` if the market file has that section or the market has no segments, and otherwise `overlap`",
    ),
  ...scope,
  needs,
};

const listed = {
  ...ranked,
  algorithm: z.enum(ALGORITHMS).default("cminer++").describe("All give the same list"),
  with: z
    .array(z.enum(["values", "standing"]))
    .optional()
    .describe("Adds every item's values, or figures against what is usual in the market"),
};

const closest = {
  by: closeRankingSchema.optional().describe("The default is `closest`, wherever the market has it"),
  k: upTo(100).default(10).describe("How many closest rivals to compare with"),
  ...scope,
  needs,
};

export const itemsQuery = z.object({
  q: z.string().max(2000).optional().describe("Words of a name, or the start of an id. Without it, all items by id"),
  ...page,
});

export const itemQuery = z
  .object({
    item: itemId.optional(),
    name: text.optional().describe("An id, a name or a part of one. Several matches give 409, with `matches`"),
  })
  .refine(({ item, name }) => (item === undefined) !== (name === undefined), "give either `item` or `name`");

export const segmentsQuery = z.object({ needs, ...page });
export const competitorsQuery = z.object({ item: itemId, ...listed });

const change = z.union([
  z.number(),
  text,
  z.boolean(),
  z.null(),
  z.array(text).max(5000),
  z.strictObject({ add: z.array(text).max(5000).optional(), remove: z.array(text).max(5000).optional() }),
]);

/** With no defaults, so that a parameter can stand in the query or in the body. */
const whatIfParameters = {
  item: text.optional().describe("The id of the item to change. Without it, a new item"),
  ...listed,
  k: listed.k.unwrap().optional(),
  scope: listed.scope.unwrap().optional(),
  notRivals: listed.notRivals.unwrap().optional(),
  algorithm: listed.algorithm.unwrap().optional(),
};

export const whatIfQuery = z.object(whatIfParameters);

export const whatIfBody = z.strictObject({
  ...whatIfParameters,
  name: text.optional().describe("A name for a new item"),
  values: z
    .record(text, change)
    .default({})
    .describe(
      "By feature, or by a column of the scope. A list replaces a set, `add` and `remove` edit it, null empties",
    ),
});

export const versusQuery = z.object({
  item: itemId,
  rival: text.describe("The rival's id"),
  ...scope,
  needs,
  segments: upTo(MAX_LISTED_SEGMENTS).default(200).describe("The most segments to list. One more entry sums the rest"),
});

export const improvementsQuery = z.object({ item: itemId, ...closest });

export const portfolioQuery = z.object({
  item: ids.describe("Ids, in place of the market file's portfolio"),
  missing: z.enum(["refuse", "skip"]).default("refuse").describe("What to do with ids that the market lacks"),
  feature: text.optional().describe("The numeric feature to compare. The default is the price"),
  ...closest,
  ...page,
  limit: upTo(MAX_PORTFOLIO_PAGE).default(100).describe("The most items on one page"),
});

export const notRivalsQuery = z.object({ item: text.optional().describe("Only the entries that apply to this item") });

export const notRivalQuery = z.object({
  item: text.optional().describe("The id of the item that it is no rival of. Without it, of every item"),
  rival: text.describe("The id of the item that is not a rival"),
});

const format = z
  .enum(["csv", "xlsx"])
  .default("csv")
  .describe("In `xlsx`, ids are text cells, so long ones stay whole");

const headings = z
  .enum(["names", "labels"])
  .default("names")
  .describe("`labels` are for people, and come with rounded figures");

export const exportBody = z.strictObject({
  ...ranked,
  format,
  headings,
  items: ids.describe("The ids of the items whose lists are wanted. The default is all"),
  portfolio: z.boolean().optional().describe("Only the lists of the market file's portfolio"),
});
export const rivalOfBody = z.strictObject({ item: itemId, ...ranked, format, headings });

const served = { market: z.string(), version: z.string().describe("The version of the market that answered") };
export const reply = <Shape extends z.ZodRawShape>({ shape }: z.ZodObject<Shape>) => z.object({ ...served, ...shape });

export const definitionReply = z.object({ ...served, definition: marketDefinitionSchema });
export const featuresReply = reply(featuresSchema);
export const itemsReply = reply(itemListSchema);
export const itemReply = reply(itemDetailsSchema);
export const segmentsReply = reply(segmentListSchema);
export const competitorsReply = reply(competitorsSchema);
export const whatIfReply = reply(whatIfSchema);
export const versusReply = reply(versusSchema);
export const improvementsReply = reply(improvementsSchema);
export const portfolioReply = reply(portfolioSchema);
const narrowing = z.array(z.string()).describe("A phrase for each way in which the question narrowed the lists");
export const rivalOfResult = reply(rivalOfSchema.extend({ narrowing }));
export const exportResult = z.object({
  ...served,
  by: rankingSchema,
  k: count,
  narrowing,
  items: count,
  rows: count,
  approximate: z.boolean(),
});

const named = z.object({ id: z.string(), name: z.string().optional().describe("Absent if it has left the market") });
export const notRivalsReply = z.object({
  ...served,
  notRivals: z.array(z.object({ item: named.optional().describe("Absent if it holds for every item"), rival: named })),
});

export type DefinitionReply = z.infer<typeof definitionReply>;
export type FeaturesReply = z.infer<typeof featuresReply>;
export type ItemsReply = z.infer<typeof itemsReply>;
export type ItemReply = z.infer<typeof itemReply>;
export type SegmentsReply = z.infer<typeof segmentsReply>;
export type CompetitorsReply = z.infer<typeof competitorsReply>;
export type WhatIfReply = z.infer<typeof whatIfReply>;
export type VersusReply = z.infer<typeof versusReply>;
export type ImprovementsReply = z.infer<typeof improvementsReply>;
export type PortfolioReply = z.infer<typeof portfolioReply>;
export type NotRivalsReply = z.infer<typeof notRivalsReply>;
export type ExportResult = z.infer<typeof exportResult>;
export type RivalOfResult = z.infer<typeof rivalOfResult>;
