import { STATUS_CODES } from "node:http";
import { gzipSync } from "node:zlib";
import type { APIGatewayProxyStructuredResultV2 } from "aws-lambda";
import { CompsetError, LimitError } from "../core/errors.ts";
import { MAX_REPLY_BYTES } from "./limits.ts";
import type { Problem } from "./schemas.ts";

export type HttpReply = APIGatewayProxyStructuredResultV2 & { statusCode: number; headers: Record<string, string> };

export const HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

export function jsonReply(statusCode: number, value: unknown): HttpReply {
  if (statusCode === 204) return { statusCode, headers: { ...HEADERS } };
  const body = JSON.stringify(value);
  if (Buffer.byteLength(body) > MAX_REPLY_BYTES) {
    throw new LimitError(`The answer is larger than ${MAX_REPLY_BYTES / 1e6} MB. Ask for fewer entries.`);
  }
  return { statusCode, headers: { ...HEADERS, "content-type": "application/json" }, body };
}

/** Less than this crosses a network in its first round trip anyway. */
const COMPRESS_FROM_CHARACTERS = 14_000;

const acceptsGzip = (header = ""): boolean =>
  header.split(",").some((entry) => /^\s*gzip\s*(;\s*q=(1|0\.0*[1-9]).*)?$/i.test(entry));

/** API Gateway's HTTP APIs compress nothing, and CloudFront only what it may cache. */
export function compressed(reply: HttpReply, acceptEncoding?: string): HttpReply {
  const { body = "", headers } = reply;
  if (body.length < COMPRESS_FROM_CHARACTERS || reply.isBase64Encoded || !acceptsGzip(acceptEncoding)) return reply;
  return {
    ...reply,
    headers: { ...headers, "content-encoding": "gzip", vary: "accept-encoding" },
    body: gzipSync(body, { level: 1 }).toString("base64"),
    isBase64Encoded: true,
  };
}

/** The one place that decides which errors a caller may see. */
export function problemOf(error: unknown, requestId: string): Problem {
  const { status, code, message, details } =
    error instanceof CompsetError
      ? error
      : {
          status: 500,
          code: "internal",
          message: `Something went wrong. The log has it under ${requestId}.`,
          details: {},
        };
  const title = STATUS_CODES[status] ?? "Error";
  return { ...details, type: "about:blank", title, status, detail: message, code, requestId };
}

export function problemReply(error: unknown, requestId: string): HttpReply {
  const problem = problemOf(error, requestId);
  return {
    statusCode: problem.status,
    headers: {
      ...HEADERS,
      "content-type": "application/problem+json",
      ...(problem.status === 401 && { "www-authenticate": "Bearer" }),
    },
    body: JSON.stringify(problem),
  };
}
