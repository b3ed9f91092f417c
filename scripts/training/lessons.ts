import { domainSpec, type ReviewSpec, resolveSpec } from "../../lib/markets/reviews/spec.ts";
import added from "./added-labels.json" with { type: "json" };
import { type Labelled, type Product, readMams, readOwnSentences, readProducts } from "./labelled-sets.ts";

/** Labelled sentences, and the features that they are labelled with. */
export interface Lesson {
  kind: "restaurants" | "product" | "own";
  spec: ReviewSpec;
  sentences: Labelled[];
  /** The same sentences, by review. */
  reviews: Labelled[][];
  importance: number;
}

const ADDED_COMPLAINTS: Record<string, Record<string, number[]>> = added.complaints;

export function withAddedLabels(product: Product): Product {
  for (const [thing, positions] of Object.entries(ADDED_COMPLAINTS[product.name] ?? {})) {
    for (const position of positions) product.sentences[position]?.gold.set(thing, "negative");
  }
  return product;
}

/** Listens for each term by its own name alone, since a synonym would have another label. */
export function literalSpec(terms: Iterable<string>): ReviewSpec {
  const features = Object.fromEntries([...terms].map((term) => [term, { type: "opinion" as const, words: [term] }]));
  return {
    features: resolveSpec({ features }).features.map((one) => ({
      ...one,
      words: [],
      hints: [],
      praise: [],
      complaints: [],
    })),
  };
}

/** The things whose every complaint has a label, once the added ones are in. */
export const CHECKED_THINGS = literalSpec(added.things);

/** All that may be learnt from, in two halves that share no product. The four cameras are kept for the evaluation. */
export function readLessons(dataFolder: string): [Lesson[], Lesson[]] {
  const byTerms = (sentences: Labelled[]) => literalSpec(sentences.flatMap(({ gold }) => [...gold.keys()]));
  const restaurants = domainSpec("restaurants");
  const labelledInMams = restaurants.features.filter(({ name }) => /^(?:food|service|price|atmosphere)$/.test(name));
  const [mams, own] = [readMams(dataFolder, "train"), readOwnSentences()];
  const products = readProducts(dataFolder, "others").map(withAddedLabels);
  const half = (side: number): Lesson[] => {
    const mine = <T>(all: T[]) => all.filter((_, at) => at % 2 === side);
    const loose = (all: Labelled[]) => ({ sentences: mine(all), reviews: mine(all).map((one) => [one]) });
    return [
      { kind: "restaurants", spec: { ...restaurants, features: labelledInMams }, ...loose(mams), importance: 1.5 },
      { kind: "own", spec: byTerms(own), ...loose(own), importance: 0.5 },
      ...mine(products).map(
        ({ sentences, reviews }): Lesson => ({
          kind: "product",
          spec: byTerms(sentences),
          sentences,
          reviews,
          importance: 3,
        }),
      ),
    ];
  };
  return [half(0), half(1)];
}
