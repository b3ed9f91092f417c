import { Worker } from "node:worker_threads";
import { type Invoke, invoker, loadHandler } from "./invoker.ts";
import { localPlatform } from "./local-platform.ts";
import type { FromWorker, ToWorker, WorkerSetup } from "./worker-protocol.ts";

// The child's side of a WorkerProcess.

const awaited = new Map<number, (error?: string) => void>();
let calls = 0;
let invoke: Invoke;

const tell = (message: FromWorker): unknown => process.send?.(message);

function ask(message: (call: number) => FromWorker): Promise<void> {
  return new Promise((resolve, reject) => {
    awaited.set(++calls, (error) => (error ? reject(new Error(error)) : resolve()));
    tell(message(calls));
  });
}

function join(setup: WorkerSetup): Invoke {
  return invoker(
    localPlatform(setup, {
      queues: {
        send: (...args) => ask((call) => ({ type: "send", call, args })),
        retryIn: (...args) => ask((call) => ({ type: "retryIn", call, args })),
      },
      log: { write: (...args) => tell({ type: "write", args }), count: (...args) => tell({ type: "count", args }) },
      tokens: { current: async () => setup.tokens ?? [] },
    }),
  );
}

process.on("message", async (message: ToWorker) => {
  if (message.type === "answer") {
    awaited.get(message.call)?.(message.error);
    awaited.delete(message.call);
    return;
  }
  if (message.type === "join") {
    invoke = join(message.setup);
    await Promise.all(message.warm.map(loadHandler));
    tell({ type: "ready" });
    return;
  }
  const outcome = await invoke(message.name, message.event).then(
    (result) => ({ result }),
    (error) => ({ error: String(error?.stack ?? error) }),
  );
  tell({ type: "done", ...outcome, peakMemoryMb: Math.round(process.resourceUsage().maxRSS / 1024) });
});

process.on("disconnect", () => process.exit());
// A long computation would not hear that the service has been killed, so a thread looks out for it.
const LOOKOUT = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, "SIGKILL"), 200)`;
new Worker(LOOKOUT, { eval: true, execArgv: [] }).unref();
// Ctrl-C reaches the whole process group. The service stops its workers itself, and keeps their messages.
process.on("SIGINT", () => {});
