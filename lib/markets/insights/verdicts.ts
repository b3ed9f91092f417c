import { type Counts, markOf, type Ratings, type TopicCounts } from "./counts.ts";
import { meanOf } from "./figures.ts";
import type { History, StarScale } from "./history.ts";
import type { Against, Mean, Verdict } from "./schemas.ts";
import { compareRatings, compareShares, errorsFor } from "./uncertainty.ts";

/** With fewer mentions, ratings or complaints than this, no verdict or cost is given. */
export const FEWEST = 5;
/** However certain, a smaller gap is level: in the positive share, in the share of reviews that complain, and on the scale of stars. */
const LEAST_GAP = { positive: 0.03, complaints: 0.01, rating: 0.02 };

/** The share of an answer's wins and losses that may be chance alone. */
const FALSE_DISCOVERIES = 0.05;

const verdictOf = (sign: number): Verdict => (["worse", "level", "better"] as const)[sign + 1];
export const isClear = (verdict: Verdict): boolean => verdict === "better" || verdict === "worse";

/** What one side of a comparison says of a topic. */
interface Side extends Pick<Counts, "reviews" | "read"> {
  mentions: number;
  positive: number;
  negative: number;
}

/** How far the first side is ahead by each measure. A side that says nothing leaves it at 0. */
const leads = (ahead: Side, behind: Side) => ({
  positive: ahead.positive / ahead.mentions - behind.positive / behind.mentions || 0,
  complaints: behind.negative / behind.read - ahead.negative / ahead.read || 0,
});

/**
 * The measure by which the first side is clearly ahead, if there is one. The positive share decides where it can, and
 * otherwise how many reviews complain. The other measure must not say the opposite, and there must be complaints to show.
 */
function clearLead(ahead: Side, behind: Side, chance: number): "positive" | "complaints" | undefined {
  const { positive, complaints } = leads(ahead, behind);
  if (behind.negative < FEWEST || positive <= -LEAST_GAP.positive || complaints <= -LEAST_GAP.complaints)
    return undefined;
  const byShare = compareShares(
    [ahead.positive, ahead.mentions],
    [behind.positive, behind.mentions],
    errorsFor(chance),
  );
  if (ahead.mentions >= FEWEST && byShare > 0 && positive >= LEAST_GAP.positive) return "positive";
  // A second try at a verdict asks for more.
  const byComplaints = compareShares(
    [behind.negative, behind.read],
    [ahead.negative, ahead.read],
    errorsFor(chance / 5),
  );
  return byComplaints > 0 && complaints >= LEAST_GAP.complaints ? "complaints" : undefined;
}

/** A side as it would be with as large a share of its reviews read as the other's, if all the extra mentions went one way. */
function filledIn(side: Side, other: Side, way: "positive" | "negative"): Side {
  const missing = Math.max(0, (side.reviews * other.read) / other.reviews - side.read);
  const more = missing * Math.max(side.mentions / side.read, other.mentions / other.read);
  return { ...side, read: side.read + missing, mentions: side.mentions + more, [way]: side[way] + more };
}

/** How one topic stands against other reviews, by what they write. */
function compareTopic(own: Counts, other: Counts, topic: number, chance: number): Against {
  const [ours, theirs] = [own, other].map(({ reviews, read, topics }): Side => ({ reviews, read, ...topics[topic] }));
  const { mentions, positive, negative } = theirs;
  const gap = ours.mentions > 0 && mentions > 0 ? leads(ours, theirs).positive : undefined;
  const figures = { mentions, positive, negative, gap };
  for (const [verdict, ahead, behind] of [
    ["better", ours, theirs],
    ["worse", theirs, ours],
  ] as const) {
    const measure = clearLead(ahead, behind, chance);
    if (!measure) continue;
    const atWorst = leads(filledIn(ahead, behind, "negative"), filledIn(behind, ahead, "positive"))[measure];
    return { ...figures, verdict: atWorst >= LEAST_GAP[measure] ? verdict : "thin", measure };
  }
  return { ...figures, verdict: Math.min(ours.mentions, mentions) < FEWEST ? "thin" : "level", measure: "positive" };
}

type MeanAgainst = Mean & { gap?: number; verdict: Verdict };

/** How stars or marks stand against others. The gap is a share of the scale. */
export function compareMeans(
  own: Ratings,
  other: Ratings,
  scale: StarScale | undefined,
  chance = FALSE_DISCOVERIES,
): MeanAgainst {
  const mean = meanOf(other, scale);
  if (!scale || Math.min(own.rated, other.rated) < FEWEST) return { ...mean, verdict: "thin" };
  const gap = (own.stars / own.rated - other.stars / other.rated) / (scale.high - scale.low);
  return {
    ...mean,
    gap,
    verdict: verdictOf(Math.abs(gap) < LEAST_GAP.rating ? 0 : compareRatings(own, other, scale, errorsFor(chance))),
  };
}

/** Reviewers' own marks are the better evidence: a clear gap in them decides, and a leaning overrules its opposite. */
function withMark(written: Against, { verdict, gap = 0 }: MeanAgainst): Against {
  if (verdict === "thin") return written;
  const leaning = gap * (written.verdict === "better" ? 1 : -1);
  return isClear(written.verdict) && verdict === "level" && leaning > 0
    ? written
    : { ...written, verdict, measure: "mark" };
}

/**
 * Every topic and mark against other reviews. Among many, some would differ by chance, so the fewer of them are clear,
 * the more is asked of each (Benjamini and Hochberg).
 */
export function compareAll({ topics, markScales }: Pick<History, "topics" | "markScales">, own: Counts, other: Counts) {
  const judge = (chance: number) => ({
    written: topics.map((_, topic) => compareTopic(own, other, topic, chance)),
    marks: Object.values(markScales).map((scale, mark) =>
      compareMeans(markOf(own, mark), markOf(other, mark), scale, chance),
    ),
  });
  let judged = judge(FALSE_DISCOVERIES);
  const count = (test: (verdict: Verdict) => boolean) =>
    [...judged.written, ...judged.marks].filter(({ verdict }) => test(verdict)).length;
  const tests = count((verdict) => verdict !== "thin");
  for (let allowed = tests; count(isClear) > 0 && count(isClear) < allowed; ) {
    allowed = count(isClear);
    judged = judge((FALSE_DISCOVERIES * allowed) / tests);
  }
  const { written, marks } = judged;
  const markAt = topics.map((topic) => Object.keys(markScales).indexOf(topic));
  return {
    marks,
    topics: written.map((one, topic) => (markAt[topic] < 0 ? one : withMark(one, marks[markAt[topic]]))),
  };
}

/** What the reviews with a complaint fall short of the written ones with none, spread over all the ratings. */
export function costOf(
  { rated, readRatings, topics }: Counts,
  { negative, blamed, blamedStars }: Pick<TopicCounts, "negative" | "blamed" | "blamedStars">,
): number | undefined {
  const content = topics.reduce((left, { blamed }) => left - blamed, readRatings.rated);
  const contentStars = topics.reduce((left, { blamedStars }) => left - blamedStars, readRatings.stars);
  if (negative < FEWEST || blamed === 0 || Math.round(content) < FEWEST) return undefined;
  return Math.max(0, ((blamed * contentStars) / content - blamedStars) / rated);
}
