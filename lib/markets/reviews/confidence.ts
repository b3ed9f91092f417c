import trained from "./data/confidence.json" with { type: "json" };
import { SIGNALS } from "./signals.ts";

/** A logistic regression for each side: a weight for each signal, by its name. */
export type ConfidenceWeights = Record<"praise" | "complaint", Record<string, number>>;

/** Written by `scripts/training/train-opinions.ts`. */
export const TRAINED_CONFIDENCE: ConfidenceWeights = trained;

/** Returns a function from a mention's signals to the log odds that it is praise (a `sign` of 1) or a complaint. */
export function createOdds(weights: ConfidenceWeights): (signals: Float32Array, sign: number) => number {
  const [praise, complaint] = [weights.praise, weights.complaint].map((side) =>
    Float32Array.from(SIGNALS, (name) => side[name] ?? 0),
  );
  return (signals, sign) => {
    const side = sign > 0 ? praise : complaint;
    let odds = 0;
    for (let at = 0; at < side.length; at++) odds += side[at] * signals[at];
    return odds;
  };
}
