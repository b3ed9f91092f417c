/* From a page's amounts to its offers: each amount's role, each price's name, and then the page's own price. */
import { textContent } from "domutils";
import type { Offer } from "../pages/page.ts";
import { groupBy } from "../pages/text.ts";
import type { Amount } from "./amounts.ts";
import { type Layout, linkOf } from "./layout.ts";
import { chancesOf, type Model } from "./model.ts";
import { nameOptions, pickNames, type Reading } from "./names.ts";
import type { Source } from "./own-price.ts";
import { areAdjacent, roleFeatures, roleOptions } from "./roles.ts";

/** An offer is known by its name, so what moves by itself cannot be part of that. */
const TALLY = /[ ,·–-]*\(?(?:only )?\d[\d,.]* (?:reviews?|ratings?|left|sold|in stock)\)?/gi;
const TIME = /\d:\d\d/;
const POST_URL = /[^/]\/(?:blogs?|news|articles?|forums?|threads?)\/[^/?]/;
const POST_TYPE = /"@type" ?: ?"(?:BlogPosting|NewsArticle|DiscussionForumPosting)"/;
/** A home page, a product, or a page under one or two words. */
const SELLING_URL =
  /^https?:\/\/[^/]+\/(?:\w\w\/)?(?:\w+(?:-\w+)?\/?)?(?:$|\?)|\/(?:products?|shop|pricing|prices|plans|rooms|menu)\//;

/** The prices in an article or a forum are mostly other people's. Some sites mark every page as an article. */
export function isArticle({ outline, meta, url }: Source): boolean {
  const isPost = meta.has("article:published_time") || outline.scripts.some((tag) => POST_TYPE.test(textContent(tag)));
  return POST_URL.test(url) || (isPost && !SELLING_URL.test(url));
}

/** Gives each amount its role, and a name to each whose chance of being a price is over `least`. */
export function interpret(amounts: Amount[], layout: Layout, source: Source, model: Model, least = 0.5): Reading[] {
  const readings = roleFeatures(amounts, layout, isArticle(source)).map((features, at): Reading => {
    const [chance, former] = chancesOf(roleOptions(features), model.role);
    return { ...amounts[at], features, chance, isFormer: former > 0.5 };
  });
  const prices = readings.filter(({ chance }) => chance > least);
  const names = pickNames(prices, nameOptions(prices, readings, layout), model.name);
  for (const [at, price] of prices.entries()) price.name = names[at];
  for (const reading of readings) reading.isTile = Boolean(reading.name?.link ?? linkOf(reading.element));
  return readings;
}

export function offerOf(reading: Reading, readings: Reading[]): Offer {
  const { name, value: price, currency, period } = reading;
  const [last, next] = [-1, 1].map((step) => readings[readings.indexOf(reading) + step]);
  const beside = [areAdjacent(last, reading) ? last : [], areAdjacent(reading, next) ? next : []].flat();
  const was = beside.find(({ isFormer, value }) => isFormer && value > price)?.value;
  return { name: name?.text.replace(TALLY, ""), link: name?.link, price, currency, period, was, source: "text" };
}

/** The offers of a list. Names that recur are told apart by size, billing or section; prices that still share one stay text. */
export function listedOffers(prices: Reading[], readings: Reading[], layout: Layout): Offer[] {
  const entries = prices.map((reading, at) => ({ reading, at, offer: offerOf(reading, readings) }));
  type Entry = (typeof entries)[number];
  // "£3.10 / £3.90" are the sizes of one thing, which the line does not name.
  const isLarger = ({ reading, at }: Entry) =>
    reading.features.includes("slash") && prices[at - 1]?.value < reading.value;
  for (const entry of entries) if (isLarger(entry)) entry.offer.name = entries[entry.at - 1].offer.name;
  const isYearly = ({ reading }: Entry) => reading.isYearly;
  const qualifiers: ((entry: Entry, at: number, same: Entry[]) => string | false | undefined)[] = [
    ({ offer }, at, same) => same.slice(1).every(isLarger) && `${offer.name}, size ${at + 1}`,
    (entry, _, same) => isYearly(entry) && !same.every(isYearly) && `${entry.offer.name}, billed yearly`,
    ({ reading, offer }, _, [first]) =>
      reading.isRevealed !== first.reading.isRevealed && `${offer.name}, other option`,
    ({ reading, offer }) => [layout.sectionOf(reading.name?.block ?? 0), offer.name].filter(Boolean).join(", "),
  ];
  const named = entries.filter(({ offer: { name } }) => name && !TIME.test(name));
  const byName = () => [...groupBy(named, ({ offer }) => `${offer.name}\n${offer.period}\n${offer.currency}`).values()];
  const agree = (same: Entry[]) => same.every(({ offer }) => offer.price === same[0].offer.price);
  for (const qualify of qualifiers) {
    for (const same of byName().filter((group) => !agree(group) && group.length <= 50))
      for (const [at, name] of same.map(qualify).entries()) same[at].offer.name = name || same[at].offer.name;
  }
  const distinct = new Set(byName().flatMap((same) => (agree(same) ? same[0] : [])));
  return named.flatMap((entry) => (distinct.has(entry) ? entry.offer : []));
}
