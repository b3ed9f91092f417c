export type { MarketDefinition } from "../market-file/definition.ts";
export type { Change } from "./answers/changes.ts";
export { competitors, type ListOptions, measures } from "./answers/competitors.ts";
export { type ExportOptions, exportCsv, type RivalOfQuestion, rivalOf } from "./answers/export.ts";
export { type ClosestOptions, improvements } from "./answers/improvements.ts";
export { findItems, itemDetails, resolveItem } from "./answers/items.ts";
export { describeFeatures, listSegments, type MarketFacts, marketFacts } from "./answers/overview.ts";
export { type PortfolioQuestion, portfolio, portfolioIds } from "./answers/portfolio.ts";
export { type VersusQuestion, versus } from "./answers/versus.ts";
export { type WhatIfQuestion, whatIf } from "./answers/what-if.ts";
export { buildIndex } from "./build.ts";
export type { RuleColumn } from "./columns/scope-columns.ts";
export { type FeatureCells, type MarketInput, ruleColumns, type SegmentRow } from "./input.ts";
export { type Market, openMarket } from "./market.ts";
export type {
  Competitor,
  Competitors,
  Explained,
  Improvements,
  Measures,
  Portfolio,
  RankingName,
  RivalOf,
  Versus,
  WhatIf,
} from "./schemas/answers.ts";
export type { Features, Item, ItemDetails, ItemList, SegmentList, Value } from "./schemas/items.ts";
export type { ScopeOptions } from "./scope/scope.ts";
export { type Mention, SegmentTally } from "./tally.ts";
