import { z } from "zod";
import { webAddressSchema } from "../crawler/settings.ts";

export const SECRET_PREFIX = "whsec_";

const secret = z
  .string()
  .min(1)
  .max(500)
  .refine(
    (value) => !value.startsWith(SECRET_PREFIX) || /^whsec_[A-Za-z0-9+/]{2,}={0,2}$/.test(value),
    `After ${SECRET_PREFIX} a secret must be base64.`,
  );

export const alertTargetSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("webhook"), url: webAddressSchema, secret }),
  z.strictObject({ type: z.literal("slack"), url: webAddressSchema }),
  z.strictObject({ type: z.literal("email"), address: z.email().max(254) }),
]);

export type AlertTarget = z.infer<typeof alertTargetSchema>;
/** The targets that are reached over HTTP. */
export type HookTarget = Exclude<AlertTarget, { type: "email" }>;

/** Names a target for a report or a log. A hook's path is as good as a password, so only its host is shown. */
export function describeTarget(target: AlertTarget): string {
  return target.type === "email" ? `email ${target.address}` : `${target.type} ${new URL(target.url).host}`;
}
