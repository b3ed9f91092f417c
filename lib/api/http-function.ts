import type { MiddlewareObj } from "@middy/core";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { NotFoundError } from "../core/errors.ts";
import { describeError, type Handler, lambda, type ReadyContext } from "../platform/invocation.ts";
import type { ReadingPlatform } from "../platform/platform.ts";
import { authenticate, ForbiddenError } from "./authenticate.ts";
import { withLongQueries } from "./long-queries.ts";
import { compressed, type HttpReply, jsonReply, problemReply } from "./replies.ts";
import { type Caller, type Route, routeKey, successStatus } from "./route.ts";
import { validateRequest } from "./validate.ts";
import { withoutRecipients } from "./watches/recipients.ts";

type HttpContext<P> = ReadyContext<P> & { caller?: Caller; startedAt?: number };
type HttpMiddleware = MiddlewareObj<APIGatewayProxyEventV2, HttpReply, Error, HttpContext<ReadingPlatform>>;

const identifyCaller: HttpMiddleware = {
  async before({ event, context }) {
    context.caller = await authenticate(event, context.platform);
  },
};

const answerWithProblems: HttpMiddleware = {
  onError(request) {
    request.response = problemReply(request.error, request.context.awsRequestId);
  },
};

/** One line for each request, with its caller. Headers, queries and bodies stay out: they may hold secrets. */
const logRequest: HttpMiddleware["after"] = ({ event, context, response, error }) => {
  const status = response?.statusCode ?? 500;
  if (response) response.headers["x-request-id"] = context.awsRequestId;
  context.platform.log.write(status >= 500 ? "error" : "info", "Request", {
    route: event.routeKey,
    path: event.rawPath,
    status,
    caller: context.caller?.name,
    ms: Math.round(performance.now() - (context.startedAt ?? 0)),
    ...(status >= 500 && describeError(error)),
  });
};

const accessLog: HttpMiddleware = {
  before({ context }) {
    context.startedAt = performance.now();
  },
  after: logRequest,
  onError: logRequest,
};

export type RequestContext<P> = ReadyContext<P> & { caller: Caller };

/** A function behind API Gateway. `answer` is reached only with a valid token. */
export function gatewayFunction<P extends ReadingPlatform>(
  onAws: () => P,
  answer: (event: APIGatewayProxyEventV2, context: RequestContext<P>) => Promise<HttpReply>,
): Handler<APIGatewayProxyEventV2, HttpReply, P> {
  const chain = lambda<APIGatewayProxyEventV2, HttpReply, P>(onAws);
  chain.use([accessLog, answerWithProblems, identifyCaller]);
  return chain.handler(async (event: APIGatewayProxyEventV2, context: HttpContext<P>) =>
    compressed(await answer(event, context as RequestContext<P>), event.headers["accept-encoding"]),
  );
}

/** A function that serves routes. */
export function httpFunction<P extends ReadingPlatform>(
  onAws: () => P,
  routes: readonly Route<P>[],
): Handler<APIGatewayProxyEventV2, HttpReply, P> {
  const byKey = new Map(withLongQueries(routes).map((route) => [routeKey(route), route]));
  return gatewayFunction(onAws, async (event, { caller, platform }) => {
    const route = byKey.get(event.routeKey);
    if (!route) throw new NotFoundError("The API has no such route. GET /v1/openapi.json lists them.");
    if (route.access === "admin" && caller.role !== "admin") throw new ForbiddenError("This needs the admin token.");
    const reply = await route.handle({ ...validateRequest(route, event), caller }, platform);
    const shown = caller.role !== "admin" && route.tag === "Watches" ? withoutRecipients(reply) : reply;
    return jsonReply(successStatus(route), shown);
  });
}
