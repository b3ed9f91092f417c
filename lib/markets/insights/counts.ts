import { isIn, type Span, UNDATED } from "./periods.ts";

/** What some reviews say of one topic, which is an opinion feature. */
export interface TopicCounts {
  mentions: number;
  positive: number;
  negative: number;
  /** Rated reviews that fault it, and the sum of their ratings. A review with several complaints is split among them. */
  blamed: number;
  blamedStars: number;
}

/** Sums over some reviews. Plain data, so that it can be stored. */
export interface Counts {
  reviews: number;
  rated: number;
  stars: number;
  starsSquared: number;
  topics: TopicCounts[];
}

/** By month, with the reviews that have no date under UNDATED. */
export type Timeline = Map<number, Counts>;

export const noCounts = (topics: number): Counts => ({
  reviews: 0,
  rated: 0,
  stars: 0,
  starsSquared: 0,
  topics: Array.from({ length: topics }, () => ({ mentions: 0, positive: 0, negative: 0, blamed: 0, blamedStars: 0 })),
});

export function addCounts(total: Counts, more: Counts): Counts {
  total.reviews += more.reviews;
  total.rated += more.rated;
  total.stars += more.stars;
  total.starsSquared += more.starsSquared;
  for (const [at, topic] of total.topics.entries()) {
    const { mentions, positive, negative, blamed, blamedStars } = more.topics[at];
    topic.mentions += mentions;
    topic.positive += positive;
    topic.negative += negative;
    topic.blamed += blamed;
    topic.blamedStars += blamedStars;
  }
  return total;
}

export function countsIn(timeline: Timeline, span: Span, topics: number): Counts {
  const total = noCounts(topics);
  for (const [month, counts] of timeline) if (isIn(month, span)) addCounts(total, counts);
  return total;
}

export const datedMonths = (timeline: Timeline): number[] =>
  [...timeline.keys()].filter((month) => month !== UNDATED).sort((a, b) => a - b);

export function spanOf(timeline: Timeline): Span | undefined {
  const months = datedMonths(timeline);
  return months.length > 0 ? { first: months[0], last: months[months.length - 1] } : undefined;
}

/** Nobody praises a crash. Of such a topic, what moves is how often it comes up. */
export const isSeldomPraised = ({ mentions, positive }: Pick<TopicCounts, "mentions" | "positive">): boolean =>
  positive < 0.35 * mentions;
