import * as z from "zod";
import { narrowingSchema } from "../../markets/engine/schemas/narrowing.ts";
import { MAX_COMPARED_RIVALS, MAX_NAMED_ITEMS } from "../../markets/insights/limits.ts";
import {
  groupsSchema,
  opinionsSchema,
  perSchema,
  sentenceSchema,
  sentencesSchema,
  trendSchema,
} from "../../markets/insights/schemas.ts";
import { own, page, reply, text, upTo } from "../answers/schemas.ts";

const ids = z.array(text).max(MAX_NAMED_ITEMS).optional();

const subject = {
  item: ids.describe("An item's id, or several to roll up. With neither this nor `group`, the portfolio"),
  group: text.optional().describe("All items with a value, such as `brand=Canon`"),
};

const rivals = {
  rival: ids.describe("The ids of the rivals to compare with, in place of the closest"),
  rivalGroup: text.optional().describe("Or all items with a value, such as `brand=Nikon`"),
  k: z.coerce
    .number()
    .int()
    .min(0)
    .max(MAX_COMPARED_RIVALS)
    .optional()
    .describe("How many of the closest rivals. The default is 5"),
  own,
  ...narrowingSchema.shape,
};

const reviews = {
  from: text.optional().describe("The first year, quarter or month: 2025, 2025-Q1 or 2025-03"),
  to: text.optional().describe("The last, which is included"),
  last: upTo(1200)
    .optional()
    .describe("In place of those: so many months, up to the market's last. The default is all time"),
  only: ids.describe("Only the reviews with this value of an attribute, ours and the rivals' alike: `country=DE`"),
};

export const comparisonQuery = z.object({ ...subject, ...reviews, ...rivals });

export const trendQuery = comparisonQuery.extend({
  per: perSchema.optional().describe("The default is the shortest that leaves enough reviews in a period"),
  with: z.array(z.literal("rival-shifts")).optional().describe("Adds each rival's shifts, and takes longer"),
});

export const opinionsQuery = comparisonQuery.extend({
  split: text.optional().describe("An attribute, for each of whose values the figures are given again"),
});

export const sentencesQuery = z.object({
  ...subject,
  feature: text.optional().describe("An opinion feature"),
  theme: text.optional().describe("A theme's id or name. There is one sentence from each review that has it"),
  polarity: sentenceSchema.shape.polarity.optional(),
  ...reviews,
  q: z
    .string()
    .max(200)
    .optional()
    .describe("Words or parts of words, in any order. Alone, it searches all that was written"),
  phrase: z.string().max(200).optional().describe("Whole words, in this order"),
  ...page,
});

export const groupsQuery = z.object({
  by: text
    .optional()
    .describe("A column or a categorical feature. The default is what looks most like a brand or an owner"),
  ...reviews,
  ...page,
});

export const trendReply = reply(trendSchema);
export const opinionsReply = reply(opinionsSchema);
export const sentencesReply = reply(sentencesSchema);
export const groupsReply = reply(groupsSchema);
