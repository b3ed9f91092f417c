import { CompsetError } from "../../../core/errors.ts";
import { AWS_LIMITS } from "../../../platform/aws-limits.ts";
import type { Consumer } from "../../../platform/consumer.ts";
import type { Platform } from "../../../platform/platform.ts";
import { REMOVE, UNCHANGED } from "../../../platform/records.ts";
import type { SendResult } from "../../alerts/index.ts";
import { ATTEMPT_MS, findWatch, type OwedAlert, owedKey } from "../records.ts";
import { mayClaim } from "../runs/run-state.ts";
import { newsSubject, type Subject } from "./news-alert.ts";
import { briefSubject } from "./scheduled-brief.ts";
import { sendAlert } from "./send-alert.ts";

/** The pause after each failed attempt: a day in all. */
const RETRY_SECONDS = [1, 5, 30, 120, 600, 1800, 3600, 3 * 3600, 7 * 3600, 12 * 3600];
const LONGEST_RETRY_SECONDS = Math.max(...RETRY_SECONDS);
/** Attempts that the scheduler may add for those that ended without a word. */
const SPARE_ATTEMPTS = 3;

async function attempt(platform: Platform, owed: OwedAlert, subject: Subject): Promise<SendResult> {
  const watch = await findWatch(platform, owed.watch);
  const saved = watch?.targets.find((target) => target.id === owed.target);
  if (!watch || !saved) return { outcome: "failed", reason: "The target was taken off the watch." };
  if (owed.attempt > RETRY_SECONDS.length + 1 + SPARE_ATTEMPTS) {
    return { outcome: "failed", reason: "Every attempt stopped without a word. See the log." };
  }
  return sendAlert(platform, await subject.compose(watch), saved.target);
}

function asFailure(error: unknown): SendResult {
  if (error instanceof CompsetError) return { outcome: "failed", reason: error.message };
  throw error;
}

async function retryLater({ records, queues, clock }: Platform, owed: OwedAlert, seconds: number): Promise<void> {
  const next = { ...owed, claimedBy: undefined, attempt: owed.attempt + 1, dueAt: clock.now() + seconds * 1000 };
  await records.change(owedKey(owed), (current) => (current?.attempt === owed.attempt ? next : UNCHANGED));
  // The scheduler sends for it after a longer pause.
  if (seconds <= AWS_LIMITS.delaySeconds) await queues.send("alerts", [next], { delaySeconds: seconds });
}

export const onAlert: Consumer<OwedAlert> = async (message, platform, { messageId }) => {
  const { records, clock, log } = platform;
  const key = owedKey(message);
  const owed = await records.change(key, (current) =>
    current?.attempt === message.attempt && mayClaim(current, messageId)
      ? { ...current, claimedBy: messageId, dueAt: clock.now() + ATTEMPT_MS }
      : UNCHANGED,
  );
  if (owed?.claimedBy !== messageId) return;

  const subject = await (owed.briefAt ? briefSubject(platform, owed, owed.briefAt) : newsSubject(platform, owed));
  if (subject) {
    const delivery = await attempt(platform, owed, subject).catch(asFailure);
    const reason = delivery.outcome === "delivered" ? undefined : delivery.reason;
    const pause = RETRY_SECONDS[owed.attempt - 1];
    if (delivery.outcome === "retry" && pause) {
      await subject.show({ attempts: owed.attempt, reason });
      const asked = Math.ceil((delivery.retryAfterMs ?? 0) / 1000);
      return retryLater(platform, owed, Math.min(Math.max(pause, asked), LONGEST_RETRY_SECONDS));
    }
    const note = delivery.outcome === "delivered" ? delivery.note : undefined;
    await subject.show({ attempts: owed.attempt, reason, note, state: reason ? "failed" : "delivered" });
    if (reason) log.write("error", "An alert failed", { watch: owed.watch.name, run: owed.run, reason });
    log.count(reason ? "AlertsFailed" : "AlertsDelivered");
  }
  await records.change(key, () => REMOVE);
};
