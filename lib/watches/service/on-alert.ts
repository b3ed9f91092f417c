import { CompsetError } from "../../core/errors.ts";
import { AWS_LIMITS } from "../../platform/aws-limits.ts";
import type { Consumer } from "../../platform/consumer.ts";
import type { Platform } from "../../platform/platform.ts";
import { REMOVE, UNCHANGED } from "../../platform/records.ts";
import type { Delivery } from "../alerts/index.ts";
import { countNews, countsInWords, newsOf } from "./news.ts";
import { ATTEMPT_MS, findWatch, type OwedAlert, owedKey, type RunRecord, runKey } from "./records.ts";
import type { AlertDelivery } from "./report.ts";
import { mayClaim } from "./run-state.ts";
import { sendAlert, watchLink } from "./send-alert.ts";
import { readWholeReport } from "./stored-report.ts";

/** The pause after each failed attempt: a day in all. */
const RETRY_SECONDS = [1, 5, 30, 120, 600, 1800, 3600, 3 * 3600, 7 * 3600, 12 * 3600];
const LONGEST_RETRY_SECONDS = Math.max(...RETRY_SECONDS);
/** Attempts that the scheduler may add for those that ended without a word. */
const SPARE_ATTEMPTS = 3;

async function attempt(platform: Platform, owed: OwedAlert, record: RunRecord, id: string): Promise<Delivery> {
  const { name } = owed.watch;
  const saved = (await findWatch(platform, owed.watch))?.targets.find((target) => target.id === owed.target);
  if (!saved || !record.report) return { outcome: "failed", reason: "The target was taken off the watch." };
  if (owed.attempt > RETRY_SECONDS.length + 1 + SPARE_ATTEMPTS) {
    return { outcome: "failed", reason: "Every attempt stopped without a word. See the log." };
  }
  const findings = await readWholeReport(platform.data, record.report);
  const news = newsOf(findings).filter(({ kind }) => record.alertOn.includes(kind));
  const { startedAt, endedAt, counts } = record.run;
  const alert = {
    id,
    watch: name,
    title: `${name}: ${countsInWords(countNews(news))}`,
    summary: news.map(({ text }) => text),
    link: `${watchLink(platform, name)}/runs/${owed.run}`,
    payload: { run: { id: owed.run, startedAt, endedAt, counts }, ...findings },
  };
  return sendAlert(platform, alert, saved.target);
}

function asFailure(error: unknown): Delivery {
  if (error instanceof CompsetError) return { outcome: "failed", reason: error.message };
  throw error;
}

async function showInRun({ records }: Platform, owed: OwedAlert, fields: Partial<AlertDelivery>): Promise<void> {
  await records.change(runKey(owed.watch, owed.run), (record) => {
    if (!record) return UNCHANGED;
    const alerts = record.run.alerts.map((alert) =>
      alert.target === owed.target && alert.state !== "delivered" ? { ...alert, ...fields } : alert,
    );
    return { ...record, run: { ...record.run, alerts } };
  });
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

  const record = await records.get(runKey(owed.watch, owed.run));
  const shown = record?.run.alerts.find(({ target }) => target === owed.target);
  if (record && shown?.state === "pending") {
    const delivery = await attempt(platform, owed, record, shown.id).catch(asFailure);
    const reason = delivery.outcome === "delivered" ? undefined : delivery.reason;
    const pause = RETRY_SECONDS[owed.attempt - 1];
    if (delivery.outcome === "retry" && pause) {
      await showInRun(platform, owed, { attempts: owed.attempt, reason });
      const asked = Math.ceil((delivery.retryAfterMs ?? 0) / 1000);
      return retryLater(platform, owed, Math.min(Math.max(pause, asked), LONGEST_RETRY_SECONDS));
    }
    await showInRun(platform, owed, { attempts: owed.attempt, reason, state: reason ? "failed" : "delivered" });
    if (reason) log.write("error", "An alert failed", { watch: owed.watch.name, run: owed.run, reason });
    log.count(reason ? "AlertsFailed" : "AlertsDelivered");
  }
  await records.change(key, () => REMOVE);
};
