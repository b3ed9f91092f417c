import type { Failure } from "./failure.ts";

/** Longer than any function may run: work that has not moved for this long has lost its function or its message. */
export const STALL_MS = 20 * 60_000;
export const MAX_RESTARTS = 3;

export const STALLED: Failure = {
  code: "stalled",
  message: `It stopped without a word ${MAX_RESTARTS + 1} times. It may need more memory or time than its function has.`,
};
