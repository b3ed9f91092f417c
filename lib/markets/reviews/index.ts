export { type DomainGuess, guessDomain } from "./guess-domain.ts";
export { withMarketValues } from "./market-values.ts";
export { createMiner, type Miner } from "./miner.ts";
export { domainSpec, type FeatureSpec, type Need, needsOf, type ReviewSpec, resolveSpec } from "./spec.ts";
export { findTopics, type Topic } from "./topics.ts";
export type { MinedReview, Opinion, Polarity, Review } from "./types.ts";
export { createValueMapper } from "./values.ts";
export { findVocabularyFeature, type Vocabulary, type VocabularyFeature, vocabularyOf } from "./vocabularies.ts";
