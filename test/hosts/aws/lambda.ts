import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { type FunctionView, run } from "./template.ts";
import { REGION } from "./tools.ts";

const RUNTIME_CLIENT = "aws-lambda-ric@4.0.2";

/** Fetches AWS's runtime interface client. It is no dependency, since installing it compiles curl. */
export async function prepareRuntime(folder: string): Promise<string> {
  const runtime = join(folder, "runtime");
  await mkdir(join(runtime, "no-layer"), { recursive: true });
  const { stdout } = await run("npm", ["pack", RUNTIME_CLIENT, "--silent", "--prefer-offline"], { cwd: folder });
  await run("tar", ["-xzf", stdout.trim(), "-C", runtime, "--strip-components=1", "package/index.mjs"], {
    cwd: folder,
  });
  await copyFile(join(import.meta.dirname, "runtime-transport.cjs"), join(runtime, "rapid-client.node.js"));
  return runtime;
}

/** As Lambda's bootstrap starts Node. */
const nodeFlags = (memoryMb: number) => [
  "--expose-gc",
  "--max-http-header-size=81920",
  "--no-experimental-require-module",
  "--no-experimental-detect-module",
  `--max-semi-space-size=${Math.floor(memoryMb / 20)}`,
  `--max-old-space-size=${memoryMb - Math.floor(memoryMb / 10)}`,
];

/** One warm instance of a function: its package from `cdk.out`, run as on Lambda, one call at a time. */
export async function startLambda(view: FunctionView, { out, runtime, endpoint, credentials, output }) {
  const { name, Runtime, Handler, MemorySize, Timeout, Metadata, EphemeralStorage = { Size: 512 } } = view;
  if (Runtime !== `nodejs${Number.parseInt(process.versions.node, 10)}.x`) {
    throw new Error(`The template asks for ${Runtime}, and this is Node ${process.version}. See docs/contributing.md.`);
  }
  const layer = view.layer ? join(out, view.layer) : join(runtime, "no-layer");
  const layout = [join(out, Metadata["aws:asset:path"]), layer, runtime, dirname(dirname(process.execPath))];
  const namespace = process.getuid() === 0 ? ["--mount"] : ["--mount", "--map-root-user"];
  const sandbox = ["sh", join(import.meta.dirname, "sandbox.sh"), ...layout, String(EphemeralStorage.Size)];
  const node = ["/var/lang/bin/node", ...nodeFlags(MemorySize), "/var/runtime/index.mjs"];
  const child = spawn("unshare", [...namespace, ...sandbox, ...node], {
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    env: {
      PATH: "/var/lang/bin:/usr/local/bin:/usr/bin:/bin:/opt/bin",
      NODE_PATH: "/opt/nodejs/node24/node_modules:/opt/nodejs/node_modules:/var/runtime:/var/task",
      LANG: "en_US.UTF-8",
      TZ: ":UTC",
      _HANDLER: Handler,
      LAMBDA_TASK_ROOT: "/var/task",
      LAMBDA_RUNTIME_DIR: "/var/runtime",
      // The client reports a failed start here, and also logs it.
      AWS_LAMBDA_RUNTIME_API: new URL(endpoint).host,
      AWS_LAMBDA_FUNCTION_NAME: name,
      AWS_LAMBDA_FUNCTION_VERSION: "$LATEST",
      AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(MemorySize),
      AWS_LAMBDA_LOG_GROUP_NAME: view.LoggingConfig.LogGroup,
      AWS_LAMBDA_LOG_STREAM_NAME: randomUUID(),
      AWS_EXECUTION_ENV: `AWS_Lambda_${Runtime}`,
      AWS_REGION: REGION,
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      AWS_SESSION_TOKEN: credentials.sessionToken,
      ...view.environment,
      AWS_ENDPOINT_URL: endpoint,
      AWS_EC2_METADATA_DISABLED: "true",
      COMPSET_LOOPBACK_ONLY: "true",
    },
  });
  for (const stream of [child.stdout, child.stderr]) createInterface(stream).on("line", (line) => output.push(line));

  /** Processor time until it was ready and until its first reply, and its most memory. */
  const usage = { startMs: undefined, firstCallMs: undefined, peakMb: 0 };
  let waiting: PromiseWithResolvers<unknown> = Promise.withResolvers();
  child.on("message", ({ result = "null", error, cpuMs, peakMb }) => {
    if (usage.startMs) usage.firstCallMs ??= Math.round(cpuMs - usage.startMs);
    usage.startMs ??= Math.round(cpuMs);
    usage.peakMb = Math.round(peakMb);
    if (error) waiting.reject(new Error(error));
    else waiting.resolve(JSON.parse(result));
  });
  child.on("close", () =>
    waiting.reject(new Error(`${name} has ended.\n${output.slice(-20).join("\n").slice(-2000)}`)),
  );
  await waiting.promise;

  let turn: Promise<unknown> = Promise.resolve();
  return {
    ...view,
    credentials,
    usage,
    /** `laterMs` sets the function's clock ahead for this call. */
    invoke(event: unknown, laterMs = 0) {
      const call = turn.then(() => {
        waiting = Promise.withResolvers();
        child.send({ event, id: randomUUID(), timeoutMs: Timeout * 1000, laterMs });
        return waiting.promise;
      });
      turn = call.catch(() => {});
      return call;
    },
    close: () => child.kill(),
  };
}

export type Lambda = Awaited<ReturnType<typeof startLambda>>;
