import type { Log, Queues } from "../../platform/platform.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import { WorkerProcess } from "./worker-process.ts";
import type { Done, WorkerSetup } from "./worker-protocol.ts";

const IDLE_MS = 30_000;
/** A worker that has grown past this is not kept warm. */
const KEEP_BELOW_MB = 400;

export interface WorkerPool {
  /** Rejects if the function throws, dies or runs out of time. */
  invoke<Result>(name: FunctionName, event: unknown, queues: Queues): Promise<Result>;
  stop(): Promise<void>;
}

/** Runs background functions in child processes, so that the API stays responsive and a crash stays contained. */
export function workerPool(setup: WorkerSetup, log: Log): WorkerPool {
  const all = new Set<WorkerProcess>();
  /** Each with the timer that retires it. */
  const idle = new Map<WorkerProcess, NodeJS.Timeout>();
  let isStopped = false;

  function wake(worker: WorkerProcess): WorkerProcess {
    clearTimeout(idle.get(worker));
    idle.delete(worker);
    return worker;
  }

  const retire = (worker: WorkerProcess): Promise<void> => wake(worker).kill();

  function spawn(): WorkerProcess {
    const worker = new WorkerProcess(setup, log);
    all.add(worker);
    worker.exited.then(() => all.delete(wake(worker)));
    return worker;
  }

  return {
    async invoke<Result>(name: FunctionName, event: unknown, queues: Queues) {
      if (isStopped) throw new Error("The service is stopping.");
      const worker = wake([...idle.keys()].pop() ?? spawn());
      const { timeoutSeconds } = FUNCTIONS[name];
      const startedAt = performance.now();
      const { result, error, peakMemoryMb } = await new Promise<Done>((resolve, reject) => {
        const timer = setTimeout(() => {
          reject(new Error(`Timed out after ${timeoutSeconds} s.`));
          retire(worker);
        }, timeoutSeconds * 1000);
        worker
          .call(name, event, queues)
          .then(resolve, reject)
          .finally(() => clearTimeout(timer));
      });
      log.write("info", "Invocation", { function: name, ms: Math.round(performance.now() - startedAt), peakMemoryMb });
      if (peakMemoryMb < KEEP_BELOW_MB) idle.set(worker, setTimeout(() => retire(worker), IDLE_MS).unref());
      else retire(worker);
      if (error) throw new Error(error);
      return result as Result;
    },

    async stop() {
      isStopped = true;
      await Promise.all([...all].map(retire));
    },
  };
}
