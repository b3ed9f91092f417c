import { inflections, writtenForms } from "./forms.ts";
import { PhraseMatcher } from "./phrases.ts";
import type { ReviewSpec } from "./spec.ts";
import { addValue } from "./values.ts";

/** Finds needs by their words: a market's own, and the vocabulary's for all but opinions. Targets are positions in `needsOf(spec)`. */
export function createNeedMatcher(spec: ReviewSpec): PhraseMatcher {
  const matcher = new PhraseMatcher();
  let nextTarget = 0;
  for (const [index, { own, words, not, opinion, values }] of spec.features.entries()) {
    const target = nextTarget++;
    for (const phrase of [...own.flatMap(inflections), ...(opinion ? [] : words.flatMap(writtenForms))])
      matcher.add(phrase, { target });
    for (const phrase of not.flatMap(writtenForms)) matcher.add(phrase, { target, cancels: true });
    // "North Indian" doesn't name the cell value "Indian" too. Values with rules say such things with `not`.
    for (const value of values) addValue(matcher, value, nextTarget++, value.source === "cell" ? index : undefined);
  }
  return matcher;
}

/** Finds the words that describe each topic. They are only a sign of it, as "bed" is of comfort. */
export function createTopicMatcher(words: ReadonlyMap<number, string[]>): PhraseMatcher {
  const matcher = new PhraseMatcher();
  for (const [target, phrases] of words)
    for (const phrase of phrases.flatMap(inflections)) matcher.add(phrase, { target });
  return matcher;
}
