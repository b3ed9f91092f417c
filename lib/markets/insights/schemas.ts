import * as z from "zod";
import { nextCursor } from "../../core/paging.ts";
import { count, itemSchema, share } from "../engine/schemas/items.ts";

const range = z.tuple([z.number(), z.number()]).describe("Where the true value lies, with 95% confidence");
const month = z.string().describe("A month, 2025-03, or a year where the dates hold no more");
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
  mentions: count.describe("Reviews that praise or fault it"),
  positive: count,
  negative: count,
});

const meanSchema = z.object({
  rated: count.describe("Reviews that give one"),
  rating: z.number().optional().describe("Their mean"),
  ratingRange: range.optional(),
});

const totalsSchema = meanSchema.extend({
  reviews: count,
  read: count.describe("Those with text that was read. Every rate is over these"),
});

export const figuresSchema = totalsSchema
  .extend({
    features: z.record(
      z.string(),
      mentionsSchema.extend({ range: range.optional().describe("Of the positive share") }),
    ),
    marks: z.record(z.string(), meanSchema),
  })
  .meta({ id: "ReviewFigures" });

const legendSchema = z.object({
  period: spanSchema.optional().describe("Absent for all time"),
  only: z.array(z.string()).describe("The filters that applied"),
  scale: scaleSchema.optional(),
  markScales: z.record(z.string(), scaleSchema).describe("Those of the reviewers' own marks"),
  labels: z.record(z.string(), z.string()).describe("What people call each topic and mark"),
});

const periodsSchema = z
  .array(z.object({ period: z.string().describe("2025, 2025-Q1 or 2025-03"), ...figuresSchema.shape }))
  .describe("In order of time. A period without reviews is left out");

const phraseSchema = z.object({ phrase: z.string(), count: count.describe("Sentences that have it") });

export const sentenceSchema = z
  .object({
    text: z.string(),
    item: named,
    feature: z.string().optional().describe("Absent for a sentence that a search found under no topic"),
    polarity: z.enum(["positive", "negative", "neutral"]),
    date: z.string().optional(),
    precision: z.enum(["month", "year"]).optional().describe("Present where the date is no more exact than this"),
    rating: z.number().optional().describe("The stars of its review"),
    language: z.string().optional().describe("An ISO 639-1 code"),
  })
  .meta({ id: "Sentence" });

const themeNameSchema = z.object({
  id: z.string().describe("It stays the same when reviews are added"),
  name: z.string().describe("In a reviewer's words, unless it was renamed"),
  polarity: z.enum(["positive", "negative"]),
});

export const shiftSchema = z
  .object({
    feature: z.string().describe("An opinion feature, a mark, or `rating` for the stars"),
    measure: z
      .enum(["rating", "mark", "positive", "complaints"])
      .describe(
        "Mean stars, a mean mark, the positive share of the mentions, or the share of read reviews that complain",
      ),
    since: month,
    from: z.number(),
    to: z.number(),
    better: z.boolean(),
    before: spanSchema.extend({ count: count.describe("The ratings, mentions or reviews behind the level") }),
    after: spanSchema.extend({ count }),
    words: z.array(phraseSchema).describe("What came with it: in complaints if it got worse, and otherwise in praise"),
    theme: themeNameSchema
      .extend({ reviews: count.describe("Since the shift"), from: share, to: share })
      .optional()
      .describe("The theme that drove it, with its share of the read reviews before and after"),
  })
  .meta({ id: "Shift" });

const compared = {
  subject: subjectSchema,
  rivals: z.array(rivalSchema).describe("Their reviews are pooled"),
  ...legendSchema.shape,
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
  shifts: z.array(shiftSchema).describe("Of stars, marks and positive shares, the newest first"),
  complaintShifts: z.array(shiftSchema).describe("Of how often a feature that is seldom praised is faulted"),
  rivalShifts: z.array(shiftSchema.extend({ item: named })).optional(),
  notes,
});

const verdictSchema = z
  .enum(["better", "worse", "level", "thin"])
  .describe(
    "How the subject stands against these. `level`: no clear difference. `thin`: too little was written to tell",
  );

const againstSchema = mentionsSchema.extend({
  gap: z.number().optional().describe("The subject's positive share less this one"),
  verdict: verdictSchema,
  measure: z.enum(["positive", "complaints", "mark"]).describe("What the verdict rests on, as in a shift"),
});

const sideSchema = z.object({ phrases: z.array(phraseSchema), quotes: z.array(sentenceSchema) });

const concentrationSchema = z.object({
  attribute: z.string(),
  value: z.string(),
  negative: count.describe("The complaints in the reviews with this value"),
  read: count.describe("Those reviews"),
  others: z.object({ negative: count, read: count }).describe("The same for the reviews with another value"),
});

export const themeSchema = themeNameSchema
  .extend({
    feature: z.string().optional().describe("The topic that most of its remarks are about"),
    reviews: count.describe("`sentences` gives one sentence from each"),
    share: share.describe("Of the reviews that were read"),
    rivalsReviews: count,
    rivalsShare: share.optional(),
    verdict: verdictSchema,
    cost: z.number().optional().describe("The stars that it takes off the subject's mean"),
    trend: z
      .object({
        direction: z.enum(["new", "rising", "falling"]),
        since: month,
        reviews: count,
        read: count,
        before: z.object({ reviews: count, read: count }),
      })
      .optional()
      .describe("Its reviews lately, and in all the time before. Absent where chance explains the difference"),
    examples: z.array(sentenceSchema).describe("The most typical first"),
  })
  .meta({ id: "Theme" });

export const listedThemeSchema = themeNameSchema.extend({
  feature: z.string().optional(),
  hidden: z.boolean(),
  into: z.string().optional().describe("The id of the theme that it is merged into"),
});

const topicSchema = mentionsSchema
  .extend({
    feature: z.string(),
    share: share.optional().describe("Of the mentions, those that are positive"),
    cost: z.number().optional().describe("The stars that its complaints take off the subject's mean"),
    rivals: againstSchema,
    market: againstSchema.optional(),
    previous: againstSchema.optional(),
    concentration: concentrationSchema.optional().describe("Where its complaints gather, beyond chance"),
    praise: sideSchema,
    complaints: sideSchema,
    themes: z.array(themeSchema).describe("Its specific causes, the commonest first"),
  })
  .meta({ id: "Topic" });

/** Figures of the subject, with how they stand against the same figures of others. */
function beside<Shape extends z.ZodRawShape>(figures: z.ZodObject<Shape>) {
  const gap = z.number().optional().describe("The subject's mean less this one, as a share of the scale");
  const against = figures.extend({ gap, verdict: verdictSchema });
  return z.object({ ...figures.shape, rivals: against, market: against.optional(), previous: against.optional() });
}

const markSchema = beside(meanSchema).extend({ feature: z.string() });

const standingSchema = z.object({
  totals: beside(totalsSchema),
  topics: z.array(topicSchema).describe("The most mentioned first"),
  otherThemes: z.array(themeSchema).describe("The themes under no topic, the commonest first"),
  marks: z.array(markSchema).describe("The reviewers' own marks"),
});

export const opinionsSchema = z.object({
  ...compared,
  previousPeriod: spanSchema.optional(),
  dates: spanSchema.optional().describe("From the subject's first review to its last"),
  roughYears: z.array(z.number()).describe("The years whose reviews are dated only to the year"),
  attributes: z
    .array(z.object({ name: z.string(), values: z.array(z.object({ value: z.string(), reviews: count })) }))
    .describe("What the reviews can be filtered and split by, with the subject's commonest values"),
  ...standingSchema.shape,
  split: z.string().optional().describe("The attribute of `splits`"),
  splits: z
    .array(z.object({ value: z.string().describe("Empty for the reviews without one"), ...standingSchema.shape }))
    .optional()
    .describe("With `split`: the same for each value, ours and the rivals'. The commonest first"),
  notes,
});

export const sentencesSchema = z.object({
  subject: subjectSchema,
  ...legendSchema.shape,
  total: count.describe("The sentences that match"),
  sentences: z.array(sentenceSchema).describe("The newest first, or in a search by meaning the nearest"),
  theme: z.string().optional().describe("The name of the theme that was asked for"),
  notes,
  next: nextCursor,
});

export const groupsSchema = z.object({
  by: z.string().optional().describe("Absent if the market has nothing to group by"),
  choices: z.array(z.string()).describe("All that `by` may be"),
  ...legendSchema.shape,
  features: z.array(z.string()),
  total: count,
  groups: z
    .array(z.object({ name: z.string(), items: count, ...figuresSchema.shape }))
    .describe("The most reviewed first"),
  next: nextCursor,
});

export type Rival = z.infer<typeof rivalSchema>;
export type Legend = z.infer<typeof legendSchema>;
export type Mean = z.infer<typeof meanSchema>;
export type Mark = z.infer<typeof markSchema>;
export type Standing = z.infer<typeof standingSchema>;
export type Concentration = z.infer<typeof concentrationSchema>;
export type Totals = z.infer<typeof totalsSchema>;
export type Figures = z.infer<typeof figuresSchema>;
export type Phrase = z.infer<typeof phraseSchema>;
export type Sentence = z.infer<typeof sentenceSchema>;
export type Shift = z.infer<typeof shiftSchema>;
export type Trend = z.infer<typeof trendSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Against = z.infer<typeof againstSchema>;
export type Theme = z.infer<typeof themeSchema>;
export type ListedTheme = z.infer<typeof listedThemeSchema>;
export type Topic = z.infer<typeof topicSchema>;
export type Opinions = z.infer<typeof opinionsSchema>;
export type SentenceList = z.infer<typeof sentencesSchema>;
export type Groups = z.infer<typeof groupsSchema>;
export type SubjectName = z.infer<typeof subjectSchema>;
