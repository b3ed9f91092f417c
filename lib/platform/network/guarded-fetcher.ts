import { lookup } from "node:dns/promises";
import type { Socket } from "node:net";
import { pipeline, type Readable, type Transform } from "node:stream";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import { Agent, buildConnector } from "undici";
import { FetchError, type Fetcher, type FetchRequest, type FetchResponse, USER_AGENT } from "./fetcher.ts";
import { AddressRefusedError, createAddressGuard, namesHostOf, type Resolver } from "./guard.ts";
import { NETWORK_LIMITS } from "./limits.ts";

/** `hostname` is the checked address; `host` keeps the name, which the certificate must match. */
export type Connector = (target: buildConnector.Options) => Promise<Socket>;

export interface FetcherOptions {
  /** Private hosts that may be reached, each as `host` or `host:port`. */
  allowHosts?: readonly string[];
  /** The page whose scripts make the requests. They reach allowed hosts only if the page is on one itself. */
  onBehalfOf?: URL;
  resolve?: Resolver;
  connect?: Connector;
}

const CAUSES = new Map([
  ["ENOTFOUND", "has no address in the DNS"],
  ["EAI_AGAIN", "could not be looked up in the DNS"],
  ["ECONNREFUSED", "refused the connection"],
  ["ECONNRESET", "dropped the connection"],
  ["UND_ERR_SOCKET", "dropped the connection"],
  ["UND_ERR_CONNECT_TIMEOUT", "did not accept a connection in time"],
  ["CERT_HAS_EXPIRED", "has an expired certificate"],
  ["ERR_TLS_CERT_ALTNAME_INVALID", "has a certificate for another name"],
  ["DEPTH_ZERO_SELF_SIGNED_CERT", "has a self-signed certificate"],
]);

function explain(error: unknown, host: string): FetchError {
  if (error instanceof FetchError) return error;
  if (error instanceof AddressRefusedError) return new FetchError(error.message, true);
  const { code, name } = error as NodeJS.ErrnoException;
  return new FetchError(`${host} ${CAUSES.get(code ?? "") ?? `could not be read (${code ?? name})`}.`);
}

const LOOPBACK = /^(?:localhost|127\.[\d.]+|::1)$/;

/** Tests and evaluations set COMPSET_LOOPBACK_ONLY, since the saved pages that they serve name real hosts. */
function withinReach(host: string): string {
  if (!process.env.COMPSET_LOOPBACK_ONLY || LOOPBACK.test(host)) return host;
  throw new FetchError(`${host} is not on this machine, and COMPSET_LOOPBACK_ONLY is set.`, true);
}

const resolveByDns: Resolver = async (hostname) =>
  (await lookup(withinReach(hostname), { all: true })).map(({ address }) => address);

function socketConnector(): Connector {
  const connect = buildConnector({ timeout: NETWORK_LIMITS.connectMs });
  return (target) =>
    new Promise((resolve, reject) =>
      connect({ ...target, hostname: withinReach(target.hostname) }, (error, socket) =>
        error ? reject(error) : resolve(socket),
      ),
    );
}

function decompressor(encoding = ""): Transform | undefined {
  if (/^br$/i.test(encoding)) return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  if (/^(x-gzip|gzip|deflate)$/i.test(encoding)) return createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
}

async function readUpTo(stream: Readable, maxBytes: number): Promise<Pick<FetchResponse, "body" | "truncated">> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { body: Buffer.concat(chunks, Math.min(size, maxBytes)), truncated: size > maxBytes };
}

export function createGuardedFetcher(options: FetcherOptions = {}): Fetcher {
  const { allowHosts = [], onBehalfOf, resolve = resolveByDns, connect = socketConnector() } = options;
  const checkedAddresses = createAddressGuard(
    !onBehalfOf || namesHostOf(allowHosts, onBehalfOf) ? allowHosts : [],
    resolve,
  );

  // The check is part of connecting, so no second look-up can swap the address in between.
  async function open(target: buildConnector.Options): Promise<Socket> {
    const port = Number(target.port) || (target.protocol === "https:" ? 443 : 80);
    let failure: unknown;
    for (const address of await checkedAddresses(target.hostname, port)) {
      try {
        return await connect({ ...target, hostname: address, port: String(port) });
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }

  const agent = new Agent({
    maxHeaderSize: NETWORK_LIMITS.headerBytes,
    connect: (target, done) =>
      open(target).then(
        (socket) => done(null, socket),
        (error) => done(error, null),
      ),
  });

  async function exchange(
    url: URL,
    request: FetchRequest,
    signal: AbortSignal,
  ): Promise<Omit<FetchResponse, "receivedAt">> {
    const answer = await agent.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: request.method ?? "GET",
      headers: { "user-agent": USER_AGENT, "accept-encoding": "gzip, br", ...request.headers },
      body: request.body,
      signal,
    });
    const status = answer.statusCode;
    const headers = Object.fromEntries(
      Object.entries(answer.headers).map(([name, value]) => [name, [...new Set([value].flat())].join(", ")]),
    );
    // A 204 or 304 has no body, though its headers may give the length and encoding of the one that it stands for.
    if (status === 204 || status === 304 || request.wants?.(headers["content-type"] ?? "") === false) {
      await answer.body.dump({ limit: 1 }).catch(() => {});
      return { status, headers, body: new Uint8Array(), truncated: false };
    }
    const inflate = decompressor(headers["content-encoding"]);
    // A fault in the pipeline destroys its last stream, and so surfaces in the read.
    const body = inflate ? pipeline(answer.body, inflate, () => {}) : answer.body;
    return { status, headers, ...(await readUpTo(body, request.maxBytes ?? NETWORK_LIMITS.responseBytes)) };
  }

  return {
    async fetch(request) {
      const url = URL.parse(request.url);
      if (!url || !/^https?:$/.test(url.protocol)) {
        throw new FetchError("Only http and https URLs can be fetched.", true);
      }
      const controller = new AbortController();
      const { signal } = controller;
      const timer = setTimeout(() => controller.abort(), request.timeoutMs ?? NETWORK_LIMITS.requestMs);
      // undici heeds the signal only once it is connected, and a look-up can hang.
      const timedOut = new Promise<never>((_, reject) => signal.addEventListener("abort", reject));
      try {
        return { ...(await Promise.race([exchange(url, request, signal), timedOut])), receivedAt: Date.now() };
      } catch (error) {
        throw signal.aborted ? new FetchError(`${url.host} did not answer in time.`) : explain(error, url.host);
      } finally {
        clearTimeout(timer);
      }
    },
    close: () => agent.destroy(),
  };
}
