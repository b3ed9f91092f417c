import { assign, type Match, type Verdict } from "../../matching/assignment.ts";
import { describe } from "../../matching/description.ts";
import { differingPacks, isComparable } from "../../matching/differences.ts";
import type { Links } from "../../matching/links.ts";
import { jsonFile } from "../files.ts";
import type { PriceSeries } from "../reports/report.ts";
import type { IndexPoint, MatrixCell } from "./schemas.ts";
import type { Listing, Shop } from "./shops.ts";
import { isSoldOut } from "./table.ts";

/** What a run keeps of one rival. */
export interface StoredMatches extends Links {
  /** By the id of their offer: whether it was below our price when the two could last be compared. */
  wasCheaper: Record<string, boolean>;
  index: IndexPoint[];
  /** When our side was read for it. */
  comparedAt: string;
}

export const MATCHES_FILE = jsonFile<StoredMatches>({ kind: "list of matches", version: 1 });

export type Pair = Omit<Match, "ours" | "theirs"> & { ours: Listing; theirs: Listing };

export interface Pairing {
  sure: Pair[];
  doubtful: Pair[];
}

/** Why two prices are not compared. */
export function obstacleOf({ ours, theirs, packs }: Pair): MatrixCell["notCompared"] {
  if (!ours.price || !theirs.price) return "noPrice";
  if (!isComparable(ours, theirs)) return ours.currency === theirs.currency ? "period" : "currency";
  if (theirs.state !== "listed") return "unseen";
  if (isSoldOut(theirs)) return "soldOut";
  return packs && "pack";
}

/** Their price over ours, where the two can be compared. */
export const ratioOf = (pair: Pair): number | undefined =>
  obstacleOf(pair) ? undefined : (pair.theirs.price as number) / (pair.ours.price as number);

/** The geometric mean of their prices, with ours at 100, so that half and double cancel out. */
export function priceIndex(pairs: Pair[], at: string): IndexPoint | undefined {
  const logs = pairs.flatMap((pair) => ratioOf(pair) ?? []).map(Math.log);
  const mean = logs.reduce((sum, log) => sum + log, 0) / logs.length;
  return logs.length > 0 ? { at, index: Math.round(1000 * Math.exp(mean)) / 10, products: logs.length } : undefined;
}

export function ourPriceOf({ ours, theirs, packs }: Pair): PriceSeries["ours"] {
  const { id, url, sku, name, price } = ours;
  return price && !packs && isComparable(ours, theirs) ? { id, url, sku, name, price } : undefined;
}

/** The pairs that stand between our shop and one rival's, once users' verdicts are applied. */
export function pairShops(ours: Shop, theirs: Shop, linked: Links, verdicts: Verdict[]): Pairing {
  function listed<Ids extends Pick<Verdict, "ours" | "theirs">>(entries: Ids[]) {
    return entries.flatMap((entry) => {
      const [a, b] = [ours.byId.get(entry.ours), theirs.byId.get(entry.theirs)];
      return a && b && a.state !== "withdrawn" && b.state !== "withdrawn" ? { ...entry, ours: a, theirs: b } : [];
    });
  }
  // A verdict on any listing of a product holds for the product, and the latest on a pair replaces the others.
  const latest = new Map<string, Verdict>();
  for (const { ours, theirs, same } of listed(verdicts)) {
    latest.delete(ours.id + theirs.id);
    latest.set(ours.id + theirs.id, { ours: ours.id, theirs: theirs.id, same });
  }
  const links = linked.links.filter((link) => ours.byId.get(link.ours)?.id === link.ours);
  const { sure, doubtful } = assign({ ...linked, links }, [...latest.values()]);
  // Today's prices have no say in the packs, or a price cut could end the comparison that should show it.
  const stated = (product: Listing) => describe({ ...product, price: undefined });
  const packs = new Map(links.flatMap((link) => (link.packs ? [[link.ours + link.theirs, link.packs]] : [])));
  const withPacks = (pair: Pair): Pair => {
    const { by, ours, theirs } = pair;
    if (by !== "user") return pair;
    return { ...pair, packs: packs.get(ours.id + theirs.id) ?? differingPacks(stated(ours), stated(theirs)) };
  };
  return { sure: listed(sure).map(withPacks), doubtful: listed(doubtful) };
}
