import type { IndexedMarket } from "./indexed-market.ts";
import type { PreparedItem } from "./items.ts";
import { Shortlist } from "./ranking.ts";
import { LANES } from "./scorer.ts";
import type { Counters, Ordering, Query, Ranking, SearchResult } from "./types.ts";

/** Orders segments, or tiers of them, given what the target covers of each and its share. */
export function inOrder(ordering: Ordering, covered: ArrayLike<number>, shares: ArrayLike<number>): number[] {
  const keys = ordering === "cov" ? covered : shares;
  const direction = ordering === "p-inc" ? 1 : -1;
  return Array.from(keys, (_, index) => index).sort((a, b) => direction * (keys[a] - keys[b]));
}

/** What one query has in common under every algorithm: the filters, the scoring of candidates and the list. */
export class Search {
  readonly market: IndexedMarket;
  readonly target: PreparedItem;
  readonly reach: number;
  readonly k: number;
  readonly by: Ranking;
  readonly ordering: Ordering;
  readonly shortlist: Shortlist;
  /** The rows of the query's candidates, if it names any. */
  readonly scope: number[] | undefined;
  readonly counters: Counters = { scored: 0, postPruned: 0, prePruned: 0, coverages: 0 };
  /** Rows met so far whose overlap may be on the list's floor or above it, each with a bound on that overlap. */
  readonly openRows: number[] = [];
  readonly openBounds: number[] = [];
  private readonly admit: Query["admit"];
  private readonly postPrunes: boolean;
  private readonly targetItem: number;
  private readonly leaveOut: number;
  private readonly tierParts: number[];
  private readonly tierOrder: number[];
  private readonly waiting = new Uint32Array(LANES);
  private readonly bounds = new Float64Array(LANES);
  private waitingCount = 0;

  constructor(market: IndexedMarket, target: PreparedItem, query: Query, postPrunes: boolean) {
    const { scorer, arrays } = market;
    this.market = market;
    this.target = target;
    this.k = Math.max(0, Math.min(Math.floor(query.k), market.itemCount));
    this.by = query.by ?? "overlap";
    this.ordering = query.ordering ?? "cov";
    this.admit = query.admit;
    this.postPrunes = postPrunes;
    this.targetItem = typeof query.target === "number" ? query.target : -1;
    this.leaveOut = query.leaveOut ?? -1;

    scorer.caps.set(target.values);
    this.reach = scorer.score(target.values);
    this.shortlist = new Shortlist(this.k, this.by, this.reach, arrays.idRanks);
    this.tierParts = Array.from(scorer.tierSizes, (_, tier) => scorer.part(tier, 0));
    const perSegment = (sum: number, tier: number): number => sum / scorer.tierSizes[tier];
    this.tierOrder = inOrder(this.ordering, this.tierParts.map(perSegment), scorer.tierShares.map(perSegment));

    market.seen.clear();
    market.inScope.clear();
    this.scope = query.candidates && Array.from(query.candidates, (item) => arrays.rows[item]);
    for (const row of this.scope ?? []) market.inScope.add(row);
  }

  mayList(row: number): boolean {
    if (this.scope && !this.market.inScope.has(row)) return false;
    const item = this.market.arrays.items[row];
    return item !== this.targetItem && item !== this.leaveOut && (this.admit === undefined || this.admit(item));
  }

  /** Scores a row, unless it was met before, or its reach or the given bound on its overlap rules it out. */
  consider(row: number, bound: number): void {
    const { seen, arrays } = this.market;
    const reach = arrays.reaches[row];
    const most = Math.min(bound, reach);
    if (most < this.shortlist.needed(reach) || seen.has(row)) return;
    seen.add(row);
    if (this.mayList(row)) this.enqueue(row);
    else this.keepOpen(row, most);
  }

  /** Scores a row that may be listed, once there is a full batch or `flush` is called. */
  enqueue(row: number): void {
    this.waiting[this.waitingCount++] = row;
    if (this.waitingCount === LANES) this.flush();
  }

  flush(): void {
    const { waiting, shortlist, market } = this;
    const count = this.waitingCount;
    if (count === 0) return;
    this.waitingCount = 0;
    market.table.prefetch(waiting);
    for (let lane = 0; lane < count; lane++) {
      market.table.writeAgainst(this.target, waiting[lane], market.scorer.values, lane, LANES);
    }
    market.scorer.applyCaps();
    if (!this.sumTiers(count)) {
      this.counters.postPruned += count;
      return;
    }
    this.counters.scored += count;
    for (let lane = 0; lane < count; lane++) {
      const overlap = market.scorer.total(lane);
      shortlist.offer(waiting[lane], overlap, market.arrays.reaches[waiting[lane]]);
      this.keepOpen(waiting[lane], overlap);
    }
  }

  keepOpen(row: number, bound: number): void {
    const { childStarts } = this.market.arrays;
    if (bound < this.shortlist.floor || childStarts[row] === childStarts[row + 1]) return;
    this.openRows.push(row);
    this.openBounds.push(bound);
  }

  finish(): SearchResult {
    this.flush();
    const { counters, market } = this;
    const { items, reaches } = market.arrays;
    counters.prePruned = market.itemCount - counters.scored - counters.postPruned;
    const competitors = this.shortlist.drain((row, overlap, headToHead) => ({
      item: items[row],
      overlap,
      headToHead,
      reach: reaches[row],
    }));
    return { reach: this.reach, competitors, counters };
  }

  /** Returns false if it stopped early, because no waiting row could make the list even with all that is left. */
  private sumTiers(count: number): boolean {
    const { bounds, tierOrder, waiting } = this;
    const { scorer, arrays } = this.market;
    for (let step = 0; step < tierOrder.length; step++) {
      const tier = tierOrder[step];
      scorer.sumTier(tier);
      this.counters.coverages += count * scorer.tierSizes[tier];
      if (!this.postPrunes || step === tierOrder.length - 1) continue;
      let alive = false;
      for (let lane = 0; lane < count; lane++) {
        bounds[lane] = (step === 0 ? this.reach : bounds[lane]) - this.tierParts[tier] + scorer.part(tier, lane);
        alive ||= bounds[lane] >= this.shortlist.needed(arrays.reaches[waiting[lane]]);
      }
      if (!alive) return false;
    }
    return true;
  }
}
