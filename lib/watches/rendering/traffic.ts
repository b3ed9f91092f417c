import type { Page, Request, Route } from "playwright-core";
import { getDomain } from "tldts";
import { shorten } from "../../core/wording.ts";
import type { FetchRequest, FetchResponse } from "../../platform/network/fetcher.ts";
import { resolveAddress } from "../crawler/addresses.ts";
import type { Rendering, RenderRequest } from "../crawler/renderer.ts";
import type { Click } from "./in-page.ts";
import { RENDER_LIMITS } from "./limits.ts";
import type { Loader, Refusal } from "./loader.ts";

const MOST_LACKS = 20;
const STATIC = new Set(["script", "stylesheet"]);
const DATA = new Set(["fetch", "xhr"]);
/** They add nothing to a page, and our visits would be counted among the site's customers. */
const TRACKERS =
  /(?:^|\.)(?:google-analytics|googletagmanager|googlesyndication|googleadservices|doubleclick|facebook|hotjar|clarity|segment|mixpanel|amplitude|sentry|plausible|cloudflareinsights)\.\w+$/;
/** Addresses that act, though they are only fetched. */
const ACTS = /cart|basket|checkout|wishlist|subscribe|vote|delete|remove|log-?out/i;
/** The fetcher names us and frames the request itself, and a visit carries no cookies. */
const NOT_SENT =
  /^(?:user-agent|cookie|host|connection|keep-alive|upgrade|expect|te|accept-(?:encoding|language)|content-length|transfer-encoding|sec-|if-|proxy-)/;
const PASSED_BACK = /^(?:content-type|access-control-|x-(?!frame))/;
/** A transparent dot. A script may answer a broken image with text, so images are stood in for and not refused. */
const DOT = { contentType: "image/svg+xml", body: '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>' };

const only = (headers: Record<string, string | undefined>, keeps: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => keeps(name))) as Record<string, string>;

/** Decides what becomes of each request that the browser hands over. */
export class Traffic {
  /** What the crawler should know of how the page loaded. */
  readonly notes: Pick<Rendering, "movedTo" | "links" | "lacks" | "outage"> = {};
  /** Our latest click. After one, a page may post only to load more, and where it tries to go is only a link. */
  click?: Promise<Click>;
  /** Requests that have been handed to the loader so far. */
  loads = 0;
  readonly #pending = new Set<Request>();
  /** A page that polls gets the same answer again, and so comes to rest. */
  readonly #answers = new Map<string, Promise<FetchResponse | Refusal>>();
  readonly #page: Page;
  readonly #loader: Loader;
  readonly #order: RenderRequest;
  #document?: Buffer;

  constructor(page: Page, loader: Loader, order: RenderRequest, document: Buffer) {
    this.#page = page;
    this.#loader = loader;
    this.#order = order;
    this.#document = document;
  }

  get isBusy(): boolean {
    return this.#pending.size > 0;
  }

  async answer(route: Route): Promise<void> {
    const request = route.request();
    const type = request.resourceType();
    if (type === "document") return this.#navigate(route);
    if (type === "image") return route.fulfill(DOT);
    const wanted = this.#wanted(request, request.method() === "POST" && (!this.click || (await this.click) === "more"));
    if (!wanted) return route.abort("blockedbyclient");

    const key = JSON.stringify([wanted.url, wanted.body]);
    if (!this.#answers.has(key)) {
      this.#answers.set(key, this.#loader.load(wanted, STATIC.has(type)));
      this.#pending.add(request);
      this.loads++;
    }
    try {
      const answer = await (this.#answers.get(key) as Promise<FetchResponse | Refusal>);
      if ("reason" in answer) {
        this.#lack(answer.reason, !answer.isBarred && type !== "stylesheet" && this.#isOwn(wanted.url));
        return await route.abort();
      }
      if (answer.status >= 400)
        this.#lack(
          `${wanted.url.split("?")[0]} answered ${answer.status}.`,
          type === "script" && this.#isOwn(wanted.url),
        );
      const headers = only(answer.headers, (name) => PASSED_BACK.test(name));
      await route.fulfill({ status: answer.status, headers, body: Buffer.from(answer.body) });
    } finally {
      this.#pending.delete(request);
    }
  }

  #isOwn(url: string): boolean {
    const [domain, own] = [url, this.#order.url].map(
      (each) => getDomain(each, { allowPrivateDomains: true }) ?? new URL(each).hostname,
    );
    return domain === own;
  }

  noteLink(url: string | undefined): void {
    if (url) this.notes.links = [...(this.notes.links ?? []), url].slice(0, RENDER_LIMITS.clicks);
  }

  #lack(sentence: string, isOutage: boolean): void {
    if (isOutage) this.notes.outage ??= shorten(sentence, 300);
    this.notes.lacks = [...new Set(this.notes.lacks).add(shorten(sentence, 300))].slice(0, MOST_LACKS);
  }

  /** Scripts, style sheets and data. Shops ask for data by POST too, but nothing is put, deleted or submitted. */
  #wanted(request: Request, mayPost: boolean): FetchRequest | undefined {
    const [type, method, url] = [request.resourceType(), request.method(), resolveAddress(request.url())];
    const isRead = method === "GET" && (STATIC.has(type) || DATA.has(type));
    const body = mayPost && DATA.has(type) ? (request.postData() ?? "") : undefined;
    if (!url || (!isRead && (body === undefined || body.length > RENDER_LIMITS.postBytes))) return undefined;
    const { hostname, pathname, search } = new URL(url);
    if (this.click && ACTS.test(pathname + search)) return undefined;
    if (TRACKERS.test(hostname) && !TRACKERS.test(new URL(this.#order.url).hostname)) return undefined;
    return {
      url,
      method: isRead ? "GET" : "POST",
      body,
      headers: only(request.headers(), (name) => !NOT_SENT.test(name)),
    };
  }

  /** The first is the page itself, which the crawler has fetched. Any other stays where it is, as after a 204. */
  #navigate(route: Route): Promise<void> {
    const [request, body] = [route.request(), this.#document];
    this.#document = undefined;
    if (body) return route.fulfill({ body, contentType: this.#order.contentType ?? "text/html" });
    const target = resolveAddress(request.url());
    const isMove = request.method() === "GET" && target !== this.#order.url.split("#")[0] && this.#isOfPage(request);
    if (isMove && this.click) this.noteLink(target);
    else if (isMove) this.notes.movedTo ??= target;
    return route.fulfill({ status: 204 });
  }

  #isOfPage(request: Request): boolean {
    try {
      return request.frame() === this.#page.mainFrame();
    } catch {
      // A pop-up's first request has no frame yet.
      return false;
    }
  }
}
