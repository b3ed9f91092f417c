import { ConflictError } from "../../core/errors.ts";
import type { Baseline, WatchRecord } from "./records.ts";

type Crawled = Baseline & { crawl: string };

const ofLatestReport = ({ baselines, reported }: WatchRecord): Crawled[] =>
  baselines.filter((baseline): baseline is Crawled => baseline.run === reported && baseline.crawl !== undefined);

export const rivalBaselines = (watch: WatchRecord): Crawled[] => ofLatestReport(watch).filter(({ isMine }) => !isMine);

export function ourBaseline(watch: WatchRecord): Crawled {
  const ours = ofLatestReport(watch).find(({ isMine }) => isMine);
  if (ours) return ours;
  const why = watch.settings.mine ? "has not read our own site yet. Run it first" : "has no site of our own";
  throw new ConflictError(`The watch "${watch.name}" ${why}.`);
}
