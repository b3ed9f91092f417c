import { mean } from "../../core/sums.ts";
import { shorten } from "../../core/wording.ts";
import type { Concept } from "../pages/report.ts";
import { mineConcepts, SupportCounter, type TermSet } from "./concepts.ts";
import { type Corpus, type Document, type Sentence, sentencesOf } from "./corpus.ts";
import { unexpectedness } from "./scores.ts";

const SHOWN = 8;
const EXAMPLE_LENGTH = 240;

const highestSupport = (concepts: TermSet[]): number =>
  Math.max(1, ...concepts.map(({ sentences }) => sentences.length));

/** 1 for terms that stand side by side, which read as a phrase, and more the further they lie apart. */
function looseness(set: TermSet, sentences: Sentence[]): number {
  const spans = set.sentences.map((at) => {
    const places = set.terms.map((term) => sentences[at].terms.indexOf(term));
    return Math.max(...places) - Math.min(...places);
  });
  return mean(spans) / (set.terms.length - 1);
}

interface Mined {
  sentences: Sentence[];
  concepts: TermSet[];
}

export interface KnownTerms {
  /** The terms of the rival's own name. */
  name: Set<number>;
  terms: Set<number>;
  concepts: number[][];
}

/** Scores the concepts of their pages against our sentences. */
export class ConceptJudge {
  readonly #ours: Corpus;
  readonly #theirs: Corpus;
  readonly #idf: Float64Array;
  readonly #known: KnownTerms;

  constructor(ours: Corpus, theirs: Corpus, idf: Float64Array, known: KnownTerms) {
    this.#ours = ours;
    this.#theirs = theirs;
    this.#idf = idf;
    this.#known = known;
  }

  /** For each page, the scores of all its concepts against our whole site, and a way to show the best. */
  againstSite(documents: Document[]): { score: number; count: number; shown: () => Concept[] }[] {
    const mined = documents.map((document) =>
      this.#mine(document).concepts.map(({ terms, sentences }) => ({ terms, support: sentences.length })),
    );
    const counter = new SupportCounter(mined.flat().map(({ terms }) => terms));
    for (const document of this.#ours.documents) counter.count(sentencesOf(document));
    // A site has no most frequent concept to scale by, so plain counts of sentences are compared.
    const scoreOf = (terms: number[], support: number) => unexpectedness(counter.supportOf(terms), support);
    return mined.map((concepts, at) => ({
      score: mean(concepts.map(({ terms, support }) => scoreOf(terms, support))) || 0,
      count: concepts.length,
      shown: () => this.#show(this.#mine(documents[at]), (set) => scoreOf(set.terms, set.sentences.length)),
    }));
  }

  againstPage(theirs: Document, ours: Document): Concept[] {
    const mined = this.#mine(theirs);
    const sentences = sentencesOf(ours);
    const counter = new SupportCounter(mined.concepts.map(({ terms }) => terms)).count(sentences);
    const [ourHighest, theirHighest] = [highestSupport(mineConcepts(sentences)), highestSupport(mined.concepts)];
    return this.#show(mined, (set) =>
      unexpectedness(counter.supportOf(set.terms) / ourHighest, set.sentences.length / theirHighest),
    );
  }

  #mine(document: Document): Mined {
    const sentences = sentencesOf(document).map(({ text, terms }) => ({
      text,
      terms: terms.filter((term) => !this.#known.name.has(term)),
    }));
    return { sentences, concepts: mineConcepts(sentences) };
  }

  #isKnown(terms: number[]): boolean {
    const isWithin = (part: number[], whole: number[]) => part.every((term) => whole.includes(term));
    return (
      terms.every((term) => this.#known.terms.has(term)) || this.#known.concepts.some((known) => isWithin(terms, known))
    );
  }

  #show({ sentences, concepts }: Mined, scoreOf: (set: TermSet) => number): Concept[] {
    const unexpected = concepts.filter((set) => scoreOf(set) > 0);
    const nested = new Set<string>();
    const addSubsets = (terms: number[]): void => {
      for (const at of terms.length > 2 ? terms.keys() : []) {
        nested.add(terms.toSpliced(at, 1).join());
        addSubsets(terms.toSpliced(at, 1));
      }
    };
    for (const { terms } of unexpected) addSubsets(terms);

    const ranked = unexpected
      .filter(({ terms }) => !nested.has(terms.join()))
      .map((set) => ({
        set,
        score: scoreOf(set),
        weight: (set.sentences.length * mean(set.terms.map((term) => this.#idf[term]))) / looseness(set, sentences),
      }))
      .sort((a, b) => b.score - a.score || b.weight - a.weight);

    // Two long sentences that are nearly alike yield dozens of overlapping sets, and one of them says it all.
    const chosen: TermSet[] = [];
    const shown: Concept[] = [];
    for (const { set, score } of ranked) {
      if (shown.length === SHOWN) break;
      const overlaps = (other: TermSet) =>
        set.terms.filter((term) => other.terms.includes(term)).length > 1 ||
        `${set.sentences}` === `${other.sentences}`;
      if (chosen.some(overlaps)) continue;
      chosen.push(set);
      if (this.#isKnown(set.terms)) continue;
      const example = set.sentences
        .map((at) => sentences[at])
        .reduce((a, b) => (b.text.length < a.text.length ? b : a));
      const terms = example.terms.filter((term) => set.terms.includes(term)).map((term) => this.#theirs.written(term));
      shown.push({ terms, score, example: shorten(example.text.replace(/ \|$/, ""), EXAMPLE_LENGTH) });
    }
    return shown;
  }
}
