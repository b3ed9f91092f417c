import { writtenForms } from "./forms.ts";
import { PhraseMatcher } from "./phrases.ts";
import type { ReviewSpec } from "./spec.ts";
import type { Tokeniser } from "./tokeniser.ts";
import { addValue } from "./values.ts";

const OPINION_GROUP = 0;

/** A matcher whose targets are positions in `needsOf(spec)`. */
export function createNeedMatcher(spec: ReviewSpec, tokens: Tokeniser): PhraseMatcher {
  const matcher = new PhraseMatcher(tokens);
  let target = 0;
  for (const [index, feature] of spec.features.entries()) {
    const group = feature.opinion ? OPINION_GROUP : undefined;
    for (const form of feature.words.flatMap(writtenForms)) matcher.add(form, { target, group });
    for (const form of feature.praise.flatMap(writtenForms)) matcher.add(form, { target, group, polarity: 1 });
    for (const form of feature.complaints.flatMap(writtenForms)) matcher.add(form, { target, group, polarity: -1 });
    for (const form of feature.not.flatMap(writtenForms)) matcher.add(form, { target, cancels: true });
    target++;
    // "North Indian" doesn't name the cell value "Indian" too. Values with rules say such things with `not`.
    for (const value of feature.values)
      addValue(matcher, value, target++, value.source === "cell" ? index + 1 : undefined);
  }
  return matcher;
}
