import { shorten } from "../../../core/wording.ts";
import type { Platform } from "../../../platform/platform.ts";
import { freshFolder, jsonFile, readCrawl } from "../files.ts";
import { FOLLOWED_FILE } from "../following/follow.ts";
import { RETENTION_MS } from "../limits.ts";
import { rivalMatcher } from "../matrix/match-rival.ts";
import { type Baseline, knownKey, type RunRecord } from "../records.ts";
import { countNews, inLines, newsOf, worthAnAlert } from "../reports/news.ts";
import type { Findings, Run, SiteReport } from "../reports/report.ts";
import { changesOf, reportSite } from "../reports/site-report.ts";
import { type CrawledSite, nextBaseline, statusOf } from "../reports/site-status.ts";
import { writeReport } from "../reports/stored-report.ts";
import { blindSentences, summaryOf } from "../reports/summary.ts";
import { pendingDeliveries } from "../sending/owed-alerts.ts";
import { moved, type RunningWatch } from "./run-state.ts";
import { describeRun } from "./run-summary.ts";

const COMPARED_FILE = jsonFile<SiteReport[]>({ kind: "unfinished report", version: 1 });

/** Our own site is on every page of a report, so its list of unseen pages is cut short. */
const OUR_UNSEEN = 50;
const HEADLINES = { count: 5, length: 300 };
/** A rival that is taken off the watch, or slips out of the top, is not met as a stranger on its return. */
const ABSENT = { crawlMs: 60 * 24 * 3600_000, sites: 50 };

function nextBaselines({ baselines, run }: RunningWatch, now: number): Baseline[] {
  const absent = baselines
    .filter(({ url, crawledAt }) => !run.sites.some((site) => site.url === url) && now - crawledAt < RETENTION_MS)
    .map((baseline) => (now - baseline.crawledAt < ABSENT.crawlMs ? baseline : { ...baseline, crawl: undefined }))
    .filter(({ crawl, prices }) => crawl ?? prices);
  return [
    ...(run.sites as CrawledSite[]).map((site) => nextBaseline(site, baselines)),
    ...absent.slice(0, ABSENT.sites),
  ];
}

/** The one write that publishes a report, moves the baselines past its changes, and owes its alerts. */
function published(watch: RunningWatch, now: number, findings: Findings, report: RunRecord["report"]): RunningWatch {
  const news = newsOf(findings);
  const lines = inLines(news);
  // What could not be seen is a headline too, unless the news has said so.
  const unseen = lines.some(({ kind }) => kind === "outage") ? [] : blindSentences(findings);
  const run: Run = {
    ...describeRun(watch),
    state: "done",
    progress: 1,
    activity: undefined,
    endedAt: new Date(now).toISOString(),
    counts: countNews(news),
    headlines: [...lines.slice(0, HEADLINES.count - unseen.length).map(({ text }) => text), ...unseen].map((text) =>
      shorten(text, HEADLINES.length),
    ),
    alerts: worthAnAlert(news, watch.settings).length > 0 ? pendingDeliveries(watch, watch.run.id, now) : [],
  };
  const { alertOn, minPriceMove } = watch.settings;
  const result = { run, report, alertOn, minPriceMove };
  return {
    ...watch,
    reported: run.id,
    baselines: nextBaselines(watch, now),
    followed: watch.run.followed,
    run: moved(watch.run, now, { stage: "closing", result }),
  };
}

/** Compares sites for as long as there is time. Gives the edit that records how far it got. */
export async function compareAndPublish(
  platform: Platform,
  watch: RunningWatch,
  deadline: number,
): Promise<(current: RunningWatch) => RunningWatch> {
  const { data, records, clock, random } = platform;
  const { run } = watch;
  // One large site can take minutes, so none is begun once a third of the time has gone.
  const pauseAt = clock.now() + (deadline - clock.now()) / 3;
  const folder = freshFolder(random, watch, run.id);
  const crawled = structuredClone(run.sites) as CrawledSite[];
  const mine = crawled.find(({ isMine }) => isMine);
  const rivals = crawled.filter(({ isMine }) => !isMine);
  const ourCrawl = mine?.outcome.baseline.crawl;
  const against = {
    ours: ourCrawl ? await readCrawl(data, ourCrawl) : undefined,
    known: await records.get(knownKey(watch)),
  };

  const withMatches = rivalMatcher(
    platform,
    watch,
    crawled.map((site) => nextBaseline(site, watch.baselines)),
  );

  const sites = run.compared ? await COMPARED_FILE.read(data, run.compared) : [];
  // A run that an earlier release left half compared starts that again.
  if (sites.some(({ undercuts }) => !undercuts)) sites.length = 0;
  while (sites.length < rivals.length) {
    const { outcome } = rivals[sites.length];
    const site = await reportSite(data, watch, rivals[sites.length], against);
    const { report, matches = outcome.baseline.matches } = await withMatches(site, outcome.baseline);
    outcome.baseline.matches = matches;
    sites.push(report);
    if (sites.length < rivals.length && clock.now() > pauseAt) {
      const compared = await COMPARED_FILE.write(data, `${folder}compared`, sites);
      return (current) => ({ ...current, run: moved(current.run, clock.now(), { compared, sites: crawled }) });
    }
  }

  const findings = {
    mine: mine && { ...statusOf(mine, watch), unseen: (await changesOf(data, mine)).unseen.slice(0, OUR_UNSEEN) },
    sites,
    following: run.followed ? (await FOLLOWED_FILE.read(data, run.followed)).following : undefined,
  };
  const whole = { summary: summaryOf(findings), ...findings };
  const report = await writeReport(data, folder, whole);
  return (current) => published({ ...current, run: { ...current.run, sites: crawled } }, clock.now(), whole, report);
}
