import type { Failure } from "../../../platform/failure.ts";
import { intervalMs } from "../../../platform/interval.ts";
import type { Platform } from "../../../platform/platform.ts";
import { UNCHANGED } from "../../../platform/records.ts";
import { siteOf } from "../../crawler/addresses.ts";
import {
  type ActiveRun,
  type Claimable,
  refOf,
  type SiteOutcome,
  type SiteTask,
  type WatchRecord,
  type WatchRef,
  watchKey,
} from "../records.ts";
import type { Run } from "../reports/report.ts";
import { describeRun } from "./run-summary.ts";

/** A message only says where to look. If the record has moved past its step, it is late and does nothing. */
export interface RunMessage {
  watch: WatchRef;
  run: number;
  step: number;
}

export interface CrawlMessage extends RunMessage {
  site: number;
}

export type RunningWatch = WatchRecord & { run: ActiveRun };

export const isRunning = (watch: WatchRecord | undefined, run: number): watch is RunningWatch => watch?.run?.id === run;

export const mayClaim = ({ claimedBy }: Claimable, messageId: string): boolean =>
  (claimedBy ?? messageId) === messageId;

/** Edits a watch if that run is still under way. Gives the watch as it then stands, or nothing if it is deleted. */
export async function changeRun(
  { records }: Platform,
  { watch, run }: Pick<RunMessage, "watch" | "run">,
  edit: (watch: RunningWatch) => WatchRecord | typeof UNCHANGED,
): Promise<WatchRecord | undefined> {
  const after = await records.change(watchKey(watch.name), (current) =>
    current?.id === watch.id && isRunning(current, run) ? edit(current) : UNCHANGED,
  );
  return after?.id === watch.id ? after : undefined;
}

export function moved(run: ActiveRun, now: number, fields: Partial<ActiveRun>): ActiveRun {
  return { ...run, ...fields, step: run.step + 1, claimedBy: undefined, movedAt: now, restarts: 0 };
}

export function withSites(run: ActiveRun, now: number, sites: SiteTask[]): ActiveRun {
  return moved(run, now, { sites, stage: sites.every(({ outcome }) => outcome) ? "comparing" : "crawling" });
}

export function failed(watch: RunningWatch, now: number, error: Failure): ActiveRun {
  const run: Run = { ...describeRun(watch), activity: undefined, state: "failed", error };
  const result = { run: { ...run, endedAt: new Date(now).toISOString() }, alertOn: [] };
  return moved(watch.run, now, { stage: "closing", result });
}

/** The outcome of a crawl that Compset could not finish. The other sites are still reported. */
export function givenUp({ baselines, run }: RunningWatch, { url }: SiteTask, now: number, why: string): SiteOutcome {
  const state = "unreachable";
  const baseline = {
    ...baselines.find((known) => known.url === url),
    url,
    state,
    run: run.id,
    crawledAt: now,
  } as const;
  return { state, reasons: [`Compset could not finish the crawl. ${why}`], pages: 0, baseline };
}

export const hostOf = ({ url }: { url: string }): string => siteOf(new URL(url));

/** For each host, its first site that is not done. Sites on one host take turns, and so share its pause. */
function sitesInTurn({ sites }: ActiveRun): SiteTask[] {
  const open = sites.filter(({ outcome }) => !outcome);
  return [...new Map(open.reverse().map((site) => [hostOf(site), site])).values()].reverse();
}

/** Sends for the work that is ready and that nobody has claimed. Doing so twice is harmless. */
export async function sendReady({ queues }: Platform, watch: WatchRecord, onlyHost?: string): Promise<void> {
  const { run } = watch;
  if (!run) return;
  const message: RunMessage = { watch: refOf(watch), run: run.id, step: run.step };
  if (run.stage !== "crawling") {
    if (!run.claimedBy) await queues.send("runs", [message]);
    return;
  }
  const crawls = sitesInTurn(run)
    .filter((site) => !site.claimedBy && (onlyHost ?? hostOf(site)) === hostOf(site))
    .map((site): CrawlMessage => ({ ...message, site: run.sites.indexOf(site), step: site.step }));
  if (crawls.length > 0) await queues.send("crawls", crawls);
}

export const isDue = ({ settings, nextRunAt }: WatchRecord, now: number): boolean =>
  !settings.paused && nextRunAt <= now;

/** Starts a run, unless one is under way. */
export async function startRun(
  platform: Platform,
  name: string,
  trigger: Run["trigger"],
): Promise<WatchRecord | undefined> {
  const now = platform.clock.now();
  const watch = await platform.records.change(watchKey(name), (current) => {
    if (!current || current.run || (trigger === "schedule" && !isDue(current, now))) return UNCHANGED;
    const { settings } = current;
    const every = intervalMs(settings.every);
    // The schedule keeps its beat however late the scheduler looks, and missed runs are not made up for.
    const nextRunAt = now + every - (trigger === "schedule" ? (now - current.nextRunAt) % every : 0);
    const start = { id: current.runs + 1, trigger, startedAt: now, settings, sites: [] };
    return { ...current, nextRunAt, run: { ...start, stage: "planning" as const, step: 0, movedAt: now, restarts: 0 } };
  });
  if (watch) await sendReady(platform, watch);
  return watch;
}
