import { inflections, misspellings, writtenForms } from "./forms.ts";
import { type Meaning, PhraseMatcher } from "./phrases.ts";
import type { ReviewSpec } from "./spec.ts";
import type { Tokeniser } from "./tokeniser.ts";
import { addValue } from "./values.ts";

/** A matcher whose targets are positions in `needsOf(spec)`. */
export function createNeedMatcher(spec: ReviewSpec, tokens: Tokeniser): PhraseMatcher {
  const matcher = new PhraseMatcher(tokens);
  const add = (phrases: string[], meaning: Meaning) => {
    for (const phrase of phrases) matcher.add(phrase, meaning);
  };
  const english = tokens.table.size;
  // "Through" is no slip for "thorough".
  const isSlip = (form: string) => tokens.intern(form)[0] >= english;
  const spellings = (phrases: string[]) => [
    ...phrases.flatMap(writtenForms),
    ...phrases.flatMap(misspellings).filter(isSlip),
  ];
  let nextTarget = 0;
  for (const [index, feature] of spec.features.entries()) {
    const target = nextTarget++;
    add(feature.own.flatMap(inflections), { target });
    add(spellings(feature.words), { target });
    add(spellings(feature.praise), { target, polarity: 1 });
    add(spellings(feature.complaints), { target, polarity: -1 });
    if (feature.opinion) add(spellings(feature.hints), { target, hint: true });
    add(feature.not.flatMap(writtenForms), { target, cancels: true });
    // "North Indian" doesn't name the cell value "Indian" too. Values with rules say such things with `not`.
    for (const value of feature.values) {
      addValue(matcher, value, nextTarget++, value.source === "cell" ? index : undefined);
    }
  }
  return matcher;
}
