/** @limit The size of a market file, in bytes. */
export const MAX_MARKET_FILE_BYTES = 256 * 1024;
/** @limit Files of items or reviews in one market, those added later included. */
export const MAX_FILES = 1_000;
/** @limit Columns listed under one key of a market file, such as `reviews.text`. */
export const MAX_NAMES_FOR_A_KEY = 1_000;
/** @limit Levels of nesting in a market file. */
export const MAX_NESTING = 20;
/** @limit YAML aliases in a market file. */
export const MAX_ALIASES = 1_000;
/** @limit Values in a market file, with every alias written out. */
export const MAX_VALUES = 200_000;
/** @limit The greatest weight of a factor of the closest ranking. */
export const MAX_FACTOR_WEIGHT = 10;
/** @limit Columns under `reviews.attributes`. */
export const MAX_ATTRIBUTES = 20;
/** @limit Columns under `reviews.marks`. */
export const MAX_MARKS = 30;
