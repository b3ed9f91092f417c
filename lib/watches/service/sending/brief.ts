import { shorten } from "../../../core/wording.ts";
import { portfolioIds } from "../../../markets/engine/index.ts";
import { composeBrief } from "../../../markets/insights/brief/brief.ts";
import type { Brief, WatchNews } from "../../../markets/insights/brief/schema.ts";
import type { Comparison, ComparisonQuestion } from "../../../markets/insights/comparison.ts";
import { type Source, subjectOf } from "../../../markets/insights/subject.ts";
import { openSource } from "../../../markets/service/history.ts";
import type { ReadingPlatform } from "../../../platform/platform.ts";
import { history, listReadable, WATCHES, type WatchRecord } from "../records.ts";
import { inLines, newsOf } from "../reports/news.ts";
import { readWholeReport } from "../reports/stored-report.ts";
import type { NewsKind } from "../settings.ts";

/** The watches whose news a brief carries, and from when. */
export interface NewsWindow {
  watches: WatchRecord[];
  from: number;
}

const USUAL_WINDOW_MS = 31 * 86_400_000;
/** A request has half a minute, and a report can be large. */
const MOST = { watches: 3, runs: 200, reports: 15 };
const LISTED = { pieces: 4, length: 220 };
const SITE_KINDS: NewsKind[] = ["offers", "availability", "added", "removed", "changed", "siteWide", "outage"];

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

async function followersOf(platform: ReadingPlatform, name: string, { market }: Source, question: ComparisonQuestion) {
  const own = new Set(subjectOf(market, question).rows.map((row) => market.items.id(row)));
  const follows = ({ settings: { follow } }: WatchRecord) =>
    follow?.market === name && (follow.items ?? portfolioIds(market)).some((id) => own.has(id));
  return (await listReadable(platform, WATCHES)).filter(follows).slice(0, MOST.watches);
}

/** The newest first, and each piece once. */
async function gatherNews({ records, data }: ReadingPlatform, { watches, from }: NewsWindow): Promise<WatchNews> {
  const lists = await Promise.all(
    watches.map((watch) => records.list(history(watch), { descending: true, limit: MOST.runs })),
  );
  const runs = lists
    .flat()
    .filter(
      ({ run }) =>
        Date.parse(run.startedAt) >= from && ["prices" as const, ...SITE_KINDS].some((kind) => run.counts[kind]),
    )
    .sort((a, b) => b.run.startedAt.localeCompare(a.run.startedAt));
  const pieces = new Map<string, { date: string; kind: NewsKind }>();
  for (const { run, report } of runs.slice(0, MOST.reports)) {
    for (const { kind, text } of report ? inLines(newsOf(await readWholeReport(data, report))) : []) {
      if (!pieces.has(text)) pieces.set(text, { date: run.startedAt.slice(0, 10), kind });
    }
  }
  const [prices, sites] = [["prices"], SITE_KINDS].map((kinds) =>
    [...pieces].flatMap(([text, { date, kind }]) =>
      kinds.includes(kind) ? [{ date, text: shorten(text, LISTED.length) }] : [],
    ),
  );
  return {
    watches: watches.map(({ name }) => name),
    since: dayOf(Math.max(from, Math.min(...watches.map(({ createdAt }) => createdAt)))),
    prices: prices.slice(0, LISTED.pieces),
    sites: sites.slice(0, LISTED.pieces),
    more: prices.slice(LISTED.pieces).length + sites.slice(LISTED.pieces).length,
  };
}

/** Without a window, the news is the last month's, from the watches that follow the subject. */
export async function makeBrief(
  platform: ReadingPlatform,
  name: string,
  question: ComparisonQuestion,
  window?: NewsWindow,
): Promise<{ brief: Brief; comparison: Comparison }> {
  const source = await openSource(platform, name);
  const now = platform.clock.now();
  const followed = window ?? {
    watches: await followersOf(platform, name, source, question),
    from: now - USUAL_WINDOW_MS,
  };
  // A watch that has read no site has no news to give, and "none seen" would be untrue.
  const watches = followed.watches.filter(({ baselines }) => baselines.some(({ isMine }) => !isMine));
  const news = watches.length > 0 ? await gatherNews(platform, { ...followed, watches }) : undefined;
  return composeBrief(source, question, { market: name, version: source.version, date: dayOf(now), news });
}
