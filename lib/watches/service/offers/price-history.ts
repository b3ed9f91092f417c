import type { BlobStore } from "../../../platform/platform.ts";
import { withoutPaging } from "../../changes/listings.ts";
import { asReadToday } from "../../changes/offer-matching.ts";
import type { Crawl } from "../../pages/crawl.ts";
import { READER } from "../../pages/page.ts";
import type { Changes } from "../../pages/report.ts";
import { jsonFile } from "../files.ts";
import { RETENTION_MS, WATCH_LIMITS } from "../limits.ts";
import type { Baseline, WatchRecord } from "../records.ts";
import type { PriceSeries } from "../reports/report.ts";
import { siteNames } from "../reports/site-status.ts";
import { watchedBaselines } from "../runs/baselines.ts";
import { ourPrices } from "./our-prices.ts";

export type OfferHistory = Omit<PriceSeries, "site" | "siteName" | "state" | "ours"> & {
  withdrawn?: boolean;
  reader?: number;
};

export const PRICES_FILE = jsonFile<OfferHistory[]>({ kind: "price history", version: 1 });

type Named = Pick<OfferHistory, "url" | "sku" | "name" | "currency" | "period">;

const keyOf = ({ url, sku, name, currency, period }: Named): string =>
  JSON.stringify([withoutPaging(url), sku ?? name, currency, period]);

/** Offers that nothing else tells apart keep their places on the page. */
function byIdentity<Offer extends Named>(offers: Offer[]): Map<string, Offer> {
  const repeats = new Map<string, number>();
  return new Map(
    offers.map((offer) => {
      const key = keyOf(offer);
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      return [key + repeats.get(key), offer];
    }),
  );
}

/** Adds a point for each offer that is new or has changed, and marks those that a page in `read` has ceased to list. */
export function extendPrices(
  history: OfferHistory[],
  read: Pick<Crawl, "pages" | "gone">,
  { moved, removed }: Changes,
  now: number,
): OfferHistory[] {
  const at = new Date(now).toISOString();
  const newAddress = new Map(moved.map(({ from, to }) => [from, to]));
  const all = byIdentity(history.map((series) => ({ ...series, url: newAddress.get(series.url) ?? series.url })));

  const checked = new Set([
    ...read.gone,
    ...[...removed, ...read.pages.filter(({ condition }) => condition === "ok")].map(({ url }) => url),
  ]);
  const unreadable = new Set(
    read.pages.flatMap(({ url, lapsed = [] }) =>
      lapsed.flatMap((offer) => (offer.withdrawn ? [] : keyOf({ url, ...offer }))),
    ),
  );
  for (const series of all.values()) series.withdrawn ||= checked.has(series.url) && !unreadable.has(keyOf(series));

  const offers = read.pages.flatMap(({ url, title, offers }) => offers.map((offer) => ({ url, title, ...offer })));
  for (const [identity, { price, availability, url, title, sku, name, currency, period }] of byIdentity(offers)) {
    const former = all.get(identity);
    const points = (former?.points ?? []).map((point) =>
      former?.reader === READER || !price || !point.price
        ? point
        : { ...point, price: asReadToday(point.price, price) },
    );
    const last = points.at(-1);
    const isSame = price === last?.price && availability === last?.availability;
    const extended = isSame ? points : [...points, { at, price, availability }].slice(-WATCH_LIMITS.pointsPerPrice);
    if (extended.length > 0)
      all.set(identity, { url, title, sku, name, currency, period, seenAt: at, points: extended, reader: READER });
  }
  return [...all.values()].filter(({ seenAt }) => now - Date.parse(seenAt) < RETENTION_MS);
}

async function seriesOf(
  data: BlobStore,
  { prices, crawledAt }: Baseline,
): Promise<Omit<PriceSeries, "site" | "siteName">[]> {
  const history = prices ? await PRICES_FILE.read(data, prices) : [];
  return history.map(({ withdrawn, reader: _, ...series }) => ({
    ...series,
    state: withdrawn ? "withdrawn" : Date.parse(series.seenAt) < crawledAt ? "unseen" : "listed",
  }));
}

const lastMove = ({ points }: PriceSeries): number =>
  points.length > 1 ? Date.parse(points[points.length - 1].at) : 0;

/** Rivals' prices beside ours. Those that moved last come first, and those that are withdrawn last. */
export async function rivalPrices(data: BlobStore, watch: WatchRecord): Promise<PriceSeries[]> {
  const watched = watchedBaselines(watch);
  const names = siteNames(watched);
  const mine = watched.find(({ isMine }) => isMine);
  const ourPriceOf = ourPrices(
    (mine ? await seriesOf(data, mine) : [])
      .filter(({ state }) => state !== "withdrawn")
      .map((series) => ({ ...series, price: series.points.at(-1)?.price })),
  );
  const bySite = watched
    .filter(({ isMine }) => !isMine)
    .map(async (baseline) => {
      const site = { site: baseline.url, siteName: names.get(baseline.url) as string };
      return (await seriesOf(data, baseline)).map((series) => ({ ...site, ...series, ours: ourPriceOf(series) }));
    });
  const isWithdrawn = ({ state }: PriceSeries) => Number(state === "withdrawn");
  return (await Promise.all(bySite))
    .flat()
    .sort((a, b) => isWithdrawn(a) - isWithdrawn(b) || lastMove(b) - lastMove(a));
}
