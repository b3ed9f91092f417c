export { MAX_MARKET_FILE_BYTES } from "./limits.ts";
export { namedFiles, parseMarketFile } from "./parse.ts";
