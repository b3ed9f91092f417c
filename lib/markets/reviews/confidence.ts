import { STANDINGS, sumOverCompany } from "./company.ts";
import trained from "./data/confidence.json" with { type: "json" };
import type { Reader } from "./reader.ts";
import { SIGNALS } from "./signals.ts";
import type { Surroundings } from "./surroundings.ts";

/**
 * A logistic regression for each side: a weight for each signal, by its name. Complaints, which are easier to mistake,
 * also weigh the words about the mention, by their standing and then their spelling.
 */
export interface ConfidenceWeights extends Record<"praise" | "complaint", Record<string, number>> {
  company: Record<string, Record<string, number>>;
}

/** Written by `scripts/training/train-opinions.ts`. */
export const TRAINED_CONFIDENCE: ConfidenceWeights = trained;

/** From the signals of the mention just surveyed to the log odds that it is praise (a `sign` of 1) or a complaint. */
export type Odds = (signals: Float32Array, sign: number) => number;

export function createOdds(weights: ConfidenceWeights, reader: Reader, around: Surroundings): Odds {
  const [praise, complaint] = [weights.praise, weights.complaint].map((side) =>
    Float32Array.from(SIGNALS, (name) => side[name] ?? 0),
  );
  const company = new Map(
    STANDINGS.flatMap(({ name }, standing) =>
      Object.entries(weights.company[name] ?? {}).map(
        ([word, weight]) => [reader.tokens.intern(word)[0] * STANDINGS.length + standing, weight] as const,
      ),
    ),
  );
  const weightOf = (key: number) => company.get(key) ?? 0;
  return (signals, sign) => {
    const side = sign > 0 ? praise : complaint;
    let odds = sign < 0 ? sumOverCompany(reader, around, weightOf) : 0;
    for (let at = 0; at < side.length; at++) odds += side[at] * signals[at];
    return odds;
  };
}
