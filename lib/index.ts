/** The engine, with no service: build a market from files or from memory, and ask it questions. */
export {
  CompsetError,
  CorruptDataError,
  FormatTooNewError,
  InputError,
  LimitError,
  NotFoundError,
} from "./core/errors.ts";
export { draftMarketFromFiles } from "./markets/draft/local.ts";
export type { Draft } from "./markets/draft/schema.ts";
export * from "./markets/engine/index.ts";
export { buildMarketFromFile } from "./markets/indexing/local.ts";
export type { MarketReport } from "./markets/indexing/report.ts";
