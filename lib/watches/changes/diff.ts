import type { Crawl, CrawledPage } from "../pages/crawl.ts";
import type { Page } from "../pages/page.ts";
import { type Changes, noChanges } from "../pages/report.ts";
import { compareOffers } from "../prices/price-changes.ts";
import { editsBetween } from "./edits.ts";
import { fatesOf, plainAddress, trulyAdded } from "./page-outcomes.ts";
import { type EditedPage, sortEdits } from "./site-wide.ts";

export interface SiteDiff {
  changes: Changes;
  baseline: Crawl;
  /** The crawl's own, unless the baseline shows that it met a holding page. */
  status: Pick<Crawl, "state" | "reasons">;
}

const HOLDING_PAGE = "Every address now shows one and the same page, so the site was taken to be down.";

const nameOf = ({ url, title }: Page) => ({ url, title });
const byAddress = (a: { url: string }, b: { url: string }): number => (a.url < b.url ? -1 : 1);

const isDown = ({ state, pages, gone }: Crawl): boolean =>
  state === "unreachable" || state === "blocked" || pages.length + gone.length === 0;

/** Several pages that all turn into one and the same are behind a holding page, whatever it says. */
function isHoldingPage(baseline: Crawl, crawl: Crawl): boolean {
  const [page] = crawl.pages;
  const isAllOne = crawl.gone.length === 0 && crawl.pages.every(({ fingerprint }) => fingerprint === page.fingerprint);
  return (
    isAllOne &&
    baseline.pages.length > 2 &&
    !baseline.pages.some((old) => old.fingerprint === page.fingerprint) &&
    crawl.pages.length + (page.aliases?.length ?? 0) + crawl.redirects.length >= baseline.pages.length
  );
}

/**
 * What changed on a site, and the baseline for its next run. Pages that could not be seen are carried forward, so a
 * change behind an outage or a limit is reported when it can be seen, and only then.
 */
export function diffCrawls(baseline: Crawl | undefined, crawl: Crawl): SiteDiff {
  const changes = noChanges();
  changes.needsBrowser = crawl.pages.filter(({ condition }) => condition === "needs-browser").map(({ url }) => url);
  const status = { state: crawl.state, reasons: crawl.reasons };
  if (!baseline || isDown(baseline)) return { changes, baseline: crawl, status };
  if (isDown(crawl)) return { changes, baseline, status };
  if (isHoldingPage(baseline, crawl))
    return { changes, baseline, status: { state: "unreachable", reasons: [HOLDING_PAGE] } };

  const fates = fatesOf(baseline, crawl);
  changes.added = trulyAdded(baseline, fates).map(nameOf).sort(byAddress);
  changes.removed = fates.removed.map(nameOf).sort(byAddress);

  const edited: EditedPage[] = [];
  const pages = crawl.pages.toSorted(byAddress).map((page): CrawledPage => {
    const former = fates.formers.get(page);
    if (!former) return page;
    if (
      plainAddress(former.url) !== plainAddress(page.url) &&
      !page.aliases?.includes(former.url) &&
      !former.aliases?.includes(page.url)
    ) {
      changes.moved.push({ from: former.url, to: page.url, title: page.title });
    }
    const offers = compareOffers(former, page, changes);
    if (former.condition !== "ok") return { ...page, offers };
    if (page.condition !== "ok") return { ...former, url: page.url, offers };
    if (former.fingerprint === page.fingerprint && former.volatile.length === 0) return { ...page, offers };
    const { edits, volatile } = editsBetween(former, page);
    if (edits.length > 0) edited.push({ page, edits });
    return { ...page, offers, volatile };
  });
  Object.assign(changes, sortEdits(edited, fates.formers.size));

  const failed = new Set(crawl.failed);
  const gone = new Set([...crawl.gone, ...baseline.gone.filter((url) => failed.has(url))]);
  return { changes, baseline: { ...crawl, pages: pages.concat(fates.unseen), gone: [...gone] }, status };
}
