import type { Log, Queues } from "../../platform/platform.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import { WorkerProcess } from "./worker-process.ts";
import type { Done, WorkerSetup } from "./worker-protocol.ts";

const RESIZE_MS = 50;
const IDLE_MS = 45_000;

export interface PoolOptions {
  /** The functions that a worker loads before its first call. */
  warm?: FunctionName[];
  /** How many workers are kept even with nothing to do. */
  kept?: number;
  /** With this, calls take turns, and a worker is added only once every other has been held up for so long. */
  patienceMs?: number;
  /** The most workers. Calls of one kind get half of them, so that a flood of one leaves room for the others. */
  most?: number;
  /** A worker that has grown past this is not used again. */
  keepBelowMb?: number;
}

export interface Call {
  name: FunctionName;
  event: unknown;
  queues: Queues;
  kind?: string;
  /** Takes the call out of the line, or ends the process that works on it. By default the function's time-out does. */
  cutOff?: AbortSignal;
}

interface Pending extends Call {
  resolve(done: Done): void;
  reject(error: unknown): void;
}

interface Worker {
  process: WorkerProcess;
  isReady: boolean;
  call?: Pending;
  /** When it last took or finished a call. */
  since: number;
}

/** Runs functions in child processes, one call at a time in each, as Lambda does. A crash stays contained. */
export class WorkerPool {
  readonly #workers: Worker[] = [];
  readonly #waiting = new Set<Pending>();
  readonly #timer = setInterval(() => this.#resize(), RESIZE_MS).unref();
  readonly #setup: WorkerSetup;
  readonly #log: Log;
  readonly #options: Required<PoolOptions>;
  #isStopped = false;

  constructor(setup: WorkerSetup, log: Log, options: PoolOptions) {
    this.#setup = setup;
    this.#log = log;
    this.#options = { warm: [], kept: 0, patienceMs: 0, most: Infinity, keepBelowMb: Infinity, ...options };
    this.#resize();
  }

  /** Rejects if the function throws, dies or runs out of time. */
  async invoke<Result>(given: Call): Promise<{ result: Result; peakMemoryMb: number }> {
    if (this.#isStopped) throw new Error("The service is stopping.");
    const { cutOff = AbortSignal.timeout(1000 * FUNCTIONS[given.name].timeoutSeconds) } = given;
    const { result, error, peakMemoryMb } = await new Promise<Done>((resolve, reject) => {
      const call = { ...given, resolve, reject };
      cutOff.onabort = () => {
        reject(new Error("It timed out."));
        this.#waiting.delete(call);
        for (const worker of this.#workers.filter((one) => one.call === call)) this.#retire(worker);
      };
      this.#waiting.add(call);
      this.#dispatch();
      this.#resize();
    }).finally(() => {
      cutOff.onabort = null;
    });
    if (error) throw new Error(error);
    return { result: result as Result, peakMemoryMb };
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearInterval(this.#timer);
    this.#refuseWaiting("The service is stopping.");
    await Promise.all([...this.#workers].map((worker) => this.#retire(worker)));
  }

  #refuseWaiting(reason: string): void {
    for (const { reject } of this.#waiting) reject(new Error(reason));
    this.#waiting.clear();
  }

  #next(): Pending | undefined {
    for (const call of this.#waiting) {
      const alike = this.#workers.filter((worker) => worker.call && worker.call.kind === call.kind);
      if (alike.length < this.#options.most / 2) return call;
    }
  }

  /** The first workers are tried first, since they have the indexes open. */
  #dispatch(): void {
    for (const worker of this.#workers) {
      const call = worker.isReady && !worker.call && this.#next();
      if (call) this.#run(worker, call);
    }
  }

  async #run(worker: Worker, call: Pending): Promise<void> {
    this.#waiting.delete(call);
    Object.assign(worker, { call, since: performance.now() });
    const done = await worker.process.call(call.name, call.event, call.queues).catch(call.reject);
    if (!done || done.peakMemoryMb > this.#options.keepBelowMb) this.#retire(worker);
    if (done) call.resolve(done);
    Object.assign(worker, { call: undefined, since: performance.now() });
    this.#dispatch();
  }

  #resize(): void {
    const { kept, patienceMs, most } = this.#options;
    const [workers, now] = [this.#workers, performance.now()];
    const soonFree = workers.filter(({ call, since }) => !call || now - since < patienceMs).length;
    const wanted = !this.#next() ? 0 : patienceMs > 0 ? 1 : this.#waiting.size;
    if (workers.length < kept || (soonFree < wanted && workers.length < most)) this.#spawn();
    const last = workers.at(-1);
    if (last && workers.length > kept && !last.call && now - last.since > IDLE_MS) this.#retire(last);
  }

  #spawn(): void {
    const process = new WorkerProcess(this.#setup, this.#log, this.#options.warm);
    const worker: Worker = { process, isReady: false, since: performance.now() };
    this.#workers.push(worker);
    process.exited.then((lastWords) => {
      this.#retire(worker);
      if (worker.isReady) return;
      // Another would fail to start in the same way, so from now on only a call tries.
      this.#options.kept = 0;
      if (this.#workers.length === 0) this.#refuseWaiting(`A worker process could not start. ${lastWords}`);
    });
    process.ready.then(() => {
      worker.isReady = true;
      this.#dispatch();
    });
  }

  #retire(worker: Worker): Promise<unknown> {
    const at = this.#workers.indexOf(worker);
    if (at >= 0) this.#workers.splice(at, 1);
    return worker.process.kill();
  }
}
