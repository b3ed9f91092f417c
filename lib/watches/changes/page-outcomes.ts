import { withoutReadings } from "../pages/clocks.ts";
import type { Crawl, CrawledPage } from "../pages/crawl.ts";
import { mainBlocks, type Page, READER, sameReading, sameSource } from "../pages/page.ts";
import { comparable, countOf, groupBy, likeness, wordsOf } from "../pages/text.ts";

/** What became of a baseline's pages, and which of a crawl's pages they do not account for. */
export interface PageOutcomes {
  /** Each current page's former self. */
  formers: Map<CrawledPage, CrawledPage>;
  removed: CrawledPage[];
  /** Pages about which the crawl says nothing. */
  unseen: CrawledPage[];
  fresh: CrawledPage[];
}

/** A page before and after. One that came has no `former`, and one that went no `page`. */
export interface PageVersions {
  former?: CrawledPage;
  page?: CrawledPage;
}

const MIN_LIKENESS = 0.8;

/** An address without the differences that are no move: scheme, `www.`, a final slash or `index.html`. */
export const plainAddress = (url: string): string =>
  url.replace(/^https?:\/\/(?:www\.)?/, "").replace(/\/(?:index\.\w{3,4})?(?=$|\?)/, "");

export const addressesOf = (page: CrawledPage): string[] => [page.url, ...(page.aliases ?? [])];

const mainText = (page: Page): string => mainBlocks(page).join("\n");
export const pageLikeness = (a: Page, b: Page): number => likeness(wordsOf(mainText(a)), wordsOf(mainText(b)));
const areAlike = (a: Page, b: Page): boolean => pageLikeness(a, b) >= MIN_LIKENESS;

/** Sister products differ in a word or a number, so likeness is not enough. */
function hasSameText(a: Page, b: Page): boolean {
  const steadyText = (page: Page) => {
    const churning = new Set(page.volatile.map(({ block }) => page.blocks[block]));
    return mainBlocks(page).flatMap((text) => (churning.has(text) ? [] : comparable(withoutReadings(text))));
  };
  return steadyText(a).sort().join() === steadyText(b).sort().join();
}

function pagesByAddress(pages: CrawledPage[]): Map<string, CrawledPage> {
  return new Map([
    ...pages.flatMap((page) => addressesOf(page).map((url) => [url, page] as const)),
    ...pages.map((page) => [page.url, page] as const),
  ]);
}

const isStart = (page: CrawledPage, { url }: Crawl): boolean => plainAddress(page.url) === plainAddress(url);

/** A page that left one address and turned up at another has moved, even without a redirect. */
function findMoves(outcomes: PageOutcomes, baseline: Crawl): void {
  const titles = countOf(baseline.pages.map(({ title }) => title));
  const signs: [(page: Page) => string, (a: Page, b: Page) => boolean][] = [
    [mainText, () => true],
    [
      ({ title }) => title,
      (a, b) => titles.get(a.title) === 1 && areAlike(a, b) && a.offers[0]?.sku === b.offers[0]?.sku,
    ],
  ];
  for (const [signOf, confirms] of signs) {
    if (outcomes.removed.length === 0) return;
    const arrivals = groupBy(outcomes.fresh, signOf);
    const moved = new Set<CrawledPage>();
    for (const [sign, [former, ...others]] of groupBy(outcomes.removed, signOf)) {
      const [page, ...rivals] = arrivals.get(sign) ?? [];
      if (!sign || !page || others.length + rivals.length > 0 || !confirms(former, page)) continue;
      outcomes.formers.set(page, former);
      moved.add(former);
    }
    outcomes.removed = outcomes.removed.filter((page) => !moved.has(page));
    outcomes.fresh = outcomes.fresh.filter((page) => !outcomes.formers.has(page));
  }
}

/** An address that served a copy of another page, and now has text of its own, was edited. */
function findDivergedCopies({ formers }: PageOutcomes, baseline: Crawl, crawl: Crawl): void {
  const originals = pagesByAddress(baseline.pages);
  for (const page of crawl.pages) {
    const original = formers.has(page) ? undefined : originals.get(page.url);
    if (original && (!isStart(original, baseline) || areAlike(original, page))) formers.set(page, original);
  }
}

export function outcomesOf(baseline: Crawl, crawl: Crawl): PageOutcomes {
  const outcomes: PageOutcomes = { formers: new Map(), removed: [], unseen: [], fresh: [] };
  const current = pagesByAddress(crawl.pages);
  const redirects = new Map(crawl.redirects.map(({ from, to }) => [from, to]));
  const gone = new Set(crawl.gone);
  const untried = new Set([...crawl.failed, ...crawl.unfetched]);
  const byPlainAddress = new Map(crawl.pages.map((page) => [plainAddress(page.url), page]));

  const displaced = baseline.pages.filter((former) => {
    const page = current.get(former.url);
    if (page?.url === former.url) outcomes.formers.set(page, former);
    return page?.url !== former.url;
  });
  const successors = groupBy(displaced, (former) => {
    const addresses = addressesOf(former).map((url) => redirects.get(url) ?? url);
    return addresses.map((url) => current.get(url)).find(Boolean) ?? byPlainAddress.get(plainAddress(former.url));
  });

  for (const [page, formers] of successors) {
    if (!page) continue;
    const own = outcomes.formers.get(page);
    const isDuplicate = (former: Page) =>
      own && redirects.has(former.url)
        ? [own, page].some((other) => hasSameText(former, other))
        : areAlike(former, page);
    const alike = formers.length === 1 && !own ? formers : formers.filter(isDuplicate);
    if (!own && alike.length > 0) outcomes.formers.set(page, alike[0]);
    // An address that now leads to some other page, often the home page, has lost its own. A duplicate has lost nothing.
    const duplicates = new Set(alike);
    for (const former of formers) if (!duplicates.has(former)) outcomes.removed.push(former);
  }
  for (const former of successors.get(undefined) ?? []) {
    const target = redirects.get(former.url) ?? former.url;
    if (untried.has(former.url) || untried.has(target)) outcomes.unseen.push(former);
    else if (gone.has(former.url) || target !== former.url) outcomes.removed.push(former);
    else if (!crawl.complete || crawl.state !== "ok") outcomes.unseen.push(former);
  }
  findDivergedCopies(outcomes, baseline, crawl);
  outcomes.fresh = crawl.pages.filter((page) => !outcomes.formers.has(page));
  findMoves(outcomes, baseline);
  return outcomes;
}

/** Of the pages seen for the first time, those that are new to the site, and were not merely out of reach before. */
export function trulyAdded(baseline: Crawl, { fresh, formers }: PageOutcomes): CrawledPage[] {
  if (fresh.length === 0) return [];
  const byAddress = pagesByAddress(fresh);
  // Many sites answer an address that has no page with their start page.
  const catchAlls = baseline.pages.flatMap((page) => (isStart(page, baseline) && page.aliases) || []);
  const wasGone = new Set([...baseline.gone, ...catchAlls.filter((url) => !url.includes("?"))]);
  const wasThere = new Set([...baseline.failed, ...baseline.unfetched]);
  for (const page of baseline.pages)
    for (const link of [...page.links, ...(page.indirectLinks ?? [])]) wasThere.add(link);
  const existed = (page: CrawledPage) => addressesOf(page).some((url) => wasThere.has(url) && !wasGone.has(url));
  const withLinked = (
    pages: CrawledPage[],
    admits: (page: CrawledPage) => boolean,
    followsAll: (page: CrawledPage) => boolean,
  ) => {
    const reached = new Set(pages);
    for (const from of reached) {
      for (const link of followsAll(from) ? [...from.links, ...(from.indirectLinks ?? [])] : from.links) {
        const page = byAddress.get(link);
        if (page && !reached.has(page) && admits(page)) reached.add(page);
      }
    }
    return reached;
  };

  // A link that a known page has gained is evidence, even where the last crawl stopped short.
  const hasSameLinks = ([page, former]: CrawledPage[]) =>
    former.condition === "ok" && (page.rendered ? sameReading(former, page) : sameSource(former, page));
  const known = groupBy(formers, hasSameLinks);
  const [seenAlike, seenAnew] = [true, false].map((isAlike) => known.get(isAlike)?.map(([page]) => page) ?? []);
  const announced = withLinked(
    seenAlike,
    (page) => !existed(page),
    (page) => (formers.get(page) ?? page).reader === READER,
  );
  // What a browser shows for the first time, or a newer reader finds, may have been there all along.
  const outOfReach = withLinked(
    [...fresh.filter(existed), ...seenAnew],
    () => true,
    () => true,
  );
  const hadCatalogue = baseline.pages.some(({ format }) => format === "catalogue");
  if (!hadCatalogue) for (const page of fresh) if (page.format === "catalogue") outOfReach.add(page);
  const sawAll =
    baseline.complete && (baseline.pages.length === 0 || baseline.pages.some(({ reader }) => reader === READER));
  return fresh.filter((page) => wasGone.has(page.url) || announced.has(page) || (sawAll && !outOfReach.has(page)));
}
