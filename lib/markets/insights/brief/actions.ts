import { counted, percent, spoken, whole } from "../../../core/wording.ts";
import { ENOUGH_REVIEWS } from "../opinions.ts";
import { periodText } from "../periods.ts";
import type { Opinions, Sentence, Shift, Topic, Trend } from "../schemas.ts";
import { costText, phrasesText, shareText, shiftText } from "../wording.ts";
import type { Action, WatchNews } from "./schema.ts";

export interface Findings {
  opinions: Opinions;
  trend: Trend;
  news?: WatchNews;
  /** The features that the market file says can't be changed. */
  fixed: readonly string[];
}

type Candidate = Omit<Action, "quote"> & { quotes?: Sentence[]; isMinor?: boolean };

const ACTIONS = 3;
const PHRASES = 3;
/** What a complaint's weight is multiplied by. */
const WEIGHTS = { worse: 2, level: 1, thin: 1, better: 0.5, fell: 2 };

/** Fewer complaints than this are anecdotes. */
const isPattern = (complaints: number, reviews: number): boolean =>
  complaints >= Math.min(10, Math.max(3, reviews / 100));

/** The falls that no later shift has undone. */
function standingFalls<Found extends Shift & { item?: { id: string } }>(shifts: readonly Found[]): Found[] {
  const isUndone = (fall: Found) =>
    shifts.some(
      ({ feature, item, since, better }) =>
        better && feature === fall.feature && item?.id === fall.item?.id && since > fall.since,
    );
  return shifts.filter((shift) => !shift.better && !isUndone(shift));
}

/** "55% of mentions are positive, against 88% for rivals" */
function standingText({ mentions, positive, negative, rivals }: Topic, { totals }: Opinions): string {
  if (rivals.measure === "complaints") {
    return `${shareText(negative, totals.reviews)} of reviews fault it, against ${shareText(rivals.negative, totals.rivals.reviews)} for rivals`;
  }
  return `${shareText(positive, mentions)} of ${counted(mentions, "mention")} are positive, against ${shareText(rivals.positive, rivals.mentions)} for rivals`;
}

const sentences = (...parts: (string | false | undefined)[]): string =>
  parts.flatMap((part) => (part ? [`${part}.`] : [])).join(" ");

function fixes({ opinions, trend, fixed }: Findings): Candidate[] {
  const { totals, scale, period } = opinions;
  const falls = standingFalls([...trend.shifts, ...trend.complaintShifts]);
  const fallOf = (topic: Topic) =>
    falls.find(({ feature, measure }) => feature === topic.feature && measure !== "rating");
  const faulted = opinions.topics.filter(
    ({ feature, negative, complaints }) =>
      isPattern(negative, totals.reviews) && complaints.quotes.length > 0 && !fixed.includes(feature),
  );
  const hasCosts = faulted.some(({ cost }) => cost);
  const weight = (topic: Topic) =>
    (hasCosts ? (topic.cost ?? 0) : topic.negative) *
    WEIGHTS[topic.rivals.verdict] *
    (fallOf(topic) ? WEIGHTS.fell : 1);
  return faulted
    .sort((a, b) => weight(b) - weight(a) || b.negative - a.negative)
    .map((topic) => {
      const { feature, negative, cost = 0, complaints, rivals } = topic;
      const fall = fallOf(topic);
      const isCostly = scale !== undefined && cost >= 0.001 * scale.high;
      const theirs =
        totals.rivals.reviews > 0 ? `, against ${shareText(rivals.negative, totals.rivals.reviews)} for rivals` : "";
      const what = spoken(feature);
      const plainTitle = rivals.verdict === "worse" ? `Close the gap on ${what}` : `Cut the complaints about ${what}`;
      return {
        title:
          fall && fall.since >= (period?.from ?? "")
            ? `Find out what happened to ${what} in ${periodText(fall.since)}`
            : plainTitle,
        why: sentences(
          fall && shiftText(fall, scale),
          `${whole(negative)} of ${counted(totals.reviews, "review")} fault it: ${percent(negative / totals.reviews)}${theirs}`,
          isCostly && `That takes ${costText(cost, scale)} off the rating`,
          complaints.phrases.length > 0 && `They say ${phrasesText(complaints.phrases.slice(0, PHRASES))}`,
        ),
        quotes: complaints.quotes,
        evidence: { feature, polarity: "negative", ...period },
        isMinor: !fall && rivals.verdict === "better" && 4 * negative < topic.mentions,
      };
    });
}

/** A fall in the stars with no fall in an opinion to explain it. */
function unexplainedFall({ trend }: Findings): Candidate[] {
  const falls = standingFalls([...trend.shifts, ...trend.complaintShifts]);
  if (falls.length === 0 || falls.some(({ measure }) => measure !== "rating")) return [];
  const [fall] = falls;
  return [
    {
      title: `Find out why the stars fell in ${periodText(fall.since)}`,
      why: sentences(
        shiftText(fall, trend.scale),
        fall.words.length > 0 && `Complaints turned to ${phrasesText(fall.words)}`,
      ),
      evidence: { polarity: "negative", from: fall.after.from, to: fall.after.to },
    },
  ];
}

/** Where a rival has slipped to below us. */
function openings({ opinions, trend }: Findings): Candidate[] {
  const ownFalls = standingFalls(trend.shifts).map(({ feature }) => feature);
  return standingFalls(trend.rivalShifts ?? []).flatMap((fall): Candidate[] => {
    const { feature, measure, item, after } = fall;
    const topic = opinions.topics.find((one) => one.feature === feature);
    const isOurs =
      topic?.share !== undefined && !["thin", "worse"].includes(topic.rivals.verdict) && !ownFalls.includes(feature);
    if (measure !== "positive" || !isOurs || (topic.share ?? 0) < (fall.from + fall.to) / 2) return [];
    const ours = `Ours is ${shareText(topic.positive, topic.mentions)} positive, from ${counted(topic.mentions, "mention")}`;
    return [
      {
        title: `Win customers from ${item.name} on ${spoken(feature)}`,
        why: sentences(
          `Theirs fell from ${percent(fall.from)} to ${percent(fall.to)} positive in ${periodText(fall.since)}`,
          ours,
        ),
        quotes: topic.praise.quotes,
        evidence: { item: item.id, feature, polarity: "negative", from: after.from, to: after.to },
      },
    ];
  });
}

/** A lead is worth advertising only if customers mostly praise it. */
function boasts({ opinions }: Findings): Candidate[] {
  return opinions.topics
    .filter(({ rivals, share = 0 }) => rivals.verdict === "better" && rivals.measure === "positive" && share >= 0.6)
    .sort((a, b) => (b.rivals.gap ?? 0) * b.positive - (a.rivals.gap ?? 0) * a.positive)
    .map((topic) => ({
      title: `Advertise our lead on ${spoken(topic.feature)}`,
      why: sentences(
        standingText(topic, opinions),
        topic.praise.phrases.length > 0 && `Customers say ${phrasesText(topic.praise.phrases.slice(0, PHRASES))}`,
      ),
      quotes: topic.praise.quotes,
      evidence: { feature: topic.feature, polarity: "positive", ...opinions.period },
    }));
}

/** What is praised most, where nothing sets us apart. */
function strengths({ opinions }: Findings): Candidate[] {
  return opinions.topics
    .filter(
      ({ rivals, share = 0, positive }) => rivals.verdict === "level" && share >= 0.8 && positive >= ENOUGH_REVIEWS / 3,
    )
    .slice(0, 1)
    .map((topic) => ({
      title: `Keep up the standard on ${spoken(topic.feature)}`,
      why: sentences(`It is praised often, but so is theirs: ${standingText(topic, opinions)}`),
      quotes: topic.praise.quotes,
      evidence: { feature: topic.feature, polarity: "positive", ...opinions.period },
    }));
}

/** For an item with next to no complaints, each is worth a look. */
function anecdotes({ opinions: { topics, totals, period }, fixed }: Findings): Candidate[] {
  return topics
    .filter(
      ({ feature, negative, complaints }) =>
        !isPattern(negative, totals.reviews) && complaints.quotes.length > 0 && !fixed.includes(feature),
    )
    .sort((a, b) => b.negative - a.negative)
    .map(({ feature, negative, complaints }) => ({
      title: `Look into ${negative === 1 ? "a complaint" : "the complaints"} about ${spoken(feature)}`,
      why: `It is faulted in ${whole(negative)} of ${counted(totals.reviews, "review")}, which is too few to be a pattern.`,
      quotes: complaints.quotes,
      evidence: { feature, polarity: "negative", ...period },
    }));
}

function priceCheck({ news }: Findings): Candidate[] {
  if (!news?.prices.length) return [];
  return [
    {
      title: "Check our prices against theirs",
      why: sentences(`Rivals have moved theirs. The latest: ${news.prices[0].text}`),
    },
  ];
}

function moreReviews({ opinions: { totals } }: Findings): Candidate[] {
  if (totals.reviews >= ENOUGH_REVIEWS) return [];
  return [
    {
      title: "Ask customers for reviews",
      why: `With ${counted(totals.reviews, "review")}, only a very large gap or change can be told from chance.`,
    },
  ];
}

/**
 * The worst two troubles, then a chance if there is one. A few complaints about what we win on are no trouble. No two
 * are about the same feature, or rest on the same words.
 */
export function chooseActions(findings: Findings): Action[] {
  const faults = [...unexplainedFall(findings), ...fixes(findings)];
  const troubles = faults.filter(({ isMinor }) => !isMinor);
  const chances = [
    openings(findings).slice(0, 1),
    priceCheck(findings),
    boasts(findings),
    moreReviews(findings),
  ].flat();
  const chosen: Action[] = [];
  for (const { quotes, isMinor: _, ...action } of [
    ...troubles.slice(0, ACTIONS - 1),
    ...chances,
    ...troubles.slice(ACTIONS - 1),
    ...faults.filter(({ isMinor }) => isMinor),
    ...strengths(findings),
    ...anecdotes(findings),
  ]) {
    const feature = action.evidence?.feature;
    const quote = quotes?.find(({ text }) => !chosen.some((other) => other.quote?.text === text));
    if (quotes?.length && !quote) continue;
    if (!feature || !chosen.some(({ evidence }) => evidence?.feature === feature)) chosen.push({ ...action, quote });
  }
  return chosen.slice(0, ACTIONS);
}
