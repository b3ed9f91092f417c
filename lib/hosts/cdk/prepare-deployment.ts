import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { GetAccountSettingsCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { FUNCTIONS } from "../topology/functions.ts";

/** Kept free of queued work, for the API and the schedules. */
const FREE_CALLS = 20;
const LEAST_CAP = 2;

/** A function that waits for the browser holds a second call. */
const queuedCalls = (cap: number): number =>
  Object.values(FUNCTIONS).reduce(
    (sum, { concurrency = 0, access }) => sum + Math.min(concurrency, cap) * (access.render ? 2 : 1),
    0,
  );

/** The highest `maxConcurrency` under which queued work leaves room in the account. None if it does so uncapped. */
function capFor(quota: number): number | undefined {
  const fits = (cap: number): boolean => queuedCalls(cap) + FREE_CALLS <= quota;
  if (fits(Infinity)) return undefined;
  let cap = LEAST_CAP;
  while (fits(cap + 1)) cap++;
  return cap;
}

async function unreservedCalls({
  profile,
  region,
}: {
  profile?: string;
  region?: string;
}): Promise<number | undefined> {
  // The CDK heeds all of these, and the SDK only the first.
  const { AWS_REGION, AMAZON_REGION, AWS_DEFAULT_REGION, AMAZON_DEFAULT_REGION } = process.env;
  region ||= AWS_REGION || AMAZON_REGION || AWS_DEFAULT_REGION || AMAZON_DEFAULT_REGION || undefined;
  const { AccountLimit } = await new LambdaClient({ profile, region }).send(new GetAccountSettingsCommand());
  return AccountLimit?.UnreservedConcurrentExecutions;
}

/** Gives the arguments of `cdk deploy`, with the queues fitted to the account's quota. */
export async function prepareDeployment(args: string[], say: (message: string) => void): Promise<string[]> {
  // Deploying without the options in it would take away alarms and mail, or make a second stack.
  if (existsSync("deployments.json"))
    throw new Error('Move the options in deployments.json to "context" in cdk.json, and delete that file.');
  const options = { profile: { type: "string" }, region: { type: "string" } } as const;
  const { values } = parseArgs({ args, options, strict: false });
  const quota = await unreservedCalls(values as Record<string, string>).catch(({ message }) => {
    say(
      `The account's Lambda quota could not be read (${message}). If it is low, give -c maxConcurrency=${LEAST_CAP}.`,
    );
  });
  const cap = quota ? capFor(quota) : undefined;
  if (!cap) return args;
  say(
    `Lambda allows this account ${quota} calls at once, so each queue is held to ${cap}, unless you set maxConcurrency. ` +
      `For full speed, ask AWS for ${queuedCalls(Infinity) + FREE_CALLS} or more, and deploy again.`,
  );
  return [...args, "-c", `affordableConcurrency=${cap}`];
}
