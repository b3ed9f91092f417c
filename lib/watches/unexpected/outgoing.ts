import { getDomain } from "tldts";
import { plainAddress } from "../changes/page-outcomes.ts";
import type { Crawl } from "../pages/crawl.ts";
import { MAX_LINKS_PER_SITE } from "../pages/limits.ts";
import type { Page } from "../pages/page.ts";
import type { Unexpected } from "../pages/report.ts";
import { groupBy } from "../pages/text.ts";

const SHARE_BUTTON =
  /\/(?:sharer?|shareArticle|share-offsite|intent|pin\/create)\b.*[?&](?:u|url|text)=|\/\/(?:wa\.me\/|api\.whatsapp\.com\/send)\?text=/;
const TRACKING = /(?<=[?&])(?:utm_\w+|gclid|fbclid)=[^&]*&?/g;

const hostOf = (url: string): string => /\/\/(?:www\.)?([^/?]*)/.exec(url)?.[1] ?? "";
const identityOf = (url: string): string => plainAddress(url.replace(TRACKING, "").replace(/[?&]$/, ""));

function siteOf(url: string): string {
  return getDomain(url, { allowPrivateDomains: true }) ?? hostOf(url);
}

interface Link {
  url: string;
  pages: Set<Page>;
}

/** The links that lead off a site from some of its pages, each once. */
export function outgoingLinks(crawl: Crawl, pages: Page[] = crawl.pages): Map<string, Link> {
  const ownSites = new Set([crawl, ...pages].map(({ url }) => siteOf(url)));
  const redirects = new Map(crawl.redirects.map(({ from, to }) => [from, to]));
  const links = new Map<string, Link>();
  const resolve = (address: string): Link | null => {
    const url = redirects.get(address) ?? address;
    if (ownSites.has(siteOf(url)) || SHARE_BUTTON.test(url)) return null;
    const identity = identityOf(url);
    if (!links.has(identity)) links.set(identity, { url, pages: new Set() });
    return links.get(identity) as Link;
  };
  const resolved = new Map<string, Link | null>();
  for (const page of pages) {
    for (const address of page.links) {
      if (!resolved.has(address)) resolved.set(address, resolve(address));
      resolved.get(address)?.pages.add(page);
    }
  }
  return links;
}

/** Their links that we lack, by site. Sites that we never link to come first, and then those that they link to most. */
export function unexpectedLinks(
  theirs: Map<string, Link>,
  ours: Map<string, Link>,
  known: string[],
  previous?: Map<string, Link>,
): Unexpected["links"] {
  const marks = new Set(known.flatMap((mark) => [identityOf(mark), mark.toLowerCase().replace(/^www\./, "")]));
  const ourSites = new Set([...ours.values()].map(({ url }) => siteOf(url)));
  const isNew = ([identity]: [string, Link]) => previous !== undefined && !previous.has(identity);
  const lacking = [...theirs].filter(
    ([identity, { url }]) => !ours.has(identity) && !marks.has(identity) && !marks.has(hostOf(url)),
  );
  return [...groupBy(lacking, ([, { url }]) => siteOf(url))]
    .filter(([site]) => !marks.has(site))
    .map(([site, links]) => {
      const pages = new Set(links.flatMap(([, link]) => [...link.pages])).size;
      links.sort((a, b) => Number(isNew(b)) - Number(isNew(a)) || b[1].pages.size - a[1].pages.size);
      const urls = links.slice(0, MAX_LINKS_PER_SITE).map(([, { url }]) => url);
      // One link in the footer is on every page, and says less than several links in the text.
      const weight = Math.log1p(links.length) * Math.log1p(Math.min(pages, 3 * links.length));
      return {
        group: { site, urls, pages, ...(links.some(isNew) && { new: true }) },
        weight: site.includes(".") ? weight : 0,
      };
    })
    .sort((a, b) => Number(ourSites.has(a.group.site)) - Number(ourSites.has(b.group.site)) || b.weight - a.weight)
    .map(({ group }) => group);
}
