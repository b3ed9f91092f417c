import middy, { type MiddlewareObj, type MiddyfiedHandler } from "@middy/core";
import type { Context } from "aws-lambda";
import type { Log, Platform } from "./platform.ts";

/** Lambda's context. The embedded runtime brings its own platform in it; on AWS the handler makes one. */
export type InvocationContext<P> = Context & { platform?: P };
export type ReadyContext<P> = Context & { platform: P };

export type Handler<Event, Result, P> = MiddyfiedHandler<Event, Result, Error, ReadyContext<P>>;

/** Supplies the platform, made once for a warm function, with a log that names the request. */
function withPlatform<P extends { log: Log }>(
  onAws: () => P,
): MiddlewareObj<unknown, unknown, Error, InvocationContext<P>> {
  let warm: P | undefined;
  return {
    before({ context }) {
      if (!context.platform) warm ??= onAws();
      const platform = (context.platform ?? warm) as P;
      const caller = { function: context.functionName, requestId: context.awsRequestId };
      const log: Log = {
        write: (level, message, fields) => platform.log.write(level, message, { ...caller, ...fields }),
        count: (metric, value) => platform.log.count(metric, value),
      };
      context.platform = { ...platform, log };
    },
  };
}

/** The start of every function's middy chain. */
export function lambda<Event = never, Result = unknown, P extends { log: Log } = Platform>(
  onAws: () => P,
): Handler<Event, Result, P> {
  // Middy's early time-out would leave the work running into the next call of a warm function.
  const chain = middy<Event, Result, Error, ReadyContext<P>>({ timeoutEarlyInMillis: 0 });
  chain.use(withPlatform(onAws));
  return chain;
}

export function describeError(error: unknown): Record<string, unknown> {
  return error instanceof Error
    ? { error: `${error.name}: ${error.message}`, stack: error.stack }
    : { error: String(error) };
}
