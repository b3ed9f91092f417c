import { segmentParts } from "../indexed-market.ts";
import { inOrder, type Search } from "./search.ts";
import { type Slice, slicesOf } from "./slices.ts";
import { takeMasters } from "./sweep.ts";

/** The bar is raised from the lower bounds each time this much more of the target's reach has been gone through. */
const REACH_PER_RAISE = 1 / 16;

/** The paper's UpdateTopK: narrows each candidate's bounds segment by segment, and scores those that last. */
function updateTopK(search: Search, { rows, common }: Slice, order: number[], parts: Float64Array): void {
  const { shortlist, counters, market } = search;
  const { segmentStarts, segmentNeeds, shares, reaches } = market.arrays;
  const lower = new Float64Array(rows.length);
  let alive = new Uint32Array(rows.length).map((_, index) => index);
  let unseen = search.reach;
  let unseenAtRaise = unseen;
  for (const segment of order) {
    if (alive.length <= search.k) break;
    const share = shares[segment] / market.scorer.totalShare;
    const end = segmentStarts[segment + 1];
    unseen -= parts[segment];
    counters.coverages += alive.length;
    let kept = 0;
    for (let place = 0; place < alive.length; place++) {
      const index = alive[place];
      let covered = share;
      for (let at = segmentStarts[segment]; at < end; at++) covered *= common[segmentNeeds[at] * rows.length + index];
      lower[index] += covered;
      if (lower[index] + unseen >= shortlist.needed(reaches[rows[index]])) alive[kept++] = index;
      else search.keepOpen(rows[index], lower[index] + unseen);
    }
    counters.postPruned += alive.length - kept;
    if (kept < alive.length) alive = alive.subarray(0, kept);
    if (unseenAtRaise - unseen >= Math.min(unseen, search.reach * REACH_PER_RAISE)) {
      unseenAtRaise = unseen;
      shortlist.raiseBar(new Float64Array(alive).map((index) => shortlist.score(lower[index], reaches[rows[index]])));
    }
  }
  for (const index of alive) search.enqueue(rows[index]);
  search.flush();
}

/** The paper's Algorithm 1: the masters, then the skyline, then wave after wave of what hangs under the survivors. */
export function cminer(search: Search): void {
  const { market, target, shortlist, openRows, openBounds } = search;
  const { childStarts, children, shares } = market.arrays;
  if (search.by === "overlap") {
    market.prefilter.aim(target, market.scorer);
    if (takeMasters(search)) return;
  }
  const parts = segmentParts(market, target.values);
  const order = inOrder(search.ordering, parts, shares);
  let wave = Array.from({ length: market.skylineSize }, (_, row) => row);
  for (let next = 0; wave.length > 0; ) {
    const candidates: number[] = [];
    for (const row of wave) {
      if (market.seen.has(row)) continue;
      if (search.mayList(row)) candidates.push(row);
      else search.keepOpen(row, search.reach);
    }
    for (const slice of slicesOf(search, candidates)) updateTopK(search, slice, order, parts);
    wave = [];
    for (; next < openRows.length; next++) {
      if (openBounds[next] < shortlist.floor) continue;
      for (let link = childStarts[openRows[next]]; link < childStarts[openRows[next] + 1]; link++) {
        wave.push(children[link]);
      }
    }
  }
}
