export { type DiscoveredFeature, discoverFeatures } from "./discover.ts";
export { type DomainGuess, guessDomain } from "./guess-domain.ts";
export { createMiner, type Miner } from "./miner.ts";
export { domainSpec, type FeatureSpec, type Need, needsOf, type ReviewSpec, resolveSpec } from "./spec.ts";
export type { MinedReview, Opinion, Polarity, Review } from "./types.ts";
export { createValueMapper, withMarketValues } from "./values.ts";
export { findVocabularyFeature, type Vocabulary, type VocabularyFeature, vocabularyOf } from "./vocabularies.ts";
