import { InputError } from "../../core/errors.ts";
import { spoken } from "../../core/wording.ts";
import { conditionsOf } from "./attributes.ts";
import type { History } from "./history.ts";
import { ALL_TIME, parseSpan, type Span, spanEnds } from "./periods.ts";
import type { Legend, Rival } from "./schemas.ts";
import {
  type Reviewed,
  type RivalsQuestion,
  rivalsOf,
  type Source,
  type Subject,
  type SubjectQuestion,
  subjectOf,
} from "./subject.ts";

/* Every answer about reviews starts here, so that the same question means the same reviews and rivals in all of them. */

/** Which reviews count. With none of these, all do. */
export interface ReviewsQuestion {
  /** Each is a year, a quarter or a month, and is included. */
  from?: string;
  to?: string;
  /** In place of those: so many months, up to the market's last. */
  last?: number;
  /** `country=DE` */
  only?: string[];
}

export type ComparisonQuestion = SubjectQuestion & RivalsQuestion & ReviewsQuestion;

/** A market whose history holds only the reviews that pass the filters. */
export interface Selection extends Reviewed {
  span: Span;
  /** What every answer says of the selection. */
  legend: Legend;
}

export interface Comparison extends Selection {
  subject: Subject;
  rivals: { rows: number[]; shown: Rival[] };
}

/** The span, widened where it would cut a year whose dates hold no month. */
export const wholeSpan = ({ roughYears }: History, span: Span): Span => parseSpan(spanEnds(span, roughYears), span);

function spanAsked(history: History, { from, to, last }: ReviewsQuestion): Span {
  const { dates, gaps } = history;
  if (!from && !to && !last) return ALL_TIME;
  if (!dates) throw new InputError(`No period can be chosen. ${gaps.dates ?? ""}`);
  if (last && (from || to)) throw new InputError("Choose the last months or a period, not both.");
  return wholeSpan(history, last ? { first: dates.last - last + 1, last: dates.last } : parseSpan({ from, to }, dates));
}

export function select(source: Reviewed, question: ReviewsQuestion = {}): Selection {
  const { topics, scale, markScales, attributes, roughYears } = source.history;
  const { features } = source.market.definition;
  const span = spanAsked(source.history, question);
  const conditions = conditionsOf(source.history, question.only ?? []);
  const names = [...topics, ...Object.keys(markScales)];
  const legend = {
    period: span === ALL_TIME ? undefined : spanEnds(span, roughYears),
    only: conditions.flatMap(([at, codes]) =>
      codes.map((code) => `${attributes[at].name}=${attributes[at].values[code]}`),
    ),
    scale,
    markScales,
    labels: Object.fromEntries(names.map((name) => [name, features[name]?.label ?? spoken(name)])),
  };
  return { ...source, history: source.history.only(conditions), span, legend };
}

export function compare(source: Source, question: ComparisonQuestion): Comparison {
  const subject = subjectOf(source.market, question);
  return { ...select(source, question), subject, rivals: rivalsOf(source, subject, question) };
}
