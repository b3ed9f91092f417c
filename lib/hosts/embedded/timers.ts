import { describeError } from "../../platform/invocation.ts";
import type { BlobStore, Log } from "../../platform/platform.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import type { Invoke } from "./invoker.ts";

const FOLDER_POLL_MS = 1000;

export interface Stoppable {
  stop(): Promise<void>;
}

/** Runs work now and then at each interval, never twice at once. */
export function repeat(milliseconds: number, log: Log, work: () => Promise<unknown>): Stoppable {
  let running: Promise<unknown> | undefined;
  const tick = (): void => {
    running ??= work()
      .catch((error) => log.write("error", "Scheduled work failed", describeError(error)))
      .finally(() => {
        running = undefined;
      });
  };
  const timer = setInterval(tick, milliseconds);
  tick();
  return {
    async stop() {
      clearInterval(timer);
      await running;
    },
  };
}

/** Does what EventBridge Scheduler does. */
export function startSchedules(names: readonly FunctionName[], invoke: Invoke, log: Log): Stoppable[] {
  return names.flatMap((name) => {
    const { trigger } = FUNCTIONS[name];
    return "everyMinutes" in trigger ? [repeat(trigger.everyMinutes * 60_000, log, () => invoke(name, {}))] : [];
  });
}

/** Notices files that are copied into the uploads folder by hand, one event for each market that has changed. */
export function watchSyncedFiles(
  uploads: BlobStore,
  log: Log,
  onChange: (key: string, size: number) => Promise<void>,
): Stoppable {
  let seen = new Map<string, string>();
  return repeat(FOLDER_POLL_MS, log, async () => {
    const blobs = await uploads.list("markets/");
    const changed = blobs.filter(({ key, version }) => seen.get(key) !== version);
    for (const { key, size } of new Map(changed.map((blob) => [blob.key.split("/")[1], blob])).values())
      await onChange(key, size);
    seen = new Map(blobs.map(({ key, version }) => [key, version]));
  });
}
