const MEMORY_MB = Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE) || 3000;

/** What open indexes may take of a function's memory. */
export const INDEX_CACHE_BYTES = Math.round(0.4 * MEMORY_MB) * 2 ** 20;

/** @limit A market's "not a rival" entries together, in bytes. */
export const MAX_NOT_RIVALS_BYTES = 300_000;
/** @limit Replaced versions of a market that can be brought back. */
export const MAX_EARLIER_VERSIONS = 3;
/** @limit The names of a market's files together, in bytes. */
export const MAX_FILE_NAMES_BYTES = 45_000;
/** @limit Uploads of reviews that wait for their turn in one market. */
export const MAX_QUEUED = 10;
/** @limit A market's sources of reviews together, with their addresses and headers, in bytes. */
export const MAX_SOURCES_BYTES = 50_000;
/** @limit What one fetch from a source may give, in bytes. */
export const MAX_FETCH_BYTES = 100 * 2 ** 20;
/** @limit Milliseconds from asking a source for its reviews to the last byte. */
export const MAX_FETCH_MS = 180_000;
/** @limit Pages of 100 reviews in one fetch from Steam. */
export const MAX_STEAM_PAGES = 200;
/** A source's files are joined into one when they are this many, so that it never reaches a market's limit on files. */
export const FILES_BEFORE_JOINING = 50;
/** Of the files that an upload waits for, so many are named in its status. */
export const MISSING_NAMED = 20;
