import { createMcpHandler } from "@modelcontextprotocol/server";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { CompsetError } from "../../core/errors.ts";
import { describeError } from "../../platform/invocation.ts";
import type { Platform } from "../../platform/platform.ts";
import { ForbiddenError } from "../authenticate.ts";
import type { RequestContext } from "../http-function.ts";
import { MAX_BODY_BYTES } from "../limits.ts";
import { HEADERS, type HttpReply, problemOf } from "../replies.ts";
import { type CallRoute, mcpServer } from "./server.ts";

/** Answers one request of the Model Context Protocol, by calling the routes' handlers in this function. */
export async function answerMcp(
  { headers, body = "", isBase64Encoded, requestContext }: APIGatewayProxyEventV2,
  { platform, caller, awsRequestId }: RequestContext<Platform>,
): Promise<HttpReply> {
  const appUrl = platform.settings.publicUrl;
  const ownHosts = [new URL(appUrl).host, headers.host];
  if (headers.origin !== undefined && !ownHosts.includes(URL.parse(headers.origin)?.host ?? "")) {
    throw new ForbiddenError("Other sites' pages may not call this service.");
  }

  const call: CallRoute = (route, { query, body, ...params }) => {
    const request = { params, query: route.query?.parse(query) ?? {}, body: route.body?.parse(body), caller };
    return route.handle(request, platform);
  };
  const server = () =>
    mcpServer({
      appUrl,
      connected: (work) => work(call),
      problemOf(error) {
        if (!(error instanceof CompsetError)) platform.log.write("error", "A tool failed", describeError(error));
        return problemOf(error, awsRequestId);
      },
    });
  // A subscription is a stream without end, which a function cannot send.
  const options = {
    responseMode: "json",
    maxSubscriptions: 0,
    maxRequestBodySize: MAX_BODY_BYTES,
    logger: {},
  } as const;
  const { method } = requestContext.http;
  const response = await createMcpHandler(server, options).fetch(
    new Request(`${appUrl}/v1/mcp`, {
      method,
      headers: headers as Record<string, string>,
      body: method === "POST" ? Buffer.from(body, isBase64Encoded ? "base64" : "utf8") : undefined,
    }),
  );
  return {
    statusCode: response.status,
    headers: { ...HEADERS, "content-type": response.headers.get("content-type") ?? "text/plain" },
    body: await response.text(),
  };
}
