import { describeError } from "../../../platform/invocation.ts";
import type { Platform } from "../../../platform/platform.ts";
import { REMOVE, UNCHANGED } from "../../../platform/records.ts";
import { readOrStartAfresh, runOfFile, watchFolder } from "../files.ts";
import { RETENTION_MS, WATCH_LIMITS } from "../limits.ts";
import { type RunRecord, refOf, runKey, type WatchRecord } from "../records.ts";
import { oweAlerts } from "../sending/owed-alerts.ts";
import { idsIn, PICTURES_FILE, pictureKey } from "./pictures.ts";
import { changeRun, type RunningWatch } from "./run-state.ts";
import { wholeHistory } from "./run-summary.ts";

/** Removes old runs, and the files of ended runs that neither a baseline nor a kept report uses. */
async function tidy({ records, data, clock }: Platform, watch: RunningWatch): Promise<void> {
  const reports = new Set<string | undefined>();
  const unreadable = new Set<number>();
  for (const { run, report, isUnreadable } of await records.list(wholeHistory(watch))) {
    if (isUnreadable) {
      unreadable.add(run.id);
      continue;
    }
    const isOld =
      run.id <= watch.run.id - WATCH_LIMITS.keptRuns || clock.now() - Date.parse(run.startedAt) > RETENTION_MS;
    const isNeeded = run.id >= (watch.reported ?? watch.run.id) || run.alerts.some(({ state }) => state === "pending");
    if (isOld && !isNeeded) await records.change(runKey(watch, run.id), () => REMOVE);
    else reports.add(report?.folder);
  }
  const inUse = new Set([
    watch.followed,
    ...watch.baselines.flatMap(({ crawl, prices, matches, pictures }) => [crawl, prices, matches, pictures]),
  ]);
  for (const { pictures } of watch.baselines) {
    const listed = await readOrStartAfresh(data, [PICTURES_FILE, pictures], []);
    for (const id of listed ? idsIn(listed) : []) inUse.add(pictureKey(watch, id));
  }
  const isSpare = (key: string): boolean =>
    runOfFile(key) <= watch.run.id &&
    !unreadable.has(runOfFile(key)) &&
    !inUse.has(key) &&
    !reports.has(key.replace(/[^/]*$/, ""));
  await data.remove((await data.list(watchFolder(watch))).map(({ key }) => key).filter(isSpare));
}

/** Moves an ended run into the history, hands its alerts over, and frees the watch. Every part can be repeated. */
export async function closeRun(
  platform: Platform,
  watch: RunningWatch,
  { tidies = true } = {},
): Promise<WatchRecord | undefined> {
  const { records, log } = platform;
  const result = watch.run.result as RunRecord;
  const { run } = result;
  const place = { watch: refOf(watch), run: run.id };
  await records.change(runKey(watch, run.id), (stored) => (stored ? UNCHANGED : result));

  await oweAlerts(platform, watch, run);

  // The next run tidies too, so a fault here must not hold the watch up.
  if (tidies)
    await tidy(platform, watch).catch((error) =>
      log.write("warn", "Old files were not removed", { watch: watch.name, ...describeError(error) }),
    );
  let isClosedHere = false;
  const closed = await changeRun(platform, place, (current) => {
    isClosedHere = true;
    return { ...current, runs: run.id, run: undefined };
  });
  if (isClosedHere) {
    log.write(run.error ? "error" : "info", "A run ended", {
      watch: watch.name,
      run: run.id,
      error: run.error?.message,
    });
    log.count("WatchRuns");
    if (run.error) log.count("WatchRunsFailed");
  }
  return closed;
}
