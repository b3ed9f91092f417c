import { counted } from "../../core/wording.ts";
import { addressesOf, pageLikeness } from "../changes/page-outcomes.ts";
import type { BlindSpot, Crawl } from "../pages/crawl.ts";
import { mainBlocks } from "../pages/page.ts";
import { NOTICE_LENGTH } from "../pages/template.ts";
import { countOf, groupBy, textLength } from "../pages/text.ts";
import { folderOf, isSignIn, stemOf, tidyAddress } from "./addresses.ts";
import { isVariantOf } from "./copies.ts";
import type { Frontier } from "./frontier.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import { countAsFailed, outagePages } from "./outage-notices.ts";
import { addAlias } from "./page-index.ts";
import type { CrawlSettings } from "./settings.ts";
import { looksMissing } from "./soft-404.ts";
import { type CrawlState, markIncomplete, redirectChainOf, type VisitedPage } from "./state.ts";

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

function noteUnfetched(state: CrawlState, settings: CrawlSettings): void {
  const { unfetched } = state;
  for (const task of [...state.urgent, ...state.queue.slice(state.position), ...state.files]) {
    if (task.kind === "page") for (const url of redirectChainOf(task)) unfetched.add(url);
  }
  for (const url of state.tooDeep) {
    if (state.seen.has(url)) continue;
    unfetched.add(url);
    markIncomplete(state, "depth", `The crawl stopped at its limit of ${settings.maxDepth} links from the start.`);
  }
  if (state.stopped) markIncomplete(state, "stopped", state.stopped.reason);
}

/** Frames from these hosts hold no text to watch. */
const MEDIA_HOST = /youtu|vimeo|wistia|spotify|soundcloud|openstreetmap|maps|facebook|instagram|captcha|googletag/;

/** Every page that was not seen in full, with the reason. Faults come first. */
function blindSpotsOf(state: CrawlState, settings: CrawlSettings, frontier: Frontier, baseline: Baseline): BlindSpot[] {
  const spots = new Map<string, BlindSpot>();
  const note = (url: string, reason: string, expected = !baseline.has(url)) => {
    if (!spots.has(url)) spots.set(url, { url, reason, expected: expected || undefined });
  };
  for (const [url, reason] of state.failed) if (reason !== null && !state.pages.has(url)) note(url, reason, false);
  for (const page of state.pages.values()) {
    const { url, blindSpot, noindex, frames = [] } = page;
    if (!frontier.passesFilter(new URL(url))) continue;
    if (noindex) note(url, `${url} asks robots not to keep it (noindex).`);
    else if (blindSpot) note(url, blindSpot, settings.browser === "never" && !page.format && page.condition === "ok");
    if (url === state.home && isSignIn(new URL(url)) && !isSignIn(new URL(settings.url)))
      note(url, `${settings.url} asks visitors to sign in.`, false);
    for (const link of spots.size < CRAWLER_LIMITS.closedPages ? (page.nofollow ? page.links : page.nofollowLinks) : [])
      if (frontier.leadsFurther([link])) note(link, `${link} is linked only with nofollow.`, true);
    // A page with little else to say is there for its frame.
    const foreign = frames.find((frame) => !frontier.isOnSite(new URL(frame)) && !MEDIA_HOST.test(frame));
    if (foreign && !state.pages.has(tidyAddress(foreign)) && textLength(mainBlocks(page)) < NOTICE_LENGTH)
      note(url, `${url} shows another site in a frame. To watch that, add ${foreign} as a rival.`, true);
  }
  for (const [url, reason] of state.barred) note(url, reason);
  const limit = state.stopped?.reason ?? state.reasons.get("limit") ?? "The crawl did not reach it.";
  for (const url of state.unfetched) if (baseline.has(url) && !state.pages.has(url)) note(url, limit);
  const kinds = groupBy(spots.values(), ({ expected = false }) => expected);
  return [...(kinds.get(false) ?? []), ...(kinds.get(true) ?? []).slice(0, CRAWLER_LIMITS.closedPages)];
}

/** Gives a catalogue's offers the currency that the shop states, or else that they had, or else that its pages use most. */
function fillCurrencies({ pages, currency }: CrawlState, baseline: Baseline): void {
  const listed = [...pages.values()].filter(({ format }) => format === "catalogue");
  if (listed.length === 0) return;
  const used = countOf(
    [...pages.values(), ...baseline.values()].flatMap(({ offers }) => offers.flatMap((offer) => offer.currency ?? [])),
  );
  const [usual] = [...used].sort((a, b) => b[1] - a[1])[0] ?? [];
  for (const { url, offers } of listed)
    for (const offer of offers) offer.currency ??= currency ?? baseline.get(url)?.offers[0]?.currency ?? usual;
}

export function conclude(state: CrawlState, settings: CrawlSettings, frontier: Frontier, baseline: Baseline): Crawl {
  const outages = outagePages(state, baseline);
  // A notice that hides most of a site shows at made-up addresses too, and would pass for its "not found" page.
  const isHomeHidden = outages.some(({ addresses }) => addresses.includes(state.home ?? ""));
  const sure = outages.filter(({ kind }) => isHomeHidden || kind === "bare");
  if (sure.flatMap(({ hidden }) => hidden).length > Math.max(1, baseline.size / 2)) countAsFailed(state, sure);
  dropSoft404s(state, baseline);
  countAsFailed(state, outages);
  fillCurrencies(state, baseline);
  foldIntoCanonicals(state, baseline);
  noteUnfetched(state, settings);

  const wanted = [...state.pages.values()].filter(({ url }) => frontier.passesFilter(new URL(url)));
  const pages = wanted.filter(({ noindex }) => !noindex);
  const withheld = wanted.filter(({ noindex }) => noindex).flatMap(addressesOf);
  if (pages.length === 0 && withheld.length > 0) {
    state.stopped ??= { state: "blocked", reason: "Every page asks robots not to keep it (noindex)." };
    state.reasons.set("stopped", state.stopped.reason);
  } else if (wanted.length === 0 && state.pages.size > 0) {
    state.reasons.set("paths", "No page matches the paths that the watch includes.");
  }

  const blindSpots = blindSpotsOf(state, settings, frontier, baseline);
  const stated = new Set(state.reasons.values());
  const faults = blindSpots.filter(({ expected, reason }) => !expected && !stated.has(reason));
  const missed = faults.length > 0 ? [`${counted(faults.length, "page")} could not be read. ${faults[0].reason}`] : [];
  const reasons = [...stated, ...missed];
  const listed = pages.filter(({ format }) => format === "catalogue").length;
  const notes =
    listed > 0 ? [`Read ${counted(listed, "product")} from the shop's catalogue, and not from product pages.`] : [];
  const reached = reasons.length > 0 ? "partial" : "ok";
  return {
    url: settings.url,
    state: state.stopped && pages.length === 0 ? state.stopped.state : reached,
    reasons: [...reasons, ...notes],
    complete: state.complete,
    pages,
    gone: [...state.gone],
    failed: [...state.failed.keys()],
    redirects: [...state.redirects].map(([from, to]) => ({ from, to })),
    unfetched: [...new Set([...state.unfetched, ...withheld])],
    blindSpots,
  };
}
