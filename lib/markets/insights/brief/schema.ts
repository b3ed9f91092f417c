import * as z from "zod";
import { count } from "../../engine/schemas/items.ts";
import { figuresSchema, opinionsSchema, rivalSchema, sentenceSchema, spanSchema, trendSchema } from "../schemas.ts";

const actionSchema = z.object({
  title: z.string(),
  why: z.string(),
  feature: z.string().optional().describe("The topic or mark that it is about"),
  theme: z.string().optional().describe("The id of the theme that it names as the cause"),
  quote: sentenceSchema.optional(),
  evidence: z
    .object({
      item: z.string().optional().describe("A rival's id, if the sentences are its"),
      feature: z.string().optional(),
      theme: z.string().optional(),
      polarity: z.enum(["positive", "negative"]),
      ...spanSchema.partial().shape,
      only: z.array(z.string()).optional(),
    })
    .optional()
    .describe("What to ask `sentences` for"),
});

const newsSchema = z.object({ date: z.string(), text: z.string() });

const watchNewsSchema = z.object({
  watches: z.array(z.string()),
  since: z.string().describe("A day"),
  prices: z.array(newsSchema),
  sites: z.array(newsSchema),
  more: count.describe("Pieces of news that are not listed"),
});

export const briefSchema = z.object({
  market: z.string(),
  version: z.string(),
  date: z.string().describe("The day on which it was made"),
  summary: z.array(z.string()),
  actions: z.array(actionSchema).describe("Up to three, as far as there is evidence for them"),
  rivals: z.array(rivalSchema.extend(figuresSchema.shape)).describe("With their figures for the period"),
  members: z
    .array(z.object({ id: z.string(), name: z.string(), ...figuresSchema.shape }))
    .describe("For a brief of several items: the most reviewed of them"),
  opinions: opinionsSchema,
  trend: trendSchema.describe("For all time, only the shifts of the last two years"),
  news: watchNewsSchema.optional().describe("Absent unless a watch followed the subject in the period"),
});

export type Action = z.infer<typeof actionSchema>;
export type WatchNews = z.infer<typeof watchNewsSchema>;
export type Brief = z.infer<typeof briefSchema>;
