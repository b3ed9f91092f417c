import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { ForbiddenError } from "../../api/authenticate.ts";
import { type HttpReply, problemReply } from "../../api/replies.ts";
import { CompsetError, ConflictError, InputError, NotFoundError } from "../../core/errors.ts";
import { describeError } from "../../platform/invocation.ts";
import type { Log } from "../../platform/platform.ts";
import { type Buckets, transferFile } from "./file-transfers.ts";
import { type Api, callApi } from "./gateway.ts";
import { LINKS_PATH } from "./signed-links.ts";
import { serveWebFile } from "./web-files.ts";

export const DRAIN_MS = 5000;

/** The request was not acted on, so a client may repeat it elsewhere. */
class UnavailableError extends CompsetError {
  override readonly name = "UnavailableError";
  readonly status = 503;
  readonly code = "unavailable";
}

export interface Backends {
  api: Api;
  buckets: Buckets;
  webFolder: string;
}

/** Keeps out other sites' pages: by origin, and by host for those that point their own name at 127.0.0.1. */
function ownAddress({ headers, url = "/" }: IncomingMessage, port: number): URL {
  const host = headers.host?.toLowerCase() ?? "";
  const isOwnHost = ["127.0.0.1", "localhost"].some(
    (name) => host === `${name}:${port}` || (port === 80 && host === name),
  );
  const isForeignPage = headers.origin !== undefined && headers.origin !== `http://${host}`;
  if (!isOwnHost || isForeignPage) throw new ForbiddenError("This service answers its own pages alone.");
  if (!url.startsWith("/")) throw new InputError("The request's target is not a path.");
  return new URL(`http://${host}${url}`);
}

function send(response: ServerResponse, { statusCode, headers, body = "", isBase64Encoded }: HttpReply): void {
  response.writeHead(statusCode, headers).end(body, isBase64Encoded ? "base64" : "utf8");
}

/** The one HTTP server: the API, presigned addresses and the web app. It refuses requests until it is opened. */
export async function listen(port: number, log: Log) {
  let backends: Backends | undefined;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = ownAddress(request, request.socket.localPort ?? 0);
    if (!backends) throw new UnavailableError("The service is starting or stopping.");
    if (/^\/v1(\/|$)/.test(url.pathname)) return send(response, await callApi(request, url, backends.api));
    if (url.pathname.startsWith(LINKS_PATH)) return transferFile(request, response, url, backends.buckets);
    if (request.method !== "GET" && request.method !== "HEAD") throw new NotFoundError("The API lies under /v1.");
    return serveWebFile(response, url, backends.webFolder);
  }

  const answering = new Set<Promise<void>>();
  const server = createServer({ keepAliveTimeout: 120_000, requestTimeout: 0 }, (request, response) => {
    const answered = answer(request, response).catch((error) => {
      const requestId = randomUUID();
      if (!(error instanceof CompsetError))
        log.write("error", "A request failed", { requestId, ...describeError(error) });
      else if (error.code === "timeout")
        log.write("error", "A request was cut off", { requestId, path: request.url?.split("?")[0] });
      if (response.headersSent) response.destroy();
      else send(response, problemReply(error, requestId));
    });
    answering.add(answered);
    answered.finally(() => answering.delete(answered));
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause) => {
    throw cause.code === "EADDRINUSE"
      ? new ConflictError(`Port ${port} is in use. Choose another with --port.`, { cause })
      : cause;
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    open(to: Backends): void {
      backends = to;
    },
    async close(): Promise<void> {
      backends = undefined;
      const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await Promise.all(answering);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
    },
  };
}
