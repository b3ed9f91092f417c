import { setTimeout as sleep } from "node:timers/promises";
import type { Problem } from "../../api/schemas.ts";
import type { Job } from "../../platform/jobs/schema.ts";

/** A refusal by the service, or a job that failed there. */
export class ServiceError extends Error {
  override readonly name = "ServiceError";
  readonly problem: Partial<Problem>;

  constructor(problem: Partial<Problem> & { detail: string }) {
    super(problem.detail);
    this.problem = problem;
  }
}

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
  /** Where a presigned address leads now. */
  relocate(address: string): string;
  close(): Promise<void>;
}

export type QueryValues = Record<string, string | number | boolean | readonly string[] | undefined>;

export interface RequestOptions {
  query?: QueryValues;
  body?: unknown;
}

/** Tag for a path with names in it: path`/v1/markets/${name}`. */
export function path(parts: TemplateStringsArray, ...names: string[]): string {
  // An address parser would resolve these two, and so reach another route.
  const dots = names.find((name) => /^\.{0,2}$/.test(name));
  if (dots !== undefined) throw new ServiceError({ detail: `"${dots}" is not a name.` });
  return String.raw({ raw: parts }, ...names.map(encodeURIComponent));
}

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

  async request<Reply>(method: string, route: string, { query, body }: RequestOptions = {}): Promise<Reply> {
    let sent = 0;
    const response = await this.#send(method !== "POST", async () => {
      const { url, token } = this.#connection.endpoint();
      const isRepeatedDeletion = sent++ > 0 && method === "DELETE";
      const reply = await fetch(`${url}${route}${queryString(query)}`, {
        method,
        headers: {
          authorization: `Bearer ${token}`,
          ...(body !== undefined && { "content-type": "application/json" }),
        },
        body: body === undefined ? undefined : JSON.stringify(body),
        redirect: "error",
      });
      // Read here, so that a reply that is cut off counts as none.
      const text = await reply.text();
      // The attempt whose reply was lost may have done it.
      if (isRepeatedDeletion && reply.status === 404) return new Response(null, { status: 204 });
      return new Response(text || null, reply);
    });
    return (response.status === 204 ? undefined : await response.json()) as Reply;
  }

  get<Reply>(route: string, query?: QueryValues): Promise<Reply> {
    return this.request("GET", route, { query });
  }

  post<Reply>(route: string, body: unknown = {}, query?: QueryValues): Promise<Reply> {
    return this.request("POST", route, { body, query });
  }

  /** Every entry of a list that comes in pages, under the member `name`. */
  async getAll<Entry>(route: string, name: string, query: QueryValues = {}): Promise<Entry[]> {
    const entries: Entry[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.get<Record<string, Entry[]> & { next?: string }>(route, { ...query, cursor });
      entries.push(...page[name]);
      cursor = page.next;
    } while (cursor);
    return entries;
  }

  /** Calls a presigned address. `send` may run more than once. */
  transfer(address: string, send: (address: string) => Promise<Response> = fetch): Promise<Response> {
    return this.#send(true, () => send(this.#connection.relocate(address)));
  }

  /** Reads a route again and again, less often as time passes, until `isOver`. */
  async poll<Reply>(route: string, isOver: (reply: Reply) => boolean, query?: QueryValues): Promise<Reply> {
    for (let wait = 50; ; wait = Math.min(wait * 1.1, 1000)) {
      const reply = await this.get<Reply>(route, query);
      if (isOver(reply)) return reply;
      await sleep(wait);
    }
  }

  /** Waits for a job, and throws if it fails. */
  async finish<Result>(
    { id }: Job,
    onProgress?: (fraction: number) => void,
  ): Promise<Job<Result> & { result: Result }> {
    const job = await this.poll<Job<Result>>(path`/v1/jobs/${id}`, ({ state, progress }) => {
      onProgress?.(progress);
      return state === "done" || state === "failed";
    });
    if (job.error) throw new ServiceError({ ...job.error, detail: job.error.message });
    return job as Job<Result> & { result: Result };
  }

  async #send(isRepeatable: boolean, send: () => Promise<Response>): Promise<Response> {
    for (let attempt = 1; ; attempt++) {
      let response: Response;
      try {
        response = await send();
      } catch (error) {
        const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
        const neverArrived = cause.code === "ECONNREFUSED";
        if ((isRepeatable || neverArrived || this.#connection.repeatsAll) && (await this.#connection.recover(attempt)))
          continue;
        const detail = `Could not reach ${this.#connection.endpoint().url}: ${cause.message || cause.code}`;
        throw new ServiceError({ detail });
      }
      if (response.ok) return response;
      const error = await refusal(response);
      // A 500 that is not Compset's own comes from S3 or the gateway, and asks for another try.
      const isHiccup = [502, 503, 504].includes(response.status) || (response.status === 500 && !error.problem.code);
      const isPassing = response.status === 429 || (isRepeatable && isHiccup);
      const isLeaving = error.problem.code === "unavailable";
      if (!(isPassing || isLeaving) || !(await this.#connection.recover(attempt))) throw error;
    }
  }
}

/** A service at a fixed address. */
export function remoteConnection({ url, token }: Endpoint): Connection {
  return {
    endpoint: () => ({ url: url.replace(/\/+$/, ""), token }),
    async recover(attempt) {
      if (attempt > 4) return false;
      await sleep(100 * 2 ** attempt);
      return true;
    },
    relocate: (address) => address,
    close: async () => {},
  };
}
