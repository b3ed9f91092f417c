import type { Search } from "./search.ts";
import { runsOf, sweepDown, sweepOutwards, takeMasters } from "./sweep.ts";

/** Scoring one item costs about as much as sifting this many. */
const SIFTED_PER_SCORED = 100;

/** Follows the pyramid's links from every open item. Gives up, and returns false, if they lead to too many. */
function descend(search: Search, budget: number): boolean {
  const { openRows, openBounds, shortlist } = search;
  const { childStarts, children } = search.market.arrays;
  for (let next = 0, left = budget; next < openRows.length; search.flush()) {
    const waveEnd = openRows.length;
    for (let index = next; index < waveEnd; index++) {
      if (openBounds[index] >= shortlist.floor) left -= childStarts[openRows[index] + 1] - childStarts[openRows[index]];
    }
    if (left < 0) return false;
    for (; next < waveEnd; next++) {
      for (let link = childStarts[openRows[next]]; link < childStarts[openRows[next] + 1]; link++) {
        search.consider(children[link], openBounds[next]);
      }
    }
  }
  return true;
}

/**
 * CMiner++. An item never overlaps the target more than its dominator does, so all that hangs under an item that
 * missed the list can be left unread. With k = 2, and each item's overlap with the target T:
 *
 *   skyline    A 0.50      B 0.42      C 0.20     1. A is a master: nothing can beat T's reach of 0.50
 *              /    \         |           |       2. the skyline: B takes second place, and the prefilter drops C
 *   layer 1   T    D 0.45   E 0.31        F       3. under A and B: D ousts B, E falls short, T is walked through
 *             |               |                   4. under T: G falls short
 *   layer 2   G 0.38          H                   F and H are never read
 *
 * Head to head, an item can beat its dominator, so the search sifts the items whose reach is near enough instead.
 */
export function cminerPlus(search: Search): void {
  const { market, scope, target } = search;
  const { skyline, below } = runsOf(search);
  if (scope && scope.length * SIFTED_PER_SCORED < market.itemCount) {
    for (const row of scope) search.consider(row, search.reach);
    return;
  }
  market.prefilter.aim(target, market.scorer);
  if (search.by === "headToHead") {
    search.followsLinks = false;
    const largerFirst = skyline.end * 2 > market.itemCount ? [skyline, below] : [below, skyline];
    sweepOutwards(search, largerFirst);
    return;
  }
  if (takeMasters(search)) return;
  sweepDown(search, skyline);
  if (!descend(search, (below.end - below.start) / SIFTED_PER_SCORED)) sweepDown(search, below);
}
