import { LimitError } from "../../core/errors.ts";
import { FetchError, type Fetcher, type FetchRequest, type FetchResponse } from "../../platform/network/fetcher.ts";
import type { Clock } from "../../platform/platform.ts";
import type { Crawl } from "../pages/crawl.ts";
import { pathOf, tidyAddress } from "./addresses.ts";
import { conclude } from "./conclude.ts";
import { Frontier } from "./frontier.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import { type Answer, ask, failureOf, isOutage, pause } from "./pacing.ts";
import { PageVisits } from "./page-visits.ts";
import { isHtml, isTemporary, read, redirectTarget } from "./responses.ts";
import { robotsAllow, robotsIn } from "./robots.ts";
import type { CrawlSettings } from "./settings.ts";
import { parseSitemap } from "./sitemaps.ts";
import { MADE_UP_NAMES } from "./soft-404.ts";
import {
  type CrawlState,
  fallShort,
  type ProbeTask,
  type RobotsTask,
  redirected,
  type SitemapTask,
  type Task,
  type VisitedPage,
} from "./state.ts";

/** Works through a crawl's tasks, one request at a time. All that must outlast a step is in the state. */
export class Crawler {
  private readonly state: CrawlState;
  private readonly settings: CrawlSettings;
  private readonly fetcher: Fetcher;
  private readonly clock: Clock;
  private readonly baseline: Map<string, VisitedPage>;
  private readonly frontier: Frontier;
  private readonly visits: PageVisits;

  constructor(state: CrawlState, settings: CrawlSettings, fetcher: Fetcher, clock: Clock, previous?: Crawl) {
    this.state = state;
    this.settings = settings;
    this.fetcher = fetcher;
    this.clock = clock;
    this.baseline = new Map(previous?.pages.map((page) => [page.url, page]));
    this.frontier = new Frontier(state, settings);
    this.visits = new PageVisits(state, settings, this.frontier, this.baseline);
  }

  /** Takes the next task that needs a request and is allowed one. */
  next(): Task | undefined {
    const { state } = this;
    while (!state.stopped && (state.urgent.length > 0 || state.position < state.queue.length)) {
      const task = state.urgent.pop() ?? state.queue[state.position++];
      if (task.kind === "robots") return task;
      if (task.kind === "page" && !this.visits.wants(task)) continue;

      const url = new URL(task.url);
      const robots = state.robots.get(url.origin);
      if (!robots) {
        state.urgent.push(task);
        return { kind: "robots", url: `${url.origin}/robots.txt`, origin: url.origin };
      }
      if ("rules" in robots && robotsAllow(robots, pathOf(url))) return task;
      if (task.kind === "sitemap" && "reason" in robots) fallShort(state, "sitemap", robots.reason);
      if (task.kind !== "page") continue;
      if ("reason" in robots) this.visits.fail(task, robots);
      else this.visits.forbid(task);
    }
  }

  async perform(task: Task): Promise<void> {
    const answer = await ask(this.state, this.fetcher, this.clock, task, this.requestFor(task));
    try {
      if (answer) this.receive(task, answer);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      // The watch's ignore rules are too slow, and would be on the next page too.
      this.state.urgent.push(task);
      this.state.stopped = { state: "unreachable", reason: `${task.url}: ${error.message}` };
    }
  }

  private receive(task: Task, answer: Answer): void {
    const target = redirectTarget(answer, task.url);
    if (task.kind === "page") {
      if (target) this.visits.redirect({ ...task, diverted: task.diverted || isTemporary(answer) }, target);
      else this.visits.receive(task, answer);
      return;
    }
    const next = target && redirected(task, target);
    if (task.kind === "churn") this.visits.receiveAgain(task.url, answer);
    else if (next && (task.kind !== "probe" || this.frontier.isOnSite(new URL(next.url)))) this.state.urgent.push(next);
    else if (task.kind === "robots") this.receiveRobots(task, answer);
    else if (task.kind === "sitemap") this.receiveSitemap(task, answer);
    else if (task.kind === "probe") this.receiveProbe(task, answer);
    else this.visits.receivePulse(task.url, answer);
  }

  finish(): Crawl {
    return conclude(this.state, this.settings, this.frontier, this.baseline);
  }

  private requestFor(task: Task): FetchRequest {
    const { url } = task;
    if (task.kind === "robots") return { url, maxBytes: CRAWLER_LIMITS.robotsBytes };
    if (task.kind === "sitemap") return { url, maxBytes: CRAWLER_LIMITS.sitemapBytes };
    const validators = task.kind === "page" && this.visits.validators(task);
    const headers = { accept: "text/html,application/xhtml+xml,*/*;q=0.1", ...validators };
    return { url, headers, wants: isHtml, maxBytes: CRAWLER_LIMITS.pageBytes };
  }

  private receiveRobots({ url, origin }: RobotsTask, answer: Answer): void {
    const { state } = this;
    const failure = failureOf(answer, url);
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
    const failure = failureOf(answer, url);
    const sitemap = failure ? undefined : parseSitemap((answer as FetchResponse).body);
    if (sitemap) {
      const pages = sitemap.pages.flatMap((page) => URL.parse(page, url)?.href ?? []);
      this.frontier.addLinks(pages, { depth: 1 });
      for (const nested of sitemap.sitemaps) this.frontier.addSitemap(nested, url, true);
    } else if (declared && (!failure || isOutage(answer))) {
      fallShort(
        this.state,
        "sitemap",
        `A sitemap could not be read. ${failure?.reason ?? `${url} cannot be unpacked.`}`,
      );
    } else if (isOutage(answer)) {
      // If there is a sitemap here after all, its pages must not pass for new ones in the next run.
      this.state.complete = false;
    }
  }

  private receiveProbe({ url, folder }: ProbeTask, answer: Answer): void {
    const missing = this.state.missing.get(folder);
    if (!missing || failureOf(answer, url)) return;
    if (!MADE_UP_NAMES.some((name) => new URL(url).pathname.includes(name))) {
      missing.target = tidyAddress(url);
      return;
    }
    const page = read(url, answer as FetchResponse, this.settings);
    if (page.condition !== "ok") return;
    const name = MADE_UP_NAMES[missing.samples.push(page)];
    if (name) this.state.urgent.push({ kind: "probe", url: folder + name, folder });
  }
}
