import type { Platform } from "../../../platform/platform.ts";
import { UNCHANGED } from "../../../platform/records.ts";
import { sendingTime } from "../../alerts/calendar.ts";
import { describeTarget } from "../../alerts/targets.ts";
import { findWatch, lastBriefKey, type OwedAlert } from "../records.ts";
import type { AlertDelivery } from "../reports/report.ts";
import { briefAlert } from "./brief-alert.ts";
import type { Subject } from "./news-alert.ts";

/** The brief that was due at a time. Gives nothing if the watch no longer sends one then, or once its delivery is over. */
export async function briefSubject(platform: Platform, owed: OwedAlert, time: number): Promise<Subject | undefined> {
  const watch = await findWatch(platform, owed.watch);
  const saved = watch?.targets.find(({ id }) => id === owed.target);
  if (!watch || !saved) return undefined;
  const { brief, sendAt, paused } = watch.settings;
  if (!brief || paused || sendingTime(brief, sendAt, time - 1) !== time) return undefined;

  const id = `${watch.id}-brief-${time / 1000}`;
  const at = new Date(time).toISOString();
  const isOwn = (alert: AlertDelivery): boolean => alert.id === id && alert.target === saved.id;
  const isOver = (alert: AlertDelivery): boolean => isOwn(alert) && alert.state !== "pending";
  if ((await platform.records.get(lastBriefKey(watch)))?.alerts.some(isOver)) return undefined;

  const label = describeTarget(saved.target, watch.targets);
  return {
    async compose(current) {
      const content = await briefAlert(platform, current, { from: sendingTime(brief, sendAt, time, -1) });
      return { id, type: "brief", watch: watch.name, ...content };
    },
    async show(fields) {
      await platform.records.change(lastBriefKey(watch), (last) => {
        if (last && (last.at > at || last.alerts.some(isOver))) return UNCHANGED;
        const others = last?.at === at ? last.alerts.filter((alert) => !isOwn(alert)) : [];
        const own: AlertDelivery = { id, target: saved.id, label, state: "pending", attempts: 0, ...fields };
        return { at, alerts: [...others, own] };
      });
    },
  };
}
