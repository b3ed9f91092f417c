import { prolonged } from "../../pages/crawl.ts";
import type { Baseline, SiteOutcome, SiteTask } from "../records.ts";
import type { SiteStatus } from "./report.ts";
import { shortUrl } from "./wording.ts";

export type CrawledSite = SiteTask & { outcome: SiteOutcome };

const isDown = (state: SiteStatus["state"]): boolean => state === "unreachable" || state === "blocked";
const timeText = (at?: number): string | undefined => (at === undefined ? undefined : new Date(at).toISOString());

/** One name for each site, by its URL. Those that would share one go by their URLs. */
export function siteNames(baselines: Pick<Baseline, "url" | "name">[]): Map<string, string> {
  const isUnique = (name: string) => baselines.filter((other) => other.name === name).length === 1;
  return new Map(baselines.map(({ url, name }) => [url, name && isUnique(name) ? name : shortUrl(url)]));
}

/** What is known of a site once its run is published. */
export function nextBaseline({ url, isMine, item, outcome }: CrawledSite, baselines: Baseline[]): Baseline {
  const before = baselines.find((baseline) => baseline.url === url);
  const next = { ...outcome.baseline, isMine, name: item?.name ?? outcome.baseline.name };
  if (!isDown(outcome.state) && !outcome.isMostlyUnread) return { ...next, readAt: next.crawledAt, outage: undefined };
  // Release 0.1.0 kept no count. An outage that it had met is not news now.
  const wasDown = before !== undefined && isDown(before.state);
  const outage = before?.outage ?? { since: next.crawledAt, runs: 0, isTold: wasDown };
  return {
    ...next,
    readAt: before?.readAt ?? (wasDown ? undefined : before?.crawledAt),
    outage: prolonged(outage, next.crawledAt),
  };
}

export function statusOf(
  site: CrawledSite,
  { baselines, run }: { baselines: Baseline[]; run: { sites: SiteTask[] } },
): SiteStatus {
  const { url, item, outcome } = site;
  const { state, reasons, pages, compared } = outcome;
  const before = baselines.find((baseline) => baseline.url === url);
  const { outage, readAt } = nextBaseline(site, baselines);
  const names = siteNames((run.sites as CrawledSite[]).map((one) => nextBaseline(one, baselines)));
  return {
    url,
    name: names.get(url) as string,
    item,
    state,
    reasons,
    pages,
    compared,
    first: !before?.crawl,
    wentDown: (before && !isDown(before.state) && isDown(state)) || undefined,
    staysDown: (outage?.isTold && before?.outage?.isTold === false) || undefined,
    downSince: timeText(outage?.since),
    asOf: outage && timeText(readAt),
  };
}
