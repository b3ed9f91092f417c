import * as z from "zod";
import { shiftSchema, themeSchema } from "../../../markets/insights/schemas.ts";
import { failureSchema } from "../../../platform/failure.ts";
import { changesSchema, ourPriceSchema, siteStateSchema, unexpectedSchema } from "../../pages/report.ts";
import { NEWS_KINDS } from "../settings.ts";

const named = z.object({ id: z.string(), name: z.string() });

const siteStatusSchema = z.object({
  url: z.string(),
  name: z.string().describe("The followed item's name, or what the site calls itself, or its host and path"),
  item: named.optional().describe("The followed item or rival whose site it is"),
  state: siteStateSchema,
  reasons: z.array(z.string()).describe("Why the state is not `ok`, and what else to know about the crawl"),
  pages: z.number().describe("The pages read in this run"),
  compared: z.number().optional().describe("Those of them that were compared with an earlier copy"),
  unseen: changesSchema.shape.unseen.optional(),
  first: z.boolean().describe("There is no earlier crawl to compare with, so there are no changes"),
  wentDown: z.boolean().optional().describe("It could be read in the run before, and now cannot"),
  staysDown: z.boolean().optional().describe("Its outage has now lasted. This is said in one run only"),
  downSince: z.string().optional().describe("While most of it cannot be read: since when"),
  asOf: z.string().optional().describe("While most of it cannot be read: when it last could"),
});

const clipped = z.boolean().optional().describe("These edits ran to megabytes, and only their start is given");

const siteReportSchema = z
  .object({
    ...siteStatusSchema.shape,
    ...changesSchema.shape,
    changed: z.array(changesSchema.shape.changed.element.extend({ clipped })),
    siteWide: z.array(changesSchema.shape.siteWide.element.extend({ clipped })),
    unexpected: unexpectedSchema.describe("What they say and we don't. Empty without a site of our own"),
  })
  .meta({ id: "SiteReport" });

const rank = z.number().nullable();
const rankMove = named.extend({
  from: rank.describe("Its rank in the run before. Null beyond 2k"),
  to: rank.describe("Its rank now. Null beyond 2k"),
  gone: z.boolean().optional().describe("It is no longer in the market"),
});
const shownValue = z.object({
  value: z.union([z.number(), z.string(), z.boolean(), z.array(z.string())]),
  text: z.string(),
});

const followingSchema = z
  .object({
    market: z.string(),
    version: z.string().optional(),
    k: z.number(),
    notes: z.array(z.string()).describe("What could not be followed or crawled, and why"),
    items: z.array(
      named.extend({
        rivals: z.array(named).describe("Its top k now, in order"),
        entered: z.array(rankMove),
        left: z.array(rankMove),
      }),
    ),
    values: z.array(z.object({ rival: named, feature: z.string(), from: shownValue, to: shownValue })),
    shifts: z
      .array(shiftSchema.extend({ item: named, text: z.string() }))
      .optional()
      .describe("New shifts in the reviews of the items and of their rivals. They are alerted with `values`"),
    themes: z
      .array(
        themeSchema
          .pick({ id: true, name: true, polarity: true, trend: true })
          .extend({ item: named, text: z.string() }),
      )
      .optional()
      .describe("Their themes that are new or have begun to rise. They count as shifts"),
  })
  .meta({ id: "Following" });

const deliverySchema = z.object({
  id: z.string().describe("The alert's id, the same at every attempt"),
  target: z.string().describe("The target's id"),
  label: z.string().describe("Its kind, and its host or e-mail address"),
  state: z.enum(["pending", "delivered", "failed"]),
  attempts: z.number(),
  reason: z.string().optional().describe("Why the last attempt failed"),
  note: z.string().optional().describe("Present if the receiver only accepted it, and may yet drop it"),
  digestAt: z.string().optional().describe("When the digest that carries it is due"),
});

export const runSchema = z
  .object({
    id: z.number().describe("A watch's runs count from 1"),
    watch: z.string(),
    trigger: z.enum(["schedule", "request"]),
    state: z.enum(["queued", "running", "done", "failed"]),
    progress: z.number().describe("From 0 to 1, an estimate"),
    activity: z.string().optional().describe("What it is doing now, in words"),
    startedAt: z.string(),
    endedAt: z.string().optional(),
    error: failureSchema.optional(),
    pages: z.number().describe("The pages read so far"),
    siteStates: z.record(siteStateSchema, z.number()).describe("How many sites ended in each state, ours included"),
    counts: z.record(z.enum(NEWS_KINDS), z.number()).describe("The news, by kind"),
    headlines: z.array(z.string()).describe("The first few pieces of news, in words"),
    alerts: z.array(deliverySchema),
  })
  .meta({ id: "Run" });

export const reportSchema = z.object({
  run: runSchema,
  summary: z.array(z.string()).describe("The run in a few sentences, the most important first"),
  mine: siteStatusSchema.optional().describe("How the crawl of our own site went"),
  sites: z.array(siteReportSchema),
  following: followingSchema.optional(),
});

export const priceSeriesSchema = z.object({
  id: z.string().describe("Stays the same when the offer is renamed or moved"),
  site: z.string(),
  siteName: z.string(),
  url: z.string(),
  title: z.string().describe("The page's title"),
  sku: z.string().optional(),
  gtin: z.string().optional(),
  mpn: z.string().optional().describe("The maker's part number"),
  brand: z.string().optional(),
  name: z.string().optional(),
  markedPrice: z.number().optional().describe("The price in the page's markup, where visitors see another"),
  currency: z.string().optional(),
  period: z.string().optional(),
  state: z
    .enum(["listed", "withdrawn", "unseen"])
    .describe("In the last run. `unseen` means that it could not be checked, so its price is as of `seenAt`"),
  ours: ourPriceSchema,
  seenAt: z.string().describe("The last run that found the offer"),
  points: z
    .array(z.object({ at: z.string(), price: z.number().optional(), availability: z.string().optional() }))
    .describe("The first sighting and each change, oldest first. A price holds until the next point"),
});

export type SiteStatus = z.infer<typeof siteStatusSchema>;
export type SiteReport = z.infer<typeof siteReportSchema>;
export type Following = z.infer<typeof followingSchema>;
export type AlertDelivery = z.infer<typeof deliverySchema>;
export type Run = z.infer<typeof runSchema>;
export type Report = z.infer<typeof reportSchema>;
/** A report as it is stored. Its run changes as alerts go out, and so is joined to it on reading. */
export type Findings = Omit<Report, "run">;
export type PriceSeries = z.infer<typeof priceSeriesSchema>;
