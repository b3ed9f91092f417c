import { counted, quoted } from "../../../core/wording.ts";
import { groupBy } from "../../pages/text.ts";
import { type AlertRules, NEWS_KINDS, type NewsKind } from "../settings.ts";
import {
  dayOf,
  type Edits,
  firstEdit,
  gist,
  inert,
  offerAtPrice,
  offerName,
  outageText,
  pageTitle,
  undercutText,
} from "./phrases.ts";
import type { Findings, Following, Run, SiteReport, SiteStatus } from "./report.ts";
import { availabilityInWords, besideOurs, pathOf, priceMove, shareMoved, valueMove } from "./wording.ts";

/** What a business wants to know first. Edits go by what they are about. */
const ORDER = [
  "lasting outage",
  "undercuts",
  "prices",
  "offers",
  "availability",
  "shifts",
  "rivals",
  "values",
  "added",
  "removed",
  "figures",
  "text",
  "terms",
  "unexpected",
  "moved",
  "outage",
  "menus",
] as const;

type Topic = (typeof ORDER)[number];

export interface News {
  kind: NewsKind;
  /** Where the kind alone does not give its place in the order. */
  topic?: Topic;
  /** One line. It may quote a rival. */
  text: string;
  /** The name of the site, for news of one. */
  site?: string;
  /** How far a price moved, as a share. */
  moved?: number;
}

const TERMS_IN_A_LINE = 12;

const topicOf = ({ kind, topic }: News): Topic => topic ?? (kind as Topic);
export const byImportance = (a: News, b: News): number => ORDER.indexOf(topicOf(a)) - ORDER.indexOf(topicOf(b));

function outageNews(site: SiteStatus): News[] {
  if (site.wentDown || site.staysDown)
    return [{ kind: "outage", topic: site.staysDown ? "lasting outage" : "outage", text: outageText(site) }];
  const lasting = site.unseen?.filter(({ hasLasted }) => hasLasted) ?? [];
  if (lasting.length === 0) return [];
  const [{ since = "", reason }] = lasting;
  const text = `${counted(lasting.length, "page")} could not be seen since ${dayOf(since)}. ${reason}`;
  return [{ kind: "outage", topic: "lasting outage", text }];
}

function siteNews(site: SiteReport): News[] {
  const { terms, pages, links } = site.unexpected;
  const all = <Entry>(kind: NewsKind, entries: Entry[], line: (entry: Entry) => string): News[] =>
    entries.map((entry) => ({ kind, text: line(entry) }));
  const page = (entry: { url: string; title: string }) =>
    entry.title ? `${pageTitle(entry, site)} (${pathOf(entry.url)})` : pathOf(entry.url);
  const edit = (kind: NewsKind, where: string, edits: Edits): News => ({
    kind,
    topic: edits.about ?? "text",
    text: edits.about === "menus" ? firstEdit(edits) : `${where}: ${gist(edits)}`,
  });
  const isNew = (entry: { new?: boolean }) => entry.new;
  return [
    ...all("undercuts", site.undercuts, offerAtPrice),
    ...site.prices.map(
      (price): News => ({
        kind: "prices",
        text: `price of ${offerName(price)} ${priceMove(price)}${besideOurs(price.to, price.ours)}`,
        moved: shareMoved(price),
      }),
    ),
    ...all("offers", site.newOffers, (offer) => `new offer ${offerAtPrice(offer)}`),
    ...all("offers", site.withdrawnOffers, (offer) => `no longer lists ${offerName(offer)}`),
    ...all(
      "availability",
      site.availability,
      (offer) => `${offerName(offer)} is now ${availabilityInWords(offer.to)}, was ${availabilityInWords(offer.from)}`,
    ),
    ...all("added", site.added, (entry) => `new page ${page(entry)}`),
    ...all("removed", site.removed, (entry) => `removed page ${page(entry)}`),
    ...all("moved", site.moved, ({ from, to }) => `moved ${pathOf(from)} to ${pathOf(to)}`),
    ...site.changed.map((entry) => edit("changed", `edited ${pathOf(entry.url)}`, entry)),
    ...site.siteWide.map((entry) => edit("siteWide", `on ${counted(entry.pages, "page")}`, entry)),
    ...terms.filter(isNew).map(({ term }): News => ({ kind: "unexpected", topic: "terms", text: quoted(term) })),
    ...all("unexpected", pages.filter(isNew), (entry) => `${page(entry)} says what we don't`),
    ...all(
      "unexpected",
      links.filter(isNew),
      (link) => `a new link to ${link.urls.length === 1 ? link.urls[0] : link.site}, which we lack`,
    ),
    ...outageNews(site),
  ];
}

export function followingNews({ items, values, shifts = [], themes = [], k }: Following): News[] {
  const moves = items.flatMap(({ name, entered, left }) => [
    ...entered.map((rival) => `${rival.name} has entered the top ${k} rivals of ${name}, at rank ${rival.to}`),
    ...left.map((rival) =>
      rival.gone
        ? `${rival.name}, a rival of ${name}, has left the market`
        : `${rival.name} has left the top ${k} rivals of ${name}`,
    ),
  ]);
  return [
    ...[...themes, ...shifts].map(({ item, text }): News => ({ kind: "shifts", text: `${item.name}: ${text}` })),
    ...moves.map((text): News => ({ kind: "rivals", text })),
    ...values.map((move): News => ({ kind: "values", text: `${move.rival.name}: ${valueMove(move)}` })),
  ];
}

/** All the news of a report, the most important first. */
export function newsOf({ mine, sites, following }: Omit<Findings, "summary">): News[] {
  const of = (site: string, news: News[]) => news.map((piece) => ({ ...piece, site }));
  return [
    ...sites.flatMap((site) => of(site.name, siteNews(site))),
    ...(mine ? of("Our own site", outageNews(mine)) : []),
    ...(following ? followingNews(following) : []),
  ].sort(byImportance);
}

/** A watch that has stopped seeing a site or a page says so, whatever else it was asked to alert on. */
export function worthAnAlert(
  news: News[],
  { alertOn, minPriceMove = 0 }: Pick<AlertRules, "alertOn"> & Partial<AlertRules>,
): News[] {
  return news.filter(({ kind, topic, moved }) => {
    if (topic === "lasting outage") return alertOn.length > 0;
    const isLargeEnough = moved === undefined || Math.abs(moved) * 100 >= minPriceMove - 1e-9;
    return alertOn.includes(kind === "offers" ? "prices" : kind === "shifts" ? "values" : kind) && isLargeEnough;
  });
}

const FOLDS: Partial<Record<Topic, (texts: string[]) => string>> = {
  undercuts: (offers) => undercutText(offers.length, offers[0]),
  terms: (terms) => `now talks of ${terms.slice(0, TERMS_IN_A_LINE).join(", ")}`,
  menus: ([first, ...rest]) => `in menus and footers, ${first}${rest.length > 0 ? `, and ${rest.length} more` : ""}`,
};

/** One line for each piece, but only one for each of a site's undercuts, new terms, and menus and footers. */
export function inLines(news: News[]): News[] {
  const groups = groupBy(news, (piece) => (FOLDS[topicOf(piece)] ? `${topicOf(piece)} ${piece.site}` : piece));
  return [...groups.values()].map((group) => {
    const [first] = group;
    const text = FOLDS[topicOf(first)]?.(group.map((piece) => piece.text)) ?? first.text;
    const colon = first.kind === "undercuts" ? "" : ":";
    return { ...first, text: inert(first.site ? `${first.site}${colon} ${text}` : text) };
  });
}

export function countNews(news: readonly News[]): Run["counts"] {
  const counts = Object.fromEntries(NEWS_KINDS.map((kind) => [kind, 0])) as Run["counts"];
  for (const { kind } of news) counts[kind]++;
  return counts;
}

const NOUNS: Record<NewsKind, string> = {
  undercuts: "undercut",
  prices: "price change",
  offers: "new or withdrawn offer",
  shifts: "review shift",
  availability: "stock change",
  rivals: "rival move",
  values: "changed value",
  added: "new page",
  removed: "removed page",
  moved: "moved page",
  changed: "edited page",
  siteWide: "site-wide edit",
  unexpected: "newly unexpected thing",
  outage: "site outage",
};

/** "2 price changes, 1 new page" */
export function countsInWords(counts: Run["counts"]): string {
  const parts = NEWS_KINDS.filter((kind) => counts[kind] > 0).map((kind) => counted(counts[kind], NOUNS[kind]));
  return parts.join(", ") || "no news";
}
