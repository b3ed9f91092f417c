import { parseArgs } from "node:util";
import { GetAccountSettingsCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { listed } from "../../core/wording.ts";
import { FUNCTIONS } from "../topology/functions.ts";
import { DEFAULT_STACK, mergeOptions, OPTIONS_FILE, rememberedOptions, rememberOptions } from "./deploy-options.ts";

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

/** Remembers the `-c` options among the arguments of `cdk deploy`, and gives the arguments to call it with. */
export async function prepareDeployment(args: string[], say: (message: string) => void): Promise<string[]> {
  const { values } = parseArgs({
    args,
    strict: false,
    options: {
      context: { type: "string", short: "c", multiple: true },
      profile: { type: "string" },
      region: { type: "string" },
    },
  });
  const pairs = ((values.context ?? []) as string[]).map((pair) => pair.split(/=(.*)/s, 2) as [string, string]);
  const given = new Map(pairs);
  const stacks = Object.keys(rememberedOptions());
  if (!given.has("stackName") && stacks.length > 0 && !stacks.includes(DEFAULT_STACK)) {
    throw new Error(
      `${OPTIONS_FILE} knows ${listed(stacks)}. Name the stack, as in: npm run deploy -- -c stackName=${stacks[0]}`,
    );
  }
  const stack = given.get("stackName") ?? DEFAULT_STACK;
  const options = mergeOptions(stack, (name) => given.get(name));
  rememberOptions(stack, options);
  say(`Deploying ${stack} with the options ${JSON.stringify(options)}, which are kept in ${OPTIONS_FILE}.`);
  if (options.maxConcurrency) return args;

  const quota = await unreservedCalls(values as Record<string, string>).catch(({ message }) => {
    say(
      `The account's Lambda quota could not be read (${message}). If it is low, give -c maxConcurrency=${LEAST_CAP}.`,
    );
  });
  const cap = quota ? capFor(quota) : undefined;
  if (!cap) return args;
  say(
    `Lambda allows this account ${quota} calls at once, so each queue is held to ${cap}. ` +
      `For full speed, ask AWS for ${queuedCalls(Infinity) + FREE_CALLS} or more, and deploy again.`,
  );
  return [...args, "-c", `maxConcurrency=${cap}`];
}
