import { NotFoundError } from "../../core/errors.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";
import { describeTarget } from "../alerts/targets.ts";
import { WATCH_LIMITS } from "./limits.ts";
import { lastBriefKey, type RunRecord, runKey, type WatchRecord } from "./records.ts";
import type { Run } from "./reports/report.ts";
import { siteNames } from "./reports/site-status.ts";
import { watchedBaselines } from "./runs/baselines.ts";
import { describeRun, wholeHistory } from "./runs/run-summary.ts";
import { revisionOf, type SavedWatch } from "./save-watch.ts";
import type { Watch } from "./schemas.ts";

const runUnderWay = ({ name, run }: WatchRecord): Run | undefined => run && describeRun({ name, run });

/** The only way out for a watch's record, which holds secrets. */
export async function showWatch(
  { records }: ReadingPlatform,
  { watch, once }: Pick<SavedWatch, "watch"> & Partial<SavedWatch>,
): Promise<Watch> {
  const { name, settings, targets } = watch;
  const sites = watchedBaselines(watch);
  const names = siteNames(sites);
  const lastRun = { ...runKey(watch, watch.runs), ...wholeHistory(watch) };
  return {
    name,
    ...settings,
    alerts: targets.map(({ id, target }) => ({
      id,
      type: target.type,
      label: describeTarget(target, targets),
      ...once?.get(id),
    })),
    revision: revisionOf(watch),
    sites: sites.map(({ url, isMine = false }) => ({ url, name: names.get(url) as string, isMine })),
    createdAt: new Date(watch.createdAt).toISOString(),
    nextRunAt: settings.paused ? undefined : new Date(watch.nextRunAt).toISOString(),
    running: runUnderWay(watch),
    lastRun: watch.runs > 0 ? (await records.get(lastRun))?.run : undefined,
    lastBrief: settings.brief ? await records.get(lastBriefKey(watch)) : undefined,
    error: watch.unreadable,
  };
}

/** `which` is a run's number, or `latest`. */
export async function readRun(
  { records }: ReadingPlatform,
  watch: WatchRecord,
  which: string,
): Promise<Pick<RunRecord, "run" | "report">> {
  const id = which === "latest" ? watch.reported : Number(which);
  if (id === undefined) throw new NotFoundError(`The watch "${watch.name}" has no report yet.`);
  if (watch.run?.id === id) return { run: describeRun({ ...watch, run: watch.run }), report: watch.run.result?.report };
  const record = await records.get(runKey(watch, id));
  if (record) return record;
  const kept =
    id <= watch.runs ? ` It keeps its last ${WATCH_LIMITS.keptRuns} runs, for ${WATCH_LIMITS.keptDays} days.` : "";
  throw new NotFoundError(`The watch "${watch.name}" has no run ${id}.${kept}`);
}

/** Newest first, from the one before the run `before`. */
export async function listRuns(
  { records }: ReadingPlatform,
  watch: WatchRecord,
  { before, limit }: { before?: number; limit: number },
): Promise<Run[]> {
  const after = runKey(watch, before ?? watch.runs + 1).id;
  const ended = (await records.list(wholeHistory(watch), { after, limit, descending: true })).map(({ run }) => run);
  const running = before === undefined ? runUnderWay(watch) : undefined;
  return running ? [running, ...ended] : ended;
}
