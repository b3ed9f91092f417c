import fc from "fast-check";
import { expect, it } from "vitest";
import { PhraseMatcher } from "../../../lib/markets/reviews/phrases.ts";

it.each([
  ["check-in", "Easy CHECK IN.", true],
  ["café", "The cafe", true],
  ["owner's", "the owners dog", true],
  ["电池", "这个电池不行", true],
  ["pool table", "A pool, table and chairs", false],
  ["car", "A carpet", false],
])("looks for %s in %j", (phrase, text, isFound) => {
  const matcher = new PhraseMatcher();
  matcher.add(phrase, { target: 0 });
  expect(matcher.match(text).length).toBe(Number(isFound));
});

it("finds the targets that a plain search finds, less those inside a cancelling phrase", () => {
  const words = (maxLength) => fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength });
  const rule = fc.record({ match: fc.array(words(3), { maxLength: 3 }), not: fc.array(words(3), { maxLength: 2 }) });
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 4 }), fc.array(words(12), { maxLength: 3 }), (rules, texts) => {
      const matcher = new PhraseMatcher();
      for (const [target, { match, not }] of rules.entries()) {
        for (const phrase of match) matcher.add(phrase.join(" "), { target });
        for (const phrase of not) matcher.add(phrase.join(" "), { target, cancels: true });
      }
      for (const text of texts) {
        const spans = (phrases) =>
          phrases.flatMap((phrase) =>
            [...text.keys()]
              .filter((at) => phrase.every((word, offset) => text[at + offset] === word))
              .map((at) => [at, at + phrase.length]),
          );
        const found = ({ match, not }) =>
          spans(match).some(([start, end]) => !spans(not).some(([from, to]) => from <= start && end <= to));
        const expected = [...rules.keys()].filter((target) => found(rules[target]));
        expect(new Set(matcher.match(text.join(" ")).map(({ target }) => target))).toEqual(new Set(expected));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
