import { NO_ITEM } from "../../engine/tally.ts";

/** Of the items that share one review, each is compared with this many, which keeps the work linear. */
const MOST_COMPARED = 100;
/** One or two reviews in common with a much-reviewed item may be chance: ids such as 1, and texts such as "Good". */
const FEWEST_FOR_ONE_SIDE = 3;

function areVariants(shared: number, reviews: number, otherReviews: number): boolean {
  if (2 * shared > Math.max(reviews, otherReviews)) return true;
  return shared >= FEWEST_FOR_ONE_SIDE && 2 * shared > Math.min(reviews, otherReviews);
}

/** Pairs of items that share over half their reviews, given the items of each review that has several. */
function* pairsSharingReviews(
  sharedReviews: Iterable<{ items: number[] }>,
  reviewCounts: Uint32Array,
): Generator<number[]> {
  const sharersByItem = new Map<number, number[][]>();
  for (const { items } of sharedReviews) {
    const known = items.filter((item) => item !== NO_ITEM).sort((a, b) => a - b);
    const compared = known.slice(0, MOST_COMPARED);
    for (const item of known) {
      if (!sharersByItem.get(item)?.push(compared)) sharersByItem.set(item, [compared]);
    }
  }
  const shared = new Uint32Array(reviewCounts.length);
  for (const [item, lists] of sharersByItem) {
    const others: number[] = [];
    for (const sharers of lists) for (const other of sharers) if (shared[other]++ === 0) others.push(other);
    for (const other of others) {
      if (other !== item && areVariants(shared[other], reviewCounts[item], reviewCounts[other])) yield [item, other];
      shared[other] = 0;
    }
  }
}

/** Joins groups that have an item in common. */
export function joinGroups(groups: Iterable<readonly number[]>): number[][] {
  const leaders = new Map<number, number>();
  function leaderOf(item: number): number {
    let at = item;
    for (let next = leaders.get(at) ?? at; next !== at; next = leaders.get(at) ?? at) {
      leaders.set(at, leaders.get(next) ?? next);
      at = next;
    }
    return at;
  }
  for (const group of groups) for (const item of group) leaders.set(leaderOf(item), leaderOf(group[0]));

  const joined = new Map<number, number[]>();
  for (const item of [...leaders.keys()].sort((a, b) => a - b)) {
    if (!joined.get(leaderOf(item))?.push(item)) joined.set(leaderOf(item), [item]);
  }
  return [...joined.values()].filter((group) => group.length > 1);
}

/**
 * Groups whose items are all variants of one another. A may share most reviews with B, and B with C, while A and C
 * stay rivals: such a chain comes as its pairs. Only a family too large to compare in full is taken whole.
 */
export function findVariants(sharedReviews: readonly { items: number[] }[], reviewCounts: Uint32Array): number[][] {
  const pairs = () => pairsSharingReviews(sharedReviews, reviewCounts);
  const partners = new Uint32Array(reviewCounts.length);
  for (const [item] of pairs()) partners[item]++;
  const groups = joinGroups(pairs()).filter(
    (family) => family.length > MOST_COMPARED || family.every((item) => partners[item] === family.length - 1),
  );
  const grouped = new Set(groups.flat());
  for (const [item, other] of pairs()) if (item < other && !grouped.has(item)) groups.push([item, other]);
  return groups.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
