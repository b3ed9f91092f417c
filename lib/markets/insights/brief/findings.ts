import { counted, percent, whole } from "../../../core/wording.ts";
import type { Figures, Opinions, Shift, Topic, Trend } from "../schemas.ts";
import { ratingText, shareText } from "../wording.ts";
import type { WatchNews } from "./schema.ts";

/** All that a brief's headline and its advice are both made from. */
export interface Findings {
  opinions: Opinions;
  trend: Trend;
  /** The last twelve months, if the comparison reaches back well before them. */
  lately?: Figures & { since: string };
  /** The subject's reviews of all time, unfiltered. */
  allReviews: number;
  news?: WatchNews;
  /** The features that the market file says can't be changed. */
  fixed: readonly string[];
}

/** The things to do in a brief. Its headline names no more losses than this, so that each has one. */
export const ACTIONS = 3;

/** The falls that no later shift has undone. */
export function standingFalls<Found extends Shift & { item?: { id: string } }>(shifts: readonly Found[]): Found[] {
  const isUndone = (fall: Found) =>
    shifts.some(
      ({ feature, item, since, better }) =>
        better && feature === fall.feature && item?.id === fall.item?.id && since > fall.since,
    );
  return shifts.filter((shift) => !shift.better && !isUndone(shift));
}

export const ownFalls = ({ trend }: Findings): Shift[] => standingFalls([...trend.shifts, ...trend.complaintShifts]);

export const fallOf = (findings: Findings, { feature }: Topic): Shift | undefined =>
  ownFalls(findings).find((fall) => fall.feature === feature && fall.measure !== "rating");

/** The topics, and each mark that has no topic as one of which nothing is written. */
export function judgedTopics({ topics, marks }: Opinions): Topic[] {
  const [none, silence] = [
    { mentions: 0, positive: 0, negative: 0 },
    { phrases: [], quotes: [] },
  ];
  const alone = marks.filter((mark) => !topics.some(({ feature }) => feature === mark.feature));
  return [
    ...topics,
    ...alone.map(
      ({ feature, rivals: { verdict } }): Topic => ({
        feature,
        ...none,
        rivals: { ...none, verdict, measure: "mark" },
        praise: silence,
        complaints: silence,
        themes: [],
      }),
    ),
  ];
}

/** What can be changed, the gravest first: by its cost in stars or else its complaints, and double if it has worsened. */
export function byGravity(findings: Findings): Topic[] {
  const { opinions, fixed } = findings;
  const topics = judgedTopics(opinions).filter(({ feature }) => !fixed.includes(feature));
  const hasCosts = topics.some(({ cost }) => cost);
  const weight = (topic: Topic) => (hasCosts ? (topic.cost ?? 0) : topic.negative) * (fallOf(findings, topic) ? 2 : 1);
  const markGap = ({ feature }: Topic) => opinions.marks.find((mark) => mark.feature === feature)?.rivals.gap ?? 0;
  return topics.sort((a, b) => weight(b) - weight(a) || b.negative - a.negative || markGap(a) - markGap(b));
}

export const losses = (findings: Findings): Topic[] =>
  byGravity(findings).filter(({ rivals }) => rivals.verdict === "worse");

/** "12 of 120 written reviews fault it: 10%" */
export const faultText = ({ negative }: Topic, { totals: { read, reviews } }: Opinions): string =>
  `${whole(negative)} of ${counted(read, read < reviews ? "written review" : "review")} ${negative === 1 ? "faults" : "fault"} it: ${percent(negative / read)}`;

/** The figures that the verdict against the rivals rests on. */
export function verdictText(topic: Topic, opinions: Opinions): string {
  const { feature, mentions, positive, rivals } = topic;
  const mark = opinions.marks.find((one) => one.feature === feature);
  if (rivals.measure === "mark" && mark) {
    const scale = opinions.markScales[feature];
    return `${counted(mark.rated, "reviewer")} mark it ${ratingText(mark, scale)}, against ${ratingText(mark.rivals, scale)} for rivals`;
  }
  if (rivals.measure === "complaints")
    return `${faultText(topic, opinions)}, against ${shareText(rivals.negative, opinions.totals.rivals.read)} for rivals`;
  return `${shareText(positive, mentions)} of ${counted(mentions, "mention")} are positive, against ${shareText(rivals.positive, rivals.mentions)} for rivals`;
}
