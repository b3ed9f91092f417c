import { plainAddress } from "../changes/page-outcomes.ts";
import type { Page } from "../pages/page.ts";
import type { Changes } from "../pages/report.ts";
import { jsonFile } from "./files.ts";
import { RETENTION_MS, WATCH_LIMITS } from "./limits.ts";
import type { PriceSeries } from "./report.ts";

export type OfferHistory = Omit<PriceSeries, "site">;

export const PRICES_FILE = jsonFile<OfferHistory[]>({ kind: "price history", version: 1 });

type Named = Pick<OfferHistory, "url" | "sku" | "name" | "currency">;

/** Offers that nothing else tells apart keep their places on the page. */
function byIdentity<Offer extends Named>(offers: Offer[]): Map<string, Offer> {
  const repeats = new Map<string, number>();
  return new Map(
    offers.map((offer) => {
      const key = JSON.stringify([plainAddress(offer.url), offer.sku ?? offer.name, offer.currency]);
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      return [key + repeats.get(key), offer];
    }),
  );
}

/** Adds a point for each offer on `pages` that is new or has changed. */
export function extendPrices(
  history: OfferHistory[],
  pages: Page[],
  moved: Changes["moved"],
  now: number,
): OfferHistory[] {
  const at = new Date(now).toISOString();
  const newAddress = new Map(moved.map(({ from, to }) => [from, to]));
  const all = byIdentity(history.map((series) => ({ ...series, url: newAddress.get(series.url) ?? series.url })));
  const offers = pages.flatMap(({ url, title, offers }) => offers.map((offer) => ({ url, title, ...offer })));
  for (const [identity, { price, availability, ...name }] of byIdentity(offers)) {
    const points = all.get(identity)?.points ?? [];
    const last = points.at(-1);
    const isSame = price === last?.price && availability === last?.availability;
    const extended = isSame ? points : [...points, { at, price, availability }].slice(-WATCH_LIMITS.pointsPerPrice);
    if (extended.length > 0) all.set(identity, { ...name, seenAt: at, points: extended });
  }
  return [...all.values()].filter(({ seenAt }) => now - Date.parse(seenAt) < RETENTION_MS);
}
