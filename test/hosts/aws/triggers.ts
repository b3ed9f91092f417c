import { buffer } from "node:stream/consumers";
import {
  ChangeMessageVisibilityCommand,
  DeleteMessageCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
  SQSClient,
} from "@aws-sdk/client-sqs";
import { httpEvent } from "../../../lib/hosts/embedded/events.ts";
import type { Lambda } from "./lambda.ts";
import { listen, REGION } from "./tools.ts";

/** API Gateway's part: the template's routes, and events of payload format 2.0. */
export function startGateway(lambdas: Lambda[]) {
  const routes = lambdas.flatMap((lambda) =>
    lambda.routes.map((routeKey: string) => {
      const source = routeKey.replace(/[.$]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)");
      return { lambda, routeKey, pattern: new RegExp(`^${source}$`) };
    }),
  );
  return listen(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const asked = `${request.method} ${decodeURIComponent(url.pathname)}`;
    const { lambda, routeKey, pattern } =
      routes.find((route) => route.pattern.test(asked)) ?? routes.find((route) => route.routeKey === "$default");
    const body = await buffer(request);
    const event = httpEvent(request, url, { routeKey, pathParameters: pattern.exec(asked)?.groups }, body);
    // The gateway passes JSON on as text.
    const reply = await lambda.invoke({ ...event, body: String(body) || undefined, isBase64Encoded: false });
    response.writeHead(reply.statusCode, reply.headers).end(reply.body, reply.isBase64Encoded ? "base64" : "utf8");
  });
}

/** The event source mapping's part, which it plays with the function's own role. */
export async function queuePoller(lambda: Lambda, endpoint: string, ownerSqs: SQSClient) {
  const sqs = new SQSClient({ endpoint, region: REGION, credentials: lambda.credentials });
  const QueueUrl = lambda.queue.Ref;
  await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ["All"] }));

  /** Delivers a batch, and says whether there was one. `hurry` cuts the pause after a failure short. */
  return async ({ laterMs = 0, hurry = false }) => {
    const batch = { QueueUrl, MaxNumberOfMessages: lambda.mapping.BatchSize };
    const { Messages = [] } = await sqs.send(
      new ReceiveMessageCommand({ ...batch, MessageSystemAttributeNames: ["All"] }),
    );
    if (Messages.length === 0) return false;
    const Records = Messages.map(({ MessageId, ReceiptHandle, Body, Attributes }) => ({
      messageId: MessageId,
      receiptHandle: ReceiptHandle,
      body: Body,
      attributes: Attributes,
      eventSource: "aws:sqs",
      eventSourceARN: lambda.queue.Arn,
    }));
    const { batchItemFailures } = await lambda.invoke({ Records }, laterMs);
    for (const { MessageId, ReceiptHandle } of Messages) {
      if (!batchItemFailures.some(({ itemIdentifier }) => itemIdentifier === MessageId)) {
        await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
      } else if (hurry) {
        await ownerSqs.send(new ChangeMessageVisibilityCommand({ QueueUrl, ReceiptHandle, VisibilityTimeout: 0 }));
      }
    }
    return true;
  };
}
