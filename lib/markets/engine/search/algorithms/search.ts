import { Screen, type Tier } from "../bounds/screen.ts";
import type { IndexedMarket } from "../indexed-market.ts";
import type { PreparedItem } from "../items.ts";
import { LANES } from "../scoring/scorer.ts";
import type { Counters, Ordering, Query, Ranking, SearchResult } from "../types.ts";
import { Shortlist } from "./shortlist.ts";

/** Until it has met this many candidates, a search scores them directly: most by overlap end sooner. */
const CANDIDATES_BEFORE_SCREENING = 48;
/** Making the screen reads every segment, so the first search to need it waits for one more for each of so many. */
const SEGMENTS_PER_CANDIDATE = 16;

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
  readonly tiers: Tier[];
  /** The rows of the query's candidates, if it names any. */
  readonly scope: number[] | undefined;
  readonly counters: Counters = { scored: 0, postPruned: 0, prePruned: 0, coverages: 0 };
  /** Rows met so far whose overlap may be on the list's floor or above it, each with a bound on that overlap. */
  readonly openRows: number[] = [];
  readonly openBounds: number[] = [];
  /** The rows that `consider` let through, and whether the prefilter has been sharpened for this search. */
  candidateCount = 0;
  sharpened = false;
  screen: Screen | undefined;
  /** Whether open rows are worth keeping. */
  followsLinks = true;
  private readonly admit: Query["admit"];
  private readonly postPrunes: boolean;
  private readonly screensFrom: number;
  private readonly targetRow: number;
  private readonly leftOutRow: number;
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
    this.screensFrom =
      CANDIDATES_BEFORE_SCREENING + (market.screen ? 0 : arrays.shares.length / SEGMENTS_PER_CANDIDATE);
    this.targetRow = typeof query.target === "number" ? arrays.rows[query.target] : -1;
    this.leftOutRow = arrays.rows[query.leaveOut ?? -1] ?? -1;

    scorer.caps.set(target.values);
    this.reach = scorer.score(target.values);
    this.shortlist = new Shortlist(this.k, this.by, this.reach, arrays.idRanks);
    const parts = Array.from(scorer.tierSizes, (_, tier) => scorer.part(tier, 0));
    const perSegment = (sum: number, tier: number): number => sum / scorer.tierSizes[tier];
    const order = inOrder(this.ordering, parts.map(perSegment), scorer.tierShares.map(perSegment));
    this.tiers = order.map((tier) => ({ tier, size: scorer.tierSizes[tier], covered: parts[tier] }));

    market.seen.clear();
    market.inScope.clear();
    this.scope = query.candidates && Array.from(query.candidates, (item) => arrays.rows[item]);
    for (const row of this.scope ?? []) market.inScope.add(row);
  }

  mayList(row: number): boolean {
    if (this.scope && !this.market.inScope.has(row)) return false;
    if (row === this.targetRow || row === this.leftOutRow) return false;
    return this.admit === undefined || this.admit(this.market.arrays.items[row]);
  }

  /** Scores a row, unless it was met before, or its reach or the given bound on its overlap rules it out. */
  consider(row: number, bound: number): void {
    const reach = this.market.arrays.reaches[row];
    const most = Math.min(bound, reach);
    if (most >= this.shortlist.needed(reach)) this.take(row, most);
  }

  /** As `consider`, without the wait for the row's reach. */
  take(row: number, bound: number): void {
    const { seen } = this.market;
    if (seen.has(row)) return;
    seen.add(row);
    if (!this.mayList(row)) {
      this.keepOpen(row, bound);
      return;
    }
    if (this.screen) this.screen.add(row);
    else this.enqueue(row);
    if (++this.candidateCount >= this.screensFrom && !this.screen && this.shortlist.floor > 0) {
      this.startScreening();
    }
  }

  /** Scores a row that may be listed, once there is a full batch or `flush` is called. */
  enqueue(row: number): void {
    this.waiting[this.waitingCount++] = row;
    if (this.waitingCount === LANES) this.scoreWaiting();
  }

  flush(): void {
    this.screen?.flush();
    this.scoreWaiting();
  }

  private startScreening(): void {
    const { market } = this;
    market.screen ??= new Screen(market.arrays, market.table, market.scorer.totalShare);
    this.screen = market.screen;
    this.screen.aim(this);
  }

  private scoreWaiting(): void {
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
    if (!this.followsLinks || bound < this.shortlist.floor || childStarts[row] === childStarts[row + 1]) return;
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
    const { bounds, tiers, waiting } = this;
    const { scorer, arrays } = this.market;
    for (let step = 0; step < tiers.length; step++) {
      const { tier, size, covered } = tiers[step];
      scorer.sumTier(tier);
      this.counters.coverages += count * size;
      if (!this.postPrunes || step === tiers.length - 1) continue;
      let alive = false;
      for (let lane = 0; lane < count; lane++) {
        bounds[lane] = (step === 0 ? this.reach : bounds[lane]) - covered + scorer.part(tier, lane);
        alive ||= bounds[lane] >= this.shortlist.needed(arrays.reaches[waiting[lane]]);
      }
      if (!alive) return false;
    }
    return true;
  }
}
