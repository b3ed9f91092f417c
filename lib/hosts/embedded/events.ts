import { createHash, randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { APIGatewayProxyEventV2, SQSEvent } from "aws-lambda";
import type { QueueName } from "../../platform/queues.ts";

// Events in the shapes that AWS gives them.

const ACCOUNT = "000000000000";

export function sqsEvent(
  queue: QueueName,
  message: { id: string; body: string; receives: number; sentAt: number },
): SQSEvent {
  return {
    Records: [
      {
        messageId: message.id,
        receiptHandle: message.id,
        body: message.body,
        md5OfBody: createHash("md5").update(message.body).digest("hex"),
        attributes: {
          ApproximateReceiveCount: String(message.receives),
          SentTimestamp: String(message.sentAt),
          ApproximateFirstReceiveTimestamp: String(message.sentAt),
          SenderId: ACCOUNT,
        },
        messageAttributes: {},
        eventSource: "aws:sqs",
        eventSourceARN: `arn:aws:sqs:local:${ACCOUNT}:${queue}`,
        awsRegion: "local",
      },
    ],
  };
}

export function objectCreatedEvent(key: string, size: number): unknown {
  const encodedKey = key.split("/").map(encodeURIComponent).join("/").replaceAll("%20", "+");
  const s3 = { s3SchemaVersion: "1.0", bucket: { name: "uploads" }, object: { key: encodedKey, size } };
  return { Records: [{ eventVersion: "2.1", eventSource: "aws:s3", eventName: "ObjectCreated:Put", s3 }] };
}

export interface RouteMatch {
  routeKey: string;
  pathParameters?: Record<string, string>;
}

export function httpEvent(
  request: Pick<IncomingMessage, "method" | "headers">,
  url: URL,
  match: RouteMatch,
  body: Buffer,
): APIGatewayProxyEventV2 {
  const headers = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name, String(value)]));
  const now = new Date();
  return {
    version: "2.0",
    ...match,
    rawPath: url.pathname,
    rawQueryString: url.search.slice(1),
    headers,
    ...(body.length > 0 && { body: body.toString("base64") }),
    isBase64Encoded: body.length > 0,
    requestContext: {
      accountId: ACCOUNT,
      apiId: "local",
      domainName: url.host,
      domainPrefix: "local",
      requestId: randomUUID(),
      routeKey: match.routeKey,
      stage: "$default",
      time: now.toISOString(),
      timeEpoch: now.getTime(),
      http: {
        method: request.method ?? "GET",
        path: url.pathname,
        protocol: "HTTP/1.1",
        sourceIp: "127.0.0.1",
        userAgent: headers["user-agent"] ?? "",
      },
    },
  };
}
