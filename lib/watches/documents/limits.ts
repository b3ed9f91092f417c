export const DOCUMENT_LIMITS = {
  /** @limit Bytes of one PDF. */
  pdfBytes: 25 * 2 ** 20,
  /** @limit Pages that are read of one PDF. The report says so if it has more. */
  pdfPages: 2_000,
  /** @limit Seconds for reading one PDF. */
  pdfSeconds: 60,
  /** @limit Megabytes of memory for reading one PDF. */
  pdfMemoryMb: 512,
  /** @limit PDFs that are read of one site. */
  pdfsPerSite: 200,
  /** @limit Characters of watched JSON, written out as a line for each value. */
  dataCharacters: 20 * 2 ** 20,
  /** @limit Entries that are read of a watched feed. */
  feedEntries: 1_000,
  /** @limit Feeds of one site that are read to find its pages. */
  feedsPerSite: 10,
} as const;
