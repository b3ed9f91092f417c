import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import type { Log, Queues } from "../../platform/platform.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import type { LocalSetup } from "./local-platform.ts";
import type { FromWorker, ToWorker } from "./worker-protocol.ts";

/** .ts when run from source, .js as built. */
const MODULE_EXTENSION = extname(import.meta.url);
const IDLE_MS = 30_000;
/** A worker that has grown past this is not kept warm. */
const KEEP_BELOW_MB = 400;
const HEAP_MB = Math.max(...Object.values(FUNCTIONS).map(({ memoryMb }) => memoryMb));

export interface WorkerPool {
  /** Rejects if the function throws, dies or runs out of time. */
  invoke<Result>(name: FunctionName, event: unknown, queues: Queues): Promise<Result>;
  stop(): Promise<void>;
}

interface Worker {
  child: ChildProcess;
  /** Gives the end of what the process wrote to standard error. */
  exited: Promise<string>;
  idleTimer?: NodeJS.Timeout;
}

type Done = Extract<FromWorker, { type: "done" }>;

function spawn(): Worker {
  const loader = MODULE_EXTENSION === ".ts" ? ["--import", import.meta.resolve?.("tsx") ?? "tsx"] : [];
  const child = fork(fileURLToPath(new URL(`worker${MODULE_EXTENSION}`, import.meta.url)), {
    // A larger young generation spares a build most of its collections.
    execArgv: [...loader, "--max-semi-space-size=32"],
    // The user's own options come last, so that their cap on memory wins.
    env: { ...process.env, NODE_OPTIONS: `--max-old-space-size=${HEAP_MB} ${process.env.NODE_OPTIONS ?? ""}` },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let lastWords = "";
  child.stderr?.on("data", (chunk) => {
    lastWords = (lastWords + chunk).slice(-2000);
  });
  child.on("error", (error) => {
    lastWords += error.message;
  });
  return { child, exited: new Promise((resolve) => child.once("close", () => resolve(lastWords))) };
}

/** Runs background functions in child processes, so that the API stays responsive and a crash stays contained. */
export function workerPool(setup: LocalSetup, log: Log): WorkerPool {
  const all = new Set<Worker>();
  const idle = new Set<Worker>();
  let isStopped = false;

  function retire(worker: Worker): void {
    clearTimeout(worker.idleTimer);
    idle.delete(worker);
    worker.child.kill("SIGKILL");
  }

  function take(): Worker {
    const worker = [...idle].pop() ?? spawn();
    clearTimeout(worker.idleTimer);
    idle.delete(worker);
    if (!all.has(worker)) worker.exited.then(() => all.delete(worker) && idle.delete(worker));
    all.add(worker);
    return worker;
  }

  function call({ child, exited }: Worker, name: FunctionName, event: unknown, queues: Queues): Promise<Done> {
    const tell = (message: ToWorker): unknown => child.connected && child.send(message);
    const answer = (number: number, work: Promise<void>): Promise<unknown> =>
      work.then(
        () => tell({ type: "answer", call: number }),
        (error) => tell({ type: "answer", call: number, error: String(error) }),
      );
    const { timeoutSeconds } = FUNCTIONS[name];
    let timer: NodeJS.Timeout;
    return new Promise<Done>((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`Timed out after ${timeoutSeconds} s.`)), timeoutSeconds * 1000);
      exited.then((lastWords) => reject(new Error(`The process ended. ${lastWords}`)));
      child.on("message", (message: FromWorker) => {
        if (message.type === "done") resolve(message);
        else if (message.type === "write") log.write(...message.args);
        else if (message.type === "count") log.count(...message.args);
        else if (message.type === "send") answer(message.call, queues.send(...message.args));
        else answer(message.call, queues.retryIn(...message.args));
      });
      tell({ type: "invoke", setup, name, event });
    }).finally(() => {
      clearTimeout(timer);
      child.removeAllListeners("message");
    });
  }

  return {
    async invoke<Result>(name: FunctionName, event: unknown, queues: Queues) {
      if (isStopped) throw new Error("The service is stopping.");
      const worker = take();
      const startedAt = performance.now();
      const { result, error, peakMemoryMb } = await call(worker, name, event, queues).catch((fault) => {
        retire(worker);
        throw fault;
      });
      log.write("info", "Invocation", { function: name, ms: Math.round(performance.now() - startedAt), peakMemoryMb });
      if (peakMemoryMb < KEEP_BELOW_MB) {
        idle.add(worker);
        worker.idleTimer = setTimeout(() => retire(worker), IDLE_MS).unref();
      } else {
        retire(worker);
      }
      if (error) throw new Error(error);
      return result as Result;
    },

    async stop() {
      isStopped = true;
      for (const worker of all) retire(worker);
      await Promise.all([...all].map(({ exited }) => exited));
    },
  };
}
