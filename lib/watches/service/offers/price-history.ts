import { createHash } from "node:crypto";
import type { BlobStore } from "../../../platform/platform.ts";
import { withoutPaging } from "../../changes/listings.ts";
import { asReadToday } from "../../changes/offer-matching.ts";
import type { Crawl } from "../../pages/crawl.ts";
import { type Offer, type OfferKey, READER } from "../../pages/page.ts";
import type { Changes } from "../../pages/report.ts";
import { groupBy } from "../../pages/text.ts";
import { jsonFile } from "../files.ts";
import { RETENTION_MS, WATCH_LIMITS } from "../limits.ts";
import type { Baseline } from "../records.ts";
import type { PriceSeries } from "../reports/report.ts";

export type Series = Omit<PriceSeries, "site" | "siteName" | "ours">;

export type OfferHistory = Omit<Series, "id" | "state"> & {
  /** Releases before 0.3.0 stored none. */
  id?: string;
  withdrawn?: boolean;
  reader?: number;
};

export const PRICES_FILE = jsonFile<OfferHistory[]>({ kind: "price history", version: 1 });

export const keyOf = ({ url, sku, name, currency, period }: OfferKey): string =>
  JSON.stringify([withoutPaging(url), sku ?? name, currency, period]);

/** Gives each series that lacks one an id, made from what it is known by now. It keeps that id from then on. */
function withIds(history: OfferHistory[]): (OfferHistory & { id: string })[] {
  const taken = new Set(history.map(({ id }) => id));
  return history.map((series) => {
    let { id } = series;
    for (let repeat = 0; id === undefined; repeat++) {
      const made = createHash("sha1")
        .update(`${keyOf(series)} ${repeat}`)
        .digest("hex")
        .slice(0, 12);
      if (!taken.has(made)) id = made;
    }
    taken.add(id);
    return { ...series, id };
  });
}

/** The points so far, and one more if the offer has changed. */
function pointsOf(series: OfferHistory | undefined, offer: Offer, at: string): OfferHistory["points"] {
  const { price, availability } = offer;
  const isUpgrade = series !== undefined && series.reader !== READER;
  const points = (series?.points ?? []).map((point) =>
    isUpgrade && price && point.price ? { ...point, price: asReadToday(point.price, price) } : point,
  );
  const last = points.at(-1);
  // What is only read otherwise now is no move: the page said it all along.
  if (last && offer.isReadAnew) return points.with(-1, { at: last.at, price, availability });
  const isSame = price === last?.price && availability === last?.availability;
  return isSame ? points : [...points, { at, price, availability }].slice(-WATCH_LIMITS.pointsPerPrice);
}

/** Adds a point for each offer that is new or has changed, and marks those that a page in `read` has ceased to list. */
export function extendPrices(
  history: OfferHistory[],
  read: Pick<Crawl, "pages" | "gone">,
  changes: Changes,
  now: number,
): OfferHistory[] {
  const at = new Date(now).toISOString();
  const newAddress = new Map(changes.moved.map(({ from, to }) => [from, to]));
  const moved = <Named extends OfferKey>(each: Named): Named => ({
    ...each,
    url: newAddress.get(each.url) ?? each.url,
  });
  const all: OfferHistory[] = withIds(history).map(moved);

  const checked = new Set([
    ...read.gone,
    ...[...changes.removed, ...read.pages.filter(({ condition }) => condition === "ok")].map(({ url }) => url),
  ]);
  const unreadable = new Set(
    read.pages.flatMap(({ url, lapsed = [] }) =>
      lapsed.flatMap((offer) => (offer.withdrawn ? [] : keyOf({ url, ...offer }))),
    ),
  );
  for (const series of all) series.withdrawn ||= checked.has(series.url) && !unreadable.has(keyOf(series));

  // Offers that nothing else tells apart take their series in the order of the page.
  const waiting = groupBy(all, keyOf);
  const take = (key: OfferKey) => waiting.get(keyOf(key))?.shift();
  const offers = read.pages.flatMap(({ url, title, offers }) => offers.map((offer) => ({ url, title, ...offer })));
  const renamed = new Map(offers.map((offer) => [offer, offer.formerly && take(moved(offer.formerly))]));
  for (const offer of offers) {
    const { url, title, sku, gtin, mpn, brand, name, currency, period, markedPrice } = offer;
    const series = renamed.get(offer) ?? take(offer);
    const points = pointsOf(series, offer, at);
    const facts = { url, title, sku, gtin, mpn, brand, name, currency, period, markedPrice };
    const current = { ...facts, seenAt: at, points, reader: READER, withdrawn: undefined };
    if (series) Object.assign(series, current);
    else if (points.length > 0) all.push(current);
  }
  return withIds(all.filter(({ seenAt }) => now - Date.parse(seenAt) < RETENTION_MS));
}

export async function seriesOf(data: BlobStore, { prices, crawledAt }: Baseline): Promise<Series[]> {
  const history = prices ? await PRICES_FILE.read(data, prices) : [];
  return withIds(history).map(({ withdrawn, reader: _, ...series }) => ({
    ...series,
    state: withdrawn ? "withdrawn" : Date.parse(series.seenAt) < crawledAt ? "unseen" : "listed",
  }));
}
