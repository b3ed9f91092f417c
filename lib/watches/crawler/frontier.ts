import { getDomain, getDomainWithoutSuffix } from "tldts";
import { DOCUMENT_LIMITS } from "../documents/limits.ts";
import type { FileLink } from "../pages/page.ts";
import {
  isBelow,
  isPdfUrl,
  mayBePage,
  pathFilter,
  pathOf,
  resolveAddress,
  siteOf,
  stemOf,
  tidyAddress,
} from "./addresses.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import type { CrawlSettings } from "./settings.ts";
import { MADE_UP_NAMES } from "./soft-404.ts";
import { type CrawlState, fallShort, type PageTask, type VisitedPage } from "./state.ts";
import { repeatsFolders } from "./traps.ts";

const PRIVATE = { allowPrivateDomains: true };

/** Decides which addresses belong to the crawl, and queues each once, in the order in which they came to light. */
export class Frontier {
  readonly passesFilter: (url: URL) => boolean;
  private readonly state: CrawlState;
  private readonly settings: CrawlSettings;
  /** Menus repeat on every page, and parsing an address costs more than remembering it. */
  private readonly considered = new Set<string>();

  constructor(state: CrawlState, settings: CrawlSettings) {
    this.state = state;
    this.settings = settings;
    this.passesFilter = pathFilter(settings);
  }

  private get home(): URL {
    return new URL(this.state.home ?? this.settings.url);
  }

  /** Fixes the site by where its start address led, and queues what is known without following a link. */
  open(address: string, baseline: Iterable<VisitedPage>, isDocument: boolean): void {
    const { state, settings } = this;
    const home = new URL(address);
    const domainOf = ({ hostname }: URL) => getDomainWithoutSuffix(hostname, PRIVATE) ?? hostname;
    // A domain that forwards to a page on a marketplace does not make the marketplace the rival.
    const isGuest = domainOf(home) !== domainOf(new URL(settings.url));
    state.confined = (settings.onlyBelow || isGuest) && stemOf(home) + home.search !== "";
    state.home = address;
    state.seen.add(address);
    // Whoever watches one PDF or feed has not asked for the site around it.
    if (isDocument) return;
    this.addProbe(`${home.origin}${state.confined ? stemOf(home) : ""}/`);
    this.addBaseline(baseline);

    const robots = state.robots.get(home.origin);
    const declared = robots && "sitemaps" in robots ? robots.sitemaps : [];
    for (const sitemap of declared) this.addSitemap(sitemap, address, true);
    const guesses = [
      "/sitemap.xml",
      `${stemOf(home)}/sitemap.xml`,
      "/sitemap_index.xml",
      "/sitemap-index.xml",
      "/sitemap.txt",
    ];
    for (const guess of declared.length > 0 ? guesses.slice(0, 1) : guesses) this.addSitemap(guess, address, false);
  }

  isOnSite(url: URL): boolean {
    return siteOf(url) === siteOf(this.home);
  }

  covers(url: URL): boolean {
    return this.isOnSite(url) && (!this.state.confined || isBelow(url, this.home)) && this.passesFilter(url);
  }

  /** An address as the crawl would ask for it, if it is a page of this site that nobody has queued. */
  private fresh(link: string): URL | undefined {
    const address = this.considered.has(link) ? undefined : resolveAddress(link);
    if (!address || address.length > CRAWLER_LIMITS.addressLength) return undefined;
    const url = new URL(tidyAddress(address));
    if (!this.covers(url) || !mayBePage(url)) return undefined;
    const onOurOrigin = new URL(this.home.origin + pathOf(url));
    return this.state.seen.has(onOurOrigin.href) ? undefined : onOurOrigin;
  }

  leadsFurther(links: string[]): boolean {
    return links.some((link) => this.fresh(link));
  }

  addLinks(links: string[], from: Pick<PageTask, "depth" | "fromCopy">): void {
    const { state, settings } = this;
    for (const link of links) {
      const url = this.fresh(link);
      if (url && state.seen.size + state.tooDeep.size >= CRAWLER_LIMITS.addresses) {
        fallShort(state, "addresses", `The site has more than ${CRAWLER_LIMITS.addresses} addresses.`);
        return;
      }
      if (url && from.depth > settings.maxDepth) {
        // Not marked as seen, since a shorter way to it may yet turn up.
        state.tooDeep.add(url.href);
        continue;
      }
      if (this.considered.size >= CRAWLER_LIMITS.addresses) this.considered.clear();
      this.considered.add(link);
      if (!url) continue;
      state.seen.add(url.href);
      if (repeatsFolders(url)) this.skipTrap(url.href, "its folders repeat without end");
      else state.queue.push({ kind: "page", url: url.href, ...from });
    }
  }

  /** The baseline's pages come first, so that a limit never changes which pages are watched. */
  private addBaseline(pages: Iterable<VisitedPage>): void {
    const startSite = siteOf(new URL(this.settings.url));
    for (const { url, depth = 1, format } of pages) {
      if (format === "pdf") this.addFile(url, depth);
      if (format) continue;
      const address = new URL(url);
      // If the site has moved to another host, its old addresses say where each page went.
      const atHome = new URL(siteOf(address) === startSite ? this.home.origin + pathOf(address) : url);
      if (!this.covers(atHome) || url === this.state.home) continue;
      this.state.seen.add(url);
      this.state.queue.push({ kind: "page", url, depth });
    }
  }

  /** A site's PDFs may lie outside a watched path, or with the host of its images. Others' PDFs are mere links. */
  addFiles(links: FileLink[], depth: number): void {
    for (const { url, isAsset } of links) {
      const isOwn =
        isAsset ||
        this.isOnSite(new URL(url)) ||
        getDomain(url, PRIVATE) === (getDomain(this.home.href, PRIVATE) ?? "");
      if (isOwn && isPdfUrl(new URL(url)) && depth <= this.settings.maxDepth)
        this.addFile(resolveAddress(url) as string, depth);
    }
  }

  private addFile(link: string, depth: number): void {
    const { state } = this;
    const url = tidyAddress(link);
    if (state.seen.has(url) || !this.passesFilter(new URL(url)) || state.seen.size >= CRAWLER_LIMITS.addresses) return;
    state.seen.add(url);
    if (++state.fileCount <= DOCUMENT_LIMITS.pdfsPerSite) {
      state.files.push({ kind: "page", url, depth, isFile: true });
    } else {
      state.unfetched.add(url);
      state.notes.set("files", `Only the first ${DOCUMENT_LIMITS.pdfsPerSite} PDFs were read.`);
    }
  }

  /** A feed names pages as a sitemap does, and often sooner. */
  addFeeds(urls: string[]): void {
    const { state } = this;
    for (const url of urls) {
      if (state.seen.has(url) || state.feeds >= DOCUMENT_LIMITS.feedsPerSite || !this.isOnSite(new URL(url))) continue;
      state.feeds++;
      state.seen.add(url);
      state.queue.push({ kind: "sitemap", url, declared: false });
    }
  }

  addSitemap(reference: string, base: string, declared: boolean): void {
    const { state } = this;
    const url = resolveAddress(reference, base);
    if (!url || state.seen.has(url)) return;
    if (state.sitemaps < (state.confined ? CRAWLER_LIMITS.sitemapsForOnePath : CRAWLER_LIMITS.sitemaps)) {
      state.sitemaps++;
      state.seen.add(url);
      state.queue.push({ kind: "sitemap", url, declared });
    } else if (!state.confined) {
      fallShort(state, "sitemaps", `Only the first ${CRAWLER_LIMITS.sitemaps} sitemaps were read.`);
    }
  }

  addProbe(folder: string): void {
    const { missing, urgent } = this.state;
    if (missing.has(folder) || missing.size >= CRAWLER_LIMITS.probedFolders) return;
    missing.set(folder, { samples: [] });
    urgent.push({ kind: "probe", url: folder + MADE_UP_NAMES[0], folder });
  }

  skipTrap(url: string, why: string): void {
    this.state.unfetched.add(url);
    // The crawl stays complete: a trap is there at every run, and must not hide the new pages elsewhere.
    if (!this.state.reasons.has(why)) this.state.reasons.set(why, `The crawl left a trap at ${url}: ${why}.`);
  }
}
