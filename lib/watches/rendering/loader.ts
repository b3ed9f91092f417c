import { LRUCache } from "lru-cache";
import {
  FetchError,
  type Fetcher,
  type FetchRequest,
  type FetchResponse,
  retryAfterMs,
} from "../../platform/network/fetcher.ts";
import type { Network } from "../../platform/network/network.ts";
import type { Clock } from "../../platform/platform.ts";
import { pathOf, siteOf } from "../crawler/addresses.ts";
import { CRAWLER_LIMITS } from "../crawler/limits.ts";
import { type Answer, crawlErrorOf, isOutage } from "../crawler/pacing.ts";
import type { RenderRequest } from "../crawler/renderer.ts";
import { redirectTarget } from "../crawler/responses.ts";
import { type Robots, robotsAllow, robotsIn } from "../crawler/robots.ts";
import { RENDER_LIMITS } from "./limits.ts";

/** Why a request was not answered. */
export interface Refusal {
  reason: string;
  /** robots.txt forbids it, so it is no outage. */
  isBarred?: boolean;
}

/** What crawls have loaded, by session and URL. Each of a site's pages loads the same scripts. */
export const resourceCache = (): LRUCache<string, FetchResponse> =>
  new LRUCache({ maxSize: RENDER_LIMITS.cacheBytes, sizeCalculation: ({ body }) => body.length + 1_000 });

interface Surroundings {
  network: Network;
  clock: Clock;
  cache: LRUCache<string, FetchResponse>;
}

/** Makes one page's requests as the crawler makes its own: guarded, within robots.txt, and one at a time to a host. */
export class Loader {
  /** Requests that are held back only to keep the pace. */
  pausing = 0;
  /** The longest wait that the page's own site has asked for. */
  pauseMs = 0;
  readonly #page: RenderRequest;
  readonly #world: Surroundings;
  readonly #ownSite: string;
  readonly #fetchers: { own: Fetcher; others: Fetcher };
  readonly #robots = new Map<string, Promise<Robots | Refusal>>();
  /** By host: the end of its queue, which gives the time at which its last request ended. */
  readonly #turns = new Map<string, Promise<number>>();
  readonly #busyHosts = new Set<string>();
  #requests = 0;
  #bytes = 0;
  #isClosed = false;

  constructor(page: RenderRequest, world: Surroundings) {
    const url = new URL(page.url);
    this.#page = page;
    this.#world = world;
    this.#ownSite = siteOf(url);
    // Allowing a private host lets Compset in. It must not let in the scripts of every public site that is watched.
    this.#fetchers = { own: world.network.open(), others: world.network.open({ onBehalfOf: url }) };
    this.#robots.set(url.origin, Promise.resolve(page.robots));
    this.#turns.set(this.#ownSite, Promise.resolve(world.clock.now()));
  }

  /** Follows redirects itself, since the browser would try to follow them without us. */
  async load(first: FetchRequest, isStatic: boolean): Promise<FetchResponse | Refusal> {
    let request = first;
    for (let hops = 0; hops <= CRAWLER_LIMITS.redirects; hops++) {
      const url = new URL(request.url);
      const robots = await this.#robotsOf(url.origin);
      if ("reason" in robots) return robots;
      if (!robotsAllow(robots, pathOf(url)))
        return { reason: `robots.txt does not allow ${url.origin}${url.pathname}.`, isBarred: true };
      const answer = await this.#ask(request, isStatic, robots.delayMs);
      const target = redirectTarget(answer, request.url);
      if (!target) return refusalIn(answer, url.origin + url.pathname) ?? (answer as FetchResponse);
      const keepsMethod = "status" in answer && answer.status >= 307;
      const headers = new URL(target).origin === url.origin ? request.headers : { accept: "*/*" };
      request = { ...(keepsMethod && request), url: target, headers };
    }
    return { reason: `${first.url} redirects without end.` };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.#fetchers.own.close(), this.#fetchers.others.close()]);
  }

  #robotsOf(origin: string): Promise<Robots | Refusal> {
    const read = async (url: string, hops: number): Promise<Robots | Refusal> => {
      const answer = await this.#ask({ url, maxBytes: CRAWLER_LIMITS.robotsBytes }, true, 0);
      const target = redirectTarget(answer, url);
      if (target && hops < CRAWLER_LIMITS.redirects) return read(target, hops + 1);
      return isOutage(answer) ? (refusalIn(answer, url) as Refusal) : robotsIn(answer as FetchResponse);
    };
    const robots = this.#robots.get(origin) ?? read(`${origin}/robots.txt`, 0);
    this.#robots.set(origin, robots);
    return robots;
  }

  async #ask(request: FetchRequest, isStatic: boolean, crawlDelayMs: number): Promise<Answer> {
    const { cache, clock } = this.#world;
    const key = `${this.#page.session} ${request.url}`;
    const kept = isStatic ? cache.get(key) : undefined;
    if (kept) return kept;
    if (++this.#requests > RENDER_LIMITS.requests) {
      return new FetchError(`The page makes over ${RENDER_LIMITS.requests} requests.`);
    }
    const host = siteOf(new URL(request.url));
    const answering = (this.#turns.get(host) ?? Promise.resolve(-Infinity)).then(async (lastAt) => {
      await this.#waitUntil(lastAt + Math.max(this.#page.delayMs, crawlDelayMs));
      return this.#fetch(request, host);
    });
    const now = () => clock.now();
    this.#turns.set(host, answering.then(now, now));
    const answer = await answering;
    if (isStatic && !isOutage(answer)) cache.set(key, answer as FetchResponse);
    return answer;
  }

  async #waitUntil(time: number): Promise<void> {
    const { clock } = this.#world;
    this.pausing++;
    // In short naps, so that none outlasts the page by much.
    while (!this.#isClosed && clock.now() < time) await clock.sleep(Math.min(time - clock.now(), 500));
    this.pausing--;
  }

  async #fetch(request: FetchRequest, host: string): Promise<Answer> {
    if (this.#isClosed) return new FetchError("The page has been closed.", true);
    if (this.#busyHosts.has(host)) return new FetchError(`${host} asked for a pause.`);
    const room = Math.min(RENDER_LIMITS.resourceBytes, RENDER_LIMITS.loadedBytes - this.#bytes);
    if (room <= 0) return new FetchError(`The page loads over ${RENDER_LIMITS.loadedBytes / 2 ** 20} MiB.`);
    const fetcher = host === this.#ownSite ? this.#fetchers.own : this.#fetchers.others;
    const { cookie } = this.#page;
    const headers = { ...request.headers, ...(cookie && host === this.#ownSite && { cookie }) };
    try {
      const response = await fetcher.fetch({ maxBytes: room, ...request, headers, timeoutMs: RENDER_LIMITS.requestMs });
      this.#bytes += response.body.length;
      const waitMs = isOutage(response) ? retryAfterMs(response) : undefined;
      if (response.status === 429 || waitMs) this.#busyHosts.add(host);
      if (host === this.#ownSite) this.pauseMs = Math.max(this.pauseMs, waitMs ?? 0);
      return response;
    } catch (error) {
      if (error instanceof FetchError) return error;
      throw error;
    }
  }
}

function refusalIn(answer: Answer, url: string): Refusal | undefined {
  if (isOutage(answer)) return crawlErrorOf(answer, url);
  return (answer as FetchResponse).truncated ? { reason: `${url} is too large.` } : undefined;
}
