import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import type { Log, Queues } from "../../platform/platform.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import type { Done, FromWorker, ToWorker, WorkerSetup } from "./worker-protocol.ts";

/** .ts when run from source, .js as built. */
const MODULE_EXTENSION = extname(import.meta.url);
const HEAP_MB = Math.max(...Object.values(FUNCTIONS).map(({ memoryMb }) => memoryMb));

/** A child process that runs one function call at a time, as a Lambda instance does. */
export class WorkerProcess {
  /** Once it has loaded the functions that it was told of. */
  readonly ready: Promise<unknown>;
  /** With the end of what it wrote to standard error. */
  readonly exited: Promise<string>;
  readonly #child: ChildProcess;
  readonly #log: Log;
  #call?: { queues: Queues; resolve(done: Done): void; reject(error: Error): void };

  constructor(setup: WorkerSetup, log: Log, warm: FunctionName[]) {
    const loader = MODULE_EXTENSION === ".ts" ? ["--import", import.meta.resolve?.("tsx") ?? "tsx"] : [];
    const child = fork(fileURLToPath(new URL(`worker${MODULE_EXTENSION}`, import.meta.url)), {
      // A larger young generation spares a build most of its collections.
      execArgv: [...loader, "--max-semi-space-size=32"],
      // The user's own options come last, so that their cap on memory wins.
      env: { ...process.env, NODE_OPTIONS: `--max-old-space-size=${HEAP_MB} ${process.env.NODE_OPTIONS ?? ""}` },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.#child = child;
    this.#log = log;
    let lastWords = "";
    child.stderr?.on("data", (chunk) => {
      lastWords = (lastWords + chunk).slice(-2000);
    });
    child.on("error", (error) => {
      lastWords += error.message;
    });
    child.on("message", (message: FromWorker) => this.#receive(message));
    this.exited = new Promise((resolve) => child.once("close", () => resolve(lastWords)));
    this.exited.then(() => this.#call?.reject(new Error(`The process ended. ${lastWords}`)));
    this.ready = new Promise((resolve) => child.once("message", resolve));
    this.#tell({ type: "join", setup, warm });
  }

  /** Rejects if the process ends first. */
  call(name: FunctionName, event: unknown, queues: Queues): Promise<Done> {
    return new Promise((resolve, reject) => {
      this.#call = { queues, resolve, reject };
      if (!this.#child.connected) reject(new Error("The process has ended."));
      this.#tell({ type: "invoke", name, event });
    });
  }

  kill(): Promise<unknown> {
    this.#child.kill("SIGKILL");
    return this.exited;
  }

  #tell(message: ToWorker): void {
    if (this.#child.connected) this.#child.send(message);
  }

  #receive(message: FromWorker): void {
    const answer = (call: number, work?: Promise<void>): unknown =>
      work?.then(
        () => this.#tell({ type: "answer", call }),
        (error) => this.#tell({ type: "answer", call, error: String(error) }),
      );
    if (message.type === "done") this.#call?.resolve(message);
    else if (message.type === "write") this.#log.write(...message.args);
    else if (message.type === "count") this.#log.count(...message.args);
    else if (message.type === "send") answer(message.call, this.#call?.queues.send(...message.args));
    else if (message.type === "retryIn") answer(message.call, this.#call?.queues.retryIn(...message.args));
  }
}
