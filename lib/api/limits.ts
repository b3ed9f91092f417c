export const MAX_BODY_BYTES = 2 ** 20;

/** Lambda's 6 MB holds the reply as a JSON string, in which each quotation mark takes two bytes. */
export const MAX_REPLY_BYTES = 5_000_000;
