import { capital, counted, listed } from "../../../core/wording.ts";
import { editsByImportance, isUnread } from "./importance.ts";
import { followingNews } from "./news.ts";
import { type Edits, firstEdit, inert, offerAtPrice, offerName, outageText, pageTitle } from "./phrases.ts";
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

  return [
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

/** For a run with nothing that a business would act on. */
function quietSentences({ sites, following }: Found): string[] {
  const read = sites.filter(({ downSince, pages }) => !downSince && pages > 0);
  const [first, known] = [true, false].map((isFirst) => read.filter((site) => site.first === isFirst));
  const names = (some: SiteReport[]) =>
    some.length > 3 ? counted(some.length, "site") : listed(some.map(({ name }) => name));
  const minor = Object.entries({
    "menus and footers": known.some(({ changed, siteWide }) => changed.length + siteWide.length > 0),
    "the URLs of pages": known.some(({ moved }) => moved.length > 0),
    links: known.some(({ unexpected }) => unexpected.links.some((link) => link.new)),
  }).flatMap(([what, hasChanged]) => (hasChanged ? what : []));
  return [
    ...(known.length > 0
      ? [`${capital(minor.length > 0 ? `only ${listed(minor)}` : "nothing")} changed at ${names(known)}.`]
      : []),
    ...(first.length > 0 ? [`This is the first look at ${names(first)}, so changes show from the next.`] : []),
    ...(following?.items.length && sites.length === 0 ? ["No rival has moved in the market."] : []),
  ];
}

/** A run in a few sentences: its leading news, and then what could not be seen. */
export function summaryOf(found: Found): string[] {
  const news = newsSentences(found).slice(0, MOST.news);
  const sites = [...(found.mine ? [{ ...found.mine, name: "Our own site" }] : []), ...found.sites];
  const down = sites.filter(isUnread);
  const unnamed = down.length - MOST.outages;
  return [
    ...(news.length > 0 ? news : quietSentences(found)),
    ...down.slice(0, MOST.outages).map((site) => `${site.name} ${outageText(site)}`),
    ...(unnamed > 0 ? [`${counted(unnamed, "more site")} cannot be read.`] : []),
  ].map(inert);
}
