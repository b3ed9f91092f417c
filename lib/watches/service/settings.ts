import * as z from "zod";
import { rankingSchema } from "../../markets/engine/schemas/answers.ts";
import { narrowingSchema } from "../../markets/engine/schemas/narrowing.ts";
import { nameSchema } from "../../platform/ids.ts";
import { intervalSchema } from "../../platform/interval.ts";
import { sendAtSchema } from "../alerts/calendar.ts";
import { routeOf } from "../crawler/addresses.ts";
import { crawlSettingsSchema, webAddressSchema } from "../crawler/settings.ts";
import { REPORTABLE_REASONS } from "../pages/set-aside-reasons.ts";
import { WATCH_LIMITS } from "./limits.ts";

export { withScheme } from "../../core/urls.ts";

/** What a watch can choose to be alerted on. */
export const ALERT_KINDS = [
  "undercuts",
  "prices",
  "availability",
  "rivals",
  "values",
  "added",
  "removed",
  "moved",
  "changed",
  "siteWide",
  "unexpected",
  "outage",
] as const;

/** Offers that come and go are counted apart, and alerted with `prices`. So are shifts in reviews, with `values`. */
export const NEWS_KINDS = [...new Set(["undercuts", "prices", "offers", "shifts", ...ALERT_KINDS] as const)];

export type AlertKind = (typeof ALERT_KINDS)[number];
export type NewsKind = AlertKind | "offers" | "shifts";

/** In the one spelling under which a site's baseline is kept. */
export const siteAddressSchema = webAddressSchema
  .refine(
    (url) => !/[\s,;]https?:\/\/|\s[\w-]+\.[a-z]{2,}/i.test(url.split("?")[0]),
    "This holds two URLs. Give each by itself.",
  )
  .overwrite((address) => URL.parse(address.split("#")[0] + routeOf(address))?.href ?? address);

const followSchema = z
  .strictObject({
    market: nameSchema,
    items: z
      .array(z.string().min(1).max(2000))
      .min(1)
      .max(WATCH_LIMITS.followedItems)
      .optional()
      .describe("The ids of the items whose rivals are followed. Without it, the market file's portfolio"),
    k: z.int().min(1).max(WATCH_LIMITS.followedRanks).default(10).describe("How many rivals of each"),
    by: rankingSchema
      .optional()
      .describe("A new watch takes `closest`, wherever the market has it. A saved one keeps its own"),
    narrowing: narrowingSchema.optional().describe("Who counts as a rival, as in a question about competitors"),
    crawl: z.boolean().default(true).describe("Whether to crawl the addresses that the items file gives for them"),
  })
  .meta({ id: "Follow" });

export const crawlOptionsSchema = crawlSettingsSchema.omit({ url: true });

export const rankBySchema = z.enum(["terms", "concepts"]).describe("What puts their unexpected pages in order");

export const watchSettingsSchema = z.strictObject({
  mine: siteAddressSchema.nullable().default(null).describe("Our own site. Without it there are changes only"),
  rivals: z.array(siteAddressSchema).max(WATCH_LIMITS.rivals).default([]),
  follow: followSchema.nullable().default(null).describe("Also watch whoever an item's top rivals are at each run"),
  every: intervalSchema.default("1d").describe("The time between runs: 30m, 6h, 1d, 2w"),
  paused: z.boolean().default(false).describe("A paused watch runs only when asked to"),
  ...crawlOptionsSchema.shape,
  rankBy: rankBySchema.default("terms"),
  alsoReport: z
    .array(z.enum(REPORTABLE_REASONS))
    .max(REPORTABLE_REASONS.length)
    .default([])
    .describe("Edits that would be set aside for these reasons are reported like any other"),
  alertOn: z
    .array(z.enum(ALERT_KINDS))
    .max(ALERT_KINDS.length)
    .default(ALERT_KINDS.filter((kind) => kind !== "outage"))
    .describe("The kinds of news that are worth an alert. An outage that has lasted is, unless this is empty"),
  minPriceMove: z
    .number()
    .min(0)
    .max(100)
    .default(0)
    .describe("The smallest move of a price that is worth an alert, in per cent"),
  digest: z
    .enum(["daily", "weekly"])
    .nullable()
    .default(null)
    .describe("Gathers the news into one alert, in place of one for each run"),
  brief: z
    .enum(["weekly", "monthly"])
    .nullable()
    .default(null)
    .describe("Sends the brief of what the watch follows to its alert targets"),
  sendAt: sendAtSchema.default(sendAtSchema.parse({})).describe("When digests and briefs go out"),
});

export type Follow = z.infer<typeof followSchema>;
export type CrawlOptions = z.infer<typeof crawlOptionsSchema>;
export type WatchSettings = z.infer<typeof watchSettingsSchema>;

export type AlertRules = Pick<WatchSettings, "alertOn" | "minPriceMove">;

export const DEFAULT_SETTINGS = watchSettingsSchema.parse({});

export function crawlOptionsOf(settings: CrawlOptions): CrawlOptions {
  const names = crawlOptionsSchema.keyof().options;
  return Object.fromEntries(names.map((name) => [name, settings[name]])) as CrawlOptions;
}
