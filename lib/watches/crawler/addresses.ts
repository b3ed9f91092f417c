import { escapeOctets, matchesPath, normaliseEscapes } from "./path-pattern.ts";
import type { CrawlSettings } from "./settings.ts";

const VISITOR_PARAMETER =
  /^(utm_\w+|[gd]clid|[gw]braid|fbclid|msclkid|yclid|srsltid|igshid|mc_[ce]id|_ga|_gl|_hs\w+|phpsessid|jsessionid|session_?id|replytocom)(=|$)/i;
const NOT_A_PAGE =
  /\.(jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|css|mjs|json|xml|rss|atom|txt|csv|ics|pdf|docx?|xlsx?|pptx?|zip|t?gz|bz2|xz|tar|rar|7z|jar|exe|dmg|msi|apk|iso|asc|sha\d+|md5|mp[34]|m4[av]|mov|avi|webm|wav|ogg|woff2?|ttf|otf|eot)$/i;
/** Links that act when followed, or that a proxy adds for its own use. */
const NOT_FOR_READING = /[?&](add[-_]to[-_](cart|wishlist|basket)|remove_item)=|^\/cdn-cgi\/|\/(log|sign)-?out\b/i;
const SIGN_IN = /\/((wp-)?(log|sign)[-_]?in|password)(\.\w+)?\/?$/i;
const INDEX_FILE = /\/(index|default)\.(html?|php|aspx?)$/i;

/** The fragment of an address, if it names a page of a scripted site as `#/prices` and `#!prices` do. */
export const routeOf = (address: string): string => /#(?:!?\/|!(?!\/)).+/.exec(address)?.[0] ?? "";

/** An http(s) address without credentials, and without a fragment that is no route. Or nothing. */
export function resolveAddress(reference: string, base?: string): string | undefined {
  const url = URL.parse(reference, base);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return url.origin + url.pathname + url.search + routeOf(url.hash);
}

/** One spelling of an address, without what tracks a visitor. */
export function tidyAddress(address: string): string {
  const { origin, pathname, search, hash } = new URL(address);
  const name = (parameter: string) => parameter.split("=")[0];
  const query = search
    .slice(1)
    .split("&")
    .filter((parameter) => parameter && !VISITOR_PARAMETER.test(parameter))
    .sort((a, b) => Number(name(a) > name(b)) - Number(name(a) < name(b)))
    .join("&");
  return origin + normaliseEscapes(pathname.replace(/;jsessionid=[^/]*/i, "")) + (query && `?${query}`) + routeOf(hash);
}

/** What a server is asked for. */
export const pathOf = (url: URL): string => url.pathname + url.search;

/** A site is one host, with or without `www.`, over http or https. */
export const siteOf = (url: URL): string => url.host.replace(/^www\./, "");

/** `/rooms`, `/rooms/` and `/rooms/index.html` all give `/rooms`; the top of a site gives nothing. */
export const stemOf = (url: URL): string => url.pathname.replace(INDEX_FILE, "").replace(/\/$/, "");

export const folderOf = (address: string): string => new URL(".", address.replace(/\/?(\?.*)?$/, "")).href;

export const mayBePage = (url: URL): boolean => !NOT_A_PAGE.test(url.pathname) && !NOT_FOR_READING.test(pathOf(url));

export const isPdfUrl = (url: URL): boolean => /\.pdf$/i.test(url.pathname);

export const isSignIn = (url: URL): boolean => SIGN_IN.test(url.pathname);

export function isBelow(url: URL, root: URL): boolean {
  if (stemOf(url) !== stemOf(root)) return url.pathname.startsWith(`${stemOf(root)}/`);
  // Some marketplaces tell their listings apart by the query alone.
  return [...root.searchParams].every(([name, value]) => url.searchParams.getAll(name).includes(value));
}

/** Whether the watch's `include` and `exclude` let an address through. */
export function pathFilter({ include, exclude }: CrawlSettings): (url: URL) => boolean {
  const spell = (pattern: string) => normaliseEscapes(escapeOctets(Buffer.from(pattern).toString("latin1")));
  const [included, excluded] = [include.map(spell), exclude.map(spell)];
  return (url) => {
    // Whoever writes /rooms/ means /rooms too.
    const matches = (pattern: string) => matchesPath(pattern, pathOf(url) + url.hash) || pattern === `${url.pathname}/`;
    return (included.length === 0 || included.some(matches)) && !excluded.some(matches);
  };
}
