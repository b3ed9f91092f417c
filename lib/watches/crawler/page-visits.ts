import { FetchError, type FetchResponse } from "../../platform/network/fetcher.ts";
import { pageDiffers, withChurn } from "../changes/churn.ts";
import { LASTING_RUNS } from "../pages/crawl.ts";
import { relinked, withoutQuery } from "../pages/files.ts";
import { ruleNames } from "../pages/ignore.ts";
import { type Page, READER } from "../pages/page.ts";
import { Template } from "../pages/template.ts";
import { folderOf, isBelow, isPdfUrl, isSignIn, mayBePage, siteOf, stemOf, tidyAddress } from "./addresses.ts";
import { type Listed, nextCataloguePage, productKey, readCatalogue, shopSigns } from "./catalogue.ts";
import type { Frontier } from "./frontier.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import { type Answer, challengeAt, crawlErrorOf } from "./pacing.ts";
import { PageIndex } from "./page-index.ts";
import type { PageReader } from "./page-reader.ts";
import { digestOf, validatorsFor, validatorsIn } from "./responses.ts";
import type { CrawlSettings } from "./settings.ts";
import {
  type CatalogueTask,
  type CheckTask,
  type CrawlError,
  type CrawlState,
  markIncomplete,
  type PageTask,
  redirectChainOf,
  redirected,
  type VisitedPage,
} from "./state.ts";
import { countCopy, isUnproductive, patternCountsOf } from "./traps.ts";

const unusable = (url: string, what: string): CrawlError => ({ state: "unreachable", reason: `${url} ${what}.` });

/** The URL under which a task's page is kept. A PDF stays under its link, since file hosts sign the URLs that they serve. */
const homeOf = ({ url, via, isFile }: PageTask): string => tidyAddress((isFile && via?.[0]) || url);

const isMembersArea = (answer: Answer): boolean =>
  !(answer instanceof FetchError) && [400, 401, 403, 405].includes(answer.status);

/** Decides what each address of the site turned out to be: a page, a copy of one, a redirect, gone or failed. */
export class PageVisits {
  private readonly state: CrawlState;
  private readonly settings: CrawlSettings;
  private readonly frontier: Frontier;
  private readonly reader: PageReader;
  private readonly baseline: Map<string, VisitedPage>;
  private readonly index: PageIndex;
  private readonly rules: string;
  private template?: Template;

  constructor(
    state: CrawlState,
    settings: CrawlSettings,
    frontier: Frontier,
    reader: PageReader,
    baseline: Map<string, VisitedPage>,
  ) {
    this.state = state;
    this.settings = settings;
    this.frontier = frontier;
    this.reader = reader;
    this.baseline = baseline;
    this.index = new PageIndex(state);
    this.rules = JSON.stringify(ruleNames(settings.ignore, settings.priceSelectors));
  }

  /** Whether the address is still worth a request. */
  wants(task: PageTask): boolean {
    const { state, index } = this;
    if (task.start || task.via || task.failures) return true;
    if (index.has(task.url) || state.gone.has(task.url)) return false;
    if (state.catalogued.size > 0 && state.catalogued.has(productKey(new URL(task.url)))) return false;
    // Its link now leads to its successor.
    if (task.isFile && state.redirects.has(task.url)) return false;
    if (!this.baseline.has(task.url) && isUnproductive(state, new URL(task.url), index.holds)) {
      this.frontier.skipTrap(task.url, "addresses like it give nothing new");
      return false;
    }
    if (this.hasRoom()) return true;
    state.unfetched.add(task.url);
    return false;
  }

  private hasRoom(): boolean {
    const { state, settings, index } = this;
    const limit =
      (state.pages.size >= settings.maxPages && `${settings.maxPages} pages`) ||
      (index.characters >= CRAWLER_LIMITS.crawlCharacters && "text for one site") ||
      (state.visits >= 100 + settings.maxPages * CRAWLER_LIMITS.visitsPerPage && `${state.visits} addresses`);
    if (limit) markIncomplete(state, "limit", `The crawl stopped at its limit of ${limit}.`);
    return !limit;
  }

  /** The baseline's copy, if a 304 can stand for it. One read under other ignore rules, or by an older reader, cannot. */
  private reusable(task: PageTask): VisitedPage | undefined {
    const former = this.baseline.get(homeOf(task));
    if (former && (former.rendered || former.format === "catalogue" || this.reader.renders(former))) return undefined;
    return former?.reader === READER && JSON.stringify(former.rules) === this.rules ? former : undefined;
  }

  validators(task: PageTask): Record<string, string> {
    return validatorsFor(this.reusable(task));
  }

  async receive(task: PageTask, answer: Answer): Promise<void> {
    this.state.visits++;
    const start = task.start && !(answer instanceof FetchError) ? answer : undefined;
    const entries = start && this.reader.entries(task.url, start);
    if (entries) return this.acceptFeed(task, entries);
    const products = start && readCatalogue(task.url, start, this.settings);
    if (products?.length) {
      this.frontier.open(this.settle(task), [], true);
      return this.acceptProducts(task.url, products);
    }
    const outcome = await this.interpret(task, answer);
    if (outcome === "gone") this.markGone(task);
    else if (outcome === "file") this.fail(task, unusable(task.url, "is not a web page"), "unlisted");
    else if ("reason" in outcome) this.fail(task, outcome, isMembersArea(answer) ? "barred" : undefined);
    else if (outcome.refresh && tidyAddress(outcome.refresh) !== outcome.url) this.redirect(task, outcome.refresh);
    else if (this.isDiversion(task)) this.fail(task, unusable(this.settings.url, `now leads to ${task.url}`));
    else this.accept(task, outcome);
    if (start && this.state.home && !this.state.pages.get(this.state.home)?.format) {
      const { catalogue, currency } = shopSigns(start);
      this.state.currency = currency;
      this.frontier.addCatalogue(catalogue);
    }
  }

  /** A temporary redirect of the start to a host that is new to us is a status page or a waiting room, not a move. */
  private isDiversion({ start, diverted, url }: PageTask): boolean {
    if (!start || !diverted || this.baseline.size === 0) return false;
    const site = siteOf(new URL(url));
    return ![this.settings.url, ...this.baseline.keys()].some((known) => siteOf(new URL(known)) === site);
  }

  private async interpret(task: PageTask, answer: Answer): Promise<VisitedPage | CrawlError | "gone" | "file"> {
    const response = answer as FetchResponse;
    const former = this.reusable(task);
    if (response.status === 304 && former) return { ...former, aliases: undefined };
    if (response.status === 404 || response.status === 410) return "gone";
    const failure = crawlErrorOf(answer, task.url);
    if (failure) return failure;
    const digest = digestOf(response);
    if (former?.digest === digest) return { ...former, ...validatorsIn(response), aliases: undefined };

    const read = await this.reader.read(task.url, response, this.baseline.get(homeOf(task)));
    if ("fault" in read) return read.isOtherFile ? "file" : unusable(homeOf(task), read.fault);
    const page = this.unlessStillItself({ ...read, digest });
    if (page.condition === "challenge") return challengeAt(task.url);
    if (page.condition === "outage") return unusable(task.url, "says that the site is down");
    // A site that has lost a PDF may show some page in its place.
    const isFileLost = task.isFile && !page.format && (task.via || isPdfUrl(new URL(task.url)));
    if (page.condition === "gone" || isFileLost) return "gone";
    return page.condition === "empty" && !page.refresh ? unusable(task.url, "answered with an empty page") : page;
  }

  /** A page that keeps its content is no notice, whatever sentence it has gained. */
  private unlessStillItself(page: VisitedPage): VisitedPage {
    const former = this.baseline.get(page.url);
    if (!former || !["challenge", "outage", "gone"].includes(page.condition)) return page;
    this.template ??= new Template([...this.baseline.values()]);
    // While the rest of the site is up, "back soon" that has lasted is what this page now says. It withdraws no offer.
    const hasLasted =
      page.condition === "outage" && former.offers.length === 0 && (former.unreadRuns ?? 0) + 1 >= LASTING_RUNS;
    return hasLasted || this.template.keepsContent(former, page) ? { ...page, condition: "ok" } : page;
  }

  redirect(task: PageTask, target: string): void {
    const next = redirected(task, target);
    const url = new URL(tidyAddress(target));
    const isFile = !task.start && (task.isFile || isPdfUrl(url));
    const isDone =
      !task.start && !isFile && (!this.frontier.covers(url) || !mayBePage(url) || this.index.has(url.href));
    const isLocked = !task.start && this.frontier.isOnSite(url) && isSignIn(url) && !isSignIn(new URL(task.url));
    if (!next) this.fail(task, unusable(task.url, "redirects without end"));
    else if (isLocked) this.fail(task, unusable(task.url, "asks visitors to sign in"), "barred");
    else if (isDone) this.settle(next);
    else if (task.start && this.isDelisted(url)) this.markGone(task);
    else this.state.urgent.push({ ...next, isFile });
  }

  /** A marketplace sends a listing that has gone to a page above it. */
  private isDelisted(target: URL): boolean {
    const start = new URL(tidyAddress(this.settings.url));
    const isAbove = stemOf(start).startsWith(`${stemOf(target)}/`);
    return this.settings.onlyBelow && siteOf(target) === siteOf(start) && isAbove && !isBelow(target, start);
  }

  /** Records the redirects that led to the task's address, and gives that address in its one spelling. */
  private settle(task: PageTask): string {
    const settled = homeOf(task);
    for (const from of task.isFile ? [] : (task.via ?? []).map(tidyAddress))
      if (from !== settled) this.state.redirects.set(from, settled);
    return settled;
  }

  private markGone(task: PageTask): void {
    const addresses = redirectChainOf(task);
    for (const url of addresses) this.state.gone.add(url);
    if (!task.start) return;
    // A page can go, and that is news. A whole site that answers 404 is broken, as is an address that never worked.
    const isTop = stemOf(new URL(this.settings.url)) === "";
    if (isTop || this.baseline.size === 0) this.state.stopped = unusable(task.url, "was not found");
    else
      this.frontier.open(
        addresses[0],
        this.baseline.values(),
        [...this.baseline.values()].every(({ format }) => format),
      );
  }

  /** robots.txt bars the address. */
  forbid(task: PageTask): void {
    for (const url of redirectChainOf(task)) this.state.unfetched.add(url);
    const reason = `robots.txt does not allow ${task.url}.`;
    if (task.start) this.state.stopped = { state: "blocked", reason };
    else this.state.barred.set(redirectChainOf(task)[0], reason);
  }

  /** A members' area (`barred`) or some other file (`unlisted`) is no fault, unless a watched page has become one. */
  fail(task: PageTask, failure: CrawlError, ordinary?: "barred" | "unlisted"): void {
    const { state } = this;
    const addresses = redirectChainOf(task);
    for (const url of addresses) state.failed.set(url, null);
    if (!ordinary || addresses.some((url) => this.baseline.has(url))) state.failed.set(addresses[0], failure.reason);
    else if (ordinary === "barred") state.barred.set(addresses[0], failure.reason);
    if (task.start) state.stopped ??= failure;
    else if (++state.failuresInARow >= CRAWLER_LIMITS.failuresInARow && state.pages.has(state.home ?? "")) {
      state.failuresInARow = 0;
      state.urgent.push({ kind: "health", url: state.home as string });
    }
  }

  private accept(task: PageTask, fetched: VisitedPage): void {
    const { state, frontier, index } = this;
    const page = { ...fetched, url: this.settle(task), depth: task.depth };
    const url = new URL(page.url);
    const former = this.baseline.get(page.url);
    if (page.rendered && !pageDiffers(former, page)) page.picture = former?.picture;
    const links = followedLinks(page);
    state.failuresInARow = 0;
    if (task.start) frontier.open(page.url, this.baseline.values(), page.format !== undefined);
    if (index.has(page.url)) return;

    const original = index.absorb(page);
    if (original) {
      if (page.canonical !== page.url) countCopy(state, url, new URL(original.url));
      // A copy's links are tried, since `/docs` and `/docs/` resolve them differently. A copy of a copy's are not.
      if (!task.fromCopy) frontier.addLinks(links, { depth: task.depth + 1, fromCopy: true });
      else if (frontier.leadsFurther(links)) frontier.skipTrap(page.url, "one page answers at endless addresses");
    } else if (!former && index.series.hasEnoughLike(page, task.depth)) {
      patternCountsOf(state, url).blanks++;
      frontier.skipTrap(page.url, "its pages differ only in their dates or numbers");
    } else {
      patternCountsOf(state, url).pages++;
      index.keep(page);
      if (page.frames && !page.nofollow) frontier.addFrames(page.frames, task.depth + 1);
      frontier.addLinks(links, { depth: task.depth + 1 });
      if (page.files || page.feeds) this.followDocuments(page, links, former);
      // A folder can have a "not found" page of its own, and a new title is the first sign of it.
      if (former && former.title !== page.title && !page.format) frontier.addProbe(folderOf(page.url));
      if (pageDiffers(former, page)) state.urgent.push({ kind: "churn", url: task.url, page: page.format && page.url });
    }
  }

  private followDocuments(page: VisitedPage, links: string[], former?: Page): void {
    const followed = new Set(links);
    this.frontier.addFiles(page.files?.filter(({ url }) => followed.has(url)) ?? [], (page.depth ?? 0) + 1);
    if (!page.nofollow) this.frontier.addFeeds(page.feeds ?? []);
    // This season's menu has a new name, and is compared with the last one as if that redirected to it.
    for (const pair of former ? relinked(former, page) : []) {
      const [from, to] = pair.map(({ url }) => tidyAddress(url));
      if (from !== to && this.baseline.has(from) && !this.baseline.has(to)) this.state.redirects.set(from, to);
    }
  }

  /** Each entry stands for the page that it links to, which is not fetched. */
  private acceptFeed(task: PageTask, entries: VisitedPage[]): void {
    this.frontier.open(this.settle(task), [], true);
    for (const entry of entries.slice(0, this.settings.maxPages)) this.index.keep(entry);
  }

  receiveCatalogue({ url, via }: CatalogueTask, answer: Answer): void {
    const { state } = this;
    const products = answer instanceof FetchError ? undefined : readCatalogue(url, answer, this.settings);
    const isLater = /[?&]page=/.test(via?.[0] ?? url);
    const status = "status" in answer ? answer.status : 0;
    if (products?.length || (isLater && (products || status === 400 || status === 404))) {
      this.acceptProducts(url, products ?? []);
    } else if (status !== 404) {
      // Products' own pages read otherwise than the catalogue, so they take over only once its failure has lasted.
      const reason = crawlErrorOf(answer, url)?.reason ?? `${url} lists no products.`;
      if (isLater) markIncomplete(state, "catalogue failure", reason);
      for (const former of this.unlistedProducts()) {
        if (state.pages.has(state.home ?? "") && (former.unreadRuns ?? 0) + 1 >= LASTING_RUNS) continue;
        state.catalogued.add(productKey(new URL(former.url)));
        state.failed.set(former.url, reason);
      }
    }
  }

  private unlistedProducts(): VisitedPage[] {
    return [...this.baseline.values()].filter(
      ({ url, format }) => format === "catalogue" && !this.state.listed.has(url),
    );
  }

  /** Each product stands for its own page, which is not fetched. The catalogue ends at a page with nothing new. */
  private acceptProducts(url: string, products: Listed[]): void {
    const { state, frontier } = this;
    const isWholeWatch = !state.pages.has(state.home ?? "");
    const fresh = products.filter(({ page }) => !state.listed.has(page.url));
    for (const { page, lacksVariants } of fresh) {
      const address = new URL(page.url);
      state.listed.add(page.url);
      if (!(isWholeWatch ? frontier.passesFilter(address) : frontier.covers(address)) || this.index.has(page.url))
        continue;
      if (lacksVariants && !isWholeWatch) frontier.addLinks([page.url], { depth: 1 });
      else if (this.baseline.has(page.url) || this.hasRoom()) {
        state.catalogued.add(productKey(address));
        this.index.keep({ ...page, depth: 1 });
      }
    }
    if (fresh.length > 0 && this.hasRoom() && state.listed.size < CRAWLER_LIMITS.addresses)
      state.urgent.push({ kind: "catalogue", url: nextCataloguePage(url) });
    // On a whole site, a product that has left the catalogue is looked for at its own address.
    else if (isWholeWatch && fresh.length === 0)
      for (const former of this.unlistedProducts()) state.gone.add(former.url);
  }

  /** The second look at a new or changed page, at which its picture is taken. */
  async receiveAgain({ url, page: keptAt }: CheckTask, answer: Answer): Promise<void> {
    const page = this.state.pages.get(keptAt ?? tidyAddress(url));
    if (!page || crawlErrorOf(answer, url) || (!page.rendered && this.reader.renders(page))) return;
    if (!page.rendered && page.digest === digestOf(answer as FetchResponse)) return;
    const again = await this.reader.read(url, answer as FetchResponse, page, true);
    if ("fault" in again || again.rendered !== page.rendered) return;
    for (const [link, other] of relinked(page, again))
      if (withoutQuery(link.url) !== withoutQuery(other.url)) link.rotates = true;
    // In place, since the index holds this object.
    Object.assign(page, withChurn(page, this.unlessStillItself(again)));
    // A price can move between the two looks, and the picture would then belie the report.
    if (page.rotatesOffers || JSON.stringify(page.offers) === JSON.stringify(again.offers))
      page.picture = again.picture;
  }

  /** After several failures in a row, the start page tells a broken corner of the site from an outage or a ban. */
  async receiveHealthCheck(url: string, answer: Answer): Promise<void> {
    const outcome = await this.interpret({ kind: "page", url, depth: 0 }, answer);
    if (typeof outcome === "object" && "reason" in outcome) this.state.stopped ??= outcome;
  }
}

function followedLinks({ links, indirectLinks = [], nofollow, nofollowLinks, canonical }: Page): string[] {
  const barred = new Set(nofollowLinks);
  const all = [...(canonical ? [canonical] : []), ...links, ...indirectLinks];
  return nofollow ? [] : all.filter((link) => link === canonical || !barred.has(link));
}
