import { MAX_CONCEPTS_PER_SIZE, MAX_MINED_TERMS, MAX_SENTENCES_PER_PAGE } from "../pages/limits.ts";
import type { Sentence } from "./corpus.ts";

const MAX_SIZE = 4;
const MIN_SENTENCES = 2;
const MIN_SHARE = 0.01;
const MIN_CONFIDENCE = 0.5;

/** A set of terms, in rising order, and the sentences that hold all of them. */
export interface TermSet {
  terms: number[];
  sentences: number[];
}

/** Each sentence's frequent terms, in rising order. */
function transactions(sentences: Sentence[], isFrequent: (term: number) => boolean): number[][] {
  return sentences.map(({ terms }) =>
    terms
      .filter(isFrequent)
      .slice(0, MAX_MINED_TERMS)
      .sort((a, b) => a - b),
  );
}

/**
 * Apriori: a frequent set grows by one term at a time, and only within the sentences that hold it. A set is a concept
 * if some rule over it is confident. The most confident rules are those with all terms but one on the left.
 */
export function mineConcepts(all: Sentence[]): TermSet[] {
  const sentences = all.slice(0, MAX_SENTENCES_PER_PAGE);
  const minimum = Math.max(MIN_SENTENCES, Math.ceil(MIN_SHARE * sentences.length));
  const counts = new Map<number, number>();
  for (const { terms } of sentences) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const rows = transactions(sentences, (term) => (counts.get(term) as number) >= minimum);

  const grow = (set: TermSet): TermSet[] => {
    const last = set.terms.at(-1) ?? -1;
    const holders = new Map<number, number[]>();
    for (const sentence of set.sentences) {
      const row = rows[sentence];
      for (let at = row.length - 1; at >= 0 && row[at] > last; at--) {
        const found = holders.get(row[at]);
        if (found) found.push(sentence);
        else holders.set(row[at], [sentence]);
      }
    }
    const grown: TermSet[] = [];
    for (const [term, held] of holders)
      if (held.length >= minimum) grown.push({ terms: [...set.terms, term], sentences: held });
    return grown;
  };

  const concepts: TermSet[] = [];
  let level = grow({ terms: [], sentences: [...rows.keys()] });
  for (let size = 2; size <= MAX_SIZE; size++) {
    const smaller = new Map(level.map((set) => [set.terms.join(), set.sentences.length]));
    const confidence = ({ terms, sentences: held }: TermSet) =>
      held.length / Math.min(...terms.map((_, at) => smaller.get(terms.toSpliced(at, 1).join()) ?? Infinity));
    level = level
      .flatMap(grow)
      .sort((a, b) => b.sentences.length - a.sentences.length)
      .slice(0, 3 * MAX_CONCEPTS_PER_SIZE);
    concepts.push(...level.filter((set) => confidence(set) >= MIN_CONFIDENCE).slice(0, MAX_CONCEPTS_PER_SIZE));
  }
  return concepts;
}

interface Node {
  support: number;
  next?: Map<number, Node>;
}

/** Counts how many sentences hold each of many concepts, in one pass over the sentences. */
export class SupportCounter {
  readonly #root: Node = { support: 0 };

  constructor(concepts: Iterable<number[]>) {
    for (const terms of concepts) {
      let node = this.#root;
      for (const term of terms) {
        node.next ??= new Map();
        if (!node.next.has(term)) node.next.set(term, { support: 0 });
        node = node.next.get(term) as Node;
      }
    }
  }

  count(sentences: Sentence[]): this {
    const descend = (node: Node, terms: Int32Array, from: number): void => {
      node.support++;
      if (!node.next) return;
      for (let at = from; at < terms.length; at++) {
        const child = node.next.get(terms[at]);
        if (child) descend(child, terms, at + 1);
      }
    };
    for (const { terms } of sentences) descend(this.#root, new Int32Array(terms).sort(), 0);
    return this;
  }

  supportOf(terms: number[]): number {
    return terms.reduce<Node | undefined>((node, term) => node?.next?.get(term), this.#root)?.support ?? 0;
  }
}
