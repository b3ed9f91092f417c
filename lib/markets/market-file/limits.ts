export const MAX_MARKET_FILE_BYTES = 256 * 1024;
export const MAX_NESTING = 20;
export const MAX_ALIASES = 1_000;
/** Values in all, with every alias written out. */
export const MAX_VALUES = 200_000;
