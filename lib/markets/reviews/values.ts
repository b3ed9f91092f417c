import type { ValueSpec } from "./categories.ts";
import { nameAsWords, writtenForms } from "./forms.ts";
import { type Match, PhraseMatcher } from "./phrases.ts";

const DENIED_BEFORE = /\b(?:no|non|not|without) (?:free |private )?$/;
const DENIED_AFTER = /^\W{1,3}(?:not (?:available|allowed|permitted|provided)|unavailable|(?:no|none|false)\W?$)/;
const DENIAL_LENGTH = 20;

/** "No wifi" and "Pets not allowed" are not the values that they name. */
const isDenied = (text: string, { start, end }: Match): boolean =>
  DENIED_BEFORE.test(text.slice(Math.max(0, start - DENIAL_LENGTH), start)) ||
  DENIED_AFTER.test(text.slice(end, end + DENIAL_LENGTH));

/** Teaches a matcher one value's phrases. */
export function addValue(matcher: PhraseMatcher, value: ValueSpec, target: number, group?: number): void {
  for (const form of value.match.flatMap(writtenForms)) matcher.add(form, { target, group });
  for (const form of value.not.flatMap(writtenForms)) matcher.add(form, { target, cancels: true });
}

/**
 * Returns a function from one string of a categorical cell to the names of its values. A string that nothing matches
 * is its own value, spelt as it was first seen.
 */
export function createValueMapper(feature: { values: readonly ValueSpec[] }): (text: string) => string[] {
  const matcher = new PhraseMatcher();
  const seen = new Map<string, string[]>();
  const named = new Map(feature.values.map(({ name }, target) => [nameAsWords(name), target]));
  for (const [target, value] of feature.values.entries()) {
    if (value.source !== "cell") addValue(matcher, value, target);
  }

  return (text) => {
    const spelling = text.trim().replace(/\s+/g, " ");
    const key = spelling.toLowerCase().replace(/(?<=\p{L})[_-](?=\p{L})/gu, " ");
    let names = seen.get(key);
    if (!names) {
      const targets = new Set(matcher.match(key).flatMap((match) => (isDenied(key, match) ? [] : match.target)));
      const exact = named.get(key) ?? named.get(nameAsWords(spelling));
      if (exact !== undefined) targets.add(exact);
      names = [...targets].sort((a, b) => a - b).map((target) => feature.values[target].name);
      if (names.length === 0 && spelling) names = [spelling];
      seen.set(key, names);
    }
    return names;
  };
}
