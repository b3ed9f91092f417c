export const ALERT_LIMITS = {
  /** @limit Milliseconds that a hook has to answer. */
  requestMs: 15_000,
  /** @limit Bytes of a webhook's body, past which it is sent in its short form. */
  webhookBytes: 5_000_000,
  /** Of the summary, and of each member of `data`, in the short form. The whole then passes the strictest common server, at 100 KB. */
  shortFormBytes: 16_000,
  /** @limit Bytes of a message to Slack or Discord, which takes 2,000 characters. */
  chatBytes: 2_000,
  /** @limit Bytes of a card for Teams, which takes 28 KB and may count two for each character. */
  teamsBytes: 12_000,
  /** So that one long line leaves room for the others. */
  chatLineCharacters: 300,
  /** SNS refuses a longer subject. */
  subjectCharacters: 99,
  /** @limit Bytes of an e-mail's text, well under the 256 KiB that SNS takes. */
  emailBytes: 100_000,
  emailLineCharacters: 1_000,
} as const;
