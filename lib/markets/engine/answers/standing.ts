import { seededRandom } from "../../../core/random.ts";
import { spreadOf } from "../columns/numbers.ts";
import { countUntil } from "../columns/sections.ts";
import type { Measures, Standing } from "../schemas/answers.ts";
import type { SearchIndex, Subject } from "../search/types.ts";
import { measuresOf, ratio } from "./ranking.ts";

/** A share among this many is good to about a point in a hundred. */
const MOST_COMPARED = 2000;
const FEWEST_COMPARED = 500;
/** Items times segments: it keeps a comparison to some tens of milliseconds. */
const MOST_COVERAGES = 10_000_000;

/** Positions below `count`: all of a few, and of many, one drawn from each even stretch. */
export function affordableSample(count: number, affordable: number): number[] {
  const size = Math.min(count, MOST_COMPARED, Math.max(FEWEST_COMPARED, Math.floor(affordable)));
  const random = seededRandom(count);
  const start = (stretch: number) => Math.floor((stretch * count) / size);
  return Array.from({ length: size }, (_, at) => start(at) + Math.floor(random() * (start(at + 1) - start(at))));
}

export interface Comparison {
  standing: Standing;
  /** Where one rival stands among all the others. */
  place(measures: Partial<Measures>): { closerThan: number; contestsMoreThan: number };
}

/** Sets an item against the whole market, since a share such as "contests 91%" means little alone. */
export function compareWithMarket(index: SearchIndex, target: Subject, ownRow: number | undefined): Comparison {
  const reach = index.reach(target);
  const sample = affordableSample(index.itemCount, MOST_COVERAGES / index.segmentCount);
  const rows = sample.filter((row) => row !== ownRow);
  const others = index
    .overlapsWith(target)(rows)
    .map((overlap, at) => {
      const theirs = index.reach(rows[at]);
      return { reach: theirs, ...measuresOf(overlap, reach, theirs) };
    });
  const [reaches, overlaps, contested, closeness] = (["reach", "overlap", "contested", "headToHead"] as const).map(
    (measure) => Float64Array.from(others, (other) => other[measure]).sort(),
  );
  const median = (sorted: Float64Array) => (sorted.length > 0 ? spreadOf(sorted.length, (at) => sorted[at]).median : 0);
  const shareBelow = (sorted: Float64Array, value: number) =>
    ratio(
      countUntil(sorted.length, (at) => sorted[at] >= value),
      sorted.length,
    );
  return {
    standing: {
      compared: others.length,
      sampled: sample.length < index.itemCount,
      reachAbove: shareBelow(reaches, reach),
      usual: {
        overlap: median(overlaps),
        contested: median(contested),
        headToHead: median(closeness),
        reach: median(reaches),
      },
    },
    place: ({ headToHead = 0, overlap = 0 }) => ({
      closerThan: shareBelow(closeness, headToHead),
      contestsMoreThan: shareBelow(overlaps, overlap),
    }),
  };
}
