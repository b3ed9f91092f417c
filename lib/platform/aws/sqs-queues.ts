import { ChangeMessageVisibilityCommand, SendMessageBatchCommand, SQSClient } from "@aws-sdk/client-sqs";
import type { Queues } from "../platform.ts";
import type { QueueName } from "../queues.ts";
import { clientConfig } from "./client-config.ts";

const MESSAGES_PER_BATCH = 10;

export function sqsQueues(urls: Record<QueueName, string>): Queues {
  const client = new SQSClient(clientConfig);
  return {
    async send(queue, messages, { delaySeconds = 0 } = {}) {
      for (let start = 0; start < messages.length; start += MESSAGES_PER_BATCH) {
        const Entries = messages.slice(start, start + MESSAGES_PER_BATCH).map((message, index) => ({
          Id: String(index),
          MessageBody: JSON.stringify(message),
          DelaySeconds: Math.ceil(delaySeconds),
        }));
        const { Failed } = await client.send(new SendMessageBatchCommand({ QueueUrl: urls[queue], Entries }));
        // SQS answers 200 even when single entries fail.
        if (Failed?.length) throw new Error(`SQS refused a message for ${queue}: ${Failed[0].Code}`);
      }
    },

    async retryIn(queue, ReceiptHandle, VisibilityTimeout) {
      await client.send(
        new ChangeMessageVisibilityCommand({ QueueUrl: urls[queue], ReceiptHandle, VisibilityTimeout }),
      );
    },
  };
}
