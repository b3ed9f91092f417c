/** The engine, with no service: build a market from files or from memory, and ask it questions. */
export {
  CompsetError,
  CorruptDataError,
  FormatTooNewError,
  InputError,
  LimitError,
  NotFoundError,
} from "./core/errors.ts";
export { buildMarketFromFile } from "./ingest/local.ts";
export type { MarketReport } from "./ingest/report.ts";
export * from "./market/index.ts";
