import * as z from "zod";
import { nextCursor } from "../../core/paging.ts";
import { count, itemSchema, share } from "../engine/schemas/items.ts";

const range = z.tuple([z.number(), z.number()]).describe("Where the true value lies, with 95% confidence");
const month = z.string().describe("A month: 2025-03");
const named = itemSchema.pick({ id: true, name: true });
const notes = z.array(z.string()).describe("What is missing or thin, and what to do about it");

export const spanSchema = z.object({ from: month, to: month });
const scaleSchema = z.object({ low: z.number(), high: z.number() }).describe("The file's own scale of stars");

const subjectSchema = z
  .object({
    kind: z.enum(["item", "items", "group", "portfolio"]),
    name: z.string(),
    id: z.string().optional().describe("For one item"),
    items: count,
  })
  .meta({ id: "Subject" });

export const rivalSchema = named.extend({ why: z.string().describe("What makes it close") });

const mentionsSchema = z.object({
  mentions: count.describe("Reviews that mention it"),
  positive: count,
  negative: count,
});

const totalsSchema = z.object({
  reviews: count,
  rated: count.describe("Those with stars"),
  rating: z.number().optional().describe("Their mean"),
  ratingRange: range.optional(),
});

export const figuresSchema = totalsSchema
  .extend({
    features: z.record(
      z.string(),
      mentionsSchema.extend({ range: range.optional().describe("Of the positive share") }),
    ),
  })
  .meta({ id: "ReviewFigures" });

const periodsSchema = z
  .array(z.object({ period: z.string().describe("2025, 2025-Q1 or 2025-03"), ...figuresSchema.shape }))
  .describe("In order of time. A period without reviews is left out");

const phraseSchema = z.object({ phrase: z.string(), count: count.describe("Sure sentences that have it") });

export const sentenceSchema = z
  .object({
    text: z.string(),
    item: named,
    feature: z.string(),
    polarity: z.enum(["positive", "negative", "neutral"]),
    sure: z.boolean().describe("Whether it is clear enough to be quoted as praise or a complaint"),
    date: z.string().optional(),
    rating: z.number().optional().describe("The stars of its review"),
    language: z.string().optional().describe("An ISO 639-1 code"),
  })
  .meta({ id: "Sentence" });

export const shiftSchema = z
  .object({
    feature: z.string().describe("An opinion feature, or `rating` for the stars"),
    measure: z
      .enum(["rating", "positive", "complaints"])
      .describe("Mean stars, the positive share of the mentions, or the share of all reviews that fault the feature"),
    since: month,
    from: z.number(),
    to: z.number(),
    better: z.boolean(),
    before: spanSchema.extend({ count: count.describe("The ratings, mentions or reviews behind the level") }),
    after: spanSchema.extend({ count }),
    words: z.array(phraseSchema).describe("What came with it: in complaints if it got worse, and otherwise in praise"),
  })
  .meta({ id: "Shift" });

const compared = {
  subject: subjectSchema,
  rivals: z.array(rivalSchema).describe("Their reviews are pooled"),
  scale: scaleSchema.optional(),
};

export const perSchema = z.enum(["month", "quarter", "year"]);

export const trendSchema = z.object({
  ...compared,
  per: perSchema,
  features: z.array(z.string()),
  periods: periodsSchema,
  rivalPeriods: periodsSchema,
  marketPeriods: periodsSchema,
  undated: count.describe("The subject's reviews that are in no period"),
  shifts: z.array(shiftSchema).describe("Of stars and positive shares, the newest first"),
  complaintShifts: z.array(shiftSchema).describe("Of how often a feature that is seldom praised is faulted"),
  rivalShifts: z.array(shiftSchema.extend({ item: named })).optional(),
  notes,
});

const verdictSchema = z
  .enum(["better", "worse", "level", "thin"])
  .describe("How the subject stands against these. `level`: no clear difference. `thin`: too few reviews to tell");

const againstSchema = mentionsSchema.extend({
  gap: z.number().optional().describe("The subject's positive share less this one"),
  verdict: verdictSchema,
  measure: z.enum(["positive", "complaints"]).describe("What the verdict rests on, as in a shift"),
});

const sideSchema = z.object({ phrases: z.array(phraseSchema), quotes: z.array(sentenceSchema) });

const topicSchema = mentionsSchema
  .extend({
    feature: z.string(),
    share: share.optional().describe("Of the mentions, those that are positive"),
    cost: z.number().optional().describe("The stars that its complaints take off the subject's mean"),
    rivals: againstSchema,
    market: againstSchema.optional(),
    previous: againstSchema.optional(),
    praise: sideSchema,
    complaints: sideSchema,
  })
  .meta({ id: "Topic" });

const againstTotalsSchema = totalsSchema.extend({ verdict: verdictSchema });

export const opinionsSchema = z.object({
  ...compared,
  period: spanSchema.optional().describe("Absent for all time"),
  previousPeriod: spanSchema.optional(),
  dates: spanSchema.optional().describe("From the subject's first review to its last"),
  totals: totalsSchema.extend({
    rivals: againstTotalsSchema,
    market: againstTotalsSchema.optional(),
    previous: againstTotalsSchema.optional(),
  }),
  topics: z.array(topicSchema).describe("The most mentioned first"),
  notes,
});

export const sentencesSchema = z.object({
  subject: subjectSchema,
  scale: scaleSchema.optional(),
  total: count.describe("The sentences that match"),
  unsure: count.describe("Those of them that are not sure. They are listed only on request"),
  sentences: z.array(sentenceSchema).describe("The newest first"),
  notes,
  next: nextCursor,
});

export const groupsSchema = z.object({
  by: z.string().optional().describe("Absent if the market has nothing to group by"),
  choices: z.array(z.string()).describe("All that `by` may be"),
  scale: scaleSchema.optional(),
  features: z.array(z.string()),
  total: count,
  groups: z
    .array(z.object({ name: z.string(), items: count, ...figuresSchema.shape }))
    .describe("The most reviewed first"),
  next: nextCursor,
});

export type Rival = z.infer<typeof rivalSchema>;
export type Totals = z.infer<typeof totalsSchema>;
export type Figures = z.infer<typeof figuresSchema>;
export type Phrase = z.infer<typeof phraseSchema>;
export type Sentence = z.infer<typeof sentenceSchema>;
export type Shift = z.infer<typeof shiftSchema>;
export type Trend = z.infer<typeof trendSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Against = z.infer<typeof againstSchema>;
export type Topic = z.infer<typeof topicSchema>;
export type Opinions = z.infer<typeof opinionsSchema>;
export type SentenceList = z.infer<typeof sentencesSchema>;
export type Groups = z.infer<typeof groupsSchema>;
export type SubjectName = z.infer<typeof subjectSchema>;
