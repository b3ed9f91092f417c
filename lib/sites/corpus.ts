import type { CrawledPage } from "./crawl.ts";
import { CODE, MAIN } from "./page.ts";
import type { Token, Vocabulary } from "./vocabulary.ts";

/** A page as a bag of terms. `terms` and `counts` run in step. */
export interface Document {
  page: CrawledPage;
  /** The blocks that its terms come from. */
  prose: string[];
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
  return page.blocks.flatMap((text, at) =>
    (page.roles[at] & (MAIN | CODE)) === MAIN && !isRollOfNames(text, page.blocks[at - 1])
      ? [volatile.get(at) ?? text]
      : [],
  );
}

/** The pages of one site, each as a document and all merged into one. */
export class Corpus {
  readonly documents: Document[];
  /** By term: its count over the whole site, and the pages that have it. */
  readonly counts: number[] = [];
  readonly pages: number[] = [];
  readonly highest: number;
  readonly #vocabulary: Vocabulary;
  readonly #uses = new Map<Token, number>();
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
    this.documents = pages.map((page, at) => this.#add(page, proses[at].filter(isOwn)));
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
      for (const [{ terms, forms }, uses] of this.#uses) {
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

  /** The distinct sentences that have two terms or more. */
  sentences({ page, prose }: Document): Sentence[] {
    const read = this.#vocabulary.reader(page.language);
    const sentences = new Map<string, Sentence>();
    for (const block of prose) {
      let terms = new Set<number>();
      let [start, end] = [0, 0];
      for (const word of block.split(" ")) {
        const token = read(word);
        for (const term of token.terms) terms.add(term);
        end += word.length + 1;
        if (!token.endsSentence && end < block.length) continue;
        const text = block.slice(start, end - 1).replace(/ \|$/, "");
        if (terms.size > 1) sentences.set(text, { text, terms: [...terms] });
        [terms, start] = [new Set(), end];
      }
    }
    return [...sentences.values()];
  }

  #add(page: CrawledPage, prose: string[]): Document {
    const read = this.#vocabulary.reader(page.language);
    const bag = new Map<number, number>();
    for (const block of prose) {
      for (const word of block.split(" ")) {
        const token = read(word);
        if (token.terms.length > 0) this.#uses.set(token, (this.#uses.get(token) ?? 0) + 1);
        for (const term of token.terms) bag.set(term, (bag.get(term) ?? 0) + 1);
      }
    }
    while (this.counts.length < this.#vocabulary.size) {
      this.counts.push(0);
      this.pages.push(0);
    }
    let highest = 1;
    for (const [term, count] of bag) {
      this.counts[term] += count;
      this.pages[term]++;
      highest = Math.max(highest, count);
    }
    return { page, prose, terms: Int32Array.from(bag.keys()), counts: Int32Array.from(bag.values()), highest };
  }
}
