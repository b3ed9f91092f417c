import type { IncomingMessage } from "node:http";
import type { HttpReply } from "../../api/replies.ts";
import { routeKey } from "../../api/route.ts";
import { FALLBACK_FUNCTION, ROUTES } from "../../api/routes.ts";
import { CompsetError, InputError, LimitError } from "../../core/errors.ts";
import { AWS_LIMITS } from "../../platform/aws-limits.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import { httpEvent, type RouteMatch } from "./events.ts";
import type { Invoke } from "./invoker.ts";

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

/** API Gateway's stand-in: turns a request into an event for the function that serves its route. */
export async function callApi(request: IncomingMessage, url: URL, invoke: Invoke): Promise<HttpReply> {
  const { name, match } = matchRoute(request.method, url.pathname);
  const event = httpEvent(request, url, match, await readBody(request));
  const { timeoutSeconds } = FUNCTIONS[name];
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new TimeoutError(`No answer within ${timeoutSeconds} s.`)), timeoutSeconds * 1000);
  });
  const reply = await Promise.race([invoke<HttpReply>(name, event), timeout]).finally(() => clearTimeout(timer));
  const mayBeTooLarge = (reply.body?.length ?? 0) > AWS_LIMITS.payloadBytes / 6;
  if (mayBeTooLarge && Buffer.byteLength(JSON.stringify(reply)) > AWS_LIMITS.payloadBytes) {
    throw new Error("The reply is larger than Lambda allows.");
  }
  return reply;
}
