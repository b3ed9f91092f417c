import { deleteJobsOf } from "../../platform/jobs/jobs.ts";
import { type Platform, removeFolder } from "../../platform/platform.ts";
import { REMOVE, UNCHANGED } from "../../platform/records.ts";
import { watchesInFiles, watchFolder } from "./files.ts";
import { verdictsOf } from "./matrix/verdicts.ts";
import {
  anyWatchKey,
  deletedKey,
  history,
  knownKey,
  listReadable,
  noSuchWatch,
  OWED_ALERTS,
  owedKey,
  refOf,
  type WatchRef,
} from "./records.ts";

export const jobOwner = ({ name, id }: WatchRef): string => `watches/${name}/${id}`;

/** All that a run writes. One that finds its watch deleted calls this to take back its last step. */
export async function removeRunData({ records, data }: Platform, watch: WatchRef): Promise<void> {
  await removeFolder(data, watchFolder(watch));
  await records.clear(history(watch).partition);
}

export async function removeWatch(platform: Platform, watch: WatchRef): Promise<void> {
  const { records } = platform;
  await records.change(anyWatchKey(watch.name), (current) => (current?.id === watch.id ? REMOVE : UNCHANGED));
  await removeRunData(platform, watch);
  await records.clear(knownKey(watch).partition);
  await records.clear(verdictsOf(watch).partition);
  await deleteJobsOf(platform, jobOwner(watch));
  for (const alert of await listReadable(platform, OWED_ALERTS)) {
    if (alert.watch.id === watch.id) await records.change(owedKey(alert), () => REMOVE);
  }
}

/** Leaves a note first. By it the scheduler finishes after a crash, and clears what work in flight still writes. */
export async function deleteWatch(platform: Platform, name: string): Promise<void> {
  const { records, data, clock } = platform;
  const watch = await records.get(anyWatchKey(name));
  if (!watch) throw noSuchWatch(name);
  const refs = watch.unreadable ? await watchesInFiles(data, name) : [refOf(watch)];
  for (const ref of refs) await records.change(deletedKey(ref), () => ({ ...ref, deletedAt: clock.now() }));
  if (watch.unreadable)
    await records.change(anyWatchKey(name), (current) => (current?.unreadable ? REMOVE : UNCHANGED));
  for (const ref of refs) await removeWatch(platform, ref);
}
