import { describeError } from "../../platform/invocation.ts";
import { withFetcher } from "../../platform/network/network.ts";
import type { Platform } from "../../platform/platform.ts";
import { type Alert, type AlertTarget, type Delivery, deliverAlert, emailMessage } from "../alerts/index.ts";

export const EMAIL_OBSTACLES = {
  unconfirmed: "The address has not confirmed its subscription. AWS has sent it a link.",
  unavailable: "E-mail goes through SNS, so it works only on AWS.",
};

async function sendEmail({ email, log }: Platform, alert: Alert, address: string): Promise<Delivery> {
  try {
    // SNS takes a message for an unconfirmed address without a word, and drops it.
    const status = await email.invite(address);
    if (status !== "confirmed") return { outcome: "failed", reason: EMAIL_OBSTACLES[status] };
    const { subject, text } = emailMessage(alert);
    await email.send(address, subject, text);
    return { outcome: "delivered" };
  } catch (error) {
    log.write("warn", "SNS did not take an e-mail", describeError(error));
    return { outcome: "retry", reason: "SNS did not take the message." };
  }
}

/** One attempt. */
export async function sendAlert(platform: Platform, alert: Alert, target: AlertTarget): Promise<Delivery> {
  if (target.type === "email") return sendEmail(platform, alert, target.address);
  return withFetcher(platform.network, (fetcher) => deliverAlert(alert, target, fetcher, platform.clock.now()));
}

export const watchLink = ({ settings }: Platform, name: string): string => `${settings.publicUrl}/watches/${name}`;
