import { InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import type { CallFunction } from "../platform.ts";
import { clientConfig } from "./client-config.ts";

/** Lambda is silent until the function has ended, and no function runs for longer than this. */
const LONGEST_CALL_MS = 15 * 60_000;

/** How Lambda says that a function ran out of time or memory. */
const EXHAUSTED = /Sandbox\.Timedout|Task timed out|Runtime\.OutOfMemory|signal: killed/;

export function lambdaCall(FunctionName: string): CallFunction {
  let client: LambdaClient | undefined;
  return async (event) => {
    client ??= new LambdaClient({
      ...clientConfig,
      requestHandler: { ...clientConfig.requestHandler, socketTimeout: LONGEST_CALL_MS },
    });
    const { FunctionError, Payload } = await client.send(
      new InvokeCommand({ FunctionName, Payload: JSON.stringify(event) }),
    );
    const reply = JSON.parse(Payload?.transformToString() || "null");
    if (!FunctionError) return reply;
    const { errorType = FunctionError, errorMessage } = reply ?? {};
    if (EXHAUSTED.test(`${errorType} ${errorMessage}`)) return null;
    return { failure: `the function that renders it failed (${errorType}), and its log says why` };
  };
}
