import * as z from "zod";
import { nextCursor, pageQuery } from "../../core/paging.ts";
import { failureSchema } from "../../platform/failure.ts";
import { nameSchema } from "../../platform/ids.ts";
import { alertTargetSchema, TARGET_TYPES } from "../alerts/targets.ts";
import { knownSchema, pageComparisonSchema } from "../pages/report.ts";
import { WATCH_LIMITS } from "./limits.ts";
import { priceSeriesSchema, reportSchema, runSchema } from "./reports/report.ts";
import { PICTURE_ID } from "./runs/pictures.ts";
import { crawlOptionsSchema, rankBySchema, siteAddressSchema, watchSettingsSchema } from "./settings.ts";

/*
 *   GET    /v1/watches                    pageQuery       WatchesReply
 *   POST   /v1/watches                    NewWatch        201, Watch
 *   POST   /v1/comparisons                CompareSites    202, a job with a SiteComparison
 *
 * Under /v1/watches/{watch}:
 *
 *   GET                                                   Watch
 *   PATCH                                 WatchEdit       Watch; `paused` pauses and resumes
 *   DELETE                                                204
 *   POST   /runs                                          202, Run: a new one, or the one under way
 *   GET    /runs                          runsQuery       RunsReply, newest first
 *   GET    /runs/{run}                                    Run
 *   GET    /runs/{run}/report             reportQuery     ReportPage; {run} may be `latest`
 *   GET    /prices                        pricesQuery     PricesReply
 *   GET    /pages                         pagesQuery      PagesReply
 *   POST   /comparisons                   ComparePages    202, a job with PageComparisons
 *   GET    /known                                         Known
 *   PATCH  /known                         KnownEdit       Known
 *   POST   /test-alert                                    TestAlertReply
 */

export type { Known, PageComparison } from "../pages/report.ts";
export type { AlertDelivery, Following, PriceSeries, Report, Run, SiteReport } from "./reports/report.ts";
export type { AlertKind, NewsKind } from "./settings.ts";

export const watchParams = z.object({ watch: nameSchema.describe("The watch's name") });
export const runParams = watchParams.extend({
  run: z
    .string()
    .regex(/^([1-9]\d{0,8}|latest)$/, "must be a run's number, or `latest`")
    .describe("A run's number, or `latest` for the newest that has a report"),
});

const [webhook, chat, email] = alertTargetSchema.options;

const newTargetSchema = z.discriminatedUnion("type", [
  webhook.extend({ secret: webhook.shape.secret.optional().describe("Without it, one is made and shown once") }),
  chat,
  email,
  z.strictObject({ type: z.literal("saved"), id: z.string().max(40) }).describe("Keeps a target that the watch has"),
]);

const newTargets = z.array(newTargetSchema).max(WATCH_LIMITS.alertTargets);

const shownTargetSchema = z.object({
  id: z.string(),
  type: z.enum(TARGET_TYPES),
  label: z.string().describe("Its kind, and its host or e-mail address. A hook's path and secret are never shown"),
  secret: z.string().optional().describe("A secret that was made for this request. It is not shown again"),
  warning: z.string().optional().describe("When it has just been saved: why e-mail cannot reach it yet"),
});

export const newWatchBody = z.strictObject({
  name: nameSchema,
  ...watchSettingsSchema.shape,
  alerts: newTargets.default([]),
});

type Settings = typeof watchSettingsSchema.shape;

/** Without its default, a setting that an edit leaves out stays as it is. */
const editedSettings = Object.fromEntries(
  Object.entries(watchSettingsSchema.shape).map(([name, setting]) => [name, z.optional(setting.unwrap())]),
) as { [Name in keyof Settings]: z.ZodOptional<ReturnType<Settings[Name]["unwrap"]>> };

export const watchEditBody = z.strictObject({
  ...editedSettings,
  alerts: newTargets.optional(),
  revision: z
    .string()
    .max(64)
    .optional()
    .describe("The watch's `revision` as it was read. If it has another by now, nothing is saved"),
});

export const watchSchema = z
  .object({
    name: z.string(),
    ...watchSettingsSchema.shape,
    alerts: z.array(shownTargetSchema),
    revision: z.string().describe("Changes with every change of the settings or the alerts"),
    sites: z
      .array(z.object({ url: z.string(), name: z.string(), isMine: z.boolean() }))
      .describe("The sites of the latest report, followed ones included"),
    createdAt: z.string(),
    nextRunAt: z.string().optional().describe("Absent while it is paused"),
    running: runSchema.optional().describe("The run under way"),
    lastRun: runSchema.optional().describe("The newest run that has ended"),
    lastBrief: z
      .object({ at: z.string(), alerts: runSchema.shape.alerts })
      .optional()
      .describe("When the last brief was due, and how its deliveries stand"),
    error: failureSchema.optional().describe("In a list: why its record cannot be read. Only `name` then holds"),
  })
  .meta({ id: "Watch" });

const numberCursor = z
  .string()
  .regex(/^\d{1,9}$/, "pass `next` of the page before")
  .optional()
  .describe("`next` of the page before");
const page = { limit: pageQuery.shape.limit, cursor: numberCursor };
const words = z.string().max(2000).optional();

export const runsQuery = z.object(page);
export const reportQuery = z.object({
  cursor: numberCursor,
  known: z.enum(["hide", "show"]).default("hide").describe("What to do with things marked as known since the run"),
});
export const pricesQuery = z.object({
  q: words.describe("Only offers with this text in their address, title, name or SKU"),
  ...page,
});
export const pagesQuery = z.object({
  site: siteAddressSchema.optional().describe("A rival's start address. Without it, our own site"),
  q: words.describe("Only pages with this text in their address or title"),
  ...page,
});

export const knownEditBody = z.strictObject({ add: knownSchema.prefault({}), remove: knownSchema.prefault({}) });

export const comparePagesBody = z.strictObject({
  ours: siteAddressSchema.describe("A page of our own site"),
  theirs: siteAddressSchema.optional().describe("A rival's page. Without it, the closest pages of all rivals"),
  site: siteAddressSchema.optional().describe("A rival's start URL, to look among its pages only"),
  limit: z.int().min(1).max(50).default(5).describe("How many of their closest pages"),
});

export const compareSitesBody = z.strictObject({
  ours: siteAddressSchema,
  theirs: siteAddressSchema,
  pagesOnly: z.boolean().default(false).describe("Compare just these two pages, and follow no link"),
  ...crawlOptionsSchema.shape,
  rankBy: rankBySchema.default("terms"),
});

export const watchesReply = z.object({ watches: z.array(watchSchema), next: nextCursor });
export const runsReply = z.object({ runs: z.array(runSchema), next: nextCursor });
export const reportPageReply = reportSchema.extend({
  next: nextCursor.describe(
    "Only for a report of over 2 MB. A site's lists carry on in the next page, under its `url`",
  ),
});
export const pricesReply = z.object({
  total: z.number(),
  prices: z.array(priceSeriesSchema).describe("Those that moved last come first"),
  next: nextCursor,
});
export const pagesReply = z.object({
  site: z.string(),
  total: z.number(),
  pages: z.array(z.object({ url: z.string(), title: z.string() })),
  next: nextCursor,
});
export const testAlertReply = z.object({ alerts: runSchema.shape.alerts });
const pageComparisonsResult = z.object({ comparisons: z.array(pageComparisonSchema) });
const siteComparisonResult = reportSchema.pick({ mine: true, sites: true }).extend({
  pair: pageComparisonSchema.optional().describe("With `pagesOnly`"),
});

export type NewTarget = z.infer<typeof newTargetSchema>;
export type ShownTarget = z.infer<typeof shownTargetSchema>;
export type NewWatch = z.input<typeof newWatchBody>;
export type WatchEdit = z.input<typeof watchEditBody>;
export type KnownEdit = z.input<typeof knownEditBody>;
export type ComparePages = z.input<typeof comparePagesBody>;
export type CompareSites = z.input<typeof compareSitesBody>;
export type Watch = z.infer<typeof watchSchema>;
export type WatchesReply = z.infer<typeof watchesReply>;
export type RunsReply = z.infer<typeof runsReply>;
export type ReportPage = z.infer<typeof reportPageReply>;
export type PricesReply = z.infer<typeof pricesReply>;
export type PagesReply = z.infer<typeof pagesReply>;
export type TestAlertReply = z.infer<typeof testAlertReply>;
export type PageComparisons = z.infer<typeof pageComparisonsResult>;
export type SiteComparison = z.infer<typeof siteComparisonResult>;

export const pictureParams = watchParams.extend({
  picture: z.string().regex(PICTURE_ID).describe("An id from the `pictures` of a report"),
});

export const pictureReply = z.object({ type: z.literal("image/jpeg"), base64: z.string() });
