import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import { describeError, type ReadyContext } from "./invocation.ts";
import type { Platform } from "./platform.ts";
import { QUEUES, type QueueName } from "./queues.ts";

export interface Delivery {
  /** The same for each redelivery of one message. */
  messageId: string;
  /** From 1. */
  attempt: number;
  /** If this attempt throws, the message goes to the dead-letter queue. */
  isLastAttempt: boolean;
  /** When the function will be stopped, by the platform's clock. */
  deadline: number;
}

/** Throwing asks for a retry, so a consumer records bad input itself and returns. */
export type Consumer<Message> = (message: Message, platform: Platform, delivery: Delivery) => Promise<void>;

const retrySeconds = (attempt: number): number => Math.min(2 * 4 ** (attempt - 1), 900);

/** Runs a consumer on each record of an SQS event, and reports failures by record. */
export function consume<Message>(
  queue: QueueName,
  consumer: Consumer<Message>,
): (event: SQSEvent, context: ReadyContext<Platform>) => Promise<SQSBatchResponse> {
  async function succeeds(record: SQSRecord, context: ReadyContext<Platform>): Promise<boolean> {
    const { platform } = context;
    const { messageId } = record;
    const attempt = Number(record.attributes.ApproximateReceiveCount);
    const deadline = platform.clock.now() + context.getRemainingTimeInMillis();
    try {
      const isLastAttempt = attempt >= QUEUES[queue].attempts;
      await consumer(JSON.parse(record.body), platform, { messageId, attempt, isLastAttempt, deadline });
      return true;
    } catch (error) {
      platform.log.write("error", "A message failed", { queue, messageId, attempt, ...describeError(error) });
      // Should this fail too, the visibility time-out still brings the message back.
      await platform.queues.retryIn(queue, record.receiptHandle, retrySeconds(attempt)).catch(() => {});
      return false;
    }
  }

  return async (event, context) => {
    const batchItemFailures: SQSBatchResponse["batchItemFailures"] = [];
    for (const record of event.Records) {
      if (!(await succeeds(record, context))) batchItemFailures.push({ itemIdentifier: record.messageId });
    }
    return { batchItemFailures };
  };
}
