import { PRECISIONS } from "./date-column.ts";
import { NO_DAY } from "./row-facts.ts";

/** For dates rounded to each step: the step, and by how many days scraping on different days or leap years blur it. */
const STEPS = [
  { precision: PRECISIONS.month, days: 30.44, blur: 3 },
  { precision: PRECISIONS.year, days: 365.25, blur: 20 },
];
/** A row of heaps is no chance once it holds this many more reviews than days, and twice as many. */
const SURPLUS = 4;
/** The least share of a file's or an item's dates that lie in such rows, if they were rounded. */
const LEAST_ROUNDED = 1 / 3;

interface Heap {
  first: number;
  last: number;
  reviews: number;
  days: number;
}

function heapsOf(sorted: Int32Array, blur: number): Heap[] {
  const heaps: Heap[] = [];
  for (const day of sorted) {
    const heap = heaps.at(-1);
    if (heap && day - heap.last <= blur && day - heap.first <= 2 * blur) {
      if (day > heap.last) heap.days++;
      heap.last = day;
      heap.reviews++;
    } else heaps.push({ first: day, last: day, reviews: 1, days: 1 });
  }
  return heaps;
}

/**
 * Scrapers turn "3 years ago" into a date, which then looks exact. It shows in the dates: they lie in heaps a whole
 * number of months or years apart, with nothing between. Gives the precision of each such day.
 */
function roundedDays(days: readonly number[]): Map<number, number> {
  const sorted = Int32Array.from(days).sort();
  const precisions = new Map<number, number>();
  for (const { precision, days: step, blur } of STEPS) {
    const heaps = heapsOf(sorted, blur);
    const isInStep = (at: number): boolean => {
      const [gap, steps] = [heaps[at].first - heaps[at - 1].first, (heaps[at].first - heaps[at - 1].first) / step];
      return (
        steps > 0.5 &&
        Math.abs(gap - Math.round(steps) * step) <= blur &&
        heaps[at - 1].last - heaps[at - 1].first <= blur
      );
    };
    for (let start = 0, end = 1; start < heaps.length; start = end++) {
      while (end < heaps.length && isInStep(end)) end++;
      const row = heaps.slice(start, end);
      const reviews = row.reduce((sum, heap) => sum + heap.reviews, 0);
      const heaped = row.filter((heap) => heap.reviews > 1).length;
      const dayCount = row.reduce((sum, heap) => sum + heap.days, 0);
      if (heaped < 2 || reviews < dayCount + Math.max(SURPLUS, dayCount)) continue;
      for (const { first, last } of row) for (let day = first; day <= last; day++) precisions.set(day, precision);
    }
  }
  return precisions;
}

/** Marks the rounded dates of one file. Each item may have been scraped on a day of its own. */
export function markRoundedDates(items: Int32Array, days: Int32Array, precisions: Uint16Array): void {
  const exact: number[] = [];
  const byItem = new Map<number, number[]>();
  for (let row = 0; row < days.length; row++) {
    if (days[row] === NO_DAY) precisions[row] = 0;
    if (precisions[row] !== PRECISIONS.day) continue;
    exact.push(row);
    if (!byItem.get(items[row])?.push(row)) byItem.set(items[row], [row]);
  }
  for (const rows of [exact, ...byItem.values()]) {
    if (rows.length <= SURPLUS) continue;
    const rounded = roundedDays(rows.map((row) => days[row]));
    // A site that publishes in batches has a few heaps too, among many exact days.
    if (rows.filter((row) => rounded.has(days[row])).length < LEAST_ROUNDED * rows.length) continue;
    for (const row of rows) precisions[row] = Math.max(precisions[row], rounded.get(days[row]) ?? 0);
  }
}
