import { randomUUID } from "node:crypto";
import type { InvocationContext } from "../../platform/invocation.ts";
import type { Platform } from "../../platform/platform.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import { restrict } from "./restrict.ts";

type LambdaHandler = (event: unknown, context: InvocationContext<Platform>) => Promise<unknown>;

export type Invoke = <Result>(name: FunctionName, event: unknown) => Promise<Result>;

export async function loadHandler(name: FunctionName): Promise<LambdaHandler> {
  return (await import(`../../../functions/${name}.ts`)).handler;
}

function lambdaContext(name: FunctionName, platform: Platform): InvocationContext<Platform> {
  const { memoryMb, timeoutSeconds } = FUNCTIONS[name];
  const deadline = platform.clock.now() + timeoutSeconds * 1000;
  const context: Omit<InvocationContext<Platform>, "done" | "fail" | "succeed"> = {
    platform,
    awsRequestId: randomUUID(),
    functionName: name,
    functionVersion: "$LATEST",
    invokedFunctionArn: `arn:aws:lambda:local:000000000000:function:${name}`,
    memoryLimitInMB: String(memoryMb),
    logGroupName: name,
    logStreamName: String(process.pid),
    callbackWaitsForEmptyEventLoop: false,
    getRemainingTimeInMillis: () => deadline - platform.clock.now(),
  };
  return context as InvocationContext<Platform>;
}

/** Calls the handlers in this process, as Lambda would: each warm after its first call, and held to its access. */
export function invoker(platform: Platform): Invoke {
  const warm = new Map<FunctionName, { handler: Promise<LambdaHandler>; platform: Platform }>();
  return async <Result>(name: FunctionName, event: unknown) => {
    const instance = warm.get(name) ?? { handler: loadHandler(name), platform: restrict(platform, name) };
    warm.set(name, instance);
    return (await instance.handler)(event, lambdaContext(name, instance.platform)) as Result;
  };
}
