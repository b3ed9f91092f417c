import type { APIGatewayProxyEventV2 } from "aws-lambda";
import type { HttpReply } from "../../api/replies.ts";
import type { Log, Queues } from "../../platform/platform.ts";
import { FUNCTION_NAMES, FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import { WorkerProcess } from "./worker-process.ts";
import type { WorkerSetup } from "./worker-protocol.ts";

/** When every worker has been on its request for this long, another is started. */
const SLOW_MS = 100;
const MAX_WORKERS = 16;
/** So that a flood of one slow question leaves workers for the others. */
const MAX_FOR_ONE_ROUTE = MAX_WORKERS / 2;
/** Each holds its own copy of the indexes that it has opened, so spare ones end. */
const IDLE_MS = 60_000;

const HTTP_FUNCTIONS = FUNCTION_NAMES.filter((name) => "http" in FUNCTIONS[name].trigger);

interface Request {
  name: FunctionName;
  event: APIGatewayProxyEventV2;
  resolve(reply: HttpReply): void;
  reject(error: unknown): void;
}

interface Worker {
  process: WorkerProcess;
  isReady: boolean;
  request?: Request;
  /** When it last took or finished a request. */
  since: number;
}

/**
 * Answers requests in child processes, one at a time in each, as Lambda does. Quick requests take turns on the first
 * workers, whose indexes are open. A slow one keeps its worker to itself, and the pool grows.
 */
export class RequestPool {
  readonly #workers: Worker[] = [];
  readonly #waiting = new Set<Request>();
  readonly #timer = setInterval(() => this.#resize(), SLOW_MS / 2).unref();
  readonly #setup: WorkerSetup;
  readonly #log: Log;
  readonly #queues: Queues;
  /** How many workers are kept even with nothing to do. */
  #kept: number;

  constructor(setup: WorkerSetup, { log, queues }: { log: Log; queues: Queues }, kept: number) {
    this.#setup = setup;
    this.#log = log;
    this.#queues = queues;
    this.#kept = kept;
    this.#resize();
  }

  /** `cutOff` takes the request out of the queue, or ends the process that works on it. */
  invoke(name: FunctionName, event: APIGatewayProxyEventV2, cutOff: AbortSignal): Promise<HttpReply> {
    return new Promise((resolve, reject) => {
      const request = { name, event, resolve, reject };
      cutOff.addEventListener("abort", () => {
        this.#waiting.delete(request);
        const worker = this.#workers.find((one) => one.request === request);
        if (worker) this.#retire(worker);
      });
      this.#waiting.add(request);
      if (this.#workers.length === 0) this.#resize();
      this.#dispatch();
    });
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#kept = 0;
    this.#refuseWaiting("The service is stopping.");
    await Promise.all([...this.#workers].map((worker) => this.#retire(worker)));
  }

  #refuseWaiting(reason: string): void {
    for (const { reject } of this.#waiting) reject(new Error(reason));
    this.#waiting.clear();
  }

  #next(): Request | undefined {
    for (const request of this.#waiting) {
      const alike = this.#workers.filter((worker) => worker.request?.event.routeKey === request.event.routeKey);
      if (alike.length < MAX_FOR_ONE_ROUTE) return request;
    }
  }

  #dispatch(): void {
    for (const worker of this.#workers) {
      const request = worker.isReady && !worker.request && this.#next();
      if (request) this.#run(worker, request);
    }
  }

  async #run(worker: Worker, request: Request): Promise<void> {
    this.#waiting.delete(request);
    Object.assign(worker, { request, since: performance.now() });
    try {
      const { result, error } = await worker.process.call(request.name, request.event, this.#queues);
      if (error) request.reject(new Error(error));
      else request.resolve(result as HttpReply);
    } catch (error) {
      request.reject(error);
      this.#retire(worker);
    }
    Object.assign(worker, { request: undefined, since: performance.now() });
    this.#dispatch();
  }

  #resize(): void {
    const workers = this.#workers;
    const now = performance.now();
    const areAllHeld = workers.every(({ request, since }) => request && now - since > SLOW_MS);
    const isShort = areAllHeld && workers.length < MAX_WORKERS && this.#next();
    if (workers.length < this.#kept || isShort) this.#spawn();
    const last = workers.at(-1);
    if (last && workers.length > this.#kept && !last.request && now - last.since > IDLE_MS) this.#retire(last);
  }

  #spawn(): void {
    const process = new WorkerProcess(this.#setup, this.#log, HTTP_FUNCTIONS);
    const worker: Worker = { process, isReady: false, since: performance.now() };
    this.#workers.push(worker);
    process.exited.then(() => {
      this.#retire(worker);
      if (worker.isReady) return;
      // Another would fail to start in the same way, so from now on only a request tries.
      this.#kept = 0;
      if (this.#workers.length === 0) this.#refuseWaiting("A worker process could not start.");
    });
    process.ready.then(() => {
      worker.isReady = true;
      this.#dispatch();
    });
  }

  #retire(worker: Worker): Promise<void> {
    const at = this.#workers.indexOf(worker);
    if (at >= 0) this.#workers.splice(at, 1);
    return worker.process.kill();
  }
}
