import { describeError } from "../../../platform/invocation.ts";
import type { Platform } from "../../../platform/platform.ts";
import { REMOVE, UNCHANGED } from "../../../platform/records.ts";
import { MAX_RESTARTS, STALL_MS, STALLED } from "../../../platform/stall.ts";
import { removeWatch } from "../delete-watch.ts";
import {
  type ActiveRun,
  DELETED_WATCHES,
  type DeletedWatch,
  deletedKey,
  listReadable,
  OWED_ALERTS,
  owedKey,
  WATCHES,
  type WatchRecord,
} from "../records.ts";
import { forgetUnusedAddresses, oweNextBrief, remind } from "../sending/owed-alerts.ts";
import { closeRun } from "./close-run.ts";
import {
  changeRun,
  failed,
  givenUp,
  isDue,
  isRunning,
  type RunningWatch,
  sendReady,
  startRun,
  withSites,
} from "./run-state.ts";

const OVERDUE_MS = 30 * 60_000;
/** A run whose work nobody has picked up may only be waiting in a long queue, so it gets six hours. */
const MAX_RESTARTS_IN_QUEUE = (6 * 3600_000) / STALL_MS;

function restarted(watch: RunningWatch, now: number): ActiveRun {
  const { run } = watch;
  const wasBegun = [run, ...run.sites].some(({ claimedBy }) => claimedBy);
  if (run.stage === "closing" || run.restarts < (wasBegun ? MAX_RESTARTS : MAX_RESTARTS_IN_QUEUE)) {
    const sites = run.sites.map((site) => ({ ...site, claimedBy: undefined }));
    return { ...run, sites, claimedBy: undefined, movedAt: now, restarts: run.restarts + 1 };
  }
  if (run.stage !== "crawling" || !wasBegun) return failed(watch, now, STALLED);
  const sites = run.sites.map((site) =>
    site.claimedBy ? { ...site, claimedBy: undefined, outcome: givenUp(watch, site, now, STALLED.message) } : site,
  );
  return withSites(run, now, sites);
}

async function tend(platform: Platform, seen: WatchRecord): Promise<void> {
  const now = platform.clock.now();
  const { run, name } = seen;
  if (!run && isDue(seen, now)) await startRun(platform, name, "schedule");
  if (!run || now - run.movedAt <= STALL_MS) return;

  platform.log.write("warn", "A run has stalled", { watch: name, run: run.id, stage: run.stage });
  const watch = await changeRun(platform, { watch: seen, run: run.id }, (current) =>
    current.run.movedAt === run.movedAt ? { ...current, run: restarted(current, now) } : UNCHANGED,
  );
  if (!isRunning(watch, run.id)) return;
  // Closing is done here, so that a run ends even if the function that should end it is what is broken.
  // Tidying reads files, which this function may not, and so is left to the next run.
  if (watch.run.stage === "closing") await closeRun(platform, watch, { tidies: false });
  else await sendReady(platform, watch);
}

async function finishDeleting(platform: Platform, deleted: DeletedWatch): Promise<void> {
  const isQuiet = platform.clock.now() - deleted.deletedAt > STALL_MS;
  await removeWatch(platform, deleted);
  if (isQuiet) await platform.records.change(deletedKey(deleted), () => REMOVE);
}

/** The work of each minute. A fault with one watch leaves the others alone, and the next minute tries again. */
export async function schedule(platform: Platform): Promise<void> {
  const { records, clock, log } = platform;
  async function forEach<Entry>(entries: Entry[], act: (platform: Platform, entry: Entry) => Promise<void>) {
    for (const entry of entries) {
      await act(platform, entry).catch((error) => log.write("error", "Scheduling failed", describeError(error)));
    }
  }

  await forEach(await listReadable(platform, DELETED_WATCHES), finishDeleting);
  const watches = await records.list(WATCHES);
  log.count("WatchesOverdue", watches.filter((watch) => isDue(watch, clock.now() - OVERDUE_MS)).length);
  await forEach(watches, tend);
  const owed = await listReadable(platform, OWED_ALERTS);
  await forEach(owed, remind);
  const owedIds = new Set(owed.map((alert) => owedKey(alert).id));
  await forEach(watches, (_, watch) => oweNextBrief(platform, watch, owedIds));
  await forgetUnusedAddresses(platform).catch((error) =>
    log.write("warn", "Old e-mail subscriptions stay for now", describeError(error)),
  );
}
