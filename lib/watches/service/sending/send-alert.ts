import { MailError } from "../../../platform/email/email.ts";
import { describeError } from "../../../platform/invocation.ts";
import { withFetcher } from "../../../platform/network/network.ts";
import type { Platform } from "../../../platform/platform.ts";
import { type Alert, type AlertTarget, deliverAlert, mailAlert, type SendResult } from "../../alerts/index.ts";

function carrierFault({ log }: Platform, error: unknown): string {
  log.write("warn", "E-mail could not be handed over", describeError(error));
  return "E-mail could not be handed over. See the log.";
}

/** Invites an address, and says why mail cannot reach it yet, if so. Each alert invites again. */
export function emailObstacle(platform: Platform, address: string): Promise<string | undefined> {
  return platform.email.invite(address).then(
    () => undefined,
    (error) => (error instanceof MailError ? error.message : carrierFault(platform, error)),
  );
}

/** One attempt. */
export function sendAlert(
  platform: Platform,
  alert: Alert,
  target: AlertTarget,
  { isTest = false } = {},
): Promise<SendResult> {
  const { network, email, clock } = platform;
  if (target.type !== "email")
    return withFetcher(network, (fetcher) => deliverAlert(alert, target, fetcher, clock.now()));
  return mailAlert(alert, target.address, email, isTest).catch((error) => ({
    outcome: "retry",
    reason: carrierFault(platform, error),
  }));
}

export const watchLink = ({ settings }: Platform, name: string): string => `${settings.publicUrl}/watches/${name}`;
