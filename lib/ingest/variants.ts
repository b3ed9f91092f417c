import { NO_ITEM } from "../market/tally.ts";

/** Of the items that share one review, each is compared with this many, which keeps the work linear. */
const MOST_COMPARED = 100;
/** One or two reviews in common with a much-reviewed item may be chance: ids such as 1, and texts such as "Good". */
const FEWEST_FOR_ONE_SIDE = 3;

function areVariants(shared: number, reviews: number, otherReviews: number): boolean {
  if (2 * shared > Math.max(reviews, otherReviews)) return true;
  return shared >= FEWEST_FOR_ONE_SIDE && 2 * shared > Math.min(reviews, otherReviews);
}

/** Groups of items that share over half their reviews, given the items of each review that has several. */
export function findVariants(sharedReviews: Iterable<{ items: number[] }>, reviewCounts: Uint32Array): number[][] {
  const sharersByItem = new Map<number, number[][]>();
  for (const { items } of sharedReviews) {
    const known = items.filter((item) => item !== NO_ITEM).sort((a, b) => a - b);
    const compared = known.slice(0, MOST_COMPARED);
    for (const item of known) {
      if (!sharersByItem.get(item)?.push(compared)) sharersByItem.set(item, [compared]);
    }
  }

  const leaders = Int32Array.from(reviewCounts.keys());
  function leaderOf(item: number): number {
    let at = item;
    for (; leaders[at] !== at; at = leaders[at]) leaders[at] = leaders[leaders[at]];
    return at;
  }

  const shared = new Uint32Array(reviewCounts.length);
  for (const [item, lists] of sharersByItem) {
    const others: number[] = [];
    for (const sharers of lists) for (const other of sharers) if (shared[other]++ === 0) others.push(other);
    for (const other of others) {
      if (areVariants(shared[other], reviewCounts[item], reviewCounts[other]))
        leaders[leaderOf(item)] = leaderOf(other);
      shared[other] = 0;
    }
  }

  const groups = new Map<number, number[]>();
  for (const item of [...sharersByItem.keys()].sort((a, b) => a - b)) {
    if (!groups.get(leaderOf(item))?.push(item)) groups.set(leaderOf(item), [item]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}
