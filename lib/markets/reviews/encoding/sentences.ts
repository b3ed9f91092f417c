import { MAX_EVIDENCE_LENGTH } from "../limits.ts";

export interface Span {
  start: number;
  end: number;
}

/** About 60 tokens, the length that the reader was trained on. */
const PASSAGE_LENGTH = 260;

/** A full stop ends no sentence inside a number or after a title. Exports often lose the space after one. */
const SENTENCE_END =
  /(?<!\b(?:mrs?|ms|dr|st|vs|rs|e\.g|i\.e))[.!?…]+["'”’)]*(?=\s|$)|(?<=\p{L}{2})[.!?]+(?=\p{L}{2})(?!com\b)|[。！？؟।\n]+/giu;

/** A character of a script without spaces is most of a token, as three of ours are. */
const weightOf = (text: string): number => text.length + 2 * (text.match(/[\u3040-\ud7af]/g)?.length ?? 0);

export function trimmed(text: string, { start, end }: Span): Span {
  const inside = text.slice(start, end);
  return { start: end - inside.trimStart().length, end: start + inside.trimEnd().length };
}

/** Halves a sentence that is too long for a passage, at a comma or a space near its middle. */
function cutToSize(text: string, span: Span): Span[] {
  const inside = text.slice(span.start, span.end);
  if (weightOf(inside) <= 1.4 * PASSAGE_LENGTH) return [span];
  const from = Math.floor(inside.length / 3);
  const middle = inside.slice(from, 2 * from);
  const offset = [/[,;，；،]/, /\s(?=\p{Lu})/u, /\s/, /./su]
    .map((mark) => mark.exec(middle))
    .find(Boolean) as RegExpExecArray;
  const cut = span.start + from + offset.index + offset[0].length;
  return [...cutToSize(text, { ...span, end: cut }), ...cutToSize(text, { ...span, start: cut })];
}

export function sentencesOf(text: string): Span[] {
  const ends = [...Array.from(text.matchAll(SENTENCE_END), (mark) => mark.index + mark[0].length), text.length];
  return ends
    .flatMap((end, at) => cutToSize(text, { start: ends[at - 1] ?? 0, end }))
    .map((span) => trimmed(text, span))
    .filter(({ start, end }) => start < end);
}

/** Runs of sentences that are read together, so that "It was cold" is read after "We tried the soup". */
export function passagesOf(text: string): Span[][] {
  const passages: Span[][] = [];
  for (const sentence of sentencesOf(text)) {
    const last = passages.at(-1);
    if (last && weightOf(text.slice(last[0].start, sentence.end)) <= PASSAGE_LENGTH) last.push(sentence);
    else passages.push([sentence]);
  }
  return passages;
}

/** The sentence that holds a clause, cut down to whole words around it if it is too long to quote. */
export function quoteOf(text: string, sentence: Span, clause: Span): string {
  const room = MAX_EVIDENCE_LENGTH - 2;
  if (sentence.end - sentence.start <= MAX_EVIDENCE_LENGTH) return text.slice(sentence.start, sentence.end);
  const spare = Math.max(0, room - (clause.end - clause.start));
  const start = Math.max(sentence.start, Math.min(clause.start - (spare >> 1), sentence.end - room));
  let quote = text.slice(start, start + room);
  if (start > sentence.start) quote = `…${start < clause.start ? quote.replace(/^\S{0,20}\s+/, "") : quote}`;
  if (start + room < sentence.end) quote = `${quote.replace(/\s+\S{0,20}$/, "")}…`;
  return quote.replace(/\p{Cs}/gu, "");
}
