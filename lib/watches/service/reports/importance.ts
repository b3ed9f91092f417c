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
  const { prices, newOffers, withdrawnOffers, availability, added, removed, moved } = site;
  const { content, menus } = editsByImportance(site);
  const lists = [prices, newOffers, withdrawnOffers, availability, added, removed, content, moved, menus];
  const rank = lists.findIndex((list) => list.length > 0);
  return rank < 0 ? Number.POSITIVE_INFINITY : rank;
}

export const sitesByImportance = (sites: SiteReport[]): SiteReport[] =>
  sites.toSorted((a, b) => rankOfSite(a) - rankOfSite(b) || 0);

export const isUnread = ({ downSince, state }: SiteStatus): boolean =>
  downSince !== undefined || state === "unreachable" || state === "blocked";
