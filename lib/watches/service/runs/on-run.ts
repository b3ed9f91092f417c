import { CompsetError } from "../../../core/errors.ts";
import type { Consumer } from "../../../platform/consumer.ts";
import { failureOf } from "../../../platform/failure.ts";
import { describeError } from "../../../platform/invocation.ts";
import type { Platform } from "../../../platform/platform.ts";
import { UNCHANGED } from "../../../platform/records.ts";
import { removeRunData } from "../delete-watch.ts";
import { closeRun } from "./close-run.ts";
import { planRun } from "./plan-run.ts";
import { compareAndPublish } from "./publish-run.ts";
import {
  changeRun,
  failed,
  isRunning,
  mayClaim,
  type RunMessage,
  type RunningWatch,
  sendReady,
  withSites,
} from "./run-state.ts";

type Move = (watch: RunningWatch) => RunningWatch;

async function work(platform: Platform, watch: RunningWatch, deadline: number): Promise<Move> {
  if (watch.run.stage === "comparing") return compareAndPublish(platform, watch, deadline);
  const { sites, followed } = await planRun(platform, watch);
  return (current) => ({ ...current, run: withSites({ ...current.run, followed }, platform.clock.now(), sites) });
}

/** All of a run but its crawls. */
export const onRun: Consumer<RunMessage> = async (message, platform, { messageId, deadline, isLastAttempt }) => {
  const { clock, log } = platform;
  const atStep = (move: Move) =>
    changeRun(platform, message, (watch) => (watch.run.step === message.step ? move(watch) : UNCHANGED));

  let watch = await changeRun(platform, message, (current) => {
    if (current.run.step !== message.step || !mayClaim(current.run, messageId)) return UNCHANGED;
    return { ...current, run: { ...current.run, claimedBy: messageId, movedAt: clock.now() } };
  });

  if (isRunning(watch, message.run) && watch.run.step === message.step) {
    if (watch.run.claimedBy !== messageId) return;
    try {
      if (watch.run.stage !== "closing") watch = await atStep(await work(platform, watch, deadline));
    } catch (error) {
      if (!(error instanceof CompsetError) && !isLastAttempt) throw error;
      log.write("error", "A run failed", { watch: message.watch.name, run: message.run, ...describeError(error) });
      watch = await atStep((current) => ({ ...current, run: failed(current, clock.now(), failureOf(error)) }));
    }
  }

  // Also after a redelivery that found its step done: the first delivery may have ended before these lines.
  if (isRunning(watch, message.run)) {
    if (watch.run.stage === "closing") watch = await closeRun(platform, watch);
    else await sendReady(platform, watch);
  }
  if (!watch) await removeRunData(platform, message.watch);
};
