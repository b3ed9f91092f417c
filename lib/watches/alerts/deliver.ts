import { type Email, MailError } from "../../platform/email/email.ts";
import { FetchError, type Fetcher, type FetchResponse, retryAfterMs } from "../../platform/network/fetcher.ts";
import type { Alert } from "./alert.ts";
import { ALERT_LIMITS } from "./limits.ts";
import {
  discordMessage,
  discordThreadName,
  emailMessage,
  shortWebhookMessage,
  slackMessage,
  teamsMessage,
  webhookMessage,
} from "./messages.ts";
import { signatureHeaders } from "./signature.ts";
import type { HookTarget } from "./targets.ts";

/** Safe to store and show: a reason holds no secret, no path and nothing that the receiver wrote. */
export type SendResult =
  | { outcome: "delivered"; note?: string }
  | { outcome: "retry"; reason: string; retryAfterMs?: number }
  | { outcome: "failed"; reason: string };

const mayPass = (status: number): boolean => status >= 500 || [408, 425, 429].includes(status);

/** Discord may block a client that does not name itself in this form. */
const DISCORD_AGENT = "DiscordBot (compset, 1)";

const ONLY_ACCEPTED = "Teams does not say whether it posted the card. If none appears, see the workflow's run history.";

async function postAlert(alert: Alert, target: HookTarget, fetcher: Fetcher, now: number): Promise<FetchResponse> {
  const post = (body: string, headers?: Record<string, string>, url = target.url): Promise<FetchResponse> =>
    fetcher.fetch({
      url,
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body,
      timeoutMs: ALERT_LIMITS.requestMs,
      wants: () => false,
    });

  switch (target.type) {
    case "slack":
      return post(JSON.stringify(slackMessage(alert)));
    case "teams":
      return post(JSON.stringify(teamsMessage(alert)));
    case "discord": {
      // Without this, Discord answers with success even for a message that it then fails to save.
      const url = new URL(target.url);
      url.searchParams.set("wait", "true");
      const postMessage = (message: object) => post(JSON.stringify(message), { "user-agent": DISCORD_AGENT }, url.href);
      const response = await postMessage(discordMessage(alert));
      // A forum channel refuses a message that neither names a thread nor starts one.
      const mayBeForum = response.status === 400 && !url.searchParams.has("thread_id");
      return mayBeForum ? postMessage({ ...discordMessage(alert), thread_name: discordThreadName(alert) }) : response;
    }
    case "webhook": {
      const postSigned = (body: string) => post(body, signatureHeaders(target.secret, alert.id, body, now));
      const whole = JSON.stringify(webhookMessage(alert));
      const response = Buffer.byteLength(whole) <= ALERT_LIMITS.webhookBytes ? await postSigned(whole) : undefined;
      return response && response.status !== 413 ? response : postSigned(JSON.stringify(shortWebhookMessage(alert)));
    }
  }
}

/** Makes one attempt. The caller's queue makes the next, if the outcome is `retry`. */
export async function deliverAlert(
  alert: Alert,
  target: HookTarget,
  fetcher: Fetcher,
  now: number,
): Promise<SendResult> {
  try {
    const response = await postAlert(alert, target, fetcher, now);
    const { status } = response;
    if (status === 202 && target.type === "teams") return { outcome: "delivered", note: ONLY_ACCEPTED };
    if (status < 300) return { outcome: "delivered" };
    const reason = `${new URL(target.url).host} answered ${status}.`;
    if (mayPass(status)) return { outcome: "retry", reason, retryAfterMs: retryAfterMs(response) };
    const advice = status < 400 ? " Alerts follow no redirect: give the hook's final URL." : "";
    return { outcome: "failed", reason: reason + advice };
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    return { outcome: error.refused ? "failed" : "retry", reason: error.message };
  }
}

/** The same for an e-mail address. */
export async function mailAlert(alert: Alert, address: string, email: Email, isTest = false): Promise<SendResult> {
  try {
    // SNS takes a message for an unconfirmed address without a word, and drops it.
    await email.invite(address, isTest);
    await email.send(address, emailMessage(alert));
    return { outcome: "delivered" };
  } catch (error) {
    if (!(error instanceof MailError)) throw error;
    return { outcome: error.mayPass ? "retry" : "failed", reason: error.message };
  }
}
