import { counted, spoken } from "../../core/wording.ts";
import { type Counts, countsIn, spanOf } from "./counts.ts";
import { countRows, totalsOf } from "./figures.ts";
import type { Said, StarScale } from "./history.ts";
import { ALL_TIME, spanBefore, spanEnds } from "./periods.ts";
import { commonPhrases, hasPhrase, phraseShares } from "./phrases.ts";
import { clearest, isSure } from "./quotes.ts";
import type { Against, Opinions, Topic, Verdict } from "./schemas.ts";
import { type PeriodQuestion, sentenceOf, spanAsked, unreadNotes } from "./sentences.ts";
import { type RivalsQuestion, rivalsOf, type Source, type SubjectQuestion, subjectOf } from "./subject.ts";
import { compareRatings, compareShares, NINETY_NINE } from "./uncertainty.ts";

export type OpinionsQuestion = SubjectQuestion & RivalsQuestion & PeriodQuestion;

/** With fewer mentions, ratings or rated complaints than this, no verdict or cost is given. */
const FEWEST = 5;
/** With fewer reviews than this, an answer says that it is thin. */
export const ENOUGH_REVIEWS = 30;
/** However certain, a smaller gap is level: in the positive share, in the share of reviews that complain, and on the scale of stars. */
const LEAST_GAP = { positive: 0.03, complaints: 0.01, rating: 0.02 };
const PHRASES = 5;
const QUOTES = 3;

const verdictOf = (sign: number): Verdict => (["worse", "level", "better"] as const)[sign + 1];

/**
 * The positive share decides where it can. Where nearly every mention is a complaint it can't, and then what counts is how
 * many reviews complain. That alone would blame an item for being talked about, so the share must not say the opposite.
 */
function compareTopic(own: Counts, other: Counts, topic: number): Against {
  const [ours, { mentions, positive, negative }] = [own.topics[topic], other.topics[topic]];
  const gap = ours.mentions > 0 && mentions > 0 ? ours.positive / ours.mentions - positive / mentions : undefined;
  const theirs = { mentions, positive, negative, gap };
  const isThin = Math.min(ours.mentions, mentions) < FEWEST;
  const byShare = isThin ? 0 : compareShares([ours.positive, ours.mentions], [positive, mentions]);
  if (byShare * (gap ?? 0) >= LEAST_GAP.positive)
    return { ...theirs, verdict: verdictOf(byShare), measure: "positive" };

  // A second try at a verdict asks for more.
  const byComplaints = compareShares([negative, other.reviews], [ours.negative, own.reviews], NINETY_NINE);
  const fewer = negative / other.reviews - ours.negative / own.reviews;
  const isClear = Math.max(negative, ours.negative) >= FEWEST && byComplaints * fewer >= LEAST_GAP.complaints;
  if (isClear && byComplaints * (gap ?? 0) > -LEAST_GAP.positive) {
    return { ...theirs, verdict: verdictOf(byComplaints), measure: "complaints" };
  }
  return { ...theirs, verdict: isThin ? "thin" : "level", measure: "positive" };
}

function compareTotals(own: Counts, other: Counts, scale: StarScale | undefined): Opinions["totals"]["rivals"] {
  const totals = totalsOf(other, scale);
  if (!scale || Math.min(own.rated, other.rated) < FEWEST) return { ...totals, verdict: "thin" };
  const gap = Math.abs(own.stars / own.rated - other.stars / other.rated) / (scale.high - scale.low);
  return { ...totals, verdict: verdictOf(gap < LEAST_GAP.rating ? 0 : compareRatings(own, other, scale)) };
}

/** What the reviews that fault the topic fall short of those with no complaint, spread over all the ratings. */
function costOf({ rated, stars, topics }: Counts, topic: number): number | undefined {
  const content = topics.reduce((left, { blamed }) => left - blamed, rated);
  const contentStars = topics.reduce((left, { blamedStars }) => left - blamedStars, stars);
  const { negative, blamed, blamedStars } = topics[topic];
  if (negative < FEWEST || blamed === 0 || Math.round(content) < FEWEST) return undefined;
  return Math.max(0, ((blamed * contentStars) / content - blamedStars) / rated);
}

function sidesOf(source: Source, said: readonly Said[]): (topic: number, sign: number) => Topic["praise"] {
  const sides = source.history.topics.flatMap((_, topic) =>
    [1, -1].map((sign) => {
      const sentences = said.filter((one) => one.topic === topic && one.sign === sign);
      return { topic, sign, sentences, shareOf: phraseShares(sentences) };
    }),
  );
  return (topic, sign) => {
    const [own, opposite] = [sign, -sign].flatMap((one) =>
      sides.filter((side) => side.topic === topic && side.sign === one),
    );
    const name = spoken(source.history.topics[topic]).toLowerCase();
    const uses = (side: typeof own, phrase: string) => Math.round(side.shareOf(phrase) * side.sentences.length);
    // A sentence may be about two topics, and a phrase belongs to the one that has it most.
    const isAnothers = (phrase: string) =>
      sides.some((side) => side.sign === sign && uses(side, phrase) > uses(own, phrase));
    // A word that both sides use says nothing about either.
    const usual = (phrase: string) =>
      [phrase, `${phrase}s`].includes(name) || isAnothers(phrase) ? 1 : opposite.shareOf(phrase);
    const phrases = source.history.gaps.sentences ? [] : commonPhrases(own.sentences, { most: PHRASES, usual });
    // The first quote stands for many, so it is one with the commonest phrase.
    const typical = phrases.slice(0, 1).flatMap(({ phrase }) => clearest(own.sentences.filter(hasPhrase(phrase)), 1));
    const others = clearest(own.sentences, QUOTES).filter(({ text }) => text !== typical[0]?.text);
    return { phrases, quotes: [...typical, ...others].slice(0, QUOTES).map((one) => sentenceOf(source, one)) };
  };
}

function thinNotes(own: Counts, rivals: Counts, rivalCount: number): string[] {
  const isThin = ({ reviews }: Counts) => reviews < ENOUGH_REVIEWS;
  const rivalsNote =
    rivalCount === 0
      ? "There is no rival to compare with."
      : `The rivals have ${counted(rivals.reviews, "review")} in all, so comparisons are thin.`;
  return [
    ...(isThin(own) ? [`The data is thin: ${counted(own.reviews, "review")}. Take these figures as hints.`] : []),
    ...(isThin(rivals) ? [rivalsNote] : []),
  ];
}

/** What is praised and faulted, against the rivals, the market and the period before. */
export async function opinions(source: Source, question: OpinionsQuestion): Promise<Opinions> {
  const { market, history } = source;
  const { topics, scale, whole, gaps } = history;
  const subject = subjectOf(market, question);
  const rivals = rivalsOf(source, subject, question);
  const span = spanAsked(history, question);
  const before = span === ALL_TIME ? undefined : spanBefore(span);
  const [timeline, theirs, said] = await Promise.all([
    history.timeline(subject.rows),
    countRows(history, rivals.rows, span),
    history.said(subject.rows, { span }),
  ]);
  const own = countsIn(timeline, span, topics.length);
  const against = <Result>(compare: (other: Counts) => Result) => ({
    rivals: compare(theirs),
    market: all && compare(all),
    previous: earlier && compare(earlier),
  });
  const all = whole && countsIn(whole, span, topics.length);
  const earlier = before && countsIn(timeline, before, topics.length);
  const side = sidesOf(source, said.filter(isSure));
  const dates = spanOf(timeline);

  const described = own.topics.map(
    ({ mentions, positive, negative }, topic): Topic => ({
      feature: topics[topic],
      mentions,
      positive,
      negative,
      share: mentions > 0 ? positive / mentions : undefined,
      cost: costOf(own, topic),
      ...against((other) => compareTopic(own, other, topic)),
      praise: side(topic, 1),
      complaints: side(topic, -1),
    }),
  );
  const gapNotes = new Set([gaps.dates, gaps.stars].filter((note) => note !== undefined));
  return {
    subject: subject.shown,
    rivals: rivals.shown,
    scale,
    period: before && spanEnds(span),
    previousPeriod: before && spanEnds(before),
    dates: dates && spanEnds(dates),
    totals: { ...totalsOf(own, scale), ...against((other) => compareTotals(own, other, scale)) },
    topics: described.sort((a, b) => b.mentions - a.mentions),
    notes: [
      ...(market.definition.reviews ? thinNotes(own, theirs, rivals.rows.length) : []),
      ...gapNotes,
      ...unreadNotes(own),
    ],
  };
}
