import { MAX_OFFERS_PER_PAGE } from "../pages/limits.ts";
import type { Offer, Page } from "../pages/page.ts";
import { groupBy, likeness, wordsOf } from "../pages/text.ts";
import { type Amount, findAmounts } from "./amounts.ts";
import { Layout } from "./layout.ts";
import { fillGaps, readMarkedOffers } from "./marked-offers.ts";
import { MODEL, type Model } from "./model.ts";
import { ownPrice, type Source } from "./own-price.ts";
import { choicesAmong, selectedAmounts } from "./selected-offers.ts";
import { variantsOf } from "./shop-data.ts";
import { interpret, listedOffers, offerOf } from "./visible-offers.ts";

type Prices = Pick<Page, "offers" | "priceChoices">;

const nameOf = ({ name }: Offer): string | undefined => name?.toLowerCase();

/** One offer from its markup and its text. Where they differ in price, the visitor's holds. */
function reconciled(marked: Offer, shown: Offer): Offer {
  if (marked.price === shown.price) return fillGaps({ ...marked }, { ...shown, source: undefined });
  const { price, currency = marked.currency } = shown;
  return fillGaps({ ...marked, price, currency, markedPrice: marked.price || undefined }, shown);
}

/** The marked offers and the shown ones of a list, each once. */
function merged(marked: Offer[], shown: Offer[]): Offer[] {
  const [offers, rest] = [new Map(marked.map((offer) => [offer, offer])), new Set(shown)];
  for (const keyOf of [(offer: Offer) => `${nameOf(offer)} ${offer.price}`, ({ price }: Offer) => price, nameOf]) {
    const waiting = groupBy<Offer, unknown>(rest, keyOf);
    for (const offer of marked) {
      const twin = offers.get(offer) === offer && waiting.get(keyOf(offer))?.shift();
      if (twin && rest.delete(twin)) offers.set(offer, reconciled(offer, twin));
    }
  }
  return [...offers.values(), ...rest];
}

/** The offers of a page that sells one thing: that thing, or its variants. `shown` is its price, if that was read. */
function productOffers(shown: Offer | undefined, layout: Layout, { marked, outline }: Source): Offer[] {
  // Other products' tiles can have markup too.
  const tiles = marked.length > 1 ? layout.tileTexts() : undefined;
  const kept = marked.filter((offer, at) => at === 0 || nameOf(offer) === nameOf(marked[0]) || !tiles?.has(offer.name));
  const isAlike = ({ name }: Offer) => !name || likeness(wordsOf(name), wordsOf(layout.subject ?? "")) >= 0.5;
  const same = marked.find(({ price }) => price && (!shown || price === shown.price));
  const twin = same ?? kept.find(isAlike) ?? (kept.length === 1 ? kept[0] : undefined);
  const own = twin && shown ? reconciled(twin, shown) : (shown ?? twin);
  const rest = kept.filter((offer) => offer !== twin);
  const variants = rest.length === 0 || !same ? variantsOf(own ?? { name: layout.subject }, outline) : undefined;
  return variants ?? [own ?? [], rest].flat();
}

/** The offers that the model finds among a page's amounts and in its markup. */
function offersAmong(amounts: Amount[], layout: Layout, source: Source, model: Model): Prices {
  const readings = interpret(amounts, layout, source, model);
  const { isList, price, ranked } = ownPrice(readings, layout, source, model);
  const prices = readings.filter(({ name }) => name);
  if (isList) return { offers: merged(source.marked, listedOffers(prices, readings, layout)) };
  // Without a cart or markup the headline may be a mere greeting, so a name on the price's own line comes first.
  const isSelfNamed = layout.buttons.length + source.marked.length === 0 && price?.name?.block === price?.line.block;
  const name = (isSelfNamed && price?.name?.text) || layout.subject;
  const own = productOffers(price && { ...offerOf(price, readings), name, link: undefined }, layout, source);
  // Beside a product stand others, which have pages of their own. But a hotel, with no cart, goes on to its rooms.
  const others = price && layout.buttons.length === 0 ? prices.filter((each) => each !== price && !each.isTile) : [];
  const rooms = others.filter(({ period, isRevealed }) => period ?? (others.length > 1 && !isRevealed && !own[0].sku));
  const isOwn = (offer: Offer) => nameOf(offer) === nameOf(own[0]) && offer.period === own[0].period;
  const offers = [...own, ...listedOffers(rooms, readings, layout).filter((offer) => !isOwn(offer))];
  return { offers, priceChoices: choicesAmong(ranked, source.url) };
}

/** One offer for each element that the user points at. A lone one is the page's own price. */
function selectedOffers(groups: Amount[][], layout: Layout, source: Source): Offer[] {
  const readings = interpret(groups.flat(), layout, source, MODEL, -1);
  const waiting = [...readings];
  const offers = groups.map(({ length }): Offer => {
    const offer = offerOf(waiting.splice(0, length).sort((a, b) => b.chance - a.chance)[0], readings);
    return { ...offer, name: (groups.length > 1 && offer.name) || (layout.subject ?? offer.name), source: "selector" };
  });
  return offers.length === 1 ? productOffers(offers[0], layout, source) : merged(source.marked, offers);
}

/** All that a page offers: what the user points at, or else what its markup, its data and its text say. */
export function readOffers(page: Omit<Source, "marked">, selectors: string[], model = MODEL): Prices {
  const source = { ...page, marked: readMarkedOffers(page.outline, page.meta) };
  const layout = new Layout(page.outline, page.url);
  const amounts = findAmounts(layout);
  if (amounts.length + selectors.length + page.outline.priceData.length > 0) layout.survey();
  const unshown = () => (source.marked.length > 1 ? source.marked : productOffers(undefined, layout, source));
  const read = amounts.length > 0 ? offersAmong(amounts, layout, source, model) : { offers: unshown() };
  const isList = !read.priceChoices && read.offers.length > 2;
  const selected = selectedAmounts(layout, selectors, page.url, isList);
  const offers = selected.length > 0 ? selectedOffers(selected, layout, source) : read.offers;
  return { ...read, offers: offers.slice(0, MAX_OFFERS_PER_PAGE) };
}
