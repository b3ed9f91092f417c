import { quoted } from "../../core/wording.ts";
import type { Crawl, CrawledPage } from "../pages/crawl.ts";
import { relinked, withoutQuery } from "../pages/files.ts";
import { type FileLink, MAIN, type Page, sameSource } from "../pages/page.ts";
import { type Changes, noChanges } from "../pages/report.ts";
import type { SetAsideReason } from "../pages/set-aside-reasons.ts";
import { NOTICE_LENGTH, sharesNothing, Template, wordingOf } from "../pages/template.ts";
import { countOf, textLength } from "../pages/text.ts";
import { followBlindSpots } from "./blind-spots.ts";
import { type Edit, type EditedPage, listEdits } from "./edits.ts";
import { listingsOf, shiftedBlocks } from "./listings.ts";
import { navigationEdits } from "./navigation.ts";
import { OfferChanges } from "./offer-changes.ts";
import { addressesOf, outcomesOf, type PageVersions, plainAddress, trulyAdded } from "./page-outcomes.ts";
import { findRecurring } from "./recurring.ts";
import { applyPolicy, isReordering, readingEdits, tagEdits } from "./set-aside.ts";
import { sortEdits } from "./site-wide.ts";

export interface SiteDiff {
  changes: Changes;
  baseline: Crawl;
  /** The crawl's own, unless the baseline shows that it met a holding page. */
  status: Pick<Crawl, "state" | "reasons">;
  /** How many pages were set beside an earlier copy. */
  compared: number;
}

export interface DiffOptions {
  /** The site has been down for some runs. */
  hasLasted?: boolean;
  /** The reasons for setting an edit aside that the user has overruled. */
  alsoReport?: SetAsideReason[];
  now?: number;
}

const nameOf = ({ url, title }: Page) => ({ url, title });
const byAddress = (a: { url: string }, b: { url: string }): number => (a.url < b.url ? -1 : 1);

const startPageOf = (site: Crawl): Page =>
  site.pages.find(({ url }) => plainAddress(url) === plainAddress(site.url)) ?? site.pages[0];

const isDown = ({ state, pages, gone }: Crawl): boolean =>
  state === "unreachable" || state === "blocked" || pages.length + gone.length === 0;

/** A host's page may link to its panel and its terms. */
const MOST_HOLDING_PAGES = 3;

/**
 * A site of which one strange page is left, be it at every address or at the start alone, is behind a holding page,
 * whatever that says, sells or links to. One with much to say, that has lasted, is a relaunch.
 */
function isHoldingPage(baseline: Crawl, crawl: Crawl, hasLasted: boolean): boolean {
  const left = [...new Map(crawl.pages.map((page) => [page.fingerprint, page])).values()];
  const [page] = left;
  if (!page || baseline.pages.length < 2 || left.length > MOST_HOLDING_PAGES) return false;
  // Pages that could not be rendered all look alike.
  if (crawl.pages.length > 1 && page.condition === "needs-browser") return false;
  const known = new Set(baseline.pages.map(({ url }) => url));
  if (left.filter(({ url }) => known.has(url)).length > 1) return false;
  const isPlain = left.length === 1 && page.offers.length === 0;
  if (hasLasted && (!isPlain || textLength(page.blocks) > 2 * NOTICE_LENGTH)) return false;
  const answered = new Set([
    ...crawl.gone,
    ...crawl.pages.flatMap(addressesOf),
    ...crawl.redirects.map(({ from }) => from),
    // A start page that shows a bare notice has been set aside already.
    ...crawl.failed.filter((url) => url === baseline.pages[0].url),
  ]);
  const isEverywhere = isPlain && crawl.gone.length === 0 && crawl.redirects.length === 0 && baseline.pages.length > 2;
  const isStrangeTo = (old: Page) => (other: Page) =>
    old.fingerprint !== other.fingerprint && (isEverywhere || sharesNothing(old, other));
  return baseline.pages.every((old) => answered.has(old.url) && left.every(isStrangeTo(old)));
}

/** Whether the baseline was taken during an outage: its start page and most others had one notice where they now have content. */
function wasOutage(baseline: Crawl, crawl: Crawl): boolean {
  const current = new Map(crawl.pages.map((page) => [page.url, page]));
  const changed = baseline.pages.filter(({ url, fingerprint }) => current.get(url)?.fingerprint !== fingerprint);
  const most = Math.max(1, baseline.pages.length / 2);
  if (changed.length <= most) return false;
  const template = new Template(crawl.pages);
  const noticeOf = (former: Page): string => {
    const page = current.get(former.url);
    const notice = page && template.noticeOn(page, former);
    return notice ? wordingOf(notice) : "";
  };
  const onStartPage = noticeOf(startPageOf(baseline));
  return onStartPage !== "" && changed.filter((former) => noticeOf(former) === onStartPage).length > most;
}

/** Those that the start page links to come first, in its order, and then those with the most links. */
function byProminence(pages: Page[], site: Crawl): Page[] {
  const start = startPageOf(site);
  const places = new Map(start?.links.map((link, at) => [link, at]));
  const links = countOf(pages.length > 1 ? site.pages.flatMap((page) => page.links) : []);
  const placeOf = ({ url }: Page) => places.get(url) ?? places.size;
  const linksTo = ({ url }: Page) => links.get(url) ?? 0;
  return pages.toSorted((a, b) => placeOf(a) - placeOf(b) || linksTo(b) - linksTo(a) || byAddress(a, b));
}

const hasMoved = (former: CrawledPage, page: CrawledPage): boolean =>
  // That a PDF has a new URL is told of the link to it.
  !page.format &&
  plainAddress(former.url) !== plainAddress(page.url) &&
  !page.aliases?.includes(former.url) &&
  !former.aliases?.includes(page.url);

/** Links that keep their words and lead to another file. A new query alone is a signature or a cache's key. */
function linkEdits(former: Page, page: Page): Edit[] {
  const shown = ({ words, url }: FileLink) => `${words} → ${withoutQuery(url)}`.trim();
  return relinked(former, page)
    .filter(([from, to]) => withoutQuery(from.url) !== withoutQuery(to.url) && !from.rotates && !to.rotates)
    .map(([from, to]) => ({ before: shown(from), after: shown(to), role: MAIN }));
}

/** Before and after, for each rendered page that has news. */
function picturesOf(formers: Map<CrawledPage, CrawledPage>, changes: Changes): Changes["pictures"] {
  const { changed, prices, newOffers, withdrawnOffers, availability } = changes;
  const pairs = new Map([...formers].filter(([{ picture }]) => picture).map((pair) => [pair[0].url, pair]));
  const urls = new Set([prices, newOffers, withdrawnOffers, availability, changed].flat().map(({ url }) => url));
  return [...urls].flatMap((url) => {
    const [page, former] = pairs.get(url) ?? [];
    return page?.picture && former?.picture ? { ...nameOf(page), before: former.picture, after: page.picture } : [];
  });
}

/** The copy of a page to set beside its former self. A browser or a catalogue shows other text than the HTML holds. */
function comparableCopy(former: CrawledPage, page: CrawledPage): Page | undefined {
  if (former.condition !== "ok" || page.condition !== "ok") return undefined;
  return sameSource(former, page) ? page : page.unrendered;
}

/**
 * What changed on a site, and the baseline for its next run. Pages that could not be seen are carried forward, so a
 * change behind an outage or a limit is reported when it can be seen, and only then. Text goes through one line of
 * steps: align two copies and list their edits, tag each edit with any reason to set it aside, and apply the policy.
 */
export function diffCrawls(baseline: Crawl | undefined, crawl: Crawl, options: DiffOptions = {}): SiteDiff {
  const { hasLasted = false, alsoReport = [], now = 0 } = options;
  const changes = noChanges();
  changes.needsBrowser = crawl.pages.filter(({ condition }) => condition === "needs-browser").map(({ url }) => url);
  const status = { state: crawl.state, reasons: crawl.reasons };
  const { blindSpots, unseen: missed } = followBlindSpots(baseline, crawl, now);
  if (!baseline || isDown(baseline) || wasOutage(baseline, crawl)) {
    changes.unseen = isDown(crawl) ? [] : missed;
    return { changes, baseline: { ...crawl, blindSpots }, status, compared: 0 };
  }
  if (isDown(crawl)) return { changes, baseline, status, compared: 0 };
  if (isHoldingPage(baseline, crawl, hasLasted)) {
    const reason = `One page, ${quoted(crawl.pages[0].title || (crawl.pages[0].blocks[0] ?? ""))}, stands in for the whole site.`;
    return { changes, baseline, status: { state: "unreachable", reasons: [reason] }, compared: 0 };
  }

  const outcomes = outcomesOf(baseline, crawl);
  const { formers, removed, unseen } = outcomes;
  const added = new Set(trulyAdded(baseline, outcomes));
  const current = crawl.pages.toSorted(byAddress);
  const listings = listingsOf([
    ...current.flatMap((page): PageVersions[] =>
      formers.has(page) || added.has(page) ? [{ former: formers.get(page), page }] : [],
    ),
    ...removed.map((former) => ({ former })),
  ]);
  const shifted = new Map(listings.flatMap((listing) => [...shiftedBlocks(listing)]));
  const offers = new OfferChanges(baseline.pages, [...current, ...unseen]);
  offers.compare(listings);
  const withoutEchoes = offers.withoutEchoes();

  const edited: EditedPage[] = [];
  const pages = current.map((page): CrawledPage => {
    const former = formers.get(page);
    const addedAt = added.has(page) ? page.fetchedAt : former?.addedAt;
    const memory = { ...offers.remembered.get(page), addedAt, unreadRuns: undefined, unrendered: undefined };
    if (!former) return { ...page, ...memory };
    if (hasMoved(former, page)) changes.moved.push({ from: former.url, to: page.url, title: page.title });
    if (former.condition === "ok" && page.condition !== "ok")
      return { ...former, url: page.url, unreadRuns: (former.unreadRuns ?? 0) + 1 };
    const copy = comparableCopy(former, page);
    if (!copy) return { ...page, ...memory };

    const isSame = former.fingerprint === copy.fingerprint && former.volatile.length === 0;
    const { edits, volatile } = isSame ? { edits: [], volatile: copy.volatile } : listEdits(former, copy, shifted);
    const kept = { ...page, ...memory, volatile: copy === page ? volatile : page.volatile };
    edited.push({ former, page, kept, edits: [...edits, ...linkEdits(former, copy)] });
    return kept;
  });

  const settled = new Map<Page, Edit[]>();
  const recurringEdits = ({ former, page, kept, edits }: EditedPage): Edit[] => {
    const found = findRecurring(edits, alsoReport.includes("recurring") ? [] : former.recurrences, page);
    kept.recurrences = found.recurrences;
    settled.set(page, found.settled);
    return found.recurring;
  };
  const echoes = ({ page, edits }: EditedPage): Edit[] => {
    const others = new Set(edits.length > 0 ? withoutEchoes(page, edits) : []);
    return edits.filter((edit) => !others.has(edit));
  };
  tagEdits(edited, [
    ["reading", (all) => all.flatMap(readingEdits)],
    ["order", (all) => all.flatMap(({ edits }) => edits.filter(isReordering))],
    ["recurring", (all) => all.flatMap(recurringEdits)],
    ["price", (all) => all.flatMap(echoes)],
    ["navigation", (all) => navigationEdits(all, [...added, ...removed], [...baseline.pages, ...current])],
  ]);
  for (const { page, edits } of edited) edits.push(...(settled.get(page) ?? []));
  const { reported, setAside } = applyPolicy(edited, alsoReport);

  // A listing that spills onto one more page, or one fewer, has gained or lost an entry and no page.
  changes.added = byProminence(
    [...added].filter((page) => !shifted.has(page)),
    crawl,
  ).map(nameOf);
  changes.removed = byProminence(
    removed.filter((page) => !shifted.has(page)),
    baseline,
  ).map(nameOf);
  Object.assign(changes, offers.news(), sortEdits(reported, formers.size), { unseen: missed, setAside });
  changes.pictures = picturesOf(formers, changes);

  const failed = new Set(crawl.failed);
  const gone = new Set([...crawl.gone, ...baseline.gone.filter((url) => failed.has(url))]);
  const carried = unseen.map((page) =>
    failed.has(page.url) ? { ...page, unreadRuns: (page.unreadRuns ?? 0) + 1 } : page,
  );
  return {
    changes,
    baseline: { ...crawl, pages: pages.concat(carried), gone: [...gone], blindSpots },
    status,
    compared: edited.length,
  };
}
