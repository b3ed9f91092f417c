import type { Offer, Page } from "../pages/page.ts";
import type { Changes } from "../pages/report.ts";
import { groupBy } from "../pages/text.ts";

/** From the surest sign that two offers are the same to the weakest. An empty key matches nothing. */
const IDENTITIES: ((offer: Offer) => unknown[] | undefined)[] = [
  ({ sku, name, price, availability }) => [sku, name, price, availability],
  ({ sku, name, price }) => [sku, name, price],
  ({ sku, name }) => [sku, name],
  ({ sku, price }) => (sku ? [sku, price] : undefined),
  ({ sku }) => (sku ? [sku] : undefined),
];

const agree = (a?: string, b?: string): boolean => a === undefined || b === undefined || a === b;

function matchOffers(before: Offer[], after: Offer[]): Map<Offer, Offer> {
  const formers = new Map<Offer, Offer>();
  const unmatched = new Set(before);
  for (const identity of IDENTITIES) {
    const keyOf = (offer: Offer) => identity(offer) && JSON.stringify([identity(offer), offer.currency]);
    const waiting = groupBy([...unmatched].reverse(), keyOf);
    waiting.delete(undefined);
    for (const offer of after) {
      const former = formers.has(offer) ? undefined : waiting.get(keyOf(offer))?.pop();
      if (!former) continue;
      formers.set(offer, former);
      unmatched.delete(former);
    }
  }
  // A page's only product is still itself when it is renamed, or gains a SKU or a currency.
  if (before.length === 1 && after.length === 1) {
    const [[former], [offer]] = [before, after];
    if (agree(former.sku, offer.sku) && agree(former.currency, offer.currency)) formers.set(offer, former);
  }
  return formers;
}

/** Adds a page's changes of price and availability to `changes`, and returns the offers to remember. */
export function compareOffers(before: Page, after: Page, changes: Pick<Changes, "prices" | "availability">): Offer[] {
  if (after.offers.length === 0) return before.offers;
  const formers = matchOffers(before.offers, after.offers);
  return after.offers.map((offer) => {
    const former = formers.get(offer);
    if (!former) return offer;
    const { sku, name, currency, availability = former.availability } = offer;
    // Shops drop the price of what is sold out, or write 0.
    const isUnpriced = offer.price === undefined || (offer.price === 0 && /Out|Discontinued/.test(availability ?? ""));
    const price = isUnpriced ? former.price : offer.price;
    if (former.price !== undefined && price !== undefined && price !== former.price) {
      changes.prices.push({ url: after.url, sku, name, from: former.price, to: price, currency });
    }
    if (former.availability && availability && availability !== former.availability) {
      changes.availability.push({ url: after.url, sku, name, from: former.availability, to: availability });
    }
    return { ...offer, price, availability };
  });
}
