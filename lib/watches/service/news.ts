import { counted, quoted, signedPercent } from "../../core/wording.ts";
import type { Findings, Following, Run, SiteReport, SiteStatus } from "./report.ts";
import { NEWS_KINDS, type NewsKind } from "./settings.ts";
import { availabilityInWords, valueMove } from "./wording.ts";

export { availabilityInWords, valueMove };

export interface News {
  kind: NewsKind;
  /** One line. It may quote a rival. */
  text: string;
}

const QUOTE_LENGTH = 120;

export function pathOf(address: string): string {
  const { pathname, search } = new URL(address);
  return pathname + search;
}

export function priceMove({ from, to, currency }: SiteReport["prices"][number]): string {
  const decimals = Number.isInteger(from) && Number.isInteger(to) ? 0 : 2;
  const amount = (price: number) =>
    price.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: 6 });
  return `${amount(from)} → ${amount(to)}${currency ? ` ${currency}` : ""}${from > 0 ? ` (${signedPercent((to - from) / from)})` : ""}`;
}

const pageName = ({ url, title }: { url: string; title: string }): string =>
  title ? `${quoted(title, QUOTE_LENGTH)} (${pathOf(url)})` : pathOf(url);
export const offerName = ({ name, sku, url }: { name?: string; sku?: string; url: string }): string =>
  `${name ? quoted(name, QUOTE_LENGTH) : pathOf(url)}${sku ? ` (${sku})` : ""}`;

/** The first edit, from just before its first difference. */
function gist({ diffs, added, removed }: Pick<SiteReport["changed"][number], "diffs" | "added" | "removed">): string {
  const [diff = []] = diffs;
  const start = diff.findIndex(({ kind }) => kind !== "same");
  const lead = start > 0 ? diff[start - 1].text.replace(/^.{10,}\s(?=.{30,}$)/s, "…") : "";
  const side = (without: string): string =>
    diff
      .slice(start)
      .map(({ kind, text }) => (kind === without ? "" : text))
      .join("");
  const [before, after] = [side("added"), side("removed")].map((text) => (lead + text).trim());
  const edits = Math.max(diffs.length, added.length, removed.length);
  const more = edits > 1 ? `, and ${counted(edits - 1, "more edit")}` : "";
  if (before && after) return `${quoted(before, QUOTE_LENGTH)} → ${quoted(after, QUOTE_LENGTH)}${more}`;
  return `${after ? `added ${quoted(after, QUOTE_LENGTH)}` : `removed ${quoted(before, QUOTE_LENGTH)}`}${more}`;
}

function outage({ wentDown, state, reasons }: SiteStatus): string[] {
  return wentDown ? [`${state}. ${reasons[0] ?? ""}`] : [];
}

function siteNews(site: SiteReport): Partial<Record<NewsKind, string[]>> {
  const { terms, pages, links } = site.unexpected;
  return {
    prices: site.prices.map((price) => `price of ${offerName(price)} ${priceMove(price)}`),
    availability: site.availability.map(
      (offer) => `${offerName(offer)} is now ${availabilityInWords(offer.to)}, was ${availabilityInWords(offer.from)}`,
    ),
    added: site.added.map((page) => `new page ${pageName(page)}`),
    removed: site.removed.map((page) => `removed page ${pageName(page)}`),
    moved: site.moved.map(({ from, to }) => `moved ${pathOf(from)} to ${pathOf(to)}`),
    changed: site.changed.map((page) => `edited ${pathOf(page.url)}: ${gist(page)}`),
    siteWide: site.siteWide.map((edit) => `on ${counted(edit.pages, "page")}: ${gist(edit)}`),
    unexpected: [
      ...pages.filter((page) => page.new).map((page) => `${pageName(page)} says what we don't`),
      ...links
        .filter((link) => link.new)
        .map((link) => `a new link to ${link.urls.length === 1 ? link.urls[0] : link.site}, which we lack`),
      ...terms.filter((term) => term.new).map(({ term }) => `now talks of ${quoted(term, QUOTE_LENGTH)}`),
    ],
    outage: outage(site),
  };
}

function followingNews({ items, values, k }: Following): News[] {
  const moves = items.flatMap(({ name, entered, left }) => [
    ...entered.map((rival) => `${rival.name} has entered the top ${k} rivals of ${name}, at rank ${rival.to}`),
    ...left.map((rival) =>
      rival.gone
        ? `${rival.name}, a rival of ${name}, has left the market`
        : `${rival.name} has left the top ${k} rivals of ${name}`,
    ),
  ]);
  return [
    ...moves.map((text): News => ({ kind: "rivals", text })),
    ...values.map((move): News => ({ kind: "values", text: `${move.rival.name}: ${valueMove(move)}` })),
  ];
}

/** All the news of a report, in the order of NEWS_KINDS, which is that of importance. */
export function newsOf({ mine, sites, following }: Findings): News[] {
  const news = sites.flatMap((site) => {
    const who = site.item?.name ?? new URL(site.url).host;
    return Object.entries(siteNews(site)).flatMap(([kind, lines]) =>
      lines.map((line): News => ({ kind: kind as NewsKind, text: `${who}: ${line}` })),
    );
  });
  const own = (mine ? outage(mine) : []).map((line): News => ({ kind: "outage", text: `Our own site: ${line}` }));
  const all = news.concat(own, following ? followingNews(following) : []);
  return NEWS_KINDS.flatMap((kind) => all.filter((piece) => piece.kind === kind));
}

export function countNews(news: readonly News[]): Run["counts"] {
  const counts = Object.fromEntries(NEWS_KINDS.map((kind) => [kind, 0])) as Run["counts"];
  for (const { kind } of news) counts[kind]++;
  return counts;
}

const NOUNS: Record<NewsKind, string> = {
  prices: "price change",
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
