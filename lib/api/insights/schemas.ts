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
import { page, reply, text, upTo } from "../answers/schemas.ts";

const ids = z.array(text).max(MAX_NAMED_ITEMS).optional();

const subject = {
  item: ids.describe("An item's id, or several to roll up. With neither this nor `group`, the portfolio"),
  group: text.optional().describe("All items with a value, such as `brand=Canon`"),
};

const rivals = {
  rival: ids.describe("The ids of the rivals to compare with, in place of the closest"),
  rivalGroup: text.optional().describe("Or all items with a value, such as `brand=Nikon`"),
  k: upTo(MAX_COMPARED_RIVALS).optional().describe("How many of the closest rivals. The default is 5"),
  ...narrowingSchema.shape,
};

const period = {
  from: text.optional().describe("The first year, quarter or month: 2025, 2025-Q1 or 2025-03"),
  to: text.optional().describe("The last, which is included"),
};

export const trendQuery = z.object({
  ...subject,
  per: perSchema.optional().describe("The default is the shortest that leaves enough reviews in a period"),
  with: z.array(z.literal("rival-shifts")).optional().describe("Adds each rival's shifts, and takes longer"),
  ...rivals,
});

export const opinionsQuery = z.object({ ...subject, ...period, ...rivals });

export const sentencesQuery = z.object({
  ...subject,
  feature: text.optional().describe("An opinion feature"),
  polarity: sentenceSchema.shape.polarity.optional(),
  ...period,
  q: z.string().max(200).optional().describe("Words or parts of words, in any order"),
  phrase: z.string().max(200).optional().describe("Whole words, in this order"),
  unsure: z.enum(["hide", "show"]).default("hide").describe("What to do with sentences that are not sure"),
  ...page,
});

export const groupsQuery = z.object({
  by: text
    .optional()
    .describe("A column or a categorical feature. The default is what looks most like a brand or an owner"),
  ...period,
  ...page,
});

export const trendReply = reply(trendSchema);
export const opinionsReply = reply(opinionsSchema);
export const sentencesReply = reply(sentencesSchema);
export const groupsReply = reply(groupsSchema);
