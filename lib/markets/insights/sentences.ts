import { columnKey } from "../../core/column-key.ts";
import { InputError } from "../../core/errors.ts";
import { listed, quoted, whole } from "../../core/wording.ts";
import { type PageOptions, takePage } from "../engine/answers/pages.ts";
import { foldName } from "../engine/items.ts";
import { type Counts, spanOf } from "./counts.ts";
import { countRows } from "./figures.ts";
import type { History, Said } from "./history.ts";
import { MAX_SENTENCES_READ } from "./limits.ts";
import { ALL_TIME, dayText, parseSpan, type Span } from "./periods.ts";
import { hasPhrase } from "./phrases.ts";
import { isSure, newestFirst, oncePerSentence } from "./quotes.ts";
import type { Sentence, SentenceList } from "./schemas.ts";
import { type Source, type SubjectQuestion, subjectOf } from "./subject.ts";

/** Each is a year, a quarter or a month, and is included. */
export interface PeriodQuestion {
  from?: string;
  to?: string;
}

export interface SentencesQuestion extends SubjectQuestion, PeriodQuestion, PageOptions {
  feature?: string;
  polarity?: Sentence["polarity"];
  /** Words, or parts of words, in any order. */
  q?: string;
  phrase?: string;
  unsure?: "hide" | "show";
}

const POLARITIES = ["negative", "neutral", "positive"] as const;

export function spanAsked(history: History, question: PeriodQuestion): Span {
  const dated = history.whole && spanOf(history.whole);
  if (!dated && (question.from || question.to))
    throw new InputError(`No period can be chosen. ${history.gaps.dates ?? ""}`);
  return parseSpan(question, dated ?? ALL_TIME);
}

/** Says so if there are more sentences than are read. */
export function unreadNotes({ topics }: Counts, topic?: number): string[] {
  const mentions = topics.reduce((sum, counts, at) => sum + ((topic ?? at) === at ? counts.mentions : 0), 0);
  if (mentions <= MAX_SENTENCES_READ) return [];
  return [
    `Phrases and sentences come from at most the newest ${whole(MAX_SENTENCES_READ)}. For older ones, choose a period.`,
  ];
}

export function sentenceOf({ market: { items }, history }: Source, said: Said): Sentence {
  return {
    text: said.text,
    item: { id: items.id(said.row), name: items.name(said.row) },
    feature: history.topics[said.topic],
    polarity: POLARITIES[said.sign + 1],
    sure: isSure(said),
    date: said.day === undefined ? undefined : dayText(said.day),
    rating: said.rating,
    language: said.language,
  };
}

function topicNamed({ topics }: History, name: string): number {
  const topic = topics.findIndex((one) => columnKey(one) === columnKey(name));
  if (topic >= 0) return topic;
  throw new InputError(`${quoted(name)} is not an opinion feature. The market has ${listed(topics) || "none"}.`);
}

function hasWords(search: string): (said: Said) => boolean {
  const words = foldName(search).split(" ");
  return ({ text }) => {
    const folded = foldName(text);
    return words.every((word) => folded.includes(word));
  };
}

/** The sentences behind a count. */
export async function findSentences(source: Source, question: SentencesQuestion): Promise<SentenceList> {
  const { market, history } = source;
  const { feature, polarity, q, phrase } = question;
  const subject = subjectOf(market, question);
  const span = spanAsked(history, question);
  const topic = feature === undefined ? undefined : topicNamed(history, feature);
  let said = await history.said(subject.rows, { span, topic, sign: polarity && POLARITIES.indexOf(polarity) - 1 });
  if (phrase) said = said.filter(hasPhrase(phrase));
  if (q) said = said.filter(hasWords(q));
  if (feature === undefined) said = oncePerSentence(said.sort((a, b) => a.clarity - b.clarity));
  const sure = said.filter(isSure);
  const shown = (question.unsure === "show" ? said : sure).sort((a, b) => newestFirst(a, b) || b.clarity - a.clarity);
  const { entries, next } = takePage(shown, question);
  return {
    subject: subject.shown,
    scale: history.scale,
    total: said.length,
    unsure: said.length - sure.length,
    sentences: entries.map((one) => sentenceOf(source, one)),
    notes: history.gaps.sentences
      ? [history.gaps.sentences]
      : unreadNotes(await countRows(history, subject.rows, span), topic),
    next,
  };
}

/** The newest sure sentences, one for each opinion. */
export async function sureSentences(
  source: Source,
  question: SubjectQuestion & PeriodQuestion,
  most: number,
): Promise<Sentence[]> {
  const { market, history } = source;
  const said = await history.said(subjectOf(market, question).rows, { span: spanAsked(history, question) });
  return said
    .filter(isSure)
    .sort(newestFirst)
    .slice(0, most)
    .map((one) => sentenceOf(source, one));
}
