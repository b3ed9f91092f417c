import { openSnapshot, packSnapshot } from "../../core/snapshot.ts";
import { type CrawledPage, openCrawl, packCrawl } from "../pages/crawl.ts";
import { tidyAddress } from "./addresses.ts";
import type { Cookies } from "./cookies.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import type { RenderFailure } from "./renderer.ts";
import type { Robots } from "./robots.ts";
import type { MissingPage } from "./soft-404.ts";

interface Request {
  url: string;
  /** The addresses that redirected here, first to last. */
  via?: string[];
  /** What those redirects set. */
  cookies?: Cookies;
  /** Attempts that have failed. */
  failures?: number;
}

export interface PageTask extends Request {
  kind: "page";
  depth: number;
  start?: boolean;
  /** One of the redirects that led here was a temporary one. */
  diverted?: boolean;
  /** It was linked from a copy of another page. */
  fromCopy?: boolean;
  /** It is taken for a PDF, and so may lie on another host. */
  isFile?: boolean;
}

export interface ProbeTask extends Request {
  kind: "probe";
  folder: string;
}

export interface SitemapTask extends Request {
  kind: "sitemap";
  /** The site named it; we did not guess it. */
  declared: boolean;
}

/** One page of a shop's list of products. */
export interface CatalogueTask extends Request {
  kind: "catalogue";
}

export interface RobotsTask extends Request {
  kind: "robots";
  origin: string;
}

/** `churn` fetches a changed page again. `health` asks the start page whether the site is still up. */
export interface CheckTask extends Request {
  kind: "churn" | "health";
  /** The URL under which the page is kept, where that is not the one to ask. */
  page?: string;
}

/** Each task is one request, so a crawl can pause between any two. */
export type Task = PageTask | ProbeTask | SitemapTask | CatalogueTask | RobotsTask | CheckTask;

/** The same task at the address that it was sent on to, unless it has been sent on too often. */
export function redirected<Kind extends Task>(task: Kind, target: string): Kind | undefined {
  const via = [...(task.via ?? []), task.url];
  // A site may set a cookie and send the visitor back once.
  const isLoop =
    via.filter((url) => url === target).length > (task.cookies ? 1 : 0) || via.length > CRAWLER_LIMITS.redirects;
  return isLoop ? undefined : { ...task, url: target, via, failures: undefined };
}

/** Every address that a task has been at, in its one spelling. */
export const redirectChainOf = ({ via = [], url }: Task): string[] => [...via, url].map(tidyAddress);

export interface CrawlError {
  /** `blocked` if we were turned away, by the site or by our own guard. */
  state: "unreachable" | "blocked";
  reason: string;
}

/** What the addresses of one shape have given. */
export interface PatternCounts {
  pages: number;
  copies: number;
  /** Pages of an endless series. */
  blanks: number;
  /** The query parameters in which a copy has differed from its original. */
  idle: string[];
}

export interface VisitedPage extends CrawledPage {
  depth?: number;
}

/** All that a crawl knows between two requests. */
export interface CrawlState {
  /** Done before the queue, last first. */
  urgent: Task[];
  queue: Task[];
  /** PDFs, which wait until the pages have shown which of them are still linked. */
  files: PageTask[];
  fileCount: number;
  /** How much of the queue is done. */
  position: number;
  /** Where the start address led. */
  home?: string;
  /** Whether the crawl keeps to the path of `home`. */
  confined: boolean;
  requests: number;
  visits: number;
  sitemaps: number;
  feeds: number;
  spentMs: number;
  nextRequestAt: number;
  delayMs: number;
  failuresInARow: number;
  complete: boolean;
  /** Set when the crawl ends before its queue does. */
  stopped?: CrawlError;
  pages: Map<string, VisitedPage>;
  seen: Set<string>;
  gone: Set<string>;
  unfetched: Set<string>;
  tooDeep: Set<string>;
  /** With the reason, where the user should hear of it. */
  failed: Map<string, string | null>;
  /** Addresses that Compset may not read, with the reason. */
  barred: Map<string, string>;
  redirects: Map<string, string>;
  /** Those without which the site lets nobody in. */
  cookies: Cookies;
  /** Pages of the site that others show in frames. They are read even outside a watched path. */
  framed: Set<string>;
  /** The paths of the product pages that the shop's catalogue stands for. */
  catalogued: Set<string>;
  /** The products that the catalogue has named so far. */
  listed: Set<string>;
  /** The shop's currency, where its start page states it. */
  currency?: string;
  /** By origin. */
  robots: Map<string, Robots | CrawlError>;
  /** By folder: what the site shows for an address that does not exist. */
  missing: Map<string, MissingPage>;
  /** By shape of address. */
  shapes: Map<string, PatternCounts>;
  /** One sentence for each kind of thing that was missed. */
  reasons: Map<string, string>;
  /** Set once it is known that no page can be rendered. */
  noBrowser?: RenderFailure;
}

export function initialState(url: string, delayMs: number): CrawlState {
  return {
    urgent: [{ kind: "page", url, depth: 0, start: true }],
    queue: [],
    files: [],
    fileCount: 0,
    position: 0,
    confined: false,
    requests: 0,
    visits: 0,
    sitemaps: 0,
    feeds: 0,
    spentMs: 0,
    nextRequestAt: 0,
    delayMs,
    failuresInARow: 0,
    complete: true,
    pages: new Map(),
    seen: new Set(),
    gone: new Set(),
    unfetched: new Set(),
    tooDeep: new Set(),
    failed: new Map(),
    barred: new Map(),
    redirects: new Map(),
    cookies: {},
    framed: new Set(),
    catalogued: new Set(),
    listed: new Set(),
    robots: new Map(),
    missing: new Map(),
    shapes: new Map(),
    reasons: new Map(),
  };
}

/** Records that part of the site went unseen, and why. The first reason of each kind stands for the rest. */
export function markIncomplete(state: CrawlState, kind: string, reason: string): void {
  state.complete = false;
  if (!state.reasons.has(kind)) state.reasons.set(kind, reason);
}

const FORMAT = { kind: "crawl checkpoint", version: 1 };
const NO_CRAWL = { url: "", reasons: [], complete: false, gone: [], failed: [], redirects: [], unfetched: [] };

export function packState({ pages, ...state }: CrawlState): Uint8Array {
  const rest = { ...state, queue: state.queue.slice(state.position), position: 0 };
  const header = Object.entries(rest).map(([name, value]) => [
    name,
    value instanceof Map || value instanceof Set ? [...value] : value,
  ]);
  const crawl = packCrawl({ ...NO_CRAWL, state: "partial", pages: [...pages.values()] });
  return packSnapshot(FORMAT, Object.fromEntries(header), { crawl });
}

export function openState(checkpoint: Uint8Array): CrawlState {
  const { header, sections } = openSnapshot<Record<string, never>, { crawl: Uint8Array }>(FORMAT, checkpoint);
  const state = initialState("", 0);
  for (const [name, value] of Object.entries(header)) {
    const blank = state[name as keyof CrawlState];
    const revived = blank instanceof Map ? new Map(value) : blank instanceof Set ? new Set(value) : value;
    Object.assign(state, { [name]: revived });
  }
  for (const page of openCrawl(sections.crawl).pages) state.pages.set(page.url, page);
  return state;
}
