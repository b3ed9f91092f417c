import { type Command, InvalidArgumentError, Option } from "commander";
import { withScheme } from "../../../core/urls.ts";
import { type RankingName, rankingSchema } from "../../../markets/engine/schemas/answers.ts";
import type { Narrowing } from "../../../markets/engine/schemas/narrowing.ts";
import { intervalSchema } from "../../../platform/interval.ts";
import { CRAWLER_LIMITS } from "../../../watches/crawler/limits.ts";
import { BROWSER_MODES } from "../../../watches/crawler/settings.ts";
import { REPORTABLE_REASONS } from "../../../watches/pages/set-aside-reasons.ts";
import { WATCH_LIMITS } from "../../../watches/service/limits.ts";
import type { NewTarget, Watch, WatchEdit } from "../../../watches/service/schemas.ts";
import { ALERT_KINDS, type AlertKind, siteAddressSchema } from "../../../watches/service/settings.ts";
import type { Client } from "../../api-client/client.ts";
import { narrowingOf, withNarrowingOptions } from "../answers/asking.ts";
import { repeatable, type ServiceOptions, UsageError, wholeNumber } from "../options.ts";
import { type AlertFlags, newTargets, sendingSettings, withAlertFlags } from "./alert-options.ts";
import { type CatalogueFlags, withCatalogueFlags } from "./catalogue.ts";

export function webAddress(text: string): string {
  const { data, error } = siteAddressSchema.safeParse(withScheme(text));
  if (error) throw new InvalidArgumentError(error.issues[0].message);
  return data;
}

function interval(text: string): string {
  const { data, error } = intervalSchema.safeParse(text);
  if (error) throw new InvalidArgumentError(error.issues[0].message);
  return data;
}

/** Parses a list of some of these names, with commas between. */
const someOf =
  <Kind extends string>(names: readonly Kind[]) =>
  (text: string, earlier: Kind[] = []): Kind[] => {
    const kinds = text.split(",").map((word) => {
      const kind = names.find((name) => name.toLowerCase() === word.replace(/[\s-]/g, "").toLowerCase());
      if (!kind) throw new InvalidArgumentError(`The kinds are ${names.join(", ")}.`);
      return kind;
    });
    return [...new Set([...earlier, ...kinds])];
  };

function perCent(text: string): number {
  const share = Number(text.replace(/ ?%$/, "").replace(",", ".") || Number.NaN);
  if (!(share >= 0 && share <= 100)) throw new InvalidArgumentError("Give a percentage from 0 to 100, such as 5%.");
  return share;
}

const webAddresses = (text: string, earlier: string[] = []): string[] => [...earlier, webAddress(text)];

export interface CrawlFlags extends ServiceOptions {
  delay?: number;
  include?: string[];
  exclude?: string[];
  onlyBelow?: boolean;
  maxPages?: number;
  maxDepth?: number;
  maxMinutes?: number;
  ignoreSelector?: string[];
  ignoreText?: string[];
  browser?: (typeof BROWSER_MODES)[number];
  priceSelector?: string[];
  rankBy?: "terms" | "concepts";
}

export function withCrawlFlags(command: Command): Command {
  const { delayMs, pages, depth, minutes } = CRAWLER_LIMITS;
  return command
    .option("--delay <ms>", "the pause between requests to a host (default: 1000)", wholeNumber(0, delayMs))
    .option("--include <path>", "read only paths that start like this; * is any text (repeatable)", repeatable)
    .option("--exclude <path>", "leave out paths that start like this (repeatable)", repeatable)
    .option("--only-below", "keep to each start address's own path")
    .option("--max-pages <n>", "the most pages of a site (default: 10000)", wholeNumber(1, pages))
    .option("--max-depth <n>", "the most links away from the start page", wholeNumber(0, depth))
    .option("--max-minutes <n>", "the most time for a site (default: 360)", wholeNumber(1, minutes))
    .option("--ignore-selector <css>", "leave out these elements (repeatable)", repeatable)
    .option("--ignore-text <pattern>", "leave out text that matches this regular expression (repeatable)", repeatable)
    .option("--price-selector <css>", "read a price from these elements, where none is found (repeatable)", repeatable)
    .addOption(
      new Option(
        "--browser <when>",
        "which pages are rendered in Chromium (default: auto, those that need it)",
      ).choices(BROWSER_MODES),
    )
    .addOption(new Option("--rank-by <what>", "what puts unexpected pages in order").choices(["terms", "concepts"]));
}

export const CLEARABLE = [
  "mine",
  "catalogue",
  "rivals",
  "follow",
  "narrowing",
  "include",
  "exclude",
  "only-below",
  "ignore",
  "price-selectors",
  "also-report",
  "alerts",
] as const;

export interface WatchFlags extends AlertFlags, CatalogueFlags, CrawlFlags, Narrowing {
  mine?: string;
  rival?: string[];
  every?: string;
  follow?: string;
  item?: string[];
  k?: number;
  by?: RankingName;
  crawl?: boolean;
  alertOn?: AlertKind[];
  alsoReport?: Watch["alsoReport"];
  minPriceMove?: number;
  paused?: boolean;
  clear?: (typeof CLEARABLE)[number][];
  remove?: string[];
}

export function withWatchFlags(command: Command): Command {
  command
    .option("--mine <url>", "our own site; without it there are changes only", webAddress)
    .option("--rival <url...>", "a rival's site (repeatable)", webAddresses)
    .option("--every <time>", "the time between runs, such as 30m, 6h or 2w (default: 1d)", interval)
    .option("--follow <market>", "follow the top rivals of --item, or of the market's portfolio")
    .option("--item <item>", "an item to follow, by id or name (repeatable)", repeatable)
    .option("-k <n>", "how many rivals of each item (default: 10)", wholeNumber(1, WATCH_LIMITS.followedRanks))
    .addOption(new Option("--by <ranking>", "how they rank (default: closest)").choices(rankingSchema.options))
    .option("--crawl", "crawl the followed rivals' sites (the default)")
    .option("--no-crawl", "follow only their ranks and values")
    .option("--alert-on <kinds>", `alert on these only: ${ALERT_KINDS.join(", ")}`, someOf(ALERT_KINDS))
    .option(
      "--also-report <kinds>",
      `report edits that are set aside as: ${REPORTABLE_REASONS.join(", ")}`,
      someOf(REPORTABLE_REASONS),
    )
    .option("--min-price-move <percent>", "alert only on prices that move at least this far, such as 5%", perCent);
  return withCrawlFlags(withNarrowingOptions(withAlertFlags(withCatalogueFlags(command))));
}

/** A list after an edit: what it held, unless it is cleared, less what is removed, and what is added. */
function edited<Entry extends string>(
  flags: WatchFlags,
  name: (typeof CLEARABLE)[number],
  held: Entry[] = [],
  added: Entry[] = [],
): Entry[] {
  const kept = flags.clear?.includes(name) ? [] : held.filter((entry) => !isRemoved(flags, entry));
  return [...new Set([...kept, ...added])];
}

const spellings = (text: string): unknown[] => [text, siteAddressSchema.safeParse(withScheme(text)).data];
const isRemoved = ({ remove = [] }: WatchFlags, entry: string): boolean => remove.flatMap(spellings).includes(entry);

export function crawlSettings(flags: WatchFlags, watch?: Watch) {
  const { delay, maxPages, maxDepth, maxMinutes, rankBy, browser } = flags;
  return {
    delayMs: delay,
    maxPages,
    maxDepth,
    maxMinutes,
    rankBy,
    browser,
    priceSelectors: edited(flags, "price-selectors", watch?.priceSelectors, flags.priceSelector),
    onlyBelow: flags.onlyBelow ?? (flags.clear?.includes("only-below") ? false : undefined),
    include: edited(flags, "include", watch?.include, flags.include),
    exclude: edited(flags, "exclude", watch?.exclude, flags.exclude),
    ignore: {
      selectors: edited(flags, "ignore", watch?.ignore.selectors, flags.ignoreSelector),
      text: edited(flags, "ignore", watch?.ignore.text, flags.ignoreText),
    },
  };
}

async function followSetting(client: Client, flags: WatchFlags, watch?: Watch): Promise<WatchEdit["follow"]> {
  const isCleared = flags.clear?.includes("follow");
  const before = isCleared || (flags.follow && flags.follow !== watch?.follow?.market) ? undefined : watch?.follow;
  const { follow: market = before?.market, item: names = [], k = before?.k, by = before?.by } = flags;
  const given = Object.entries(narrowingOf(flags)).filter(([, flag]) => flag !== undefined);
  const isWidened = flags.clear?.includes("narrowing");
  const isTouched = [flags.follow, flags.item, flags.k, flags.by, flags.crawl, given[0], isWidened || undefined].some(
    (flag) => flag !== undefined,
  );
  if (!isTouched && !before?.items?.some((id) => isRemoved(flags, id))) return isCleared ? null : undefined;
  if (!market) throw new UsageError("--item, -k, --by, --no-crawl and a narrowing go with --follow MARKET.");
  const ids: string[] = [];
  for (const name of names) {
    ids.push((await client.call("GET /v1/markets/{market}/item", { market, query: { name } })).item.id);
  }
  const items = edited(flags, "follow", before?.items, ids);
  if (items.length === 0 && before?.items) return null;
  const kept = isWidened ? undefined : before?.narrowing;
  const narrowing = given.length > 0 ? { ...kept, ...Object.fromEntries(given) } : kept;
  return { market, items: items.length > 0 ? items : undefined, k, by, narrowing, crawl: flags.crawl ?? before?.crawl };
}

function alertTargets(flags: WatchFlags, watch?: Watch): NewTarget[] {
  const kept = edited(
    flags,
    "alerts",
    watch?.alerts.map(({ id }) => id),
  );
  return [...kept.map((id): NewTarget => ({ type: "saved", id })), ...newTargets(flags)];
}

function checkRemovals({ remove = [] }: WatchFlags, watch: Watch): void {
  const { rivals, include, exclude, ignore, alerts, follow } = watch;
  const lists = [
    rivals,
    include,
    exclude,
    ignore.selectors,
    ignore.text,
    watch.priceSelectors,
    watch.alsoReport,
    alerts.map(({ id }) => id),
    follow?.items,
  ];
  const stray = remove.findIndex((text) => !lists.flat().some((entry) => entry && spellings(text).includes(entry)));
  // The value is not quoted back: it may be a hook's address.
  if (stray >= 0)
    throw new UsageError(`--remove number ${stray + 1} matches nothing. Give it as "watch show" prints it.`);
}

/** The settings of a new watch, or of `watch` after the edit. */
export async function watchSettings(client: Client, flags: WatchFlags, watch?: Watch): Promise<WatchEdit> {
  if (watch) checkRemovals(flags, watch);
  const { every, alertOn, minPriceMove, paused } = flags;
  return {
    mine: flags.mine ?? (flags.clear?.includes("mine") ? null : undefined),
    rivals: edited(flags, "rivals", watch?.rivals, flags.rival),
    alerts: alertTargets(flags, watch),
    follow: await followSetting(client, flags, watch),
    every,
    alsoReport: edited(flags, "also-report", watch?.alsoReport, flags.alsoReport),
    alertOn,
    minPriceMove,
    ...sendingSettings(flags, watch),
    paused,
    ...crawlSettings(flags, watch),
  };
}
