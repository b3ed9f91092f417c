import { FetchError, type Fetcher, retryAfterMs } from "../../platform/network/fetcher.ts";
import type { Alert } from "./alert.ts";
import { ALERT_LIMITS } from "./limits.ts";
import { slackMessage, webhookMessage } from "./messages.ts";
import { signatureHeaders } from "./signature.ts";
import type { HookTarget } from "./targets.ts";

/** Safe to store and show: a reason holds no secret, no path and nothing that the receiver wrote. */
export type Delivery =
  | { outcome: "delivered" }
  | { outcome: "retry"; reason: string; retryAfterMs?: number }
  | { outcome: "failed"; reason: string };

const mayPass = (status: number): boolean => status >= 500 || [408, 425, 429].includes(status);

/** Makes one attempt. The caller's queue makes the next, if the outcome is `retry`. */
export async function deliverAlert(alert: Alert, target: HookTarget, fetcher: Fetcher, now: number): Promise<Delivery> {
  const body = JSON.stringify(target.type === "slack" ? slackMessage(alert) : webhookMessage(alert));
  const signature = target.type === "webhook" && signatureHeaders(target.secret, alert.id, body, now);
  try {
    const response = await fetcher.fetch({
      url: target.url,
      method: "POST",
      headers: { "content-type": "application/json", ...signature },
      body,
      timeoutMs: ALERT_LIMITS.requestMs,
      wants: () => false,
    });
    const { status } = response;
    if (status < 300) return { outcome: "delivered" };
    const reason = `${new URL(target.url).host} answered ${status}.`;
    if (mayPass(status)) return { outcome: "retry", reason, retryAfterMs: retryAfterMs(response) };
    const advice = status < 400 ? " Alerts follow no redirect: give the hook's final address." : "";
    return { outcome: "failed", reason: reason + advice };
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    return { outcome: error.refused ? "failed" : "retry", reason: error.message };
  }
}
