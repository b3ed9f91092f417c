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
import { catalogueForPath, catalogueOfProduct } from "./catalogue.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import type { CrawlSettings } from "./settings.ts";
import { MADE_UP_NAMES } from "./soft-404.ts";
import { type CrawlState, markIncomplete, type PageTask, type VisitedPage } from "./state.ts";
import { repeatsFolders } from "./traps.ts";

const PRIVATE = { allowPrivateDomains: true };

/** Decides which addresses belong to the crawl, and queues each once, in the order in which they came to light. */
export class Frontier {
  private readonly isIncluded: (url: URL) => boolean;
  private readonly isNotExcluded: (url: URL) => boolean;
  private readonly state: CrawlState;
  private readonly settings: CrawlSettings;
  /** Menus repeat on every page, and parsing an address costs more than remembering it. */
  private readonly considered = new Set<string>();

  constructor(state: CrawlState, settings: CrawlSettings) {
    this.state = state;
    this.settings = settings;
    this.isIncluded = pathFilter(settings);
    this.isNotExcluded = pathFilter({ ...settings, include: [] });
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
    // Whoever watches one PDF, feed or catalogue has not asked for the site around it.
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
    const { confined, framed } = this.state;
    return (
      this.isOnSite(url) && (!confined || isBelow(url, this.home) || framed.has(pathOf(url))) && this.passesFilter(url)
    );
  }

  /** A frame is part of the page that shows it, so only the paths that a watch excludes keep it out. */
  passesFilter(url: URL): boolean {
    return (this.state.framed.has(pathOf(url)) ? this.isNotExcluded : this.isIncluded)(url);
  }

  addFrames(links: string[], depth: number): void {
    for (const link of links) {
      const url = new URL(tidyAddress(link));
      if (this.isOnSite(url) && this.state.framed.size < CRAWLER_LIMITS.addresses) this.state.framed.add(pathOf(url));
      this.considered.delete(link);
    }
    this.addLinks(links, { depth });
  }

  /** A shop's catalogue is tried once, before its products' pages. Pictures and price selectors need those pages. */
  addCatalogue(path: string | undefined): void {
    const { state, settings } = this;
    if (!path || state.confined || settings.browser === "always" || settings.priceSelectors.length > 0) return;
    const url = this.home.origin + path;
    if (!state.seen.has(url) && this.isNotExcluded(new URL(url))) state.urgent.push({ kind: "catalogue", url });
    state.seen.add(url);
  }

  /** An address as the crawl would ask for it, if it is a page of this site that nobody has queued. */
  private fresh(link: string): URL | undefined {
    const address = this.considered.has(link) ? undefined : resolveAddress(link);
    if (!address || address.length > CRAWLER_LIMITS.addressLength) return undefined;
    const url = new URL(tidyAddress(address));
    if (!this.covers(url) || !mayBePage(url)) return undefined;
    const onOurOrigin = new URL(this.home.origin + pathOf(url) + url.hash);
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
        markIncomplete(state, "addresses", `The site has more than ${CRAWLER_LIMITS.addresses} addresses.`);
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
      this.addCatalogue(catalogueForPath(url));
      if (repeatsFolders(url)) this.skipTrap(url.href, "its folders repeat without end");
      else state.queue.push({ kind: "page", url: url.href, ...from });
    }
  }

  /** The baseline's pages come first, so that a limit never changes which pages are watched. */
  private addBaseline(pages: Iterable<VisitedPage>): void {
    const startSite = siteOf(new URL(this.settings.url));
    for (const { url, depth = 1, format } of pages) {
      if (format === "pdf") this.addFile(url, depth);
      if (format && format !== "catalogue") continue;
      const address = new URL(url);
      // If the site has moved to another host, its old addresses say where each page went.
      const atHome = new URL(siteOf(address) === startSite ? this.home.origin + pathOf(address) : url);
      if (!this.covers(atHome) || url === this.state.home) continue;
      this.state.seen.add(url);
      this.addCatalogue(format ? catalogueOfProduct(address) : catalogueForPath(address));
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
      if (!isOwn || depth > this.settings.maxDepth) continue;
      if (isPdfUrl(new URL(url))) this.addFile(resolveAddress(url) as string, depth);
      else if (!/\.zip\b/i.test(url) && this.state.barred.size < CRAWLER_LIMITS.closedPages)
        this.state.barred.set(url, `${url} is a kind of document that Compset does not read.`);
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
      state.barred.set(url, `Only the first ${DOCUMENT_LIMITS.pdfsPerSite} PDFs of a site are read.`);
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
      markIncomplete(state, "sitemaps", `Only the first ${CRAWLER_LIMITS.sitemaps} sitemaps were read.`);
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
