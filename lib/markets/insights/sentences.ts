import { columnKey } from "../../core/column-key.ts";
import { InputError } from "../../core/errors.ts";
import { listed, quoted, whole } from "../../core/wording.ts";
import { type PageOptions, takePage } from "../engine/answers/pages.ts";
import { foldName } from "../engine/items.ts";
import { type Comparison, type ReviewsQuestion, select } from "./comparison.ts";
import { countRows } from "./figures.ts";
import type { History, Said } from "./history.ts";
import { MAX_SENTENCES_READ } from "./limits.ts";
import { DAYS_IN, dayText } from "./periods.ts";
import { hasPhrase } from "./phrases.ts";
import { newestFirst, oncePerSentence } from "./quotes.ts";
import type { Sentence, SentenceList } from "./schemas.ts";
import { type Reviewed, type Source, type SubjectQuestion, subjectOf } from "./subject.ts";

export interface SentencesQuestion extends SubjectQuestion, ReviewsQuestion, PageOptions {
  feature?: string;
  polarity?: Sentence["polarity"];
  /** Words, or parts of words, in any order. */
  q?: string;
  phrase?: string;
}

const POLARITIES = ["negative", "neutral", "positive"] as const;

/** Says so if there are more sentences than are read. */
export function limitNotes(sentences: number): string[] {
  if (sentences < MAX_SENTENCES_READ) return [];
  return [`Phrases and lists take in at most ${whole(MAX_SENTENCES_READ)} sentences. For the rest, choose a period.`];
}

export function sentenceOf({ market: { items }, history }: Reviewed, said: Said): Sentence {
  return {
    text: said.text,
    item: { id: items.id(said.row), name: items.name(said.row) },
    feature: history.topics[said.topic],
    polarity: POLARITIES[said.sign + 1],
    date: said.day === undefined ? undefined : dayText(said.day),
    precision: (["year", "month"] as const).find((unit) => (said.precision ?? 1) >= DAYS_IN[unit]),
    rating: said.rating,
    language: said.language,
  };
}

function topicNamed({ topics }: History, name: string): number {
  const topic = topics.findIndex((one) => columnKey(one) === columnKey(name));
  if (topic >= 0) return topic;
  throw new InputError(`${quoted(name)} is not an opinion feature. The market has ${listed(topics) || "none"}.`);
}

function hasWords(search: string): (said: Pick<Said, "text">) => boolean {
  const words = foldName(search).split(" ");
  return ({ text }) => {
    const folded = foldName(text);
    return words.every((word) => folded.includes(word));
  };
}

/** The sentences behind a count. A search that names no topic and no side covers all that was written. */
export async function findSentences(source: Source, question: SentencesQuestion): Promise<SentenceList> {
  const { market, history, span, legend } = select(source, question);
  const { feature, polarity, q, phrase } = question;
  const { rows, shown } = subjectOf(market, question);
  const tests = [...(q ? [hasWords(q)] : []), ...(phrase ? [hasPhrase(phrase)] : [])];
  const matches = (text: string) => tests.every((test) => test({ text }));
  const topic = feature === undefined ? undefined : topicNamed(history, feature);
  const isSearch = tests.length > 0 && topic === undefined && !polarity;
  const read = isSearch
    ? await history.search(rows, span, matches)
    : await history.said(rows, { span, topic, sign: polarity && POLARITIES.indexOf(polarity) - 1 });
  let said = isSearch || tests.length === 0 ? read : read.filter(({ text }) => matches(text));
  if (topic === undefined) said = oncePerSentence(said.sort((a, b) => a.clarity - b.clarity));
  const { entries, next } = takePage(
    said.sort((a, b) => newestFirst(a, b) || b.clarity - a.clarity),
    question,
  );
  const mentions = isSearch
    ? read.length
    : (await countRows(history, rows, span)).topics.reduce(
        (sum, counts, at) => sum + ((topic ?? at) === at ? counts.mentions : 0),
        0,
      );
  return {
    subject: shown,
    ...legend,
    total: said.length,
    sentences: entries.map((one) => sentenceOf(source, one)),
    notes: history.gaps.sentences ? [history.gaps.sentences] : limitNotes(mentions),
    next,
  };
}

/** The newest sentences behind a comparison, one for each opinion. */
export async function newestSentences(comparison: Comparison, most: number): Promise<Sentence[]> {
  const { history, subject, span } = comparison;
  const said = await history.said(subject.rows, { span });
  return said
    .sort(newestFirst)
    .slice(0, most)
    .map((one) => sentenceOf(comparison, one));
}
