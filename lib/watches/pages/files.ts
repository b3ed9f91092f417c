import type { Element } from "domhandler";
import { textContent } from "domutils";
import { shorten } from "../../core/wording.ts";
import { firstNamed } from "./document.ts";
import { MAX_FILES_PER_PAGE } from "./limits.ts";
import type { Outline } from "./outline.ts";
import type { FileLink, Page } from "./page.ts";
import { groupBy, tidy } from "./text.ts";

const DOCUMENT = /^[^?#]*\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|csv|epub|zip)(?:$|[?#])/i;
const FEED_TYPE = /(?:rss|atom)\+xml/i;
const FEED_NAME = /(?:\.rss|\.atom|\/(?:rss|atom|feed)\.xml)$/i;

type Resolve = (href: string | undefined) => string | undefined;

function wordsOf(anchor: Element): string {
  const image = firstNamed(anchor, "img");
  return shorten(tidy(textContent(anchor).slice(0, 2_000)) || tidy(image?.attribs.alt ?? ""), 200);
}

/** The hosts from which a page loads its own scripts, styles and images, such as its site builder's. */
function assetHosts({ scripts, declarations }: Outline, resolve: Resolve): Set<string | undefined> {
  const assets = declarations.filter(({ attribs }) =>
    /stylesheet|icon|pre(?:load|connect)|og:image/.test(attribs.rel ?? attribs.property ?? ""),
  );
  const urls = [...scripts, ...assets].map(({ attribs }) => resolve(attribs.src ?? attribs.href ?? attribs.content));
  return new Set(urls.map((url) => url && new URL(url).host));
}

/** Lazy frames keep their address in `data-src`. */
export const sourceOf = ({ attribs }: Element): string | undefined =>
  attribs.href ?? attribs["data-src"] ?? attribs.src ?? attribs.data;

/** The documents that a page links to, or shows in frames. */
export function readFileLinks(outline: Outline, resolve: Resolve): FileLink[] | undefined {
  const anchors = [...outline.anchors, ...outline.frames]
    .filter((element) => DOCUMENT.test(sourceOf(element) ?? ""))
    .slice(0, MAX_FILES_PER_PAGE);
  if (anchors.length === 0) return undefined;
  const hosts = assetHosts(outline, resolve);
  return anchors.flatMap((anchor) => {
    const url = resolve(sourceOf(anchor));
    return url ? { url, words: wordsOf(anchor), isAsset: hosts.has(new URL(url).host) || undefined } : [];
  });
}

/** The feeds that a page announces or links to. Those of readers' comments name no new page. */
export function readFeedLinks({ declarations, anchors }: Outline, resolve: Resolve): string[] | undefined {
  const links = [
    ...declarations.filter(({ attribs }) => attribs.type !== undefined && FEED_TYPE.test(attribs.type)),
    ...anchors.filter(({ attribs }) => FEED_NAME.test(attribs.href ?? "")),
  ];
  const urls = links.flatMap(({ attribs }) => resolve(attribs.href) ?? []).filter((url) => !/comments/.test(url));
  return urls.length > 0 ? [...new Set(urls)].slice(0, 2) : undefined;
}

export const withoutQuery = (url: string): string => url.split("?", 1)[0];

/** Links that now lead to another URL, known by their path or else by their words. Several may say "Download". */
export function relinked({ files: before = [] }: Page, { files: after = [] }: Page): [FileLink, FileLink][] {
  const urlsOf = (links: FileLink[] = []) => new Set(links.map(({ url }) => url));
  const current = urlsOf(after);
  const settled = new Set([...urlsOf(before)].filter((url) => current.has(url)));
  const pairs: [FileLink, FileLink][] = [];
  for (const signOf of [({ url }: FileLink) => withoutQuery(url), ({ words }: FileLink) => words]) {
    const [lost, gained] = [before, after].map((links) =>
      groupBy(
        links.filter(({ url }) => !settled.has(url)),
        signOf,
      ),
    );
    for (const [sign, olds] of lost) {
      const news = gained.get(sign) ?? [];
      if (urlsOf(olds).size !== 1 || urlsOf(news).size !== 1 || settled.has(olds[0].url)) continue;
      pairs.push([olds[0], news[0]]);
      settled.add(olds[0].url).add(news[0].url);
    }
  }
  return pairs;
}
