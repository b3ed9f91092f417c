import type { Offer } from "../pages/page.ts";
import { groupBy, likeness, wordsOf } from "../pages/text.ts";

/** Dice's coefficient from which two names in one place are taken for one offer's, though its price moved too. */
const MIN_LIKENESS = 0.66;
/** A longer stretch of unmatched offers is a new list, and not a few renamed ones. */
const MAX_RENAMED = 50;

const unitOf = ({ currency, period }: Offer): unknown[] => [currency, period];
const plainName = ({ name }: Offer): string | undefined => name && [...wordsOf(name)].join(" ");

/** From the surest sign that two offers are the same to the weakest. An empty key matches nothing. */
const IDENTITIES: ((offer: Offer) => unknown[] | undefined)[] = [
  (offer) => [offer.sku, offer.name, offer.price, offer.availability, unitOf(offer)],
  (offer) => [offer.sku, offer.name, offer.price, unitOf(offer)],
  (offer) => [offer.sku, offer.name, unitOf(offer)],
  (offer) => (offer.sku ? [offer.sku, offer.price, unitOf(offer)] : undefined),
  (offer) => (offer.sku ? [offer.sku, unitOf(offer)] : undefined),
  ({ sku }) => (sku ? [sku] : undefined),
  (offer) => (offer.gtin ? [offer.gtin, unitOf(offer)] : undefined),
  (offer) => (offer.name ? [plainName(offer), unitOf(offer)] : undefined),
  (offer) => (offer.name ? [plainName(offer)] : undefined),
];

export const agree = (a?: string, b?: string): boolean => a === undefined || b === undefined || a === b;

const mayBeSame = (a: Offer, b: Offer): boolean =>
  agree(a.gtin, b.gtin) && (agree(a.sku, b.sku) || a.gtin !== undefined);

/** Each offer's former self, where a code or its name says which that is. */
export function matchOffers<Former extends Offer>(before: Former[], after: Offer[]): Map<Offer, Former> {
  const formers = new Map<Offer, Former>();
  const unmatched = new Set(before);
  for (const identity of IDENTITIES) {
    if (unmatched.size === 0 || formers.size === after.length) break;
    const keyOf = (offer: Offer) => JSON.stringify(identity(offer)) as string | undefined;
    const waiting = groupBy([...unmatched].reverse(), keyOf);
    waiting.delete(undefined);
    for (const offer of after) {
      const alike = formers.has(offer) ? undefined : waiting.get(keyOf(offer));
      const former = alike?.at(-1);
      if (!former || !(mayBeSame(former, offer) || former.sku === offer.sku)) continue;
      alike?.pop();
      formers.set(offer, former);
      unmatched.delete(former);
    }
  }
  return formers;
}

/**
 * How surely an offer is a former one under another name: 0 if it is not. "iPhone 16" is not "iPhone 15" renamed, nor is
 * a tile that leads to another page. Otherwise two of three must hold: the place, the price, and much of the name.
 */
function renaming(former: Offer, offer: Offer, isInPlace: boolean): number {
  const [old, current] = [former, offer].map(({ name = "" }) => wordsOf(name));
  const hasOwnNumber = (a: Set<string>, b: Set<string>) => [...a].some((word) => /\d/.test(word) && !b.has(word));
  const isOtherModel = hasOwnNumber(old, current) && hasOwnNumber(current, old);
  if (!mayBeSame(former, offer) || isOtherModel) return 0;
  const isWithin = (a: Set<string>, b: Set<string>) => [...a].every((word) => b.has(word));
  const isExtended = isWithin(old, current) || isWithin(current, old);
  if (!agree(former.link, offer.link) && !isExtended) return 0;
  const isAlike = isExtended || likeness(old, current) >= MIN_LIKENESS;
  const hasPrice = former.price === offer.price && agree(former.period, offer.period);
  const signs = Number(isInPlace) + Number(hasPrice) + Number(isAlike);
  return signs >= 2 ? signs + likeness(old, current) : 0;
}

/** Adds to `formers` those offers of one page that were renamed. `taken` are the former offers that are accounted for. */
export function matchRenamed<Former extends Offer>(
  before: Former[],
  after: Offer[],
  formers: Map<Offer, Former>,
  taken: Set<Former>,
): void {
  // An offer's place is the nearest matched offer above it, and the number of steps from there.
  const placesOf = <Each>(offers: Each[], anchorOf: (offer: Each) => Former | undefined) => {
    let [anchor, steps] = [undefined as Former | undefined, 0];
    return offers.flatMap((offer) => {
      const own = anchorOf(offer);
      [anchor, steps] = own ? [own, 0] : [anchor, steps + 1];
      return own ? [] : { offer, anchor, steps };
    });
  };
  const lost = placesOf(before, (former) => (taken.has(former) ? former : undefined));
  const found = placesOf(after, (offer) => formers.get(offer));
  if (Math.min(lost.length, found.length) > MAX_RENAMED) return;
  const pairs = lost.flatMap((old) =>
    found.flatMap(({ offer, anchor, steps }) => {
      const score = renaming(old.offer, offer, old.anchor === anchor && old.steps === steps);
      return score > 0 ? { former: old.offer, offer, score } : [];
    }),
  );
  for (const { former, offer } of pairs.sort((a, b) => b.score - a.score)) {
    if (taken.has(former) || formers.has(offer)) continue;
    formers.set(offer, former);
    taken.add(former);
  }
}

/** Release 0.1.0 read "1.799" as 1799, and "$1.2 million" as 1.2. No real price moves a thousandfold. */
export function asReadToday(stored: number, price: number): number {
  const places = Math.round(Math.log10(price / stored));
  return Number.isFinite(places) && Math.abs(places) >= 3 ? Number(`${stored}e${places}`) : stored;
}
