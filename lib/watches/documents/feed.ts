import { DomHandler, type Element, isTag } from "domhandler";
import { textContent } from "domutils";
import { escapeUTF8 } from "entities";
import { Parser } from "htmlparser2";
import { decodePage } from "../pages/document.ts";
import { MAX_DEPTH } from "../pages/limits.ts";
import type { FetchedPage } from "../pages/page.ts";
import { countOf, tidy } from "../pages/text.ts";
import { DOCUMENT_LIMITS } from "./limits.ts";

/** An entry of a feed, or the feed's own heading, as a page. */
export interface FeedEntry {
  url: string;
  html: string;
}

const FEED_START = /^\W*(?:(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*<(?:rss|feed|rdf:RDF)[\s>]/is;

/** Servers label feeds as XML, HTML or text, so the bytes decide. */
export const isFeed = (bytes: Uint8Array): boolean =>
  FEED_START.test(Buffer.from(bytes.subarray(0, 1_000)).toString("latin1"));

function rootOf(xml: string): Element | undefined {
  // Unclosed tags would make the parser's time grow with the square of their number.
  class ShallowHandler extends DomHandler {
    override onopentag(name: string, attribs: Record<string, string>): void {
      super.onopentag(name, attribs);
      if (this.tagStack.length > MAX_DEPTH) parser.pause();
    }
  }
  const handler = new ShallowHandler();
  const parser = new Parser(handler, { xmlMode: true });
  parser.end(xml);
  return handler.root.children.find(isTag);
}

const childrenOf = (parent: Element | undefined, ...names: string[]): Element[] =>
  names.flatMap((name) => parent?.children.filter(isTag).filter((child) => child.name === name) ?? []);

const textIn = (parent: Element | undefined, ...names: string[]): string =>
  childrenOf(parent, ...names)
    .map(textContent)
    .find((text) => text.trim()) ?? "";

export function pageOf(title: string, body: string): string {
  const heading = escapeUTF8(tidy(title));
  return `<title>${heading}</title><h1>${heading}</h1><div>${body}</div>`;
}

/** An RSS or Atom feed: first its own heading, and then each entry under the URL that it links to. */
export function readFeed(fetched: FetchedPage): FeedEntry[] {
  const root = rootOf(decodePage(fetched));
  const [channel = root] = childrenOf(root, "channel");
  const items = [...childrenOf(channel, "item", "entry"), ...(channel === root ? [] : childrenOf(root, "item"))];
  const entries = items.slice(0, DOCUMENT_LIMITS.feedEntries).map((item) => {
    const link = childrenOf(item, "link").find(({ attribs }) => (attribs.rel ?? "alternate") === "alternate");
    const url = link && URL.parse((link.attribs.href ?? textContent(link)).trim() || "about:", fetched.url);
    const title = textIn(item, "title");
    const id = tidy(textIn(item, "guid", "id") || title).slice(0, 200);
    const html = pageOf(title, textIn(item, "content:encoded", "content", "description", "summary"));
    return { link: url && /^https?:$/.test(url.protocol) ? url.href : fetched.url, id, html };
  });
  // A changelog's entries may all link to one page. Ids are used only then, since some feeds make new ones each time.
  const links = countOf([fetched.url, ...entries.map(({ link }) => link)]);
  return [
    { url: fetched.url, html: pageOf(textIn(channel, "title") || "Feed", "") },
    ...entries.map(({ link, id, html }) => ({
      url: links.get(link) === 1 ? link : `${link.split("#")[0]}#${new URLSearchParams({ entry: id })}`,
      html,
    })),
  ];
}
