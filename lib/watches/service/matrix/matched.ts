import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { onceForEach } from "../../../core/once-for-each.ts";
import type { ReadingPlatform } from "../../../platform/platform.ts";
import { type Links, linkShops } from "../../matching/links.ts";
import { readOrStartAfresh } from "../files.ts";
import type { WatchRecord } from "../records.ts";
import type { PriceSeries } from "../reports/report.ts";
import { siteNames } from "../reports/site-status.ts";
import { watchedBaselines } from "../runs/baselines.ts";
import { catalogueKey, type StoredCatalogue } from "./catalogue.ts";
import { MATCHES_FILE, ourPriceOf, type Pairing, pairShops } from "./pairing.ts";
import type { IndexPoint } from "./schemas.ts";
import { readOurShop, readShop, type Shop } from "./shops.ts";
import { readVerdicts } from "./verdicts.ts";

export interface Rival {
  site: string;
  name: string;
  shop: Shop;
  linked: Links;
  index: IndexPoint[];
  crawledAt: number;
  /** There was no time to match what is new since the last run. */
  isBehind: boolean;
}

/** Our shop and its rivals as the last run left them, with any catalogue that has come since. */
export interface Shops {
  ours: Shop & { assumed?: string };
  catalogue?: StoredCatalogue;
  rivals: Rival[];
}

export interface Matched extends Shops {
  rivals: (Rival & Pairing)[];
}

/** A request begins to match no further rival after this long. The next run does the rest. */
const MATCHING_MS = 8000;
const NO_LINKS: Links = { model: 0, seen: [{}, {}], links: [] };

/** Paging, sorting and clearing the queue ask for the same shops again and again. */
const recentIn = onceForEach(
  () => new LRUCache<string, { shops: Shops; digests: string[]; matched?: Matched }>({ max: 2 }),
);

async function loadShops({ data, clock }: ReadingPlatform, watch: WatchRecord, catalogue?: StoredCatalogue) {
  const stopAt = clock.now() + MATCHING_MS;
  const watched = watchedBaselines(watch);
  const names = siteNames(watched);
  const ours = await readOurShop(data, watched, catalogue);
  const rivals: Rival[] = [];
  for (const baseline of watched.filter(({ isMine }) => !isMine)) {
    const { url: site, crawledAt, matches } = baseline;
    const shop = await readShop(data, baseline);
    const before = await readOrStartAfresh(data, [MATCHES_FILE, matches], []);
    const isLate = clock.now() > stopAt;
    const linked = isLate ? (before ?? NO_LINKS) : linkShops([ours.products, shop.products], { before });
    const isBehind = isLate && (!before || Date.parse(catalogue?.uploadedAt ?? "") > crawledAt);
    rivals.push({
      site,
      name: names.get(site) as string,
      shop,
      linked,
      index: before?.index ?? [],
      crawledAt,
      isBehind,
    });
  }
  return { ours, catalogue, rivals };
}

async function entryOf(platform: ReadingPlatform, watch: WatchRecord) {
  const catalogue = await platform.records.get(catalogueKey(watch));
  const key = JSON.stringify([watch.id, watchedBaselines(watch), catalogue]);
  const recent = recentIn(platform.data);
  const entry = recent.get(key) ?? { shops: await loadShops(platform, watch, catalogue), digests: [] };
  recent.set(key, entry);
  return entry;
}

export const readShops = async (platform: ReadingPlatform, watch: WatchRecord): Promise<Shops> =>
  (await entryOf(platform, watch)).shops;

export async function readMatched(platform: ReadingPlatform, watch: WatchRecord): Promise<Matched> {
  const [entry, verdicts] = [await entryOf(platform, watch), await readVerdicts(platform, watch)];
  const { shops, matched, digests } = entry;
  // A verdict changes the pairs of one rival alone.
  const rivals = shops.rivals.map((rival, at) => {
    const own = verdicts.filter(({ theirs }) => rival.shop.byId.has(theirs));
    const digest = hash("sha1", JSON.stringify(own));
    if (matched && digests[at] === digest) return matched.rivals[at];
    digests[at] = digest;
    return { ...rival, ...pairShops(shops.ours, rival.shop, rival.linked, own) };
  });
  if (!matched || rivals.some((rival, at) => rival !== matched.rivals[at])) entry.matched = { ...shops, rivals };
  return entry.matched as Matched;
}

const lastMove = ({ points }: PriceSeries): number =>
  points.length > 1 ? Date.parse(points[points.length - 1].at) : 0;

/** Rivals' prices beside ours. Those that moved last come first, and those that are withdrawn last. */
export function rivalPrices({ rivals }: Matched): PriceSeries[] {
  const isWithdrawn = ({ state }: PriceSeries) => Number(state === "withdrawn");
  return rivals
    .flatMap(({ site, name: siteName, shop, sure }) => {
      const ours = new Map(sure.map((pair) => [pair.theirs.id, ourPriceOf(pair)]));
      return shop.offers.map(({ price: _, availability: __, ...series }) => {
        return { site, siteName, ...series, ours: ours.get(shop.byId.get(series.id)?.id as string) };
      });
    })
    .sort((a, b) => isWithdrawn(a) - isWithdrawn(b) || lastMove(b) - lastMove(a));
}
