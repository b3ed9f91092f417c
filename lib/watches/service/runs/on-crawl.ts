import { createHash } from "node:crypto";
import { CompsetError, CorruptDataError, LimitError } from "../../../core/errors.ts";
import type { Consumer, Delivery } from "../../../platform/consumer.ts";
import { failureOf } from "../../../platform/failure.ts";
import { describeError } from "../../../platform/invocation.ts";
import { type Platform, removeFolder } from "../../../platform/platform.ts";
import { UNCHANGED } from "../../../platform/records.ts";
import { diffCrawls } from "../../changes/diff.ts";
import type { CrawlSettings } from "../../crawler/settings.ts";
import { type Crawl, LASTING_RUNS, packCrawl } from "../../pages/crawl.ts";
import { siteNameOf } from "../../pages/site-name.ts";
import { freshFolder, readCrawl, readFile, readOrStartAfresh, watchFolder } from "../files.ts";
import { WATCH_LIMITS } from "../limits.ts";
import { extendPrices, PRICES_FILE } from "../offers/price-history.ts";
import { type Baseline, type SiteOutcome, type SiteTask, WATCHES, type WatchRef } from "../records.ts";
import { CHANGES_FILE } from "../reports/site-report.ts";
import { crawlOptionsOf, type WatchSettings } from "../settings.ts";
import { pricesOf } from "./baselines.ts";
import { crawlForAWhile } from "./crawl-site.ts";
import { keepPicture, nextPictures, PICTURES_FILE } from "./pictures.ts";
import {
  type CrawlMessage,
  changeRun,
  givenUp,
  hostOf,
  isRunning,
  mayClaim,
  type RunningWatch,
  sendReady,
  withSites,
} from "./run-state.ts";

interface Visit {
  settings: CrawlSettings;
  baseline?: Baseline;
  previous?: Crawl;
  alsoReport: WatchSettings["alsoReport"];
  /** The key of its price history. */
  prices?: string;
  run: number;
  folder: string;
}

function coverageOf({ include, exclude, onlyBelow, maxDepth, ignore }: CrawlSettings): string {
  const deciding = [include, exclude, onlyBelow, maxDepth, ignore.selectors];
  return createHash("sha256").update(JSON.stringify(deciding)).digest("hex").slice(0, 16);
}

/** Stores what changed, and the baseline that will stand once the run is published. */
async function conclude({ data, clock }: Platform, visit: Visit, crawl: Crawl): Promise<SiteOutcome> {
  const { settings, baseline, previous, alsoReport, prices, run, folder } = visit;
  const coverage = coverageOf(settings);
  // Under other settings the last crawl may not have seen everything, so a page that it lacks need not be new.
  const before = previous && baseline?.coverage !== coverage ? { ...previous, complete: false } : previous;
  const hasLasted = (baseline?.outage?.runs ?? 0) + 1 >= LASTING_RUNS;
  const {
    changes,
    status,
    compared,
    baseline: after,
  } = diffCrawls(before, crawl, { hasLasted, alsoReport, now: clock.now() });
  const { state, reasons } = status;
  const next: Baseline = { ...baseline, url: settings.url, state, run, prices, crawledAt: clock.now() };

  // With no page left, a baseline is still kept if it had some: their going must be reported only once.
  if (after !== before && (after.pages.length > 0 || changes.removed.length > 0)) {
    next.coverage = coverage;
    next.crawl = `${folder}crawl`;
    await data.put(next.crawl, packCrawl(after));
    const seen = new Set(crawl.pages.map(({ url }) => url));
    const pages = after.pages.filter(({ url }) => seen.has(url));
    next.name = siteNameOf(pages) ?? next.name;
    const history = (await readOrStartAfresh(data, [PRICES_FILE, prices], reasons)) ?? [];
    const extended = extendPrices(history, { pages, gone: crawl.gone }, changes, next.crawledAt);
    next.prices = extended.length > 0 ? await PRICES_FILE.write(data, `${folder}prices`, extended) : undefined;
    const listed = await readOrStartAfresh(data, [PICTURES_FILE, baseline?.pictures], reasons);
    const pictures = nextPictures(listed, after, changes, { run, at: next.crawledAt });
    next.pictures = pictures && (await PICTURES_FILE.write(data, `${folder}pictures`, pictures));
  }
  const changesKey = await CHANGES_FILE.write(data, `${folder}changes`, changes);
  const isMostlyUnread = after.pages.filter(({ unreadRuns }) => unreadRuns).length > after.pages.length / 2;
  const pages = after === before && state === "unreachable" ? 0 : crawl.pages.length;
  return { state, reasons, pages, compared, baseline: next, changes: changesKey, isMostlyUnread };
}

/** How many other watches are crawling this site's host. */
async function othersOnHost({ records }: Platform, { id }: WatchRef, site: SiteTask): Promise<number> {
  const isThere = (other: SiteTask): boolean => !other.outcome && hostOf(other) === hostOf(site);
  return (await records.list(WATCHES)).filter((other) => other.id !== id && other.run?.sites.some(isThere)).length;
}

async function takeStep(
  platform: Platform,
  watch: RunningWatch,
  site: SiteTask,
  { deadline }: Delivery,
): Promise<Partial<SiteTask>> {
  const { data, clock } = platform;
  const { run } = watch;
  if (site.step >= WATCH_LIMITS.crawlSteps) throw new LimitError(`It took over ${WATCH_LIMITS.crawlSteps} steps.`);
  const settings = { ...crawlOptionsOf(run.settings), url: site.url, onlyBelow: site.onlyBelow };
  const baseline = watch.baselines.find(({ url }) => url === site.url);
  const previous = baseline?.crawl ? await readCrawl(data, baseline.crawl) : undefined;
  const checkpoint = site.checkpoint ? await readFile(data, site.checkpoint, "crawl checkpoint") : undefined;
  const followsAnother = run.sites.find((other) => hostOf(other) === hostOf(site)) !== site;
  if (followsAnother && site.step === 0) await clock.sleep(settings.delayMs);

  const pace = { number: site.step, deadline, others: await othersOnHost(platform, watch, site) };
  const step = await crawlForAWhile(
    platform,
    { settings, previous, checkpoint },
    {
      ...pace,
      session: `${watch.id} ${run.id} ${site.url}`,
      keepPicture: (jpeg) => keepPicture(data, watch, run.id, jpeg),
    },
  );
  const folder = freshFolder(platform.random, watch, run.id);
  if (step.done) {
    return {
      outcome: await conclude(
        platform,
        {
          settings,
          baseline,
          previous,
          alsoReport: run.settings.alsoReport,
          prices: pricesOf(watch, site),
          run: run.id,
          folder,
        },
        step.crawl,
      ),
    };
  }
  await data.put(`${folder}checkpoint`, step.checkpoint);
  return { checkpoint: `${folder}checkpoint`, progress: { pages: step.progress.pages, queued: step.progress.queued } };
}

function afterFault(watch: RunningWatch, site: SiteTask, now: number, error: unknown): SiteOutcome {
  const { message } = failureOf(error);
  if (!(error instanceof CorruptDataError) || site.step > 0) return givenUp(watch, site, now, message);
  // A damaged baseline would fail every run to come. The history of prices is another file, and stays.
  const baselines = watch.baselines.map((baseline) => ({ ...baseline, crawl: undefined }));
  return givenUp({ ...watch, baselines }, site, now, `${message} The next run starts this site afresh.`);
}

export const onCrawl: Consumer<CrawlMessage> = async (message, platform, delivery) => {
  const { data, clock } = platform;
  const isCurrent = ({ run }: RunningWatch): boolean => {
    const site = run.sites[message.site];
    return run.stage === "crawling" && site.step === message.step && !site.outcome;
  };
  const sitesWith = ({ run }: RunningWatch, fields: Partial<SiteTask>): SiteTask[] =>
    run.sites.with(message.site, { ...run.sites[message.site], ...fields });
  const finishStep = (fields: Partial<SiteTask>) =>
    changeRun(platform, message, (watch) => {
      if (!isCurrent(watch)) return UNCHANGED;
      const sites = sitesWith(watch, { ...fields, step: message.step + 1, claimedBy: undefined });
      return { ...watch, run: withSites(watch.run, clock.now(), sites) };
    });

  let watch = await changeRun(platform, message, (current) => {
    if (!isCurrent(current) || !mayClaim(current.run.sites[message.site], delivery.messageId)) return UNCHANGED;
    const sites = sitesWith(current, { claimedBy: delivery.messageId });
    return { ...current, run: { ...current.run, sites, movedAt: clock.now() } };
  });

  if (isRunning(watch, message.run) && isCurrent(watch)) {
    const claimed = watch;
    const site = claimed.run.sites[message.site];
    if (site.claimedBy !== delivery.messageId) return;
    try {
      watch = await finishStep(await takeStep(platform, claimed, site, delivery));
    } catch (error) {
      if (!(error instanceof CompsetError) && !delivery.isLastAttempt) throw error;
      platform.log.write("error", "A crawl was given up", { watch: claimed.name, ...describeError(error) });
      watch = await finishStep({ outcome: afterFault(claimed, site, clock.now(), error) });
    }
    if (site.checkpoint) await data.remove([site.checkpoint]);
  }

  if (!watch) return removeFolder(data, watchFolder(message.watch));
  // Also after a redelivery that found its step done: the first delivery may have ended before this line.
  const site = isRunning(watch, message.run) ? watch.run.sites[message.site] : undefined;
  if (site && (site.outcome || site.step === message.step + 1)) await sendReady(platform, watch, hostOf(site));
};
