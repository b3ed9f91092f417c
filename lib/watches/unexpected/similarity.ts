import type { Corpus, Document } from "./corpus.ts";

/** Of a document's vector, with and without idf. */
type Lengths = { weighted: number; plain: number };

/** Cosines of tf × idf vectors, over the pages of both sites. */
export class Similarity {
  readonly idf: Float64Array;
  readonly #lengths = new Map<Document, Lengths>();
  readonly #spread: Float64Array;

  constructor(ours: Corpus, theirs: Corpus, terms: number) {
    const pages = ours.documents.length + theirs.documents.length;
    this.idf = Float64Array.from({ length: terms }, (_, term) =>
      Math.log(pages / ((ours.pages[term] ?? 0) + (theirs.pages[term] ?? 0) || pages)),
    );
    this.#spread = new Float64Array(terms);
  }

  /** The cosine of one document with each of the others. If idf leaves nothing of either, both go by tf alone. */
  cosines(document: Document, others: Document[]): number[] {
    const { idf } = this;
    const spread = this.#spread;
    const own = this.#lengthsOf(document);
    for (const [at, term] of document.terms.entries()) spread[term] = document.counts[at];
    const cosines = others.map((other) => {
      const { terms, counts } = other;
      const { weighted, plain } = this.#lengthsOf(other);
      const isWeighted = own.weighted > 0 && weighted > 0;
      let sum = 0;
      for (let at = 0; at < terms.length; at++) {
        const product = counts[at] * spread[terms[at]];
        if (product > 0) sum += isWeighted ? product * idf[terms[at]] ** 2 : product;
      }
      return sum && Math.min(1, sum / (isWeighted ? own.weighted * weighted : own.plain * plain));
    });
    for (const term of document.terms) spread[term] = 0;
    return cosines;
  }

  #lengthsOf(document: Document): Lengths {
    let lengths = this.#lengths.get(document);
    if (!lengths) {
      const { terms, counts } = document;
      const lengthBy = (weight: (term: number) => number) =>
        Math.sqrt(counts.reduce((sum, count, at) => sum + (count * weight(terms[at])) ** 2, 0));
      lengths = { weighted: lengthBy((term) => this.idf[term]), plain: lengthBy(() => 1) };
      this.#lengths.set(document, lengths);
    }
    return lengths;
  }
}
