import { z } from "zod";
import { ignoreRulesSchema, selectorsSchema } from "../pages/ignore.ts";
import { CRAWLER_LIMITS } from "./limits.ts";

export const webAddressSchema = z
  .url({ protocol: /^https?$/, abort: true, error: "Give an address that starts with https:// or http://." })
  .max(CRAWLER_LIMITS.addressLength)
  .refine((url) => {
    const { username, password } = new URL(url);
    return !username && !password;
  }, "An address cannot hold a user name or password.");

export const BROWSER_MODES = ["auto", "always", "never"] as const;

const pathPatterns = z
  .array(z.string().max(CRAWLER_LIMITS.addressLength).regex(/^[/*]/, "A path starts with / or *, as in /rooms/."))
  .max(CRAWLER_LIMITS.pathPatterns)
  .default([]);

export const crawlSettingsSchema = z.strictObject({
  url: webAddressSchema.describe("Where the crawl starts."),
  include: pathPatterns.describe("If given, only paths that start like one of these. * is any text; $ is the end."),
  exclude: pathPatterns.describe("Paths to leave out, written as for include."),
  onlyBelow: z.boolean().default(false).describe("Only the start address's own path, and what lies below it."),
  delayMs: z.int().min(0).max(CRAWLER_LIMITS.delayMs).default(1_000).describe("The pause between requests."),
  maxPages: z.int().min(1).max(CRAWLER_LIMITS.pages).default(10_000),
  maxDepth: z.int().min(0).max(CRAWLER_LIMITS.depth).default(1_000).describe("Links away from the start page."),
  maxMinutes: z.number().positive().max(CRAWLER_LIMITS.minutes).default(360).describe("Time spent on one site."),
  ignore: ignoreRulesSchema.prefault({}),
  browser: z
    .enum(BROWSER_MODES)
    .default("auto")
    .describe("Which pages are rendered in Chromium: those that need it, all or none."),
  priceSelectors: selectorsSchema.describe(
    "Elements that hold a price, as CSS selectors, for pages on which none is found.",
  ),
});

export type CrawlSettings = z.infer<typeof crawlSettingsSchema>;
