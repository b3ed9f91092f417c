import { columnKey } from "../../core/column-key.ts";
import { InputError } from "../../core/errors.ts";
import { listed, quoted, whole } from "../../core/wording.ts";
import { type PageOptions, takePage } from "../engine/answers/pages.ts";
import { foldName } from "../engine/items.ts";
import { type Comparison, type ReviewsQuestion, type Selection, select } from "./comparison.ts";
import { countRows } from "./figures.ts";
import type { History, Said } from "./history.ts";
import { MAX_SENTENCES_READ } from "./limits.ts";
import { DAYS_IN, dayText } from "./periods.ts";
import { hasPhrase } from "./phrases.ts";
import { newestFirst, oncePerSentence } from "./quotes.ts";
import type { Sentence, SentenceList } from "./schemas.ts";
import { type Reviewed, type Source, type SubjectQuestion, subjectOf } from "./subject.ts";
import { themeNamed, withEdits } from "./themes/edits.ts";
import { likeNotes, saidLike } from "./themes/like.ts";
import { saidOfThemes } from "./themes/tally.ts";
import { NO_THEME } from "./themes/theme-files.ts";

export interface SentencesQuestion extends SubjectQuestion, ReviewsQuestion, PageOptions {
  feature?: string;
  polarity?: Sentence["polarity"];
  /** Words, or parts of words, in any order. */
  q?: string;
  phrase?: string;
  /** Its id or its name. */
  theme?: string;
}

/** A search by meaning: its words, and their vector. */
export interface Likeness {
  like: string;
  meaning: Int8Array;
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

interface Filter {
  topic?: number;
  sign?: number;
  /** Absent if any text will do. */
  matches?(text: string): boolean;
}

type Found = { said: Said[] } & Pick<SentenceList, "notes" | "theme">;

const passing = (said: Said[], { topic, sign, matches }: Filter): Said[] =>
  said.filter(
    (one) => (topic ?? one.topic) === one.topic && (sign ?? one.sign) === one.sign && (!matches || matches(one.text)),
  );

const byDate = (said: Said[]): Said[] => said.sort((a, b) => newestFirst(a, b) || b.clarity - a.clarity);

async function ofOpinions({ history, span }: Selection, rows: number[], filter: Filter): Promise<Found> {
  const { topic, sign, matches } = filter;
  const isSearch = matches && topic === undefined && sign === undefined;
  const read = isSearch ? await history.search(rows, span, matches) : await history.said(rows, { span, topic, sign });
  let said = isSearch ? read : passing(read, filter);
  if (topic === undefined) said = oncePerSentence(said.sort((a, b) => a.clarity - b.clarity));
  const mentions = isSearch
    ? read.length
    : (await countRows(history, rows, span)).topics.reduce(
        (sum, counts, at) => sum + ((topic ?? at) === at ? counts.mentions : 0),
        0,
      );
  return { said: byDate(said), notes: history.gaps.sentences ? [history.gaps.sentences] : limitNotes(mentions) };
}

async function ofTheme(selection: Selection, rows: number[], filter: Filter, wanted: string): Promise<Found> {
  const themes = withEdits(selection.history.themes, selection.themeEdits);
  const theme = themes.shownAs[themeNamed(themes, wanted)];
  if (theme === NO_THEME)
    throw new InputError(`The theme ${quoted(wanted)} is hidden. Restore it to read its sentences.`);
  const read = (await saidOfThemes(selection, rows, selection.span, [theme])).get(theme) ?? [];
  return { said: byDate(passing(read, filter)), notes: limitNotes(read.length), theme: themes.all[theme].name };
}

async function ofMeaning(
  selection: Selection,
  rows: number[],
  filter: Filter,
  { like, meaning }: Likeness,
): Promise<Found> {
  const { history, span } = selection;
  const test = hasWords(like);
  const worded = await history.search(rows, span, (text) => test({ text }));
  const read = await saidLike(selection, rows, span, meaning, worded);
  return { said: passing(read, filter), notes: [...likeNotes(selection, rows), ...limitNotes(read.length)] };
}

/** The sentences behind a count. A search that names no topic and no side covers all that was written. */
export async function findSentences(
  source: Source,
  question: SentencesQuestion,
  likeness?: Likeness,
): Promise<SentenceList> {
  const selection = select(source, question);
  const { feature, polarity, q, phrase, theme } = question;
  const { rows, shown } = subjectOf(source.market, question);
  const tests = [...(q ? [hasWords(q)] : []), ...(phrase ? [hasPhrase(phrase)] : [])];
  const filter: Filter = {
    topic: feature === undefined ? undefined : topicNamed(source.history, feature),
    sign: polarity && POLARITIES.indexOf(polarity) - 1,
    matches: tests.length > 0 ? (text) => tests.every((test) => test({ text })) : undefined,
  };
  const { said, ...found } = await (likeness
    ? ofMeaning(selection, rows, filter, likeness)
    : theme === undefined
      ? ofOpinions(selection, rows, filter)
      : ofTheme(selection, rows, filter, theme));
  const { entries, next } = takePage(said, question);
  const sentences = entries.map((one) => sentenceOf(source, one));
  return { subject: shown, ...selection.legend, total: said.length, sentences, ...found, next };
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
