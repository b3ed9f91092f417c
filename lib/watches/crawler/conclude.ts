import { counted } from "../../core/wording.ts";
import { addressesOf, pageLikeness } from "../changes/page-outcomes.ts";
import type { Crawl } from "../pages/crawl.ts";
import { folderOf, stemOf, tidyAddress } from "./addresses.ts";
import { bareNotices, setAside } from "./bare-notices.ts";
import { isVariantOf } from "./copies.ts";
import type { Frontier } from "./frontier.ts";
import { addAlias } from "./page-index.ts";
import type { CrawlSettings } from "./settings.ts";
import { looksMissing } from "./soft-404.ts";
import { type CrawlState, fallShort, trailOf, type VisitedPage } from "./state.ts";

type Baseline = Map<string, VisitedPage>;

/** A page that keeps this much of its text is still there, though the server shows it at made-up addresses too. */
const STILL_ITSELF = 0.6;

/** Whatever answers as a made-up address does is gone. */
function dropSoft404s(state: CrawlState, baseline: Baseline): void {
  const { pages, missing, redirects, gone, home } = state;
  const [siteWide] = missing.values();
  const dropped = new Set<string>();
  for (const page of pages.values()) {
    const former = baseline.get(page.url);
    const ownFolder = missing.get(folderOf(page.url));
    // Many sites answer any address with their start page. So it can be gone only where it is one listing or page.
    if (page.url === home && !(former && stemOf(new URL(home)) && (state.confined || baseline.size === 1))) continue;
    const probes = page.url === home ? [ownFolder] : [siteWide, ownFolder];
    if (former?.fingerprint === page.fingerprint) continue;
    if (!probes.some((probe) => probe && looksMissing(page, probe))) continue;
    if (former && pageLikeness(former, page) >= STILL_ITSELF) continue;
    pages.delete(page.url);
    for (const url of addressesOf(page)) dropped.add(url);
  }

  // Redirects to the home page stay as they are: the diff tells a lost page from an old address of the home page.
  const targets = new Set([...missing.values()].map(({ target }) => target).filter((target) => target !== home));
  for (const [from, to] of redirects) {
    const isRespelling = from.replace(/\/$/, "") === to.replace(/\/$/, "");
    if (!dropped.has(to) && (!targets.has(to) || isRespelling)) continue;
    redirects.delete(from);
    dropped.add(from);
  }
  for (const target of targets) {
    if (target && !baseline.has(target) && ![...pages.values()].some(({ links }) => links.includes(target))) {
      pages.delete(target);
    }
  }
  for (const url of dropped) gone.add(url);
}

/** Moves each page to its canonical address, where that came to light only after the page itself. */
function foldIntoCanonicals({ pages, home }: CrawlState, baseline: Baseline): void {
  for (const page of [...pages.values()]) {
    const address = page.canonical && tidyAddress(page.canonical);
    if (!address || page.url === home || baseline.has(page.url)) continue;
    const canonical = pages.get(address);
    if (canonical && isVariantOf(page, canonical)) {
      pages.delete(page.url);
      addAlias(canonical, ...addressesOf(page));
    } else if (page.aliases?.includes(address)) {
      pages.delete(page.url);
      const aliases = addressesOf(page).filter((url) => url !== address);
      // The validators were those of the other address.
      pages.set(address, { ...page, url: address, aliases, etag: undefined, lastModified: undefined });
    }
  }
}

function noteShortfalls(state: CrawlState, settings: CrawlSettings): void {
  const { unfetched, reasons } = state;
  for (const task of [...state.urgent, ...state.queue.slice(state.position), ...state.files]) {
    if (task.kind === "page") for (const url of trailOf(task)) unfetched.add(url);
  }
  for (const url of state.tooDeep) {
    if (state.seen.has(url)) continue;
    unfetched.add(url);
    fallShort(state, "depth", `The crawl stopped at its limit of ${settings.maxDepth} links from the start.`);
  }
  const failures = [...state.failed.values()].filter((reason) => reason !== null);
  if (failures.length > 0 && state.home && !failures.every((reason) => reason === state.stopped?.reason)) {
    reasons.set("failed", `${counted(failures.length, "page")} could not be read. ${failures[0]}`);
  }
  if (state.stopped) fallShort(state, "stopped", state.stopped.reason);
}

export function conclude(state: CrawlState, settings: CrawlSettings, frontier: Frontier, baseline: Baseline): Crawl {
  const notices = bareNotices(state, baseline);
  // A notice that hides most of a site shows at made-up addresses too, and would pass for its "not found" page.
  const hidden = notices.reduce((sum, notice) => sum + notice.hidden, 0);
  if (hidden > Math.max(1, baseline.size / 2)) setAside(state, notices);
  dropSoft404s(state, baseline);
  setAside(state, notices);
  foldIntoCanonicals(state, baseline);
  noteShortfalls(state, settings);

  const wanted = [...state.pages.values()].filter(({ url }) => frontier.passesFilter(new URL(url)));
  const pages = wanted.filter(({ noindex }) => !noindex);
  const withheld = wanted.filter(({ noindex }) => noindex).flatMap(addressesOf);
  if (pages.length === 0 && withheld.length > 0) {
    state.stopped ??= { state: "blocked", reason: "Every page asks robots not to keep it (noindex)." };
    state.reasons.set("stopped", state.stopped.reason);
  } else if (wanted.length === 0 && state.pages.size > 0) {
    state.reasons.set("paths", "No page matches the paths that the watch includes.");
  }

  const reasons = [...state.reasons.values()];
  const reached = reasons.length > 0 ? "partial" : "ok";
  return {
    url: settings.url,
    state: state.stopped && pages.length === 0 ? state.stopped.state : reached,
    reasons: [...reasons, ...state.notes.values()],
    complete: state.complete,
    pages,
    gone: [...state.gone],
    failed: [...state.failed.keys()],
    redirects: [...state.redirects].map(([from, to]) => ({ from, to })),
    unfetched: [...new Set([...state.unfetched, ...withheld])],
  };
}
