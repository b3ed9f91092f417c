import { WATCH_LIMITS } from "../limits.ts";
import type { Findings, SiteReport } from "./report.ts";

const SITE_LISTS = [
  "added",
  "removed",
  "moved",
  "changed",
  "siteWide",
  "undercuts",
  "prices",
  "newOffers",
  "withdrawnOffers",
  "availability",
  "needsBrowser",
  "unseen",
  "setAside",
  "pictures",
] as const;

const bytesOf = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length;

/** Every list of a site's report that can grow long, always in one order. */
function listsOf(site: SiteReport): unknown[][] {
  const { terms, pages, links } = site.unexpected;
  return [terms, pages, links, ...SITE_LISTS.map((name) => site[name])];
}

function emptied(site: SiteReport): SiteReport {
  const lists = Object.fromEntries(SITE_LISTS.map((name) => [name, []]));
  return { ...site, ...lists, unexpected: { terms: [], pages: [], links: [] } };
}

/** Cuts a report into pages that each have its shape and fit a reply. */
export function splitReport(whole: Findings, pageBytes: number = WATCH_LIMITS.reportPageBytes): Findings[] {
  const pages: Findings[] = [];
  let room = 0;
  function pageFor(entry: unknown): Findings {
    const bytes = bytesOf(entry);
    if (pages.length === 0 || bytes > room) {
      pages.push({ ...whole, sites: [], following: whole.following && { ...whole.following, items: [], values: [] } });
      room = pageBytes;
    }
    room -= bytes;
    return pages[pages.length - 1];
  }
  function partOf(site: SiteReport, { sites }: Findings): SiteReport {
    if (sites.at(-1)?.url !== site.url) sites.push(emptied(site));
    return sites[sites.length - 1];
  }

  pageFor(null);
  for (const item of whole.following?.items ?? []) pageFor(item).following?.items.push(item);
  for (const value of whole.following?.values ?? []) pageFor(value).following?.values.push(value);
  for (const site of whole.sites) {
    partOf(site, pageFor(emptied(site)));
    listsOf(site).forEach((list, at) => {
      for (const entry of list) listsOf(partOf(site, pageFor(entry)))[at].push(entry);
    });
  }
  return pages;
}

/** Adds the later pages of a report to the first. */
export function joinReport<Page extends Findings>([whole, ...rest]: Page[]): Page {
  for (const { sites, following } of rest) {
    whole.following?.items.push(...(following?.items ?? []));
    whole.following?.values.push(...(following?.values ?? []));
    for (const site of sites) {
      const begun = whole.sites.at(-1);
      if (begun?.url !== site.url) {
        whole.sites.push(site);
        continue;
      }
      const lists = listsOf(begun);
      listsOf(site).forEach((list, at) => {
        for (const entry of list) lists[at].push(entry);
      });
    }
  }
  return whole;
}
