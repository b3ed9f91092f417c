/** What open indexes may take of a function's memory. */
export const INDEX_CACHE_BYTES = 1200 * 2 ** 20;

/** A market file names at most three; the rest is room for later releases. */
export const MAX_FILES_PER_UPLOAD = 10;
