import { InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import type { CallFunction } from "../platform.ts";
import { clientConfig } from "./client-config.ts";

/** Lambda is silent until the function has ended, and no function runs for longer than this. */
const LONGEST_CALL_MS = 15 * 60_000;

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
    return FunctionError ? null : JSON.parse(Payload?.transformToString() || "null");
  };
}
