import { createHash, hash } from "node:crypto";
import { FetchError, type FetchResponse, ROBOT_NAME } from "../../platform/network/fetcher.ts";
import type { CrawledPage } from "../pages/crawl.ts";
import { MAX_OFFERS_PER_PAGE } from "../pages/limits.ts";
import type { Offer } from "../pages/page.ts";
import { resolveAddress, routeOf, tidyAddress } from "./addresses.ts";
import type { Answer } from "./pacing.ts";
import { escapeOctets } from "./path-pattern.ts";
import { readPage } from "./read-page.ts";
import type { CrawlSettings } from "./settings.ts";

export const isHtml = (contentType = ""): boolean => contentType === "" || /html/i.test(contentType);

export const isTemporary = (answer: Answer): boolean => "status" in answer && [302, 303, 307].includes(answer.status);

export function redirectTarget(answer: Answer, url: string): string | undefined {
  if (answer instanceof FetchError || ![301, 302, 303, 307, 308].includes(answer.status)) return undefined;
  const { location } = answer.headers;
  // A header arrives byte by byte, and servers put raw UTF-8 in this one.
  const target = location ? resolveAddress(escapeOctets(location), url) : undefined;
  // As in a browser, a route outlasts a redirect.
  return target && !routeOf(target) ? target + routeOf(url) : target;
}

/** The directives of `X-Robots-Tag` that are meant for every robot, or for us. */
function robotsDirectives(header = ""): Set<string> {
  const directives = new Set<string>();
  let isForUs = true;
  for (const part of header.toLowerCase().split(",")) {
    const [name, directive] = part.split(":").map((text) => text.trim());
    if (directive !== undefined && !/^(max-|unavailable_after)/.test(name)) isForUs = name === ROBOT_NAME.toLowerCase();
    if (isForUs) directives.add(directive ?? name);
  }
  return directives;
}

/** A date to the second cannot tell two quick edits apart, and a reproducible build gives every file the same one. */
function isTelling({ headers, receivedAt }: FetchResponse): boolean {
  const modifiedAt = Date.parse(headers["last-modified"] ?? "");
  return modifiedAt > Date.UTC(2000, 0, 2) && modifiedAt < (Date.parse(headers.date ?? "") || receivedAt) - 60_000;
}

export function read(url: string, response: FetchResponse, { ignore, priceSelectors }: CrawlSettings): CrawledPage {
  const { body, headers, receivedAt } = response;
  const page = readPage(
    { url, bytes: body, contentType: headers["content-type"], fetchedAt: receivedAt },
    ignore,
    priceSelectors,
  );
  const directives = robotsDirectives(headers["x-robots-tag"]);
  return {
    ...page,
    url: tidyAddress(url),
    noindex: page.noindex || directives.has("noindex") || directives.has("none"),
    nofollow: page.nofollow || directives.has("nofollow") || directives.has("none"),
    ...validatorsIn(response),
  };
}

/** Reads HTML that was made from an answer: by a browser, or from a PDF, a feed or JSON. */
export function readAs(
  url: string,
  html: string | Uint8Array,
  response: FetchResponse,
  settings: CrawlSettings,
): CrawledPage {
  const headers = { ...response.headers, "content-type": "text/html; charset=utf-8" };
  return read(url, { ...response, headers, body: Buffer.from(html) }, settings);
}

/** The page with these offers in place of those that its text gave. */
export const withOffers = (page: CrawledPage, offers: Offer[]): CrawledPage => ({
  ...page,
  offers: offers.slice(0, MAX_OFFERS_PER_PAGE),
  priceChoices: undefined,
  fingerprint: hash("sha1", JSON.stringify([page.fingerprint, offers]), "base64url"),
});

export const validatorsIn = (response: FetchResponse): Pick<CrawledPage, "etag" | "lastModified"> => ({
  etag: response.headers.etag,
  lastModified: isTelling(response) ? response.headers["last-modified"] : undefined,
});

/** Covers all that reading a page looks at. */
export const digestOf = ({ headers, body }: FetchResponse): string =>
  createHash("sha1")
    .update(`${headers["content-type"]}\n${headers["x-robots-tag"]}\n`)
    .update(body)
    .digest("base64url");

export function validatorsFor(page?: CrawledPage): Record<string, string> {
  if (page?.etag) return { "if-none-match": page.etag };
  return page?.lastModified ? { "if-modified-since": page.lastModified } : {};
}
