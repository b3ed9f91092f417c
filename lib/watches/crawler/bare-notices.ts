import { quoted } from "../../core/wording.ts";
import { addressesOf } from "../changes/page-outcomes.ts";
import { LASTING_RUNS } from "../pages/crawl.ts";
import { Template } from "../pages/template.ts";
import { groupBy } from "../pages/text.ts";
import type { CrawlState, VisitedPage } from "./state.ts";

/** A page of a few words, with the addresses that lead to it and the count of watched pages that it hides. */
interface Notice {
  page: VisitedPage;
  addresses: string[];
  hidden: number;
}

/** Waiting rooms, error messages and the like, in any words. One that has lasted is what the page now says. */
export function bareNotices({ pages, redirects }: CrawlState, baseline: Map<string, VisitedPage>): Notice[] {
  const changed = [...pages.values()].filter((page) => baseline.get(page.url)?.fingerprint !== page.fingerprint);
  if (changed.length === 0 || baseline.size === 0) return [];
  const template = new Template([...baseline.values()]);
  const redirected = groupBy(redirects, ([, to]) => to);
  return changed.flatMap((page) => {
    const addresses = addressesOf(page).flatMap((url) => [url, ...(redirected.get(url) ?? []).map(([from]) => from)]);
    const hides = (url: string) => {
      const former = baseline.get(url);
      return former && (former.unreadRuns ?? 0) + 1 < LASTING_RUNS && template.isBareNotice(former, page);
    };
    const hidden = addresses.filter(hides).length;
    return hidden > 0 && (!baseline.has(page.url) || hides(page.url)) ? [{ page, addresses, hidden }] : [];
  });
}

/** Counts the pages behind these notices as not seen. */
export function setAside(state: CrawlState, notices: Notice[]): void {
  for (const { page, addresses } of notices) {
    if (!state.pages.delete(page.url)) continue;
    const reason = `${page.url} shows only a notice: ${quoted(page.blocks.join(" "))}.`;
    for (const url of addresses) {
      state.redirects.delete(url);
      state.failed.set(url, url === page.url ? reason : null);
    }
    if (state.pages.size === 0) state.stopped ??= { state: "unreachable", reason };
  }
}
