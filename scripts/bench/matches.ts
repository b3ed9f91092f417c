import type { Product } from "../../lib/watches/matching/description.ts";
import { linkShops } from "../../lib/watches/matching/links.ts";
import { matrixOf } from "../../lib/watches/service/matrix/matrix.ts";
import { pairShops } from "../../lib/watches/service/matrix/pairing.ts";
import type { Listing, Shop } from "../../lib/watches/service/matrix/shops.ts";
import { madeUpShops } from "../training/matches/made-up-shops.ts";

// The processor time of matching two made-up shops of each size: npm run bench:matches -- 20000 200000

function timed<Result>(work: () => Result): [Result, number] {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return [result, Math.round((user + system) / 1e4) / 100];
}

function shopOf(listed: Product[]): Shop {
  const products = listed.map(
    (one): Listing => ({ ...one, url: "", title: "", state: "listed", seenAt: "", points: [] }),
  );
  return { products, offers: products, byId: new Map(products.map((one) => [one.id, one])) };
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [20_000, 200_000];
const rows = sizes.map((products) => {
  const shops = madeUpShops(1, 2 * products);
  const [ours, theirs] = [shops.ours.slice(0, products), shops.theirs.slice(0, products)];
  const [before, whole] = timed(() => linkShops([ours, theirs]));
  const renamed = theirs.map((one, at) => (at % 100 === 0 ? { ...one, name: `New ${one.name}` } : one));
  const [, some] = timed(() => linkShops([ours, renamed], { before }));
  const [, none] = timed(() => linkShops([ours, theirs], { before }));
  const [shop, rival] = [ours, theirs].map(shopOf);
  const [pairing, assigning] = timed(() => pairShops(shop, rival, before, []));
  const about = { site: "", name: "", shop: rival, linked: before, index: [], crawledAt: 0, isBehind: false };
  const rivals = Array.from({ length: 10 }, () => ({ ...about, ...pairing }));
  const matched = { ours: shop, rivals };
  const [, first] = timed(() => matrixOf(matched, { sort: "gap", reverse: false, limit: 50 }));
  const [, again] = timed(() => matrixOf(matched, { sort: "name", reverse: false, limit: 50 }));
  const matching = { "first run, s": whole, "1% new": some, "none new": none, assigning };
  return { products, ...matching, "matrix of 10 rivals": first, "sorted again": again };
});
console.table(rows);
