export { namedFiles } from "./files.ts";
export { MAX_MARKET_FILE_BYTES } from "./limits.ts";
export { parseMarketFile } from "./parse.ts";
