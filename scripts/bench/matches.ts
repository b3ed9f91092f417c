import { assign } from "../../lib/watches/matching/assignment.ts";
import { linkShops } from "../../lib/watches/matching/links.ts";
import { madeUpShops } from "../training/matches/made-up-shops.ts";

// The processor time of matching two made-up shops of each size: npm run bench:matches -- 20000 200000

function timed<Result>(work: () => Result): [Result, number] {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return [result, Math.round((user + system) / 1e4) / 100];
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [20_000, 200_000];
const rows = sizes.map((products) => {
  const shops = madeUpShops(1, 2 * products);
  const [ours, theirs] = [shops.ours.slice(0, products), shops.theirs.slice(0, products)];
  const [before, whole] = timed(() => linkShops([ours, theirs]));
  const [{ sure }, assigning] = timed(() => assign(before));
  const renamed = theirs.map((one, at) => (at % 100 === 0 ? { ...one, name: `New ${one.name}` } : one));
  const [, some] = timed(() => linkShops([ours, renamed], { before }));
  const [, none] = timed(() => linkShops([ours, theirs], { before }));
  return { products, sure: sure.length, "first run, s": whole, "1% new": some, "none new": none, assigning };
});
console.table(rows);
