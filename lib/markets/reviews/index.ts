export { type DiscoveredFeature, discoverFeatures } from "./discover.ts";
export { type DomainGuess, guessDomain } from "./guess-domain.ts";
export { type Learnt, learn, NOTHING_LEARNT, type SampleReview } from "./learn.ts";
export { LEARNING_SAMPLE } from "./limits.ts";
export { createMiner, type MinedReview, type Miner, type Opinion, type Polarity } from "./miner.ts";
export { domainSpec, type FeatureSpec, type Need, needsOf, type ReviewSpec, resolveSpec } from "./spec.ts";
export { createValueMapper, withMarketValues } from "./values.ts";
export { findVocabularyFeature, type Vocabulary, type VocabularyFeature, vocabularyOf } from "./vocabularies.ts";
