/** What AWS enforces, and so the embedded runtime too. */
export const AWS_LIMITS = { payloadBytes: 6 * 2 ** 20, messageBytes: 2 ** 20, delaySeconds: 900, hops: 16 };
