import english from "./data/english.json" with { type: "json" };
import { nameAsWords, singular, writtenForms } from "./forms.ts";
import { PhraseMatcher } from "./phrases.ts";
import type { FeatureSpec, ReviewSpec, ValueSpec } from "./spec.ts";
import { Tokeniser } from "./tokeniser.ts";

const MOST_WORDS_IN_A_NAME = 5;
const FEWEST_LETTERS_IN_A_NAME = 3;
const DENIED_BEFORE = /\b(?:no|non|not|without) (?:free |private )?$/;
const DENIED_AFTER = /^\W{1,3}(?:not (?:available|allowed|permitted|provided)|unavailable|(?:no|none|false)\W?$)/;
const DENIAL_LENGTH = 20;
const TOO_COMMON = new Set([...english.functionWords, ...english.vagueWords]);

/** Teaches a matcher one value's phrases. */
export function addValue(matcher: PhraseMatcher, value: ValueSpec, target: number, group?: number): void {
  for (const form of value.match.flatMap(writtenForms)) matcher.add(form, { target, group });
  for (const form of value.not.flatMap(writtenForms)) matcher.add(form, { target, cancels: true });
}

/**
 * Returns a function from one string of a categorical cell to the names of its values. A string that nothing matches
 * is its own value, spelt as it was first seen.
 */
export function createValueMapper(feature: Pick<FeatureSpec, "values">): (text: string) => string[] {
  const tokens = new Tokeniser();
  const matcher = new PhraseMatcher(tokens);
  const seen = new Map<string, string[]>();
  const named = new Map(feature.values.map(({ name }, target) => [nameAsWords(name), target]));
  for (const [target, value] of feature.values.entries()) {
    if (value.source !== "cell") addValue(matcher, value, target);
  }

  /** "No wifi" and "Pets not allowed" are not the values that they name. */
  const isDenied = (match: number): boolean => {
    const [start, end] = [tokens.starts[matcher.starts[match]], tokens.ends[matcher.ends[match] - 1]];
    const before = tokens.text.slice(Math.max(0, start - DENIAL_LENGTH), start);
    return DENIED_BEFORE.test(before) || DENIED_AFTER.test(tokens.text.slice(end, end + DENIAL_LENGTH));
  };

  return (text) => {
    const spelling = text.trim().replace(/\s+/g, " ");
    const key = spelling.toLowerCase().replace(/(?<=\p{L})[_-](?=\p{L})/gu, " ");
    let names = seen.get(key);
    if (!names) {
      tokens.read(key);
      matcher.match();
      const targets = new Set(matcher.targets.subarray(0, matcher.count).filter((_, match) => !isDenied(match)));
      const exact = named.get(key) ?? named.get(nameAsWords(spelling));
      if (exact !== undefined) targets.add(exact);
      names = [...targets].sort((a, b) => a - b).map((target) => feature.values[target].name);
      if (names.length === 0 && spelling) names = [spelling];
      seen.set(key, names);
    }
    return names;
  };
}

/**
 * Fits a spec to the values that the market's items have, by feature, as `createValueMapper` named them. The
 * vocabulary's values that no item has are dropped, and the cells' own values are listened for too.
 */
export function withMarketValues(spec: ReviewSpec, present: ReadonlyMap<string, Iterable<string>>): ReviewSpec {
  const features = spec.features.map((feature) => {
    const names = new Set(present.get(feature.name));
    const kept = feature.values.filter(({ name, source }) => names.delete(name) || source === "market");
    const own = [...names].map((name): ValueSpec => ({ name, match: phrasesFor(name), not: [], source: "cell" }));
    return { ...feature, values: [...kept, ...own] };
  });
  return { ...spec, features };
}

/** "Other", "A", "2" and "Great" would match all sorts of reviews that don't mean the value. */
function phrasesFor(name: string): string[] {
  const phrase = name.toLowerCase().replaceAll("_", " ");
  const words = phrase.replace(/['’]/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const telling = words.filter((word) => !TOO_COMMON.has(word) && !TOO_COMMON.has(singular(word)));
  const letters = (words.length > 1 && telling.length > 0 ? words : telling).join("").replace(/\p{N}/gu, "").length;
  if (letters < FEWEST_LETTERS_IN_A_NAME || words.length > MOST_WORDS_IN_A_NAME) return [];
  return [...new Set([phrase, singular(phrase)])];
}
