import fc from "fast-check";
import { expect, it } from "vitest";
import { clusters } from "../../../lib/markets/reviews/clustering.ts";
import { findTopics, guessTrade, remarksOf } from "../../../lib/markets/reviews/index.ts";
import { languageModel } from "../../../lib/platform/model/language-model.ts";

it("clusters as joining the closest two groups again and again does", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.integer({ min: 0, max: 1e6 }), { maxLength: 12 }), (seeds) => {
      const similarity = (a, b) => Math.fround(-Math.abs(Math.sin(seeds[a]) - Math.sin(seeds[b])));
      const linkage = (a, b) =>
        a.flatMap((x) => b.map((y) => similarity(x, y))).reduce((x, y) => x + y) / (a.length * b.length);
      let groups = seeds.map((_, at) => [at]);
      for (;;) {
        const [best] = groups
          .flatMap((a, at) => groups.slice(0, at).map((b) => [a, b]))
          .sort((x, y) => linkage(...y) - linkage(...x));
        if (!best || linkage(...best) < -0.4) break;
        groups = [...groups.filter((group) => !best.includes(group)), best.flat()];
      }
      const shown = (all) => all.map((group) => group.toSorted().join()).sort();
      expect(shown(clusters(seeds.length, (a) => seeds.map((_, b) => similarity(a, b)), -0.4))).toEqual(shown(groups));
    }),
    { seed: 1 },
  );
});

const EMPLOYER = [
  "The salary is far too low.",
  "Das Gehalt ist viel zu niedrig.",
  "Too much overtime, and no work-life balance.",
  "Never again!",
  "I recommend working for this employer.",
];

it.each([undefined, "electronics"])(
  "finds what reviews in several languages judge, and no verdict, with the domain %s",
  async (domain) => {
    const topics = await findTopics(await remarksOf(EMPLOYER, languageModel), languageModel, { domain });
    expect(topics.map(({ name }) => name).sort()).toEqual(["salary", "work_life_balance"]);
  },
);

it.each([
  ["hotels", ["El hotel es bonito.", "Das Frühstück war gut.", "Reception lost our room key."]],
  ["restaurants", ["We ordered too much food.", "A short menu.", "Our waiter was new."]],
  ["apps", ["The app crashes.", "I can't log in since the update.", "Too many ads."]],
  [undefined, EMPLOYER],
  [undefined, []],
])("guesses the domain %s", async (domain, texts) => {
  expect((await guessTrade(await remarksOf(texts, languageModel), languageModel))?.domain).toBe(domain);
});
