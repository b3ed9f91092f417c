import { seededRandom } from "../../../lib/core/random.ts";
import type { Market } from "../../../lib/markets/engine/index.ts";

/** Up to `count` of the values, in a random order that is the same on every run. */
export function draw<Value>(values: readonly Value[], count: number, seed = 1): Value[] {
  const random = seededRandom(seed);
  const keyed = values.map((value) => ({ value, key: random() })).sort((a, b) => a.key - b.key);
  return keyed.slice(0, count).map(({ value }) => value);
}

/**
 * Kendall's τ for two top-k lists: over all pairs in their union, with an item that
 * a list lacks ranked below all that it has. A pair that one list wholly lacks says nothing, and is passed over.
 */
export function kendallTau(first: readonly number[], second: readonly number[]): number {
  const union = [...new Set([...first, ...second])];
  const [a, b] = [first, second].map((list) => {
    const places = new Map(list.map((item, place) => [item, place]));
    return union.map((item) => places.get(item) ?? list.length);
  });
  let balance = 0;
  let pairs = 0;
  for (let one = 0; one < union.length; one++) {
    for (let other = 0; other < one; other++) {
      const sign = Math.sign((a[one] - a[other]) * (b[one] - b[other]));
      balance += sign;
      pairs += Math.abs(sign);
    }
  }
  return pairs === 0 ? Number(first.join() === second.join()) : balance / pairs;
}

/** The L1 distance between two items' values. A set of values counts as the share that they don't have in common. */
export function valueDistance({ index }: Market): (a: number, b: number) => number {
  const vectors = Array.from({ length: index.itemCount }, (_, item) => index.values(item));
  return (a, b) => {
    let distance = 0;
    for (const [need, own] of vectors[a].entries()) {
      const other = vectors[b][need];
      if (typeof own === "number") distance += Math.abs(own - (other as number));
      else {
        const common = own.filter((value) => (other as number[]).includes(value)).length;
        distance += 1 - (common / (own.length + (other as number[]).length - common) || Number(own.length === 0));
      }
    }
    return distance;
  };
}

/** The `count` items with the highest scores, the best first. */
export function best(items: readonly number[], count: number, score: (item: number) => number): number[] {
  const scored = items.map((item) => ({ item, score: score(item) })).sort((a, b) => b.score - a.score);
  return scored.slice(0, count).map(({ item }) => item);
}
