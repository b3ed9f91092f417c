import { inflections, writtenForms } from "./forms.ts";
import { PhraseMatcher } from "./phrases.ts";
import type { ReviewSpec } from "./spec.ts";
import type { Tokeniser } from "./tokeniser.ts";
import { addValue } from "./values.ts";

const HINT = 0.5;

/** Whether a match's polarity marks it as one of its feature's `hints`. */
export const isHint = (polarity: number): boolean => polarity === HINT;

/** A matcher whose targets are positions in `needsOf(spec)`. */
export function createNeedMatcher(spec: ReviewSpec, tokens: Tokeniser): PhraseMatcher {
  const matcher = new PhraseMatcher(tokens);
  let target = 0;
  for (const [index, feature] of spec.features.entries()) {
    const own = new Set(feature.own.flatMap(inflections));
    const add = (phrases: string[], polarity: number) => {
      for (const form of phrases.flatMap(writtenForms)) matcher.add(form, { target, polarity });
    };
    for (const form of own) matcher.add(form, { target });
    add(feature.praise, 1);
    add(feature.complaints, -1);
    add(feature.words, 0);
    if (feature.opinion)
      add(
        feature.hints.filter((hint) => !own.has(hint)),
        HINT,
      );
    for (const form of feature.not.flatMap(writtenForms)) matcher.add(form, { target, cancels: true });
    target++;
    // "North Indian" doesn't name the cell value "Indian" too. Values with rules say such things with `not`.
    for (const value of feature.values) {
      addValue(matcher, value, target++, value.source === "cell" ? index : undefined);
    }
  }
  return matcher;
}
