import type { CrawledPage } from "../pages/crawl.ts";
import { MAX_SENTENCE_TERMS } from "../pages/limits.ts";
import { CODE, HEADING, MAIN, PICTURE } from "../pages/page.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** A page as a bag of terms. `terms` and `counts` run in step. */
export interface Document {
  page: CrawledPage;
  /** The blocks that its terms come from. */
  prose: string[];
  /** Its terms in order. After each sentence comes a negative number: the complement of where it ends in its block. */
  stream: Int32Array;
  terms: Int32Array;
  counts: Int32Array;
  highest: number;
}

export interface Sentence {
  text: string;
  /** Distinct, in the order in which they are written. */
  terms: number[];
}

/** A block on this many pages, and on this share of them, is part of the template. */
const TEMPLATE_PAGES = 3;
const TEMPLATE_SHARE = 0.2;

const CREDITS = /contribut|thank|credit|acknowledg|authors/i;
const isRollOfNames = (text: string, above = ""): boolean =>
  (text.match(/, \p{L}+(?: \p{Lu}\p{L}*)?(?=,)/gu)?.length ?? 0) >= 5 && CREDITS.test(above + text.slice(0, 100));

function mainProse(page: CrawledPage): string[] {
  const volatile = new Map(page.volatile.map(({ block, stable }) => [block, stable.join(" ")]));
  const code = new Set(page.codeCells);
  const withoutCode = (row: string) =>
    code.size > 0
      ? row
          .split(" | ")
          .filter((cell) => !code.has(cell))
          .join(" | ")
      : row;
  return page.blocks.flatMap((text, at) =>
    (page.roles[at] & (MAIN | CODE | PICTURE)) === MAIN && !isRollOfNames(text, page.blocks[at - 1])
      ? [withoutCode(volatile.get(at) ?? text)].filter(Boolean)
      : [],
  );
}

export const codeOf = ({ blocks, roles, codeCells = [] }: CrawledPage): string[] =>
  blocks.filter((_, at) => roles[at] & CODE).concat(codeCells);

export const headingsOf = ({ blocks, roles }: CrawledPage): string[] =>
  blocks.filter((_, at) => (roles[at] & (MAIN | HEADING)) === (MAIN | HEADING));

/** The pages of one site, each as a document and all merged into one. */
export class Corpus {
  readonly documents: Document[];
  /** By term: its count over the whole site, and the pages that have it. */
  readonly counts: number[] = [];
  readonly pages: number[] = [];
  readonly highest: number;
  readonly #vocabulary: Vocabulary;
  /** By token: its count over the whole site. */
  readonly #uses: number[] = [];
  /** By term: its count on the page being added. */
  readonly #bag: number[] = [];
  #forms?: Map<number, Map<string, number>>;

  constructor(pages: CrawledPage[], vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
    const proses = pages.map(mainProse);
    const repeats = new Map<string, number>();
    for (const prose of proses) for (const text of new Set(prose)) repeats.set(text, (repeats.get(text) ?? 0) + 1);
    const templateFrom = Math.max(TEMPLATE_PAGES, TEMPLATE_SHARE * pages.length);
    const said = new Set<string>();
    // What the template says is said once, on the first page that has it.
    const isOwn = (text: string) => (repeats.get(text) as number) < templateFrom || (!said.has(text) && said.add(text));
    this.documents = pages.map((page, at) => {
      const own = proses[at].filter(isOwn);
      return this.#add(page, own.length > 0 ? own : proses[at]);
    });
    this.highest = this.counts.reduce((highest, count) => Math.max(highest, count), 1);
  }

  /** A term's count over that of the site's most frequent term. */
  tf(term: number): number {
    return (this.counts[term] ?? 0) / this.highest;
  }

  /** Each way in which the site writes a term, with its count. */
  formsOf(term: number): Map<string, number> {
    if (!this.#forms) {
      this.#forms = new Map();
      for (const [number, uses] of this.#uses.entries()) {
        if (uses === 0) continue;
        const { terms, forms } = this.#vocabulary.tokens[number];
        for (const [at, form] of forms.entries()) {
          const counts = this.#forms.get(terms[at]) ?? new Map<string, number>();
          this.#forms.set(terms[at], counts.set(form, (counts.get(form) ?? 0) + uses));
        }
      }
    }
    return this.#forms.get(term) ?? new Map();
  }

  /** The most common spelling, in lower case. */
  written(term: number): string {
    const counts = new Map<string, number>();
    for (const [form, uses] of this.formsOf(term))
      counts.set(form.toLowerCase(), (counts.get(form.toLowerCase()) ?? 0) + uses);
    return [...counts].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
  }

  #add(page: CrawledPage, prose: string[]): Document {
    const read = this.#vocabulary.reader(page.language);
    const uses = this.#uses;
    const stream: number[] = [];
    for (const block of prose) {
      let [start, end] = [0, 0];
      while (end < block.length) {
        end = block.indexOf(" ", start);
        if (end < 0) end = block.length;
        const token = read(block.slice(start, end));
        while (uses.length <= token.number) uses.push(0);
        uses[token.number]++;
        for (const term of token.terms) stream.push(term);
        if (token.endsSentence || end === block.length) stream.push(~end);
        start = end + 1;
      }
    }

    const bag = this.#bag;
    while (bag.length < this.#vocabulary.size) for (const byTerm of [bag, this.counts, this.pages]) byTerm.push(0);
    const terms = stream.filter((term) => term >= 0 && bag[term]++ === 0);
    const counts = new Int32Array(terms.length);
    let highest = 1;
    terms.forEach((term, at) => {
      counts[at] = bag[term];
      highest = Math.max(highest, bag[term]);
      this.counts[term] += bag[term];
      this.pages[term]++;
      bag[term] = 0;
    });
    return { page, prose, stream: new Int32Array(stream), terms: new Int32Array(terms), counts, highest };
  }
}

/** A document's distinct sentences that have two terms or more. */
export function sentencesOf({ prose, stream }: Document): Sentence[] {
  const sentences = new Map<string, Sentence>();
  let terms: number[] = [];
  let [block, start] = [0, 0];
  for (const entry of stream) {
    if (entry >= 0) {
      if (terms.length < MAX_SENTENCE_TERMS && !terms.includes(entry)) terms.push(entry);
      continue;
    }
    if (terms.length > 1) {
      const text = prose[block].slice(start, ~entry);
      sentences.set(text, { text, terms });
    }
    terms = [];
    start = ~entry + 1;
    if (start > prose[block].length) [block, start] = [block + 1, 0];
  }
  return [...sentences.values()];
}
