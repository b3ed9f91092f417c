export const ALERT_LIMITS = {
  requestMs: 15_000,
  /** The whole message, link included, is shorter than this. */
  chatCharacters: 2_000,
  /** So that one long line leaves room for the others. */
  chatLineCharacters: 300,
  /** SNS refuses a longer subject. */
  subjectCharacters: 99,
  /** Under SNS's 256 KiB even at three bytes a character. */
  emailCharacters: 60_000,
  emailLineCharacters: 1_000,
} as const;
