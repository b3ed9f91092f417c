import { counted, listed } from "../../../core/wording.ts";
import { editsByImportance, isSeenInPart, isUnread } from "./importance.ts";
import { followingNews } from "./news.ts";
import {
  type Edits,
  firstEdit,
  inert,
  offerAtPrice,
  offerName,
  outageText,
  pageTitle,
  undercutText,
  unseenText,
} from "./phrases.ts";
import type { Findings, SiteReport } from "./report.ts";
import { availabilityInWords, besideOurs, priceMove, shareMoved } from "./wording.ts";

const MOST = { news: 4, outages: 2 };

type Found = Omit<Findings, "summary">;

function newsSentences({ sites, following }: Found): string[] {
  /** The first of all sites' entries, and a count of the others. */
  function about<Entry>(
    entriesOf: (site: SiteReport) => Entry[],
    others: string,
    say: (entry: Entry, site: SiteReport) => string,
    weigh: (entry: Entry) => number = () => 0,
  ): string[] {
    const all = sites.flatMap((site) => entriesOf(site).map((entry) => ({ entry, site })));
    if (all.length === 0) return [];
    const { entry, site } = all.reduce((best, next) => (weigh(next.entry) > weigh(best.entry) ? next : best));
    const rest = all.length > 1 ? ` That is one of ${counted(all.length, others, others)}.` : "";
    return [`${site.name} ${say(entry, site)}.`.replace(/([.!?…]")\.$/, "$1") + rest];
  }
  const moves = following ? followingNews(following) : [];

  const undercutting = sites.filter(({ undercuts }) => undercuts.length > 0);

  return [
    ...undercutting
      .sort((a, b) => b.undercuts.length - a.undercuts.length)
      .map(({ name, undercuts }) => `${name} ${undercutText(undercuts.length, offerAtPrice(undercuts[0]))}.`),
    ...about(
      (site) => site.prices,
      "price changes",
      (price) => {
        const verb = price.fromUnit ? "changed" : price.to < price.from ? "cut" : "raised";
        return `${verb} the price of ${offerName(price)} from ${priceMove(price, "to")}${besideOurs(price.to, price.ours)}`;
      },
      (price) => Math.abs(shareMoved(price) ?? 0),
    ),
    ...about(
      (site) => site.newOffers,
      "new offers",
      (offer) => `now offers ${offerAtPrice(offer)}`,
    ),
    ...about(
      (site) => site.withdrawnOffers,
      "withdrawn offers",
      (offer) => `no longer lists ${offerName(offer)}`,
    ),
    ...about(
      (site) => site.availability,
      "stock changes",
      (offer) => `now shows ${offerName(offer)} as ${availabilityInWords(offer.to)}`,
    ),
    ...about(
      (site) => site.disagreements ?? [],
      "prices that their markup disagrees with",
      (offer) => `shows ${offerAtPrice(offer)}, but the page's markup disagrees and says ${offer.markedPrice}`,
    ),
    ...moves
      .slice(0, 1)
      .map(
        ({ text }) =>
          `${text}.${moves.length > 1 ? ` That is one of ${counted(moves.length, "move")} in the market.` : ""}`,
      ),
    ...about(
      (site) => site.added,
      "new pages",
      (page, site) => `has a new page, ${pageTitle(page, site)}`,
    ),
    ...about(
      (site) => site.removed,
      "removed pages",
      (page, site) => `removed the page ${pageTitle(page, site)}`,
    ),
    ...about(
      (site) => editsByImportance(site).content,
      "edits",
      (edit, site) =>
        `edited ${"url" in edit ? pageTitle(edit, site) : counted(edit.pages, "page")}: ${firstEdit(edit)}`,
      (edit: Edits) => Number(edit.about === "figures"),
    ),
  ];
}

/** Says what was compared, where that was not the whole site. */
function comparedSentence({ name, pages, compared = pages, unseen }: SiteReport, changes: string): string {
  const closed = unseen.find(({ expected }) => expected);
  return [
    compared > 0
      ? `At ${name}, the ${counted(compared, "page")} compared had ${changes}.`
      : `At ${name}, no page could be compared.`,
    ...(compared < pages && unseen.length === 0
      ? [`${counted(pages - compared, "page")} will be compared from the next run.`]
      : []),
    ...(closed ? [`Not all is watched: ${closed.reason}`] : []),
  ].join(" ");
}

/** What changed that a business would not act on. */
function minorChanges(sites: SiteReport[]): string {
  const minor = Object.entries({
    "menus and footers": sites.some(({ changed, siteWide }) => changed.length + siteWide.length > 0),
    "the URLs of pages": sites.some(({ moved }) => moved.length > 0),
    links: sites.some(({ unexpected }) => unexpected.links.some((link) => link.new)),
  });
  return listed(minor.flatMap(([what, hasChanged]) => (hasChanged ? what : [])));
}

/** For a run with nothing that a business would act on. "Nothing changed" is said only of a site that was seen whole. */
function quietSentences({ sites, following }: Found): string[] {
  const read = sites.filter(({ downSince, pages }) => !downSince && pages > 0);
  const [first, known] = [true, false].map((isFirst) => read.filter((site) => site.first === isFirst));
  const [inPart, whole] = [true, false].map((isInPart) => known.filter((site) => isSeenInPart(site) === isInPart));
  const names = (some: SiteReport[]) =>
    some.length > 3 ? counted(some.length, "site") : listed(some.map(({ name }) => name));
  const [minor, minorInPart] = [minorChanges(whole), minorChanges(inPart)];
  const changes = minorInPart ? `changes only in ${minorInPart}` : "no change";
  const compared = inPart.reduce((sum, site) => sum + (site.compared ?? site.pages), 0);
  return [
    ...(inPart.length === 1 ? [comparedSentence(inPart[0], changes)] : []),
    ...(inPart.length > 1
      ? [
          `At ${names(inPart)}, the ${counted(compared, "page")} compared had ${changes}. Other pages were not compared.`,
        ]
      : []),
    ...(whole.length > 0 ? [`${minor ? `Only ${minor}` : "Nothing"} changed at ${names(whole)}.`] : []),
    ...(first.length > 0 ? [`This is the first look at ${names(first)}, so changes show from the next.`] : []),
    ...(following?.items.length && sites.length === 0 ? ["No rival has moved in the market."] : []),
  ];
}

/** The sites that are down, and then those that could not be read in full. */
export function blindSentences({ mine, sites: rivals }: Found): string[] {
  const sites = [...(mine ? [{ ...mine, name: "Our own site" }] : []), ...rivals];
  const sentences = [
    ...sites.filter(isUnread).map((site) => `${site.name} ${outageText(site)}`),
    ...sites
      .filter((site) => !isUnread(site) && site.state === "partial")
      .map((site) => `${site.name} ${unseenText(site)}`),
  ];
  const unnamed = sentences.length - MOST.outages;
  const rest = unnamed > 0 ? [`${counted(unnamed, "more site")} cannot be read in full.`] : [];
  return [...sentences.slice(0, MOST.outages), ...rest].map(inert);
}

/** A run in a few sentences. What could not be seen follows the news, and leads where there is none. */
export function summaryOf(found: Found): string[] {
  const news = newsSentences(found).slice(0, MOST.news).map(inert);
  const blind = blindSentences(found);
  return news.length > 0 ? [...news, ...blind] : [...blind, ...quietSentences(found).map(inert)];
}
