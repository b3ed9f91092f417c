import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { inPackage } from "../../../lib/platform/package-root.ts";
import type { FunctionView } from "./template.ts";
import { isolated } from "./tools.ts";

/** One warm instance of a function: its bundle from `cdk.out`, in a process that takes one call at a time. */
export async function startLambda(view: FunctionView, { out, endpoint, credentials, output }) {
  const { name, Runtime, Handler, MemorySize, Timeout, Metadata } = view;
  if (Runtime !== `nodejs${Number.parseInt(process.versions.node, 10)}.x`) {
    throw new Error(`The template asks for ${Runtime}, and this is Node ${process.version}. See docs/contributing.md.`);
  }
  const cwd = join(out, Metadata["aws:asset:path"]);
  const child = fork(inPackage("test", "hosts", "aws", "runtime.ts"), [Handler], {
    cwd,
    execArgv: [`--max-old-space-size=${MemorySize}`],
    silent: true,
    env: {
      ...isolated(cwd),
      ...view.environment,
      AWS_LAMBDA_FUNCTION_NAME: name,
      AWS_EXECUTION_ENV: `AWS_Lambda_${Runtime}`,
      ...(view.layer && { NODE_PATH: join(out, view.layer, "nodejs", "node_modules"), TMPDIR: dirname(out) }),
      AWS_ENDPOINT_URL: endpoint,
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      AWS_SESSION_TOKEN: credentials.sessionToken,
    },
  });
  for (const stream of [child.stdout, child.stderr]) createInterface(stream).on("line", (line) => output.push(line));

  let waiting: PromiseWithResolvers<unknown> = Promise.withResolvers();
  child.on("message", ({ result, error }) => (error ? waiting.reject(new Error(error)) : waiting.resolve(result)));
  child.on("close", () =>
    waiting.reject(new Error(`${name} has ended.\n${output.slice(-20).join("\n").slice(-2000)}`)),
  );
  await waiting.promise;

  let turn: Promise<unknown> = Promise.resolve();
  return {
    ...view,
    credentials,
    /** `laterMs` sets the function's clock ahead for this call. */
    invoke(event: unknown, laterMs = 0) {
      const call = turn.then(() => {
        waiting = Promise.withResolvers();
        const context = { functionName: name, awsRequestId: randomUUID(), memoryLimitInMB: String(MemorySize) };
        child.send({ event, context, timeoutMs: Timeout * 1000, laterMs });
        return waiting.promise;
      });
      turn = call.catch(() => {});
      return call;
    },
    close: () => child.kill(),
  };
}

export type Lambda = Awaited<ReturnType<typeof startLambda>>;
