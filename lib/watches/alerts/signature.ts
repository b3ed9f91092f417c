import { createHmac, randomBytes } from "node:crypto";
import { SECRET_PREFIX } from "./targets.ts";

export const createWebhookSecret = (): string => SECRET_PREFIX + randomBytes(32).toString("base64");

/** The headers of the Standard Webhooks scheme. A secret without its prefix is used as it is written. */
export function signatureHeaders(secret: string, id: string, body: string, now: number): Record<string, string> {
  const key = secret.startsWith(SECRET_PREFIX) ? Buffer.from(secret.slice(SECRET_PREFIX.length), "base64") : secret;
  const timestamp = String(Math.floor(now / 1000));
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}
