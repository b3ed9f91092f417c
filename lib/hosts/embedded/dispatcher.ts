import { availableParallelism } from "node:os";
import type { SQSBatchResponse } from "aws-lambda";
import { AWS_LIMITS } from "../../platform/aws-limits.ts";
import { describeError } from "../../platform/invocation.ts";
import type { Log, Queues } from "../../platform/platform.ts";
import { QUEUES, type QueueName } from "../../platform/queues.ts";
import { consumerOf, FUNCTIONS } from "../topology/functions.ts";
import { sqsEvent } from "./events.ts";
import type { Message, MessageStore } from "./message-store.ts";
import type { WorkerPool } from "./worker-pool.ts";

const POLL_MS = 100;
/** SQS would wait out the visibility time-out. Here a dead function is known at once. */
const RETRY_AFTER_CRASH_MS = 1000;

const COMPUTING: QueueName[] = ["uploads", "parts", "builds", "job-parts"];

/** A second process on one core would only slow work that computes. Other work waits on the network, or is long. */
function roomIn(queue: QueueName): number {
  const { concurrency = 2 } = FUNCTIONS[consumerOf(queue)];
  // Somebody waits for each job, so a quick one must not queue behind long ones.
  if (queue === "jobs") return concurrency;
  return Math.min(concurrency, Math.max(COMPUTING.includes(queue) ? 1 : 2, availableParallelism()));
}

/** Hands each queue's messages to its function, with SQS's retries and dead letters and Lambda's hop limit. */
export function startDispatcher(store: MessageStore, workers: WorkerPool, log: Log): { stop(): Promise<void> } {
  const running = new Map<Message, Promise<void>>();
  let isStopping = false;

  async function deliver(message: Message): Promise<void> {
    const { queue } = message;
    const name = consumerOf(queue);
    const chain = { ...message.chain, [name]: (message.chain[name] ?? 0) + 1 };
    const isLooping = !FUNCTIONS[name].requeuesItself && (chain[name] ?? 0) > AWS_LIMITS.hops;
    if (isLooping || message.receives >= QUEUES[queue].attempts) {
      log.write("error", "A message went to the dead-letter queue", { queue, messageId: message.id, isLooping });
      return store.update(message, { isDead: true });
    }

    await store.update(message, { receives: message.receives + 1 });
    let retryMs = RETRY_AFTER_CRASH_MS;
    const queues: Queues = {
      send: (to, bodies, options) => store.send(to, bodies, options?.delaySeconds, chain),
      async retryIn(_queue, _receipt, seconds) {
        retryMs = seconds * 1000;
      },
    };
    try {
      const [event, startedAt] = [sqsEvent(queue, message), performance.now()];
      const { result, peakMemoryMb } = await workers.invoke<SQSBatchResponse>({ name, event, queues });
      log.write("info", "Invocation", { function: name, ms: Math.round(performance.now() - startedAt), peakMemoryMb });
      if (result.batchItemFailures.length === 0) return await store.remove(message);
    } catch (error) {
      // Being stopped on purpose costs a message no attempt.
      if (isStopping) return store.update(message, { receives: message.receives - 1 });
      log.write("error", "A function died", { function: name, messageId: message.id, ...describeError(error) });
    }
    await store.update(message, { visibleAt: Date.now() + retryMs });
  }

  function dispatch(): void {
    for (const message of isStopping ? [] : store.all()) {
      if (message.isDead || message.visibleAt > Date.now() || running.has(message)) continue;
      if ([...running.keys()].filter(({ queue }) => queue === message.queue).length >= roomIn(message.queue)) continue;
      const delivery = deliver(message).catch((error) => {
        message.visibleAt = Date.now() + RETRY_AFTER_CRASH_MS;
        log.write("error", "The queue could not be written", describeError(error));
      });
      running.set(
        message,
        delivery.finally(() => {
          running.delete(message);
          dispatch();
        }),
      );
    }
  }

  store.on("sent", dispatch);
  const timer = setInterval(dispatch, POLL_MS);
  dispatch();
  return {
    async stop() {
      isStopping = true;
      clearInterval(timer);
      await workers.stop();
      await Promise.all(running.values());
    },
  };
}
