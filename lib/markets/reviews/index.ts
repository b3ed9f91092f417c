export { withMarketValues } from "./market-values.ts";
export { createMiner, type Miner } from "./miner.ts";
export { drawTexts, remarksOf } from "./sample.ts";
export { domainSpec, type FeatureSpec, needsOf, type ReviewSpec, resolveSpec, type SpokenNeed } from "./spec.ts";
export { findTopics, type Topic } from "./topics.ts";
export { guessTrade } from "./trades.ts";
export type { MinedReview, Opinion, Polarity, Remark, Review } from "./types.ts";
export { createValueMapper } from "./values.ts";
export { findVocabularyFeature, type Vocabulary, type VocabularyFeature, vocabularyOf } from "./vocabularies.ts";
