import type { SiteReport, SiteStatus } from "./report.ts";

// The web app uses these too, so this file imports types alone.

export type SiteEdit = SiteReport["changed"][number] | SiteReport["siteWide"][number];

/** A site's edits, of one page or of many: those of its content, with figures first, and those of its menus. */
export function editsByImportance({ changed, siteWide }: SiteReport): { content: SiteEdit[]; menus: SiteEdit[] } {
  const about = (subject: SiteEdit["about"]) =>
    [...changed, ...siteWide].filter((edit) => (edit.about ?? "text") === subject);
  return { content: [...about("figures"), ...about("text")], menus: about("menus") };
}

/** The place of a site's leading news in the order of importance, or infinity if it has none. */
export function rankOfSite(site: SiteReport): number {
  const { undercuts, prices, newOffers, withdrawnOffers, availability, added, removed, moved } = site;
  const { content, menus } = editsByImportance(site);
  const lists = [undercuts, prices, newOffers, withdrawnOffers, availability, added, removed, content, moved, menus];
  const rank = lists.findIndex((list) => list.length > 0);
  return rank < 0 ? Number.POSITIVE_INFINITY : rank;
}

export const sitesByImportance = (sites: SiteReport[]): SiteReport[] =>
  sites.toSorted((a, b) => rankOfSite(a) - rankOfSite(b) || 0);

export const isUnread = ({ downSince, state }: SiteStatus): boolean =>
  downSince !== undefined || state === "unreachable" || state === "blocked";

/** Whether some of a site was not read, or not compared, so that "nothing changed" would say too much. */
export const isSeenInPart = ({ state, unseen = [], pages, compared = pages }: SiteStatus): boolean =>
  state !== "ok" || unseen.length > 0 || compared < pages;

/** Reports from before 0.3.0 list only the pages that needed a browser. */
export const unseenOf = ({ unseen = [], needsBrowser = [] }: SiteStatus & Partial<SiteReport>): SiteReport["unseen"] =>
  unseen.length > 0 ? unseen : needsBrowser.map((url) => ({ url, reason: `${url} needs a browser.` }));
