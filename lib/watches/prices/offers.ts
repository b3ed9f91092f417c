import { MAX_OFFERS_PER_PAGE } from "../pages/limits.ts";
import type { Outline } from "../pages/outline.ts";
import type { Offer } from "../pages/page.ts";
import { groupBy } from "../pages/text.ts";
import { readMarkedOffers } from "./marked-offers.ts";
import { readSelectedOffers } from "./selected-offers.ts";
import { readTextOffers } from "./text-offers.ts";

const nameOf = ({ name }: Offer): string | undefined => name?.toLowerCase();

/** Fills the gaps of marked offers from the shown ones that restate them, and gives the other shown ones. */
function fillGaps(marked: Offer[], shown: Offer[]): Offer[] {
  const byPrice = groupBy(marked, ({ price }) => price);
  return shown.filter((offer) => {
    const alike = byPrice.get(offer.price) ?? [];
    const same = alike.find((each) => nameOf(each) === nameOf(offer)) ?? alike[0];
    if (!same) return true;
    same.name ??= offer.name;
    same.currency ??= offer.currency;
    same.period ??= offer.period;
    same.was ??= offer.was;
    return false;
  });
}

/** All that a page offers. A price that the user points at comes first, then structured data, then visible text. */
export function readOffers(outline: Outline, meta: Map<string, string>, url: string, selectors: string[]): Offer[] {
  const marked = readMarkedOffers(outline, meta);
  const selected = readSelectedOffers(outline, url, selectors);
  if (selected.length > 0) {
    const added = fillGaps(marked, selected);
    const overruled = new Set(added.map(nameOf));
    return [...added, ...marked.filter((offer) => offer.sku || !overruled.has(nameOf(offer)))].slice(
      0,
      MAX_OFFERS_PER_PAGE,
    );
  }

  const { offers, isProductPage } = readTextOffers(outline, meta, url);
  const others = fillGaps(marked, offers);
  if (isProductPage && marked.length > 0) {
    const isUnpriced = marked.length === 1 && marked[0].price === undefined && others.length > 0;
    return isUnpriced ? [{ ...others[0], ...marked[0], price: others[0].price, currency: others[0].currency }] : marked;
  }
  // Markup that agrees with none of the text is not known to be about other things.
  const addsToMarkup = others.length < offers.length || marked.every(({ price }) => price === undefined);
  const names = new Set(marked.filter(({ price }) => price !== undefined).map(nameOf));
  const added = addsToMarkup || others.length > 2 ? others.filter((offer) => !names.has(nameOf(offer))) : [];
  return [...marked, ...added].slice(0, MAX_OFFERS_PER_PAGE);
}
