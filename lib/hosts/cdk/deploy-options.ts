import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import type { Construct } from "constructs";
import * as z from "zod";
import type { CompsetProps } from "./props.ts";

const count = z.string().regex(/^\d+$/, "must be a whole number").transform(Number);

const optionsSchema = z
  .object({
    alarmEmail: z.email(),
    allowHosts: z.string().transform((hosts) => hosts.split(",").map((host) => host.trim())),
    maxMemoryMb: count,
    maxConcurrency: count,
    /** Given by `npm run deploy`, where the account's quota is low. */
    affordableConcurrency: count,
    cloudFront: z.stringbool(),
    smtpSecret: z.string().startsWith("arn:", "must be the secret's whole ARN"),
    mailFrom: z.string(),
  })
  .partial();

/** The construct's options from the CDK's context, which `cdk.json` and `-c` fill. An empty one counts as not given. */
export function propsFrom(scope: Construct): CompsetProps {
  const given = optionsSchema.keyof().options.map((name) => [name, String(scope.node.tryGetContext(name) ?? "")]);
  const { data, error } = optionsSchema.safeParse(Object.fromEntries(given.filter(([, value]) => value !== "")));
  if (error)
    throw new Error(error.issues.map(({ path, message }) => `The option ${String(path[0])}: ${message}`).join("\n"));
  const { smtpSecret, mailFrom, affordableConcurrency, ...props } = data;
  return {
    maxConcurrency: affordableConcurrency,
    ...props,
    smtp: smtpSecret ? { secret: Secret.fromSecretCompleteArn(scope, "Smtp", smtpSecret), from: mailFrom } : undefined,
  };
}
