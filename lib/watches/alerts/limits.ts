export const ALERT_LIMITS = {
  requestMs: 15_000,
  /** The whole request is shorter than this, and so is its text, however a hook counts it. */
  chatBytes: 2_000,
  /** So that one long line leaves room for the others. */
  chatLineCharacters: 300,
  /** SNS refuses a longer subject. */
  subjectCharacters: 99,
  /** Well under the 256 KiB that SNS takes. */
  emailBytes: 100_000,
  emailLineCharacters: 1_000,
} as const;
