import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import type { Construct } from "constructs";
import * as z from "zod";
import type { CompsetProps } from "./props.ts";

/** In the working folder. The CDK forgets a `-c` option, and the next deployment would then undo it. */
export const OPTIONS_FILE = "deployments.json";
export const DEFAULT_STACK = "Compset";

const count = z.string().regex(/^\d+$/, "must be a whole number").transform(Number);

const optionsSchema = z
  .object({
    alarmEmail: z.email(),
    allowHosts: z.string().transform((hosts) => hosts.split(",").map((host) => host.trim())),
    maxMemoryMb: count,
    maxConcurrency: count,
    cloudFront: z.stringbool(),
    smtpSecret: z.string().startsWith("arn:", "must be the secret's whole ARN"),
    mailFrom: z.string(),
  })
  .partial();

export type GivenOptions = Record<string, string>;

/** By the stack's name. */
export function rememberedOptions(): Record<string, GivenOptions> {
  return existsSync(OPTIONS_FILE) ? JSON.parse(readFileSync(OPTIONS_FILE, "utf8")) : {};
}

/** A stack's remembered options under those that are given now. An empty one takes the old value away. */
export function mergeOptions(stack: string, given: (name: string) => unknown): GivenOptions {
  const remembered = rememberedOptions()[stack] ?? {};
  const entries = optionsSchema.keyof().options.map((name) => [name, String(given(name) ?? remembered[name] ?? "")]);
  const options = Object.fromEntries(entries.filter(([, value]) => value !== ""));
  const { error } = optionsSchema.safeParse(options);
  if (error)
    throw new Error(error.issues.map(({ path, message }) => `The option ${String(path[0])}: ${message}`).join("\n"));
  return options;
}

export function rememberOptions(stack: string, options: GivenOptions): void {
  writeFileSync(OPTIONS_FILE, `${JSON.stringify({ ...rememberedOptions(), [stack]: options }, null, 2)}\n`);
}

export function propsFrom(scope: Construct, options: GivenOptions): CompsetProps {
  const { smtpSecret, mailFrom, ...props } = optionsSchema.parse(options);
  if (!smtpSecret) return props;
  return { ...props, smtp: { secret: Secret.fromSecretCompleteArn(scope, "Smtp", smtpSecret), from: mailFrom } };
}
