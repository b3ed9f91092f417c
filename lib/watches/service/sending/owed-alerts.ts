import type { Platform } from "../../../platform/platform.ts";
import { UNCHANGED } from "../../../platform/records.ts";
import { sendingTime } from "../../alerts/calendar.ts";
import { describeTarget } from "../../alerts/targets.ts";
import { ATTEMPT_MS, type OwedAlert, owedKey, refOf, WATCHES, type WatchRecord, type WatchRef } from "../records.ts";
import type { AlertDelivery, Run } from "../reports/report.ts";

/** How late a delayed message may be before it counts as lost. */
const DELAY_SLACK_MS = 30_000;

/** What a run with news owes each of the watch's targets. */
export function pendingDeliveries({ id, targets, settings }: WatchRecord, run: number, now: number): AlertDelivery[] {
  const digestAt = settings.digest
    ? new Date(sendingTime(settings.digest, settings.sendAt, now)).toISOString()
    : undefined;
  return targets.map((saved) => ({
    id: `${id}-${run}`,
    target: saved.id,
    label: describeTarget(saved.target, targets),
    state: "pending",
    attempts: 0,
    digestAt,
  }));
}

/** Says whether the run is in the digest. Once its sending has begun, a digest takes no more. */
async function addToDigest({ records }: Platform, alert: OwedAlert, at: number): Promise<boolean> {
  const first = { ...alert, dueAt: at, digest: { at, runs: [] as number[] } };
  const owed = await records.change(owedKey(first), (current = first) => {
    const runs = current.digest?.runs ?? [];
    if (current.claimedBy || current.attempt > 1 || runs.includes(alert.run)) return UNCHANGED;
    return { ...current, digest: { at, runs: [...runs, alert.run] } };
  });
  return owed?.digest?.runs.includes(alert.run) === true;
}

/** Queues an ended run's alerts, or leaves them in their digests for the scheduler. It can be repeated. */
export async function oweAlerts(platform: Platform, watch: WatchRef, run: Run): Promise<void> {
  const { records, queues, clock } = platform;
  const atOnce: OwedAlert[] = [];
  for (const { target, digestAt } of run.alerts) {
    const alert = { watch: refOf(watch), run: run.id, target, attempt: 1, dueAt: clock.now() };
    if (digestAt && (await addToDigest(platform, alert, Date.parse(digestAt)))) continue;
    await records.change(owedKey(alert), (stored) => (stored ? UNCHANGED : alert));
    atOnce.push(alert);
  }
  if (atOnce.length > 0) await queues.send("alerts", atOnce);
}

/** Notes a watch's next brief ahead of its time, so that it goes out late if the service is not running then. */
export async function oweNextBrief({ records, clock }: Platform, watch: WatchRecord, owed: Set<string>): Promise<void> {
  const { brief, sendAt, paused } = watch.settings;
  if (!brief || paused) return;
  const briefAt = sendingTime(brief, sendAt, clock.now());
  for (const { id: target } of watch.targets) {
    const alert = { watch: refOf(watch), run: 0, briefAt, target, attempt: 1, dueAt: briefAt };
    if (!owed.has(owedKey(alert).id)) await records.change(owedKey(alert), (stored) => (stored ? UNCHANGED : alert));
  }
}

/** Sends for an alert whose time has come, or whose message or function was lost. */
export async function remind({ records, queues, clock }: Platform, seen: OwedAlert): Promise<void> {
  if (clock.now() < seen.dueAt + DELAY_SLACK_MS) return;
  const owed = await records.change(owedKey(seen), (current) => {
    if (current?.dueAt !== seen.dueAt) return UNCHANGED;
    const attempt = current.attempt + (current.claimedBy ? 1 : 0);
    return { ...current, attempt, claimedBy: undefined, dueAt: clock.now() + ATTEMPT_MS };
  });
  if (owed) await queues.send("alerts", [owed]);
}

/** Ends the subscriptions of addresses that no watch has any more. */
export function forgetUnusedAddresses({ email, records }: Platform): Promise<void> {
  // A record that cannot be read throws here, since it may hold any address.
  const { partition, format } = WATCHES;
  return email.forgetOthers(async () => {
    const targets = (await records.list<WatchRecord>({ partition, format })).flatMap((watch) => watch.targets);
    return targets.flatMap(({ target }) => (target.type === "email" ? [target.address] : []));
  });
}
