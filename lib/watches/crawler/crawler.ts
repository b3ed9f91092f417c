import { LimitError } from "../../core/errors.ts";
import { FetchError, type Fetcher, type FetchRequest, type FetchResponse } from "../../platform/network/fetcher.ts";
import type { Clock } from "../../platform/platform.ts";
import { DOCUMENT_LIMITS } from "../documents/limits.ts";
import type { Crawl } from "../pages/crawl.ts";
import { isPdfUrl, pathOf, tidyAddress } from "./addresses.ts";
import { conclude } from "./conclude.ts";
import { cookieHeader, cookiesSetBy } from "./cookies.ts";
import { Frontier } from "./frontier.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import { type Answer, ask, crawlErrorOf, isOutage, pause } from "./pacing.ts";
import { PageReader } from "./page-reader.ts";
import { PageVisits } from "./page-visits.ts";
import type { Browser } from "./renderer.ts";
import { isHtml, isTemporary, redirectTarget } from "./responses.ts";
import { robotsAllow, robotsIn } from "./robots.ts";
import type { CrawlSettings } from "./settings.ts";
import { parseSitemap } from "./sitemaps.ts";
import { MADE_UP_NAMES } from "./soft-404.ts";
import {
  type CrawlState,
  markIncomplete,
  type ProbeTask,
  type RobotsTask,
  redirectChainOf,
  redirected,
  type SitemapTask,
  type Task,
  type VisitedPage,
} from "./state.ts";

export interface CrawlInput {
  /** The same for every step of one crawl, as is `previous`. */
  settings: CrawlSettings;
  fetcher: Fetcher;
  clock: Clock;
  /** Without it, no page is rendered. */
  browser?: Browser;
  /** The baseline from the last run. Its pages are checked again, by conditional requests. */
  previous?: Crawl;
}

/** Works through a crawl's tasks, one request at a time. All that must outlast a step is in the state. */
export class Crawler {
  private readonly state: CrawlState;
  private readonly settings: CrawlSettings;
  private readonly fetcher: Fetcher;
  private readonly clock: Clock;
  private readonly baseline: Map<string, VisitedPage>;
  private readonly frontier: Frontier;
  private readonly reader: PageReader;
  private readonly visits: PageVisits;

  constructor(state: CrawlState, { settings, fetcher, clock, browser, previous }: CrawlInput) {
    this.state = state;
    this.settings = settings;
    this.fetcher = fetcher;
    this.clock = clock;
    this.baseline = new Map(previous?.pages.map((page) => [page.url, page]));
    this.frontier = new Frontier(state, settings);
    this.reader = new PageReader(state, settings, clock, browser);
    this.visits = new PageVisits(state, settings, this.frontier, this.reader, this.baseline);
  }

  /** Takes the next task that needs a request and is allowed one. */
  next(): Task | undefined {
    const { state } = this;
    while (!state.stopped) {
      const task =
        state.urgent.pop() ??
        (state.position < state.queue.length ? state.queue[state.position++] : state.files.shift());
      if (!task) return undefined;
      if (task.kind === "robots") return task;
      if (task.kind === "page" && !this.visits.wants(task)) continue;

      const url = new URL(task.url);
      const robots = state.robots.get(url.origin);
      if (!robots) {
        state.urgent.push(task);
        return { kind: "robots", url: `${url.origin}/robots.txt`, origin: url.origin };
      }
      if ("rules" in robots && robotsAllow(robots, pathOf(url))) return task;
      if (task.kind === "sitemap" && "reason" in robots) markIncomplete(state, "sitemap", robots.reason);
      if (task.kind !== "page") continue;
      if ("reason" in robots) this.visits.fail(task, robots);
      else this.visits.forbid(task);
    }
  }

  async perform(task: Task): Promise<void> {
    const request = this.requestFor(task);
    const headers = { ...request.headers, ...cookieHeader({ ...this.state.cookies, ...task.cookies }, task.url) };
    const answer = await ask(this.state, this.fetcher, this.clock, task, { ...request, headers });
    try {
      if (answer) await this.receive(this.withCookies(task, answer), answer);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      // The watch's ignore rules are too slow, and would be on the next page too.
      this.state.urgent.push(task);
      this.state.stopped = { state: "unreachable", reason: `${task.url}: ${error.message}` };
    }
  }

  /**
   * Cookies follow a chain of redirects. The crawl keeps those that the start set, or that a redirect came back with.
   * It drops others, since a link that sets a currency or a language would change every page after it.
   */
  private withCookies(task: Task, answer: Answer): Task {
    const target = redirectTarget(answer, task.url);
    const cookies = target ? { ...task.cookies, ...cookiesSetBy(answer as FetchResponse, task.url) } : {};
    if (!target || Object.keys(cookies).length === 0) return task;
    if (!this.state.home || redirectChainOf(task).includes(tidyAddress(target)))
      Object.assign(this.state.cookies, cookies);
    return { ...task, cookies };
  }

  private async receive(task: Task, answer: Answer): Promise<void> {
    const target = redirectTarget(answer, task.url);
    if (task.kind === "page") {
      if (target) this.visits.redirect({ ...task, diverted: task.diverted || isTemporary(answer) }, target);
      else await this.visits.receive(task, answer);
      return;
    }
    const next = target && redirected(task, target);
    if (task.kind === "churn") await this.visits.receiveAgain(task, answer);
    else if (next && (task.kind !== "probe" || this.frontier.isOnSite(new URL(next.url)))) this.state.urgent.push(next);
    else if (task.kind === "robots") this.receiveRobots(task, answer);
    else if (task.kind === "sitemap") this.receiveSitemap(task, answer);
    else if (task.kind === "catalogue") this.visits.receiveCatalogue(task, answer);
    else if (task.kind === "probe") await this.receiveProbe(task, answer);
    else await this.visits.receiveHealthCheck(task.url, answer);
  }

  finish(): Crawl {
    return conclude(this.state, this.settings, this.frontier, this.baseline);
  }

  private requestFor(task: Task): FetchRequest {
    const { url } = task;
    if (task.kind === "robots") return { url, maxBytes: CRAWLER_LIMITS.robotsBytes };
    if (task.kind === "sitemap" || task.kind === "catalogue") return { url, maxBytes: CRAWLER_LIMITS.sitemapBytes };
    const validators = task.kind === "page" && this.visits.validators(task);
    const headers = { accept: "text/html,application/xhtml+xml,*/*;q=0.1", ...validators };
    // Servers label PDFs and feeds carelessly, so where one is expected its bytes decide.
    const isFile = isPdfUrl(new URL(url)) || (task.kind === "page" ? task.isFile : task.kind === "churn" && task.page);
    const mayBeData = task.kind === "page" && task.start;
    const wants = (type: string) =>
      Boolean(isFile) || isHtml(type) || /pdf/i.test(type) || Boolean(mayBeData && /xml|json|text|octet/i.test(type));
    return { url, headers, wants, maxBytes: isFile ? DOCUMENT_LIMITS.pdfBytes : CRAWLER_LIMITS.pageBytes };
  }

  private receiveRobots({ url, origin }: RobotsTask, answer: Answer): void {
    const { state } = this;
    const failure = crawlErrorOf(answer, url);
    // RFC 9309: a file that cannot be had allows nothing.
    if (failure && isOutage(answer)) {
      const consequence = answer instanceof FetchError ? "" : " Without its rules, nothing may be fetched.";
      state.robots.set(origin, { ...failure, reason: failure.reason + consequence });
      return;
    }
    const robots = robotsIn(answer as FetchResponse);
    state.robots.set(origin, robots);
    if (state.home && !this.frontier.isOnSite(new URL(origin))) return;
    state.delayMs = Math.max(state.delayMs, robots.delayMs);
    pause(state, this.clock, state.delayMs);
  }

  private receiveSitemap({ url, declared }: SitemapTask, answer: Answer): void {
    const failure = crawlErrorOf(answer, url);
    const sitemap = failure ? undefined : parseSitemap((answer as FetchResponse).body);
    if (sitemap) {
      const pages = sitemap.pages.flatMap((page) => URL.parse(page, url)?.href ?? []);
      this.frontier.addLinks(pages, { depth: 1 });
      for (const nested of sitemap.sitemaps) this.frontier.addSitemap(nested, url, true);
    } else if (declared && (!failure || isOutage(answer))) {
      markIncomplete(
        this.state,
        "sitemap",
        `A sitemap could not be read. ${failure?.reason ?? `${url} cannot be unpacked.`}`,
      );
    } else if (isOutage(answer)) {
      // If there is a sitemap here after all, its pages must not pass for new ones in the next run.
      this.state.complete = false;
    }
  }

  private async receiveProbe({ url, folder }: ProbeTask, answer: Answer): Promise<void> {
    const missing = this.state.missing.get(folder);
    if (!missing || crawlErrorOf(answer, url)) return;
    if (!MADE_UP_NAMES.some((name) => new URL(url).pathname.includes(name))) {
      missing.target = tidyAddress(url);
      return;
    }
    const page = await this.reader.read(url, answer as FetchResponse);
    if ("fault" in page || page.condition !== "ok") return;
    const name = MADE_UP_NAMES[missing.samples.push(page)];
    if (name) this.state.urgent.push({ kind: "probe", url: folder + name, folder });
  }
}
