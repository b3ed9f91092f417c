export const NETWORK_LIMITS = {
  /** @limit Milliseconds from asking a site for a page to its last byte. */
  requestMs: 20_000,
  /** For each address of a host, so that a dead one leaves time for the next. */
  connectMs: 8_000,
  /** @limit Bytes of headers in a site's answer, as in Chrome. */
  headerBytes: 256 * 1024,
  /** After decompression, unless the request gives a limit of its own. */
  responseBytes: 10 * 2 ** 20,
} as const;
