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

export const CHATS = ["slack", "teams", "discord"] as const;
export const TARGET_TYPES = ["webhook", ...CHATS, "email"] as const;

export const alertTargetSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("webhook"), url: webAddressSchema, secret }),
  z.strictObject({ type: z.enum(CHATS), url: webAddressSchema }),
  z.strictObject({ type: z.literal("email"), address: z.email().max(254) }),
]);

export type AlertTarget = z.infer<typeof alertTargetSchema>;
/** The targets that are reached over HTTP. */
export type HookTarget = Exclude<AlertTarget, { type: "email" }>;

/** The same for a target that is given twice. */
export const destinationOf = (target: AlertTarget): string =>
  `${target.type} ${target.type === "email" ? target.address : target.url}`;

/** A hook's path is as good as a password. The end of a long one gives nothing away. */
const PATH = { long: 24, shown: 4 };

const withoutPath = (target: AlertTarget): string =>
  target.type === "email" ? destinationOf(target) : `${target.type} ${new URL(target.url).host}`;

/** Names a target for a report or a log: by its host, and by more if one of a watch's other targets shares that. */
export function describeTarget(target: AlertTarget, among: readonly { target: AlertTarget }[] = []): string {
  const label = withoutPath(target);
  const alike = among.map((other) => other.target).filter((other) => withoutPath(other) === label);
  if (alike.length < 2 || target.type === "email") return label;
  const { pathname, search } = new URL(target.url);
  const path = pathname + search;
  const ending = path.length < PATH.long ? "" : `, ending ${path.slice(-PATH.shown)}`;
  return `${label} (${alike.indexOf(target) + 1}${ending})`;
}
