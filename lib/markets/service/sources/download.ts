import { InputError, LimitError } from "../../../core/errors.ts";
import {
  FetchError,
  type Fetcher,
  type FetchResponse,
  ROBOT_NAME,
  retryAfterMs,
} from "../../../platform/network/fetcher.ts";
import type { Clock } from "../../../platform/platform.ts";
import { MAX_FETCH_BYTES, MAX_FETCH_MS } from "../limits.ts";
import type { SourceAddress } from "./addresses.ts";

const MAX_REDIRECTS = 5;
const MAX_RETRIES = 3;
const LONGEST_WAIT_MS = 60_000;

export interface Downloading {
  fetcher: Fetcher;
  clock: Clock;
}

function refusal({ kind, url }: SourceAddress, what: string, status?: number): InputError {
  let advice = "";
  if (status === undefined || status === 401 || status === 403) {
    advice =
      kind === "google-sheets" ? ' Share the sheet with "Anyone with the link".' : " Check the address, and its token.";
  } else if (status === 404 && kind === "apify") {
    advice =
      " A dataset without a name expires after a week, so give the address of its actor or task, which must have run.";
  }
  return new InputError(`${new URL(url).host} ${what}.${advice}`);
}

/** Asks again where the server says that it is busy, and for how long. */
async function patiently(
  { fetcher, clock }: Downloading,
  url: URL,
  headers: Record<string, string>,
): Promise<FetchResponse> {
  const request = { url: url.href, maxBytes: MAX_FETCH_BYTES, timeoutMs: MAX_FETCH_MS };
  for (let retries = 0; ; retries++) {
    const response = await fetcher
      .fetch({ ...request, headers: { "user-agent": `${ROBOT_NAME}/1.0`, ...headers } })
      .catch((error) => {
        throw error instanceof FetchError ? new InputError(error.message) : error;
      });
    const wait = retryAfterMs(response) ?? (response.status === 429 ? 2000 * 2 ** retries : Infinity);
    if (response.status < 429 || retries === MAX_RETRIES || wait > LONGEST_WAIT_MS) return response;
    await clock.sleep(wait);
  }
}

/** The whole body at an address. Its headers go to its own origin alone, and not on to where that redirects. */
export async function download(downloading: Downloading, address: SourceAddress): Promise<Uint8Array> {
  const first = new URL(address.url);
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const { status, headers, body, truncated } = await patiently(
      downloading,
      url,
      url.origin === first.origin ? address.headers : {},
    );
    const next = status >= 300 && status < 400 && URL.parse(headers.location ?? "", url.href);
    if (next && headers.location) {
      url = next;
      continue;
    }
    if (status !== 200 && status !== 204) throw refusal(address, `answered with the status ${status}`, status);
    if (truncated) throw new LimitError(`A source may give ${MAX_FETCH_BYTES / 2 ** 20} MB at a time.`);
    // By the content, since servers call many a table text/html.
    if (
      /^\s*<(?:!doctype|!--|html|head|body|meta|script|title|form|div)/i.test(
        new TextDecoder().decode(body.subarray(0, 1000)),
      )
    ) {
      throw refusal(address, "gave a web page, such as one for signing in, and no table");
    }
    return body;
  }
  throw refusal(address, "redirects without end");
}
