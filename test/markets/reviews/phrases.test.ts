import fc from "fast-check";
import { expect, it } from "vitest";
import { PhraseMatcher } from "../../../lib/markets/reviews/phrases.ts";
import { Tokeniser } from "../../../lib/markets/reviews/tokeniser.ts";

it("gives two words the same id exactly when they are spelt alike", () => {
  const word = fc.stringMatching(/^[a-z0-9]{1,12}$/).filter((one) => !/(.)\1\1/.test(one));
  fc.assert(
    fc.property(fc.array(word, { maxLength: 1500, size: "max" }), (words) => {
      const tokens = new Tokeniser();
      expect(tokens.intern(words.join(" ").toUpperCase()).map((id) => tokens.table.spellings[id])).toEqual(words);
      expect(tokens.table.size).toBe(new Set(words).size + 1);
    }),
    { seed: 1, numRuns: 10 },
  );
});

it("finds the targets that a plain search finds, less those inside a cancelling phrase", () => {
  const words = (maxLength) => fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength });
  const rule = fc.record({ match: fc.array(words(3), { maxLength: 3 }), not: fc.array(words(3), { maxLength: 2 }) });
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 4 }), fc.array(words(12), { maxLength: 3 }), (rules, texts) => {
      const tokens = new Tokeniser();
      const matcher = new PhraseMatcher(tokens);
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
        tokens.read(text.join(" "));
        matcher.match();
        const expected = [...rules.keys()].filter((target) => found(rules[target]));
        expect(new Set(matcher.targets.subarray(0, matcher.count))).toEqual(new Set(expected));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
