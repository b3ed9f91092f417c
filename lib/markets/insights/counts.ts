import { isIn, type Span, UNDATED } from "./periods.ts";

/** What some reviews say of one topic, which is an opinion feature. */
export interface TopicCounts {
  /** Praise and complaints. Before release 0.3.0, a plain fact counted too. */
  mentions: number;
  positive: number;
  negative: number;
  /** Rated reviews that fault it, and the sum of their ratings. A review with several complaints is split among them. */
  blamed: number;
  blamedStars: number;
}

/** Sums over some ratings. */
export interface Ratings {
  rated: number;
  stars: number;
  starsSquared: number;
}

/** Sums over some reviews. Plain data, so that it can be stored. */
export interface Counts extends Ratings {
  reviews: number;
  /** The reviews whose text was read. Every rate is over these. */
  read: number;
  readRatings: Ratings;
  topics: TopicCounts[];
  /** Empty until a review is counted. */
  marks: Ratings[];
}

/** By month, with the reviews that have no date under UNDATED. */
export type Timeline = Map<number, Counts>;

export const noRatings = (): Ratings => ({ rated: 0, stars: 0, starsSquared: 0 });

export const noCounts = (topics: number): Counts => ({
  reviews: 0,
  ...noRatings(),
  read: 0,
  readRatings: noRatings(),
  topics: Array.from({ length: topics }, () => ({ mentions: 0, positive: 0, negative: 0, blamed: 0, blamedStars: 0 })),
  marks: [],
});

export const markOf = ({ marks }: Counts, mark: number): Ratings => marks[mark] ?? noRatings();

function addRatings(total: Ratings, more: Ratings): Ratings {
  total.rated += more.rated;
  total.stars += more.stars;
  total.starsSquared += more.starsSquared;
  return total;
}

export function addCounts(total: Counts, more: Counts): Counts {
  total.reviews += more.reviews;
  total.read += more.read;
  addRatings(total, more);
  addRatings(total.readRatings, more.readRatings);
  for (const [at, mark] of more.marks.entries()) total.marks[at] = addRatings(markOf(total, at), mark);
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
