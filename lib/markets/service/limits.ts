const MEMORY_MB = Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE) || 3000;

/** What open indexes may take of a function's memory. */
export const INDEX_CACHE_BYTES = Math.round(0.4 * MEMORY_MB) * 2 ** 20;

/** A market file names at most three; the rest is room for later releases. */
export const MAX_FILES_PER_UPLOAD = 10;
/** All of a market's "not a rival" entries are one record, which DynamoDB holds to 400 KB. */
export const MAX_NOT_RIVALS_BYTES = 300_000;
