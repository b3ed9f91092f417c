import { failureOf, type IfUnreadable } from "../../../platform/failure.ts";
import type { Partition } from "../../../platform/records.ts";
import { type ActiveRun, history, type RunRecord, type SiteTask, type WatchRecord } from "../records.ts";
import { countNews } from "../reports/news.ts";
import type { Run } from "../reports/report.ts";

/** Of a run's progress. The rest is for comparing. */
const CRAWLING_SHARE = 0.9;

function shareDone({ outcome, progress }: SiteTask): number {
  if (outcome) return 1;
  return progress ? progress.pages / (progress.pages + progress.queued + 1) : 0;
}

type Described = Pick<ActiveRun, "id" | "trigger" | "startedAt" | "stage" | "sites" | "claimedBy">;

function activityOf({ stage, sites }: Described): string {
  if (stage === "planning") return "Starting";
  if (stage !== "crawling") return "Writing the report";
  const open = sites.filter(({ outcome }) => !outcome);
  return `Crawling ${open.length === 1 ? open[0].url : `${open.length} sites`}`;
}

/** A run under way, as the API shows it. */
export function describeRun({ name, run }: { name: string; run: Described }): Run {
  const { id, trigger, sites } = run;
  const sum = (figure: (site: SiteTask) => number): number => sites.reduce((total, site) => total + figure(site), 0);
  const siteStates = { ok: 0, partial: 0, unreachable: 0, blocked: 0 };
  for (const { outcome } of sites) if (outcome) siteStates[outcome.state]++;
  return {
    id,
    watch: name,
    trigger,
    state: run.stage === "planning" && !run.claimedBy ? "queued" : "running",
    progress: (CRAWLING_SHARE * sum(shareDone)) / (sites.length || 1),
    activity: activityOf(run),
    startedAt: new Date(run.startedAt).toISOString(),
    pages: sum(({ outcome, progress }) => (outcome ?? progress)?.pages ?? 0),
    siteStates,
    counts: countNews([]),
    headlines: [],
    alerts: [],
  };
}

/** The history, in which a record that cannot be read shows as a failed run. */
export const wholeHistory = (watch: WatchRecord): Partition<RunRecord> & IfUnreadable<RunRecord> => ({
  ...history(watch),
  ifUnreadable(id, error) {
    const run: Described = {
      id: Number(id),
      trigger: "schedule",
      startedAt: watch.createdAt,
      stage: "closing",
      sites: [],
    };
    const shown = describeRun({ name: watch.name, run });
    return {
      run: { ...shown, activity: undefined, state: "failed", error: failureOf(error) },
      alertOn: [],
      isUnreadable: true,
    };
  },
});
