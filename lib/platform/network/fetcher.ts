/** The name that a site's robots.txt uses for us. */
export const ROBOT_NAME = "Compset";
export const USER_AGENT = `${ROBOT_NAME}/1.0 (site change monitor; obeys robots.txt)`;

export interface FetchRequest {
  url: string;
  method?: "GET" | "POST";
  /** Names in lower case. */
  headers?: Record<string, string>;
  body?: string;
  timeoutMs?: number;
  /** After decompression. */
  maxBytes?: number;
  /** Leaves the body unread unless its content type passes. */
  wants?: (contentType: string) => boolean;
}

export interface FetchResponse {
  status: number;
  headers: Record<string, string | undefined>;
  body: Uint8Array;
  /** The body went on past `maxBytes`. */
  truncated: boolean;
  /** By the platform's clock. */
  receivedAt: number;
}

/** Makes one request and follows no redirect, so that each hop meets the guard, and the caller's own rules. */
export interface Fetcher {
  fetch(request: FetchRequest): Promise<FetchResponse>;
  close(): Promise<void>;
}

/** No answer came. The message never holds a path or a query, since a hook's path is its secret. */
export class FetchError extends Error {
  override readonly name = "FetchError";
  /** The guard said no, so asking again is pointless. */
  readonly refused: boolean;

  constructor(message: string, refused = false) {
    super(message);
    this.refused = refused;
  }
}

/** How long a `Retry-After` header asks us to wait. */
export function retryAfterMs({ headers, receivedAt }: FetchResponse): number | undefined {
  const value = headers["retry-after"]?.trim();
  if (!value) return undefined;
  // A date is read against the server's own clock, which may differ from ours.
  const now = Date.parse(headers.date ?? "") || receivedAt;
  const wait = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
