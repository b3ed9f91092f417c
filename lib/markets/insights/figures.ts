import { type Counts, countsIn, markOf, type Ratings } from "./counts.ts";
import type { History, StarScale } from "./history.ts";
import type { Span } from "./periods.ts";
import type { Figures, Mean, Totals } from "./schemas.ts";
import { ratingRange, shareRange } from "./uncertainty.ts";

export function meanOf(ratings: Ratings, scale: StarScale | undefined): Mean {
  const { rated, stars } = ratings;
  return scale && rated > 0 ? { rated, rating: stars / rated, ratingRange: ratingRange(ratings, scale) } : { rated };
}

export const totalsOf = (counts: Counts, scale: StarScale | undefined): Totals => ({
  reviews: counts.reviews,
  read: counts.read,
  ...meanOf(counts, scale),
});

export function figuresOf({ topics, scale, markScales }: History, counts: Counts): Figures {
  const features = counts.topics.map(({ mentions, positive, negative }, at) => [
    topics[at],
    { mentions, positive, negative, range: mentions > 0 ? shareRange([positive, mentions]) : undefined },
  ]);
  const marks = Object.entries(markScales).map(([name, own], at) => [name, meanOf(markOf(counts, at), own)]);
  return { ...totalsOf(counts, scale), features: Object.fromEntries(features), marks: Object.fromEntries(marks) };
}

export async function countRows(history: History, rows: readonly number[], span: Span): Promise<Counts> {
  return countsIn(await history.timeline(rows), span, history.topics.length);
}
