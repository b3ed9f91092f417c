import type { Offer } from "../pages/page.ts";
import { groupBy } from "../pages/text.ts";

const unitOf = ({ currency, period }: Offer): unknown[] => [currency, period];

/** From the surest sign that two offers are the same to the weakest. An empty key matches nothing. */
const IDENTITIES: ((offer: Offer) => unknown[] | undefined)[] = [
  (offer) => [offer.sku, offer.name, offer.price, offer.availability, unitOf(offer)],
  (offer) => [offer.sku, offer.name, offer.price, unitOf(offer)],
  (offer) => [offer.sku, offer.name, unitOf(offer)],
  (offer) => (offer.sku ? [offer.sku, offer.price, unitOf(offer)] : undefined),
  (offer) => (offer.sku ? [offer.sku, unitOf(offer)] : undefined),
  ({ sku, name }) => (sku || name ? [sku ?? name] : undefined),
];

export const agree = (a?: string, b?: string): boolean => a === undefined || b === undefined || a === b;

/** The same offer at the same price, under a longer or shorter name, or read from another source. */
const isRenamed = (former: Offer, offer: Offer): boolean =>
  agree(former.sku, offer.sku) &&
  (former.source !== offer.source ||
    (former.name ?? "").includes(offer.name ?? "") ||
    (offer.name ?? "").includes(former.name ?? ""));

/** Each offer's former self, where it has one. */
export function matchOffers<Former extends Offer>(before: Former[], after: Offer[]): Map<Offer, Former> {
  const formers = new Map<Offer, Former>();
  const unmatched = new Set(before);
  const pass = (keyOf: (offer: Offer) => unknown, confirms: typeof isRenamed = () => true) => {
    const waiting = groupBy([...unmatched].reverse(), keyOf);
    waiting.delete(undefined);
    for (const offer of after) {
      const alike = formers.has(offer) ? undefined : waiting.get(keyOf(offer));
      const former = alike?.at(-1);
      if (!former || !confirms(former, offer)) continue;
      alike?.pop();
      formers.set(offer, former);
      unmatched.delete(former);
    }
  };
  for (const identity of IDENTITIES) pass((offer) => JSON.stringify(identity(offer)));
  pass(({ price }) => price, isRenamed);
  return formers;
}

/** Release 0.1.0 read "1.799" as 1799, and "$1.2 million" as 1.2. No real price moves a thousandfold. */
export function asReadToday(stored: number, price: number): number {
  const places = Math.round(Math.log10(price / stored));
  return Number.isFinite(places) && Math.abs(places) >= 3 ? Number(`${stored}e${places}`) : stored;
}
