import { quoted } from "../../core/wording.ts";
import { addressesOf } from "../changes/page-outcomes.ts";
import { LASTING_RUNS } from "../pages/crawl.ts";
import { type Notice, Template, wordingOf } from "../pages/template.ts";
import { countOf, groupBy } from "../pages/text.ts";
import type { CrawlState, VisitedPage } from "./state.ts";

/** A page that shows a notice, with the addresses that lead to it and the watched pages that it hides. */
export interface OutagePage extends Notice {
  page: VisitedPage;
  addresses: string[];
  hidden: VisitedPage[];
}

/**
 * Waiting rooms, error messages and the like, in any words. One that has lasted is what its page now says, unless
 * most of the site says the same.
 */
export function outagePages({ pages, redirects }: CrawlState, baseline: Map<string, VisitedPage>): OutagePage[] {
  const changed = [...pages.values()].filter((page) => baseline.get(page.url)?.fingerprint !== page.fingerprint);
  if (changed.length === 0 || baseline.size === 0) return [];
  const template = new Template([...baseline.values()]);
  const redirected = groupBy(redirects, ([, to]) => to);
  const suspects = changed.flatMap((page): OutagePage[] => {
    const addresses = addressesOf(page).flatMap((url) => [url, ...(redirected.get(url) ?? []).map(([from]) => from)]);
    const found = addresses.flatMap((url) => {
      const former = baseline.get(url);
      const notice = former && template.noticeOn(former, page);
      // A page that redirects to a short one within the site's template has moved or gone.
      return notice && (notice.kind === "bare" || !redirects.has(url)) ? { former, notice } : [];
    });
    const hidden = found.map(({ former }) => former);
    const isOwnPageHidden = !baseline.has(page.url) || hidden.some(({ url }) => url === page.url);
    return found.length > 0 && isOwnPageHidden ? [{ ...found[0].notice, page, addresses, hidden }] : [];
  });
  const sharing = countOf(suspects.flatMap((suspect) => suspect.hidden.map(() => wordingOf(suspect))));
  const htmlPages = [...baseline.values()].filter(({ format }) => !format).length;
  return suspects.filter((suspect) => {
    const alike = sharing.get(wordingOf(suspect)) ?? 0;
    if (alike > Math.max(1, htmlPages / 2)) return true;
    const isRecent = suspect.hidden.some(({ unreadRuns = 0 }) => unreadRuns + 1 < LASTING_RUNS);
    return isRecent && (suspect.kind !== "replaced" || alike > 1);
  });
}

/** Counts the pages behind these notices as not seen. */
export function countAsFailed(state: CrawlState, outages: OutagePage[]): void {
  for (const { page, addresses, hidden, text } of outages) {
    if (!state.pages.delete(page.url)) continue;
    const reason = text
      ? `${page.url} shows only a notice: ${quoted(text.replace(/\.$/, ""))}.`
      : `${page.url} has lost its content.`;
    for (const url of addresses) {
      state.redirects.delete(url);
      state.failed.set(url, null);
    }
    for (const { url } of hidden) state.failed.set(url, reason);
    if (state.pages.size === 0) state.stopped ??= { state: "unreachable", reason };
  }
}
