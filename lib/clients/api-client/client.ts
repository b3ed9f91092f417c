import { MAX_URL_BYTES } from "../../api/limits.ts";
import type { Job } from "../../platform/jobs/schema.ts";
import { type Call, type Operation, type PagedOperation, type ReplyOf, resolveOperation } from "./operations.ts";
import { ServiceError } from "./service-error.ts";

export interface Endpoint {
  url: string;
  token: string;
}

export interface Connection {
  endpoint(): Endpoint;
  /** Called when the service did not answer. Resolves to whether another try is worth it. */
  recover(attempt: number): Promise<boolean>;
  /** Whether even a POST that had no answer may be sent again. */
  repeatsAll?: boolean;
  /** Called when the service turns this token down. */
  onRefused?(token: string): void;
  /** Where a presigned URL leads now. */
  relocate(url: string): string;
  close(): Promise<void>;
}

export type QueryValues = Record<string, string | number | boolean | readonly string[] | undefined>;

export interface RequestOptions {
  query?: QueryValues;
  body?: unknown;
  signal?: AbortSignal;
}

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

function queryString(query: QueryValues = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, String(one)]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

async function refusal(response: Response): Promise<ServiceError> {
  const isProblem = response.headers.get("content-type")?.includes("problem+json");
  const text = await response.text();
  const detail = `The service answered ${response.status} ${response.statusText}: ${text.slice(0, 300)}`;
  return new ServiceError(isProblem ? JSON.parse(text) : { status: response.status, detail });
}

/** Talks to a Compset service, local or on AWS, through its public API. */
export class Client {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async call<Key extends Operation>(key: Key, call: Call<Key>, signal?: AbortSignal): Promise<ReplyOf<Key>> {
    const { method, path } = resolveOperation(key, call);
    const { query, body } = call as RequestOptions;
    return this.request(method, path, { query, body, signal });
  }

  /** Every page of a list, in order. */
  async pages<Key extends PagedOperation>(key: Key, call: Call<Key>): Promise<ReplyOf<Key>[]> {
    const pages: ReplyOf<Key>[] = [];
    let cursor: string | undefined;
    do {
      pages.push(await this.page(key, call, cursor));
      cursor = (pages.at(-1) as { next?: string }).next;
    } while (cursor);
    return pages;
  }

  page<Key extends PagedOperation>(
    key: Key,
    call: Call<Key>,
    cursor?: string,
    signal?: AbortSignal,
  ): Promise<ReplyOf<Key>> {
    return this.call(key, { ...call, query: { ...(call as RequestOptions).query, ...(cursor && { cursor }) } }, signal);
  }

  /** Asks again and again, less often as time passes, until `isOver`. */
  async until<Key extends Operation>(
    key: Key,
    call: Call<Key>,
    isOver: (reply: ReplyOf<Key>) => boolean,
  ): Promise<ReplyOf<Key>> {
    for (let wait = 50; ; wait = Math.min(wait * 1.1, 1000)) {
      const reply = await this.call(key, call);
      if (isOver(reply)) return reply;
      await pause(wait);
    }
  }

  async request<Reply>(method: string, route: string, { query, body, signal }: RequestOptions = {}): Promise<Reply> {
    const search = queryString(query);
    const isTooLong = `${this.#connection.endpoint().url}${route}${search}`.length > MAX_URL_BYTES;
    if (method === "GET" && isTooLong && Object.values(query ?? {}).some(Array.isArray)) {
      return this.request("POST", `${route}/query`, { body: { query: search.slice(1) }, signal });
    }
    let sent = 0;
    const response = await this.#send(method !== "POST", async () => {
      const { url, token } = this.#connection.endpoint();
      const isRepeatedDeletion = sent++ > 0 && method === "DELETE";
      const reply = await fetch(`${url}${route}${search}`, {
        method,
        headers: {
          authorization: `Bearer ${token}`,
          ...(body !== undefined && { "content-type": "application/json" }),
        },
        body: body === undefined ? undefined : JSON.stringify(body),
        redirect: "error",
        signal,
      });
      if (reply.status === 401) this.#connection.onRefused?.(token);
      // Read here, so that a reply that is cut off counts as none.
      const text = await reply.text();
      // The attempt whose reply was lost may have done it.
      if (isRepeatedDeletion && reply.status === 404) return new Response(null, { status: 204 });
      return new Response(text || null, reply);
    });
    return (response.status === 204 ? undefined : await response.json()) as Reply;
  }

  /** Calls a presigned URL. `send` may run more than once. */
  transfer(url: string, send: (url: string) => Promise<Response> = fetch): Promise<Response> {
    return this.#send(true, () => send(this.#connection.relocate(url)));
  }

  /** Waits for a job, and throws if it fails. */
  async finish<Result>(
    { id }: Job,
    onProgress?: (fraction: number) => void,
  ): Promise<Job<Result> & { result: Result }> {
    const job = await this.until("GET /v1/jobs/{job}", { job: id }, ({ state, progress }) => {
      onProgress?.(progress);
      return state === "done" || state === "failed";
    });
    if (job.error) throw ServiceError.of(job.error);
    return job as Job<Result> & { result: Result };
  }

  async #send(isRepeatable: boolean, send: () => Promise<Response>): Promise<Response> {
    for (let attempt = 1; ; attempt++) {
      let response: Response;
      try {
        response = await send();
      } catch (error) {
        if ((error as Error).name === "AbortError") throw error;
        const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
        const neverArrived = cause.code === "ECONNREFUSED";
        if ((isRepeatable || neverArrived || this.#connection.repeatsAll) && (await this.#connection.recover(attempt)))
          continue;
        const detail = `Could not reach ${this.#connection.endpoint().url}: ${cause.message || cause.code}`;
        throw new ServiceError({ status: 0, detail });
      }
      if (response.ok) return response;
      const error = await refusal(response);
      // A 500 that is not Compset's own comes from S3 or the gateway, and asks for another try.
      const isHiccup = [502, 503, 504].includes(response.status) || (response.status === 500 && !error.problem.code);
      const isPassing = response.status === 429 || (isRepeatable && isHiccup && error.problem.code !== "timeout");
      const isLeaving = error.problem.code === "unavailable";
      if (!(isPassing || isLeaving) || !(await this.#connection.recover(attempt))) throw error;
    }
  }
}

/** A service at a fixed URL. */
export function remoteConnection({ url, token }: Endpoint): Connection {
  return {
    endpoint: () => ({ url: url.replace(/\/+$/, ""), token }),
    async recover(attempt) {
      if (attempt > 4) return false;
      await pause(100 * 2 ** attempt);
      return true;
    },
    relocate: (url) => url,
    close: async () => {},
  };
}
