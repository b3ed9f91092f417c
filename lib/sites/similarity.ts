import type { Corpus, Document } from "./corpus.ts";

/** Cosines of tf × idf vectors, over the pages of both sites. */
export class Similarity {
  readonly idf: Float64Array;
  readonly #vectors = new Map<Document, Float64Array>();
  readonly #spread: Float64Array;

  constructor(ours: Corpus, theirs: Corpus, terms: number) {
    const pages = ours.documents.length + theirs.documents.length;
    this.idf = Float64Array.from({ length: terms }, (_, term) =>
      Math.log(pages / ((ours.pages[term] ?? 0) + (theirs.pages[term] ?? 0) || pages)),
    );
    this.#spread = new Float64Array(terms);
  }

  /** The cosine of one document with each of the others. */
  cosines(document: Document, others: Document[]): number[] {
    const spread = this.#spread;
    this.#unitVector(document).forEach((weight, at) => {
      spread[document.terms[at]] = weight;
    });
    const cosines = others.map((other) => {
      const [weights, { terms }] = [this.#unitVector(other), other];
      let sum = 0;
      for (let at = 0; at < terms.length; at++) sum += weights[at] * spread[terms[at]];
      return Math.min(1, sum);
    });
    for (const term of document.terms) spread[term] = 0;
    return cosines;
  }

  #unitVector(document: Document): Float64Array {
    let vector = this.#vectors.get(document);
    if (!vector) {
      const weighted = new Float64Array(document.counts).map((count, at) => count * this.idf[document.terms[at]]);
      const weights = weighted.some((weight) => weight > 0) ? weighted : new Float64Array(document.counts);
      const length = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
      vector = weights.map((weight) => weight / length);
      this.#vectors.set(document, vector);
    }
    return vector;
  }
}
