import { quoted } from "../../core/wording.ts";
import type { Crawl, CrawledPage } from "../pages/crawl.ts";
import { relinked, withoutQuery } from "../pages/files.ts";
import { type FileLink, MAIN, type Page } from "../pages/page.ts";
import { type Changes, noChanges } from "../pages/report.ts";
import { NOTICE_LENGTH, sharesNothing } from "../pages/template.ts";
import { countOf, textLength } from "../pages/text.ts";
import { type Edit, editsBetween } from "./edits.ts";
import { listingsOf, shiftedBlocks } from "./listings.ts";
import { OfferChanges } from "./offer-changes.ts";
import { addressesOf, outcomesOf, type PageVersions, plainAddress, trulyAdded } from "./page-outcomes.ts";
import { withoutRecurring } from "./recurring.ts";
import { withoutSignposts } from "./signposts.ts";
import { type EditedPage, sortEdits } from "./site-wide.ts";

export interface SiteDiff {
  changes: Changes;
  baseline: Crawl;
  /** The crawl's own, unless the baseline shows that it met a holding page. */
  status: Pick<Crawl, "state" | "reasons">;
}

const nameOf = ({ url, title }: Page) => ({ url, title });
const byAddress = (a: { url: string }, b: { url: string }): number => (a.url < b.url ? -1 : 1);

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

/** Those that the start page links to come first, in its order, and then those with the most links. */
function byProminence(pages: Page[], site: Crawl): Page[] {
  const start = site.pages.find(({ url }) => plainAddress(url) === plainAddress(site.url)) ?? site.pages[0];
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

/** A page's edits, and the copy that the next run compares with. */
function comparePage(
  former: CrawledPage,
  page: CrawledPage,
  shifted: Map<Page, Set<number>>,
): { edits: Edit[]; kept: CrawledPage } {
  if (former.condition === "ok" && page.condition !== "ok") return { edits: [], kept: { ...former, url: page.url } };
  // A browser shows other text than the HTML holds, though the site changed nothing.
  if (former.condition !== "ok" || !former.rendered !== !page.rendered) return { edits: [], kept: page };
  const isSame = former.fingerprint === page.fingerprint && former.volatile.length === 0;
  const { edits, volatile } = isSame ? { edits: [], volatile: page.volatile } : editsBetween(former, page, shifted);
  const { edits: told, recurrences } = withoutRecurring(
    [...edits, ...linkEdits(former, page)],
    former.recurrences,
    page,
  );
  return { edits: told, kept: { ...page, volatile, recurrences } };
}

/**
 * What changed on a site, and the baseline for its next run. Pages that could not be seen are carried forward, so a
 * change behind an outage or a limit is reported when it can be seen, and only then. `hasLasted` says that the site has
 * been down for some runs.
 */
export function diffCrawls(baseline: Crawl | undefined, crawl: Crawl, hasLasted = false): SiteDiff {
  const changes = noChanges();
  changes.needsBrowser = crawl.pages.filter(({ condition }) => condition === "needs-browser").map(({ url }) => url);
  const status = { state: crawl.state, reasons: crawl.reasons };
  if (!baseline || isDown(baseline)) return { changes, baseline: crawl, status };
  if (isDown(crawl)) return { changes, baseline, status };
  if (isHoldingPage(baseline, crawl, hasLasted)) {
    const reason = `One page, ${quoted(crawl.pages[0].title || (crawl.pages[0].blocks[0] ?? ""))}, stands in for the whole site.`;
    return { changes, baseline, status: { state: "unreachable", reasons: [reason] } };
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
  for (const listing of listings) offers.compare(listing);
  const withoutEchoes = offers.withoutEchoes();

  const edited: EditedPage[] = [];
  const pages = current.map((page): CrawledPage => {
    const former = formers.get(page);
    const addedAt = added.has(page) ? page.fetchedAt : former?.addedAt;
    const memory = { ...offers.remembered.get(page), addedAt, unreadRuns: undefined };
    if (!former) return { ...page, ...memory };
    if (hasMoved(former, page)) changes.moved.push({ from: former.url, to: page.url, title: page.title });
    const { edits, kept } = comparePage(former, page, shifted);
    if (edits.length > 0) edited.push({ former, page, edits: withoutEchoes(page, edits) });
    return { ...kept, ...memory };
  });

  // A listing that spills onto one more page, or one fewer, has gained or lost an entry and no page.
  changes.added = byProminence(
    [...added].filter((page) => !shifted.has(page)),
    crawl,
  ).map(nameOf);
  changes.removed = byProminence(
    removed.filter((page) => !shifted.has(page)),
    baseline,
  ).map(nameOf);
  const own = withoutSignposts(edited, [...added, ...removed], [...baseline.pages, ...current]);
  Object.assign(changes, offers.news(), sortEdits(own, formers.size));
  changes.pictures = picturesOf(formers, changes);

  const failed = new Set(crawl.failed);
  const gone = new Set([...crawl.gone, ...baseline.gone.filter((url) => failed.has(url))]);
  const carried = unseen.map((page) =>
    failed.has(page.url) ? { ...page, unreadRuns: (page.unreadRuns ?? 0) + 1 } : page,
  );
  return { changes, baseline: { ...crawl, pages: pages.concat(carried), gone: [...gone] }, status };
}
