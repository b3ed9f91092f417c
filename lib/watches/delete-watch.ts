import { deleteJobsOf } from "../jobs/jobs.ts";
import { type Platform, removeFolder } from "../platform/platform.ts";
import { REMOVE, UNCHANGED } from "../platform/records.ts";
import { watchFolder } from "./files.ts";
import { deletedKey, history, knownKey, OWED_ALERTS, owedKey, refOf, type WatchRef, watchKey } from "./records.ts";

export const jobOwner = ({ name, id }: WatchRef): string => `watches/${name}/${id}`;

/** All that a run writes. One that finds its watch deleted calls this to take back its last step. */
export async function removeRunData({ records, data }: Platform, watch: WatchRef): Promise<void> {
  await removeFolder(data, watchFolder(watch));
  await records.clear(history(watch).partition);
}

export async function removeWatch(platform: Platform, watch: WatchRef): Promise<void> {
  const { records } = platform;
  await records.change(watchKey(watch.name), (current) => (current?.id === watch.id ? REMOVE : UNCHANGED));
  await removeRunData(platform, watch);
  await records.clear(knownKey(watch).partition);
  await deleteJobsOf(platform, jobOwner(watch));
  for (const alert of await records.list(OWED_ALERTS)) {
    if (alert.watch.id === watch.id) await records.change(owedKey(alert), () => REMOVE);
  }
}

/** Leaves a note first. By it the scheduler finishes after a crash, and clears what work in flight still writes. */
export async function deleteWatch(platform: Platform, watch: WatchRef): Promise<void> {
  await platform.records.change(deletedKey(watch), () => ({ ...refOf(watch), deletedAt: platform.clock.now() }));
  await removeWatch(platform, watch);
}
