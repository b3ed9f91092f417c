import type { IncomingMessage } from "node:http";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import type { HttpReply } from "../../api/replies.ts";
import { routeKey } from "../../api/route.ts";
import { FALLBACK_FUNCTION, ROUTES } from "../../api/routes.ts";
import { CompsetError, InputError, LimitError } from "../../core/errors.ts";
import { AWS_LIMITS } from "../../platform/aws-limits.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import { httpEvent, type RouteMatch } from "./events.ts";

class TimeoutError extends CompsetError {
  override readonly name = "TimeoutError";
  readonly status = 503;
  readonly code = "timeout";
}

// As in API Gateway, a fixed part of a path beats a parameter.
const PATTERNS = ROUTES.map((route) => ({
  route,
  pattern: new RegExp(`^${route.path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
})).sort((a, b) => a.route.path.split("{").length - b.route.path.split("{").length);

export function matchRoute(method: string | undefined, path: string): { name: FunctionName; match: RouteMatch } {
  for (const { route, pattern } of PATTERNS) {
    const found = route.method === method && pattern.exec(path);
    if (!found) continue;
    try {
      const parameters = Object.entries(found.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
      return {
        name: route.function,
        match: { routeKey: routeKey(route), pathParameters: Object.fromEntries(parameters) },
      };
    } catch (cause) {
      throw new InputError("The path holds a faulty percent-escape.", {}, { cause });
    }
  }
  return { name: FALLBACK_FUNCTION, match: { routeKey: "$default" } };
}

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Read to the end even past the limit: a client that is still sending would miss the refusal.
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= AWS_LIMITS.payloadBytes) chunks.push(chunk);
  }
  if (size > AWS_LIMITS.payloadBytes) throw new LimitError("The request is larger than the API takes.");
  return Buffer.concat(chunks);
}

export interface Api {
  /** `cutOff` tells that the time is up, and the work is to stop. */
  invoke(name: FunctionName, event: APIGatewayProxyEventV2, cutOff: AbortSignal): Promise<HttpReply>;
  /** In the place of the functions' own. */
  timeoutSeconds?: number;
}

/** Does what API Gateway does: turns a request into an event for the function that serves its route. */
export async function callApi(request: IncomingMessage, url: URL, api: Api): Promise<HttpReply> {
  const { name, match } = matchRoute(request.method, url.pathname);
  const event = httpEvent(request, url, match, await readBody(request));
  const { timeoutSeconds = FUNCTIONS[name].timeoutSeconds } = api;
  const cutOff = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const reply = await new Promise<HttpReply>((resolve, reject) => {
    timer = setTimeout(() => {
      reject(new TimeoutError(`No answer within ${timeoutSeconds} s. Ask for less at a time.`));
      cutOff.abort();
    }, timeoutSeconds * 1000);
    api.invoke(name, event, cutOff.signal).then(resolve, reject);
  }).finally(() => clearTimeout(timer));
  const mayBeTooLarge = (reply.body?.length ?? 0) > AWS_LIMITS.payloadBytes / 6;
  if (mayBeTooLarge && Buffer.byteLength(JSON.stringify(reply)) > AWS_LIMITS.payloadBytes) {
    throw new Error("The reply is larger than Lambda allows.");
  }
  return reply;
}
