import { counted } from "../../core/wording.ts";
import { byCodeUnit } from "../engine/columns/strings.ts";
import { attributeNamed, concentrations } from "./attributes.ts";
import { type Comparison, type ComparisonQuestion, compare, wholeSpan } from "./comparison.ts";
import { countsIn, markOf, spanOf } from "./counts.ts";
import { countRows, meanOf, totalsOf } from "./figures.ts";
import type { Said } from "./history.ts";
import { MAX_SPLITS } from "./limits.ts";
import { ALL_TIME, type Span, spanBefore, spanEnds } from "./periods.ts";
import { commonPhrases, hasPhrase, indexPhrases } from "./phrases.ts";
import { clearest } from "./quotes.ts";
import type { Mark, Opinions, Standing, Topic } from "./schemas.ts";
import { limitNotes, sentenceOf } from "./sentences.ts";
import type { Source } from "./subject.ts";
import { themesOf } from "./themes/themes.ts";
import { compareAll, compareMeans, costOf } from "./verdicts.ts";
import { shareText } from "./wording.ts";

/** With fewer reviews than this, an answer says that it is thin. */
export const ENOUGH_REVIEWS = 30;
/** With a smaller share of a side's reviews read, an answer warns of it. */
const MOSTLY_READ = 0.9;
const PHRASES = 5;
const QUOTES = 3;

function sidesOf(source: Comparison, said: readonly Said[]): (topic: number, sign: number) => Topic["praise"] {
  const sides = source.history.topics.flatMap((_, topic) =>
    [1, -1].map((sign) => {
      const sentences = said.filter((one) => one.topic === topic && one.sign === sign);
      return { topic, sign, sentences, index: indexPhrases(sentences) };
    }),
  );
  return (topic, sign) => {
    const [own, opposite] = [sign, -sign].flatMap((one) =>
      sides.filter((side) => side.topic === topic && side.sign === one),
    );
    const name = source.legend.labels[source.history.topics[topic]].toLowerCase();
    const uses = (side: typeof own, phrase: string) => Math.round(side.index.shareOf(phrase) * side.sentences.length);
    // A sentence may be about two topics, and a phrase belongs to the one that has it most.
    const isAnothers = (phrase: string) =>
      sides.some((side) => side.sign === sign && uses(side, phrase) > uses(own, phrase));
    // A word that both sides use says nothing about either.
    const usual = (phrase: string) =>
      [phrase, `${phrase}s`].includes(name) || isAnothers(phrase) ? 1 : opposite.index.shareOf(phrase);
    const phrases = source.history.gaps.sentences ? [] : commonPhrases(own.index, { most: PHRASES, usual });
    // The first quote stands for many, so it is one with the commonest phrase.
    const typical = phrases.slice(0, 1).flatMap(({ phrase }) => clearest(own.sentences.filter(hasPhrase(phrase)), 1));
    const others = clearest(own.sentences, QUOTES).filter(({ text }) => text !== typical[0]?.text);
    return { phrases, quotes: [...typical, ...others].slice(0, QUOTES).map((one) => sentenceOf(source, one)) };
  };
}

function thinNotes({ totals }: Standing, rivalCount: number): string[] {
  const { rivals } = totals;
  const few = ({ reviews, read }: typeof rivals | typeof totals) =>
    counted(read, "review") + (read < reviews ? " with text" : "");
  const theirs = rivals.reviews > 0 ? `, and ${shareText(rivals.read, rivals.reviews)} of the rivals'` : "";
  return [
    totals.read < ENOUGH_REVIEWS && `The data is thin: ${few(totals)}. Take these figures as hints.`,
    rivalCount === 0 && "There is no rival to compare with.",
    rivalCount > 0 && rivals.read < ENOUGH_REVIEWS && `The rivals have ${few(rivals)} in all, so comparisons are thin.`,
    [totals, rivals].some(({ reviews, read }) => read < MOSTLY_READ * reviews) &&
      `Text was read in ${shareText(totals.read, totals.reviews)} of our reviews${theirs}. Rates are over those alone, and no verdict is given that the difference could explain.`,
  ].filter((note) => note !== false);
}

const previousSpan = ({ history, span }: Comparison): Span | undefined =>
  span === ALL_TIME ? undefined : wholeSpan(history, spanBefore(span));

/** A part of a split is not set against the market, which would take a pass over every review for each value. */
async function standingOf(comparison: Comparison, { isPart = false } = {}): Promise<Standing> {
  const { history, subject, rivals, span } = comparison;
  const { topics, scale, markScales } = history;
  const before = previousSpan(comparison);
  const [own, theirs, earlier, whole, said, gathered, themes] = await Promise.all([
    countRows(history, subject.rows, span),
    countRows(history, rivals.rows, span),
    before && countRows(history, subject.rows, before),
    isPart ? undefined : history.whole(),
    history.said(subject.rows, { span }),
    isPart ? [] : concentrations(history, subject.rows, span),
    themesOf(comparison),
  ]);
  const all = whole && countsIn(whole, span, topics.length);
  const judged = [theirs, all, earlier].map((other) => other && { other, ...compareAll(history, own, other) });
  const against = <Result>(pick: (one: NonNullable<(typeof judged)[number]>) => Result) => {
    const [rivals, market, previous] = judged.map((one) => one && pick(one));
    return { rivals: rivals as Result, market, previous };
  };
  const side = sidesOf(comparison, said);

  const described = own.topics.map(
    ({ mentions, positive, negative }, topic): Topic => ({
      feature: topics[topic],
      mentions,
      positive,
      negative,
      share: mentions > 0 ? positive / mentions : undefined,
      cost: costOf(own, own.topics[topic]),
      ...against((one) => one.topics[topic]),
      concentration: gathered[topic],
      praise: side(topic, 1),
      complaints: side(topic, -1),
      themes: themes.filter(({ feature }) => feature === topics[topic]),
    }),
  );
  return {
    totals: {
      ...totalsOf(own, scale),
      ...against(({ other }) => ({ ...totalsOf(other, scale), ...compareMeans(own, other, scale) })),
    },
    topics: described.sort((a, b) => b.mentions - a.mentions),
    otherThemes: themes.filter(({ feature }) => feature === undefined),
    marks: Object.keys(markScales).map(
      (feature, mark): Mark => ({
        feature,
        ...meanOf(markOf(own, mark), markScales[feature]),
        ...against((one) => one.marks[mark]),
      }),
    ),
  };
}

/** The values of an attribute that the subject's reviews have, the commonest first. */
async function valuesOf({ history, subject, span }: Comparison, attribute: number) {
  const { values } = history.attributes[attribute];
  return [...(await history.countsBy(subject.rows, attribute, span))]
    .map(([code, { reviews }]) => ({ code, value: values[code], reviews }))
    .sort((a, b) => b.reviews - a.reviews || byCodeUnit(a.value, b.value));
}

/** What is praised and faulted, against the rivals, the market and the period before. */
export async function opinionsOf(comparison: Comparison): Promise<Opinions> {
  const { market, history, subject, rivals, legend } = comparison;
  const { gaps, roughYears } = history;
  const standing = await standingOf(comparison);
  const [before, dates] = [previousSpan(comparison), spanOf(await history.timeline(subject.rows))];
  const attributes = history.attributes.map(async ({ name }, at) => ({
    name,
    values: (await valuesOf(comparison, at)).slice(0, MAX_SPLITS).map(({ value, reviews }) => ({ value, reviews })),
  }));
  return {
    subject: subject.shown,
    rivals: rivals.shown,
    ...legend,
    previousPeriod: before && spanEnds(before, roughYears),
    dates: dates && spanEnds(dates, roughYears),
    roughYears,
    attributes: await Promise.all(attributes),
    ...standing,
    notes: [
      ...(market.definition.reviews ? thinNotes(standing, rivals.rows.length) : []),
      ...new Set([gaps.dates, gaps.stars].filter((note) => note !== undefined)),
      ...limitNotes(standing.topics.reduce((sum, { mentions }) => sum + mentions, 0)),
    ],
  };
}

export async function opinions(source: Source, question: ComparisonQuestion & { split?: string }): Promise<Opinions> {
  const comparison = compare(source, question);
  const { history } = comparison;
  const answer = await opinionsOf(comparison);
  if (question.split === undefined) return answer;
  const attribute = attributeNamed(history, question.split);
  const values = await valuesOf(comparison, attribute);
  const splits: Opinions["splits"] = [];
  for (const { code, value } of values.slice(0, MAX_SPLITS)) {
    const part = { ...comparison, history: history.only([[attribute, [code]]]) };
    splits.push({ value, ...(await standingOf(part, { isPart: true })) });
  }
  if (values.length > MAX_SPLITS)
    answer.notes.push(`The split leaves out ${counted(values.length - MAX_SPLITS, "rarer value")}.`);
  return { ...answer, split: history.attributes[attribute].name, splits };
}
