/** @limit A request's body, in bytes. */
export const MAX_BODY_BYTES = 2 ** 20;

// Lambda's 6 MB holds the reply as a JSON string, in which each quotation mark takes two bytes.
/** @limit A reply, in bytes. Long lists come in pages. */
export const MAX_REPLY_BYTES = 5_000_000;

/** @limit Seconds until a request is cut off. Longer work is a job. */
export const MAX_REQUEST_SECONDS = 29;

/** @limit A URL on AWS, in bytes. A longer query is sent by POST. */
export const MAX_URL_BYTES = 8192;
