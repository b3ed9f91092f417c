import { type Counts, countsIn } from "./counts.ts";
import type { History, StarScale } from "./history.ts";
import type { Span } from "./periods.ts";
import type { Figures, Totals } from "./schemas.ts";
import { ratingRange, shareRange } from "./uncertainty.ts";

export function totalsOf(counts: Counts, scale: StarScale | undefined): Totals {
  const { reviews, rated, stars } = counts;
  if (!scale || rated === 0) return { reviews, rated };
  return { reviews, rated, rating: stars / rated, ratingRange: ratingRange(counts, scale) };
}

export function figuresOf({ topics, scale }: History, counts: Counts): Figures {
  const features = counts.topics.map(({ mentions, positive, negative }, at) => [
    topics[at],
    { mentions, positive, negative, range: mentions > 0 ? shareRange([positive, mentions]) : undefined },
  ]);
  return { ...totalsOf(counts, scale), features: Object.fromEntries(features) };
}

export async function countRows(history: History, rows: readonly number[], span: Span): Promise<Counts> {
  return countsIn(await history.timeline(rows), span, history.topics.length);
}
