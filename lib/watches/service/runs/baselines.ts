import { ConflictError } from "../../../core/errors.ts";
import { isBelow } from "../../crawler/addresses.ts";
import type { Baseline, SiteTask, WatchRecord } from "../records.ts";
import { hostOf, type RunningWatch } from "./run-state.ts";

type Crawled = Baseline & { crawl: string };

/** The sites of the latest report. The others were watched earlier, and are kept in case they return. */
export const watchedBaselines = ({ baselines, reported }: WatchRecord): Baseline[] =>
  baselines.filter(({ run }) => run === reported);

const ofLatestReport = (watch: WatchRecord): Crawled[] =>
  watchedBaselines(watch).filter((baseline): baseline is Crawled => baseline.crawl !== undefined);

export const rivalBaselines = (watch: WatchRecord): Crawled[] => ofLatestReport(watch).filter(({ isMine }) => !isMine);

export function ourBaseline(watch: WatchRecord): Crawled {
  const ours = ofLatestReport(watch).find(({ isMine }) => isMine);
  if (ours) return ours;
  const why = watch.settings.mine ? "has not read our own site yet. Run it first" : "has no site of our own";
  throw new ConflictError(`The watch "${watch.name}" ${why}.`);
}

/** The newest price history of a site, which may lie with a URL under which it was watched before. */
export function pricesOf({ baselines, run }: RunningWatch, site: SiteTask): string | undefined {
  const start = new URL(site.url);
  const isFormerUrl = ({ url, isMine }: Baseline) => {
    if (!isMine !== !site.isMine || hostOf({ url }) !== hostOf(site) || run.sites.some((other) => other.url === url))
      return false;
    // On a marketplace, another path is another rival.
    return !site.onlyBelow || isBelow(start, new URL(url)) || isBelow(new URL(url), start);
  };
  const own = baselines.filter(({ url }) => url === site.url);
  const histories = [...own, ...baselines.filter(isFormerUrl)].filter(({ prices }) => prices);
  return histories.sort((a, b) => b.run - a.run)[0]?.prices;
}
