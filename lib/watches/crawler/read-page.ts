import { createHash } from "node:crypto";
import type { Element } from "domhandler";
import { shorten } from "../../core/wording.ts";
import { awaitsScripts, conditionOf, isShown } from "../pages/condition.ts";
import { parsePage } from "../pages/document.ts";
import { readFeedLinks, readFileLinks, sourceOf, withoutQuery } from "../pages/files.ts";
import { type IgnoreRules, ignorerFor, NO_RULES, ruleNames } from "../pages/ignore.ts";
import { MAX_ADDRESS_LENGTH, MAX_LINKS_PER_PAGE, MAX_TITLE_LENGTH } from "../pages/limits.ts";
import { mainContent } from "../pages/main-content.ts";
import { MISSING_PAGE_ADDRESS, MISSING_PAGE_CLASS } from "../pages/notices.ts";
import { type Outline, outlineOf } from "../pages/outline.ts";
import { type FetchedPage, HEADING, LINK, MAIN, type Page, PICTURE, READER, REVEALED } from "../pages/page.ts";
import { tidy } from "../pages/text.ts";
import { readOffers } from "../prices/offers.ts";
import { routeOf } from "./addresses.ts";

/** A slower refresh reloads a page that is meant to be read. */
const MAX_REDIRECT_SECONDS = 5;

function absolute(href: string | undefined, base: string): string | undefined {
  const url = href === undefined ? null : URL.parse(href, base);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") return undefined;
  const [address] = url.href.split("#", 1);
  return address.length <= MAX_ADDRESS_LENGTH ? address : undefined;
}

function readLinks(anchors: Element[], base: string): Pick<Page, "links" | "nofollowLinks"> {
  const addresses = new Map<string, string | undefined>();
  const followed = new Map<string, boolean>();
  for (const { attribs } of anchors) {
    if (followed.size >= MAX_LINKS_PER_PAGE) break;
    if (!addresses.has(attribs.href)) addresses.set(attribs.href, absolute(attribs.href, base));
    const address = addresses.get(attribs.href);
    if (address) followed.set(address, followed.get(address) || !/nofollow/i.test(attribs.rel ?? ""));
  }
  const links = [...followed.keys()];
  return { links, nofollowLinks: links.filter((link) => !followed.get(link)) };
}

/** Publishing platforms put these on every page. */
const POP_UP_ROUTE = /^#!?\/(?:portal|search|share|cart|account|(?:log|sign)-?(?:in|up|out))\b/i;
const SCRIPTED_LINK = /location(?:\.href ?=|\.assign\(| ?=) ?["']([^"']+)["']\)?;?$/;

/** The `#/` routes that a page links to. On a link to another file, such a fragment only picks a variant or a tab. */
function readRoutes(anchors: Element[], base: string): string[] {
  return anchors.flatMap(({ attribs: { href = "" } }) => {
    const route = routeOf(href);
    const address = route && !POP_UP_ROUTE.test(route) && absolute(href, base);
    return address && (address === base || address.endsWith("/")) ? address + route : [];
  });
}

/** The page's translations and its next page, and where its buttons and drop-down menus lead. */
function readOtherWays({ declarations, controls }: Outline): (string | undefined)[] {
  return [
    ...declarations.filter(({ attribs }) => attribs.hreflang ?? attribs.rel === "next").map(sourceOf),
    ...controls.map(({ name, attribs: { value = "", onclick = "" } }) =>
      name === "option" ? /^(?:\/|https?:).*/.exec(value)?.[0] : SCRIPTED_LINK.exec(onclick)?.[1],
    ),
  ];
}

function distinct(urls: (string | undefined)[]): string[] | undefined {
  const kept = [...new Set(urls.filter((url) => url !== undefined))].slice(0, MAX_LINKS_PER_PAGE);
  return kept.length > 0 ? kept : undefined;
}

export function readMeta(declarations: Element[]): Map<string, string> {
  const meta = new Map<string, string>();
  for (const { attribs } of declarations) {
    const name = (attribs.property ?? attribs.name ?? attribs["http-equiv"])?.toLowerCase();
    if (name === undefined || attribs.content === undefined) continue;
    if (name === "robots" || name === "compset") meta.set("robots", `${meta.get("robots") ?? ""},${attribs.content}`);
    else if (!meta.has(name)) meta.set(name, attribs.content);
  }
  return meta;
}

function refreshTarget(content = ""): string | undefined {
  const [, seconds, target] =
    /^(\d+)[\d.]* ?[;,] ?(?:url ?= ?)?["']?([^"']+)/i.exec(tidy(content).slice(0, MAX_ADDRESS_LENGTH)) ?? [];
  return Number(seconds) <= MAX_REDIRECT_SECONDS ? target : undefined;
}

/** What says "not found" in any language: the page's addresses, its template, or a status meant for prerenderers. */
function isMarkedMissing({ regions }: Outline, meta: Map<string, string>, addresses: string[]): boolean {
  const body = regions.findLast(({ element }) => element.name === "body");
  return (
    addresses.some((address) => MISSING_PAGE_ADDRESS.test(address)) ||
    MISSING_PAGE_CLASS.test(body?.element.attribs.class ?? "") ||
    /^(?:404|410)$/.test(meta.get("prerender-status-code") ?? "")
  );
}

/** The blocks that a page keeps: its text, and then what its images say besides. */
function withRoles({ blocks, pictures }: Outline, isMain: Uint8Array): { text: string; role: number }[] {
  const written = blocks.map(({ text, role, linked }, at) => ({
    text,
    role: role | (isMain[at] ? MAIN : 0) | (linked > 0.5 ? LINK : 0),
  }));
  const said = new Set(pictures.length > 0 ? blocks.filter(isShown).map(({ text }) => text) : []);
  const pictured = pictures
    .filter(({ text }) => !said.has(text) && said.add(text))
    .map(({ text, block }) => ({ text, role: PICTURE | (isMain[Math.min(block, blocks.length - 1)] ? MAIN : 0) }));
  return written.concat(pictured);
}

export function readPage(fetched: FetchedPage, ignore: IgnoreRules = NO_RULES, priceSelectors: string[] = []): Page {
  const outline = outlineOf(
    parsePage(fetched, ignore.selectors.length + priceSelectors.length > 0),
    ignorerFor(ignore),
  );
  const { declarations } = outline;
  const meta = readMeta(declarations);
  const base =
    absolute(declarations.find(({ name }) => name === "base")?.attribs.href, fetched.url) ?? fetched.url.split("#")[0];
  const canonical = declarations.find(({ attribs }) => attribs.rel?.trim().toLowerCase() === "canonical");
  const robots = new Set(
    meta
      .get("robots")
      ?.toLowerCase()
      .split(/[\s,]+/),
  );

  const kept = mainContent(outline);
  const own = outline.blocks.filter((block, at) => kept[at] && isShown(block));
  if (own.length === 0) kept.fill(1);
  const main = own.length > 0 ? own : outline.blocks.filter(isShown);
  const shown = withRoles(outline, kept);
  // A string cut from the HTML keeps all of the HTML in memory, so what the page holds is copied.
  const text = Buffer.from(shown.map((block) => block.text).join("\n"));
  const blocks = text.length > 0 ? text.toString().split("\n") : [];
  const { offers, priceChoices } = readOffers({ outline, meta, url: fetched.url }, priceSelectors);
  const resolve = (href?: string) => absolute(href, base);
  const frames = outline.frames.map(sourceOf).map(resolve);
  const routes = outline.scripts.length > 0 ? readRoutes(outline.anchors, base) : [];
  const revealed = shown.flatMap(({ role }, at) => (role & REVEALED ? at : []));

  const details = {
    title: shorten(outline.title || (main.find(({ role }) => role & HEADING)?.text ?? ""), MAX_TITLE_LENGTH),
    siteName: shorten(tidy(meta.get("og:site_name") ?? ""), MAX_TITLE_LENGTH) || undefined,
    language: outline.language?.slice(0, 2).toLowerCase() || undefined,
    canonical: absolute(canonical?.attribs.href, base),
    refresh: absolute(refreshTarget(meta.get("refresh")), base),
    offers,
    priceChoices,
    indirectLinks: distinct([...frames, ...routes, ...readOtherWays(outline).map(resolve)]),
    frames: distinct(frames),
    files: readFileLinks(outline, resolve),
    feeds: readFeedLinks(outline, resolve),
    wantsBrowser:
      awaitsScripts(outline, own, offers.length > 0) || routes.some((url) => url.startsWith(`${base}#`)) || undefined,
    codeCells: outline.codeCells.length > 0 ? [...new Set(outline.codeCells)] : undefined,
    fetchedAt: fetched.fetchedAt,
  };
  return {
    url: fetched.url,
    ...(JSON.parse(JSON.stringify(details)) as typeof details),
    condition: isMarkedMissing(outline, meta, [fetched.url, details.canonical ?? ""])
      ? "gone"
      : conditionOf(outline, own, offers.length > 0),
    noindex: robots.has("noindex") || robots.has("none"),
    nofollow: robots.has("nofollow") || robots.has("none"),
    blocks,
    roles: shown.map(({ role }) => role),
    volatile: [],
    ...readLinks(outline.anchors, base),
    fingerprint: createHash("sha1")
      .update(JSON.stringify([outline.title, offers, ...(details.files ?? []).map(({ url }) => withoutQuery(url))]))
      .update(text)
      .update(revealed.join())
      .digest("base64url"),
    rules: ruleNames(ignore, priceSelectors),
    reader: READER,
  };
}
