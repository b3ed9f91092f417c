import { NO_ITEM } from "../../engine/tally.ts";
import { NO_DAY, type PerReview } from "../read-reviews/distinct-reviews.ts";

const PERIODS = 16;
const PARTS = 4;
/** Many exports hold only each item's latest reviews, and shorter periods would part the busy from the quiet. */
const SHORTEST_PERIOD_DAYS = 183;
/** The few earliest and latest reviews do not stretch the periods: they count in the first and the last. */
const EARLY_SHARE = 0.02;
const LATE_SHARE = 0.001;
/** Each item starts from this many reviews, spread as the market's are, so that one review is no whole history. */
const PRIOR_REVIEWS = 1;

/** When each item was reviewed, as `MarketInput.activity`. `skipped` has 1 for each review to leave out. */
export function activityOf(
  { items, days }: PerReview,
  itemCount: number,
  skipped?: Uint8Array,
): Float32Array | undefined {
  const dated = days.filter((day) => day !== NO_DAY).sort();
  if (dated.length === 0) return undefined;
  const last = dated[Math.ceil((dated.length - 1) * (1 - LATE_SHARE))];
  const span = last - dated[Math.floor(dated.length * EARLY_SHARE)];
  if (span < SHORTEST_PERIOD_DAYS) return undefined;
  const periodDays = Math.max(SHORTEST_PERIOD_DAYS, span / PERIODS);

  const counts = new Float32Array(itemCount * PERIODS);
  const totals = new Uint32Array(itemCount);
  const market = new Float64Array(PERIODS);
  for (let review = 0; review < days.length; review++) {
    if (days[review] === NO_DAY) continue;
    // Shared between two periods in whole parts, which add up alike in any order, so that no day is an edge.
    const age = Math.max(
      0,
      Math.min((PERIODS - 1) * PARTS - 1, Math.round((PARTS * (last - days[review])) / periodDays)),
    );
    const [period, later] = [Math.floor(age / PARTS), (age % PARTS) / PARTS];
    market[period] += 1 - later;
    market[period + 1] += later;
    if (items[review] === NO_ITEM || skipped?.[review]) continue;
    counts[items[review] * PERIODS + period] += 1 - later;
    counts[items[review] * PERIODS + period + 1] += later;
    totals[items[review]]++;
  }
  return counts.map((count, at) => {
    const total = totals[Math.floor(at / PERIODS)];
    return (
      total && Math.sqrt((count + (PRIOR_REVIEWS * market[at % PERIODS]) / dated.length) / (total + PRIOR_REVIEWS))
    );
  });
}
