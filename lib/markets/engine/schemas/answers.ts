import * as z from "zod";
import { ALGORITHMS } from "../search/types.ts";
import {
  count,
  factorName,
  itemSchema,
  rankingSchema,
  scopeRuleSchema,
  share,
  spreadSchema,
  valueSchema,
  WITH_SEGMENTS,
} from "./items.ts";

export { rankingSchema };

export const closeRankingSchema = rankingSchema.exclude(["overlap"]);

const approximate = z.boolean().describe("Segments below the market file's `minCustomers` were dropped");
const closerThan = share.describe("The share of the market's other items that are less close, head to head");

const measuresSchema = z.object({
  overlap: z.number().describe("The share of all customers that both can serve"),
  contested: z.number().describe("The share of the item's customers that the rival can serve too"),
  headToHead: z.number().describe("How nearly the two serve the same customers"),
});

/** A market without segments has none of them. */
const anyMeasures = measuresSchema.partial().shape;

const explainedSchema = z.object({
  closeness: z.number().describe("By `closest`: the product of each likeness to the power of its weight"),
  alike: share.describe(
    "By `closest`: the geometric mean of the likenesses. It orders a list as `closeness` does, and is the one to show",
  ),
  why: z.string().describe("By `closest`: the main reasons, in one line"),
  likeness: z
    .array(
      z
        .object({
          factor: factorName,
          value: z.number().describe("Above 0, and at most 1"),
          weight: z.number(),
          text: z.string().describe("Said of the rival: 1.2 km away"),
          estimate: z.boolean().describe("It rests on a missing value, or on very few reviews"),
        })
        .meta({ id: "Likeness" }),
    )
    .describe("By `closest`: every factor"),
});

const values = z.array(valueSchema).optional().describe("With `with=values`");

const competitorSchema = z
  .object({
    ...itemSchema.shape,
    ...anyMeasures,
    ...explainedSchema.partial().shape,
    variants: z
      .object({ count, items: z.array(itemSchema.pick({ id: true, name: true })).describe("The first few, by id") })
      .optional()
      .describe("By `closest`: the other colours and sizes in scope that share this place in the list"),
    variantOf: z.string().optional().describe("The id of a rival higher in the list that is the same product"),
    values,
    closerThan: closerThan.optional().describe("With `with=standing`: the share of items that are less close"),
    contestsMoreThan: share.optional().describe("With `with=standing`: the share of items that contest less"),
  })
  .meta({ id: "Competitor" });

const standingSchema = z
  .object({
    compared: count.describe("The other items behind these figures, in or out of scope"),
    sampled: z.boolean().describe("They are an even sample of a large market"),
    reachAbove: share.describe("The share of them with less reach than the item"),
    usual: measuresSchema.extend({ reach: z.number() }).describe("Their medians"),
  })
  .meta({ id: "Standing" });

const appliedScopeSchema = z
  .object({
    on: z.boolean().describe("Whether the market file's rules apply"),
    rules: z.array(scopeRuleSchema),
    left: count.optional().describe("Items in scope. This and `cut` come with a short list, and with `with=standing`"),
  })
  .meta({ id: "Scope" });

export const competitorsSchema = z.object({
  by: rankingSchema,
  item: itemSchema.extend({ values }),
  competitors: z.array(competitorSchema),
  scope: appliedScopeSchema,
  among: z
    .object({ needs: z.array(z.string()), share: share.describe("Their share of all customers") })
    .optional()
    .describe("With `needs`: the customers that all figures are shares of"),
  standing: standingSchema.optional().describe("With `with=standing`"),
  approximate,
  notes: z.array(z.string()).describe("Sentences on skipped rules, a short list and the like"),
  stats: z.object({
    algorithm: z.enum([...ALGORITHMS, "tree"]).describe("`closest` searches a tree, unless `naive` is asked for"),
    searchMs: z.number(),
    scored: count,
    prePruned: count,
    postPruned: count,
  }),
});

export const whatIfSchema = competitorsSchema.extend({
  item: itemSchema.extend({ id: z.string().nullable().describe("Null for a new item"), values }),
  changes: z
    .object({
      values: z.array(z.object({ feature: z.string(), from: valueSchema, to: valueSchema })),
      reach: z.object({ from: z.number(), to: z.number() }).optional().describe(WITH_SEGMENTS),
      ranksToday: z.array(count.nullable()).describe("For each competitor, its rank today; null if it is not listed"),
      entered: z.array(itemSchema),
      left: z.array(itemSchema),
    })
    .optional()
    .describe("Against today, for an item that exists"),
});

const partsSchema = z.array(
  z.object({
    needs: z.array(z.string()),
    share: share.describe("The segment's share of all customers"),
    overlap: z.number().describe("Its part of the overlap"),
    others: count.optional().describe("On a last entry without needs: how many smaller segments it stands for"),
  }),
);

const exclusiveSchema = z.object({
  share: share.describe("The share of all customers that this one can serve, and the other cannot"),
  segments: z.array(z.object({ needs: z.array(z.string()), share })).describe("The largest parts of that share"),
  leads: z
    .array(z.object({ need: z.string(), share }))
    .describe("That share, by the needs that this one meets better than the other. The largest first"),
});

const sidesSchema = z.object({ praise: z.array(z.string()), complaints: z.array(z.string()) });
const sentencesSchema = sidesSchema.extend({
  languages: sidesSchema.describe("For each sentence, its ISO 639-1 code, or `und`"),
});

export const versusSchema = z.object({
  item: itemSchema,
  rival: itemSchema,
  ...explainedSchema.partial().shape,
  closenessAbove: share.optional().describe("The share of the market's other items that have a lower closeness"),
  ...anyMeasures,
  rivalContested: z.number().optional().describe("The share of the rival's customers that the item can serve too"),
  closerThan: closerThan.optional(),
  standing: standingSchema.optional().describe(WITH_SEGMENTS),
  outOfScope: z.array(scopeRuleSchema).describe("The rules that keep the rival off the item's lists"),
  among: competitorsSchema.shape.among,
  segments: partsSchema.describe("What the two fight over, largest first. The parts sum to the overlap"),
  features: z
    .array(
      z.object({
        feature: z.string(),
        share: share.describe("The share of customers who need it"),
        winner: z
          .enum(["item", "rival", "tie", "mixed", "unknown"])
          .describe(
            "`mixed`: each has values that the other lacks. `unknown`: neither more nor less is known to be better",
          ),
        item: valueSchema,
        rival: valueSchema,
        usual: z.string().optional().describe("The market's median, as text"),
        onlyItem: z.array(z.string()).optional().describe("Values that the rival lacks, those most asked for first"),
        onlyRival: z.array(z.string()).optional(),
        sentences: z
          .object({ item: sentencesSchema, rival: sentencesSchema })
          .optional()
          .describe("For an opinion: what reviewers wrote"),
      }),
    )
    .describe("Those most needed first"),
  only: z.object({ item: exclusiveSchema, rival: exclusiveSchema }).optional().describe(WITH_SEGMENTS),
  approximate,
});

export const improvementsSchema = z.object({
  by: closeRankingSchema,
  item: itemSchema,
  rivals: z.array(competitorSchema).describe("The closest rivals, which set the targets"),
  improvements: z
    .array(
      z.object({
        feature: z.string(),
        add: z.string().optional().describe("For a categorical feature: the value to offer"),
        from: valueSchema,
        to: valueSchema,
        rivalsWithIt: count.describe("The rivals that are at the target, or better"),
        reach: z.number().describe("The item's reach after this one change"),
        gain: z.number().describe("The reach gained, as a share of all customers"),
        relativeGain: z.number().nullable().describe("The gain over today's reach; null if that is 0"),
      }),
    )
    .describe("The greatest gain first"),
  scope: appliedScopeSchema,
  approximate,
  notes: z.array(z.string()),
});

const againstSchema = z.object({
  rivalValues: spreadSchema.optional().describe("Of the rivals whose value is known"),
  againstMedian: z.number().optional().describe("0.1 is 10% above their median. Absent for an estimate"),
  position: z.enum(["below", "within", "above"]).optional().describe("Against their quartiles"),
});

export const portfolioSchema = z.object({
  by: closeRankingSchema,
  total: count.describe("Items in the portfolio"),
  missing: z.array(z.string()).optional().describe("With `missing=skip`: the ids that the market lacks"),
  feature: z.object({ name: z.string(), unit: z.string().optional() }).optional().describe("The number compared"),
  items: z.array(
    z.object({
      item: itemSchema,
      rivals: z
        .array(competitorSchema)
        .describe("Its closest rivals outside the portfolio. Only the first has `why` and `likeness`"),
      value: valueSchema.optional(),
      ...againstSchema.shape,
      likeForLike: againstSchema
        .optional()
        .describe("The same against the items in scope that are closest on everything but this feature"),
    }),
  ),
  commonRivals: z
    .array(z.object({ rival: itemSchema, of: z.array(z.string()).describe("The ids of the items it is close to") }))
    .describe("Rivals of two or more of the items on this page, the most shared first"),
  approximate,
  next: z.string().optional().describe("The `cursor` of the next page, if there is one"),
});

export const rivalOfSchema = z.object({
  item: itemSchema,
  by: rankingSchema,
  k: count,
  total: count.describe("Items that have it among their top k"),
  items: z
    .array(
      z.object({
        ...itemSchema.shape,
        ...anyMeasures,
        ...explainedSchema.omit({ likeness: true }).partial().shape,
        rank: count,
      }),
    )
    .describe("Up to 1,000 of them, by the rank that they give it. `contested` is the share of their customers"),
  approximate,
});

export type RankingName = z.infer<typeof rankingSchema>;
export type CloseRanking = z.infer<typeof closeRankingSchema>;
export type Explained = z.infer<typeof explainedSchema>;
export type Measures = z.infer<typeof measuresSchema>;
export type Competitor = z.infer<typeof competitorSchema>;
export type Standing = z.infer<typeof standingSchema>;
export type AppliedScope = z.infer<typeof appliedScopeSchema>;
export type Competitors = z.infer<typeof competitorsSchema>;
export type WhatIf = z.infer<typeof whatIfSchema>;
export type Versus = z.infer<typeof versusSchema>;
export type Sentences = z.infer<typeof sentencesSchema>;
export type Improvements = z.infer<typeof improvementsSchema>;
export type Against = z.infer<typeof againstSchema>;
export type Portfolio = z.infer<typeof portfolioSchema>;
export type RivalOf = z.infer<typeof rivalOfSchema>;
