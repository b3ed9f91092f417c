import { countUntil } from "../../columns/sections.ts";
import { STRIPE_ITEMS } from "../build/sketch.ts";
import { segmentParts } from "../indexed-market.ts";
import { LANES } from "../scoring/scorer.ts";
import type { DeferredRows } from "./deferred-rows.ts";
import type { Search } from "./search.ts";

/** Sharpening the prefilter costs about as much as screening this many, and one more for every few segments. */
const CANDIDATES_BEFORE_SHARPENING = 300;
const SEGMENTS_PER_CANDIDATE = 8;

/** A row is deferred if it may lose more than this part of what is allowed. */
const DEFERRED_FROM = 0.85;
const EVEN_REACHES = 0.03;

/** A run of rows in order of falling reach: the skyline, or all that lies under it. */
export interface Run {
  start: number;
  end: number;
}

export function runsOf({ market }: Search): { skyline: Run; below: Run } {
  return {
    skyline: { start: 0, end: market.skylineSize },
    below: { start: market.skylineSize, end: market.itemCount },
  };
}

const stripeOf = (row: number): number => Math.floor(row / STRIPE_ITEMS);

/** Considers the rows of a stripe and a run that may make the list and lose no more than `mostLoss`. */
function siftStripe(search: Search, run: Run, stripe: number, mostLoss: number, deferred?: DeferredRows): void {
  const { market, shortlist, reach } = search;
  const { prefilter } = market;
  const needed = Math.max(shortlist.needed(market.lowestReaches[stripe]), reach - mostLoss);
  if (needed > Math.min(reach, market.highestReaches[stripe])) return;
  const worthSharpening = CANDIDATES_BEFORE_SHARPENING + market.arrays.shares.length / SEGMENTS_PER_CANDIDATE;
  if (search.candidateCount > worthSharpening && !search.sharpened) {
    search.sharpened = true;
    prefilter.sharpen(market.arrays, segmentParts(market, search.target.values));
  }
  const count = prefilter.sift(stripe, reach - needed, Math.min(mostLoss, reach - shortlist.floor));
  // The most promising go first, so that they raise the bar for the others. Where scoring is cheap and there is
  // a bar already, sorting costs more than it saves.
  const { survivors, unit } = prefilter;
  if (count > LANES && (shortlist.floor < 0 || market.scorer.tierCount > 1)) survivors.subarray(0, count).sort();
  const marginal = reach - (reach - needed) * DEFERRED_FROM;
  // Where all the reaches are much alike, a row's own would say little more.
  const isEven = market.highestReaches[stripe] - market.lowestReaches[stripe] < reach * EVEN_REACHES;
  for (let index = 0; index < count; index++) {
    const row = stripe * STRIPE_ITEMS + (survivors[index] & 255);
    if (row < run.start || row >= run.end) continue;
    const bound = reach - (survivors[index] >> 8) * unit;
    if (!deferred || !search.screen || !isEven) search.consider(row, bound);
    else if (bound >= marginal || !deferred.add(row, bound)) search.take(row, bound);
  }
}

/** From the highest reach down: by overlap, the strongest items are the likeliest. */
export function sweepDown(search: Search, run: Run): void {
  for (let stripe = stripeOf(run.start); stripe <= stripeOf(run.end - 1); stripe++) {
    siftStripe(search, run, stripe, Infinity);
  }
  search.flush();
}

/** From the target's reach both ways: head to head, items of like reach are the likeliest. */
export function sweepOutwards(search: Search, runs: Run[]): void {
  const { market, shortlist } = search;
  const { deferred } = market;
  deferred.count = 0;
  for (const run of runs) {
    const first = stripeOf(run.start);
    const last = stripeOf(run.end - 1);
    const isPast = (step: number): boolean => market.arrays.reaches[(first + step + 1) * STRIPE_ITEMS] <= search.reach;
    const middle = first + countUntil(last - first, isPast);
    for (let up = middle - 1, down = middle; up >= first || down <= last; up--, down++) {
      if (down <= last) siftStripe(search, run, down, Infinity, deferred);
      if (up >= first) siftStripe(search, run, up, Infinity, deferred);
    }
    search.flush();
  }
  const { rows, bounds } = deferred;
  for (let at = 0; at < deferred.count; at++) {
    if (bounds[at] >= shortlist.needed(market.lowestReaches[stripeOf(rows[at])])) search.take(rows[at], bounds[at]);
  }
}

/**
 * Lists the masters, the items that serve all the target's customers. They tie on overlap and the lowest reach wins, so
 * it goes upwards. Returns whether they fill the list, in which case the search is over.
 */
export function takeMasters(search: Search): boolean {
  const { skyline, below } = runsOf(search);
  for (const run of [below, skyline]) {
    for (let stripe = stripeOf(run.end - 1); stripe >= stripeOf(run.start); stripe--) {
      siftStripe(search, run, stripe, search.shortlist.margin);
    }
    search.flush();
  }
  return search.shortlist.fullOfMasters;
}
