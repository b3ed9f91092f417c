import { describe, expect, it } from "vitest";
import { createMiner, learn, NOTHING_LEARNT, resolveSpec } from "../../../lib/markets/reviews/index.ts";

const spec = resolveSpec({ features: { tether: { type: "opinion" }, warmup: { type: "opinion" } } });
const times = (count, ...sample) => Array.from({ length: count }, () => sample).flat();
const polarity = (learnt, text) =>
  createMiner(spec, JSON.parse(JSON.stringify(learnt))).mine(text).opinions[0].polarity;

describe("learning from the text", () => {
  const teach = (liked, disliked) =>
    learn(
      spec,
      times(
        6,
        { text: `The ${liked} is long and excellent.` },
        { text: `An ugly thing, but the ${liked} is long.` },
        { text: `The ${disliked} is long and annoying.` },
        { text: `A lovely thing, but the ${disliked} is long.` },
      ),
    );

  it.each([
    ["tether", "warmup"],
    ["warmup", "tether"],
  ])("finds that a long %s is good and a long %s is bad", (liked, disliked) => {
    const learnt = teach(liked, disliked);
    expect(polarity(learnt, `A long ${liked}.`)).toBe("positive");
    expect(polarity(learnt, `A long ${disliked}.`)).toBe("negative");
    expect(polarity(learnt, `The ${disliked} is not long.`)).toBe("positive");
  });

  it("concludes nothing from one review", () => {
    expect(learn(spec, [{ text: "The tether is long and awful." }])).toEqual(NOTHING_LEARNT);
  });
});

describe("learning from ratings", () => {
  const rated = (low, high) =>
    times(40, { text: "The tether is naff.", rating: low }, { text: "The tether is bonzer.", rating: high });

  it.each([
    [1, 5],
    [20, 100],
  ])("picks up the market's own words from ratings of %d and %d", (low, high) => {
    const learnt = learn(spec, rated(low, high));
    expect(polarity(NOTHING_LEARNT, "A naff tether.")).toBe("neutral");
    expect(polarity(learnt, "A naff tether.")).toBe("negative");
    expect(polarity(learnt, "A bonzer tether.")).toBe("positive");
  });

  it("gives the same result each time", () => {
    expect(learn(spec, rated(1, 5))).toEqual(learn(spec, rated(1, 5)));
  });

  it("learns nothing when every rating is the same", () => {
    expect(learn(spec, rated(5, 5)).cues).toEqual([]);
  });

  it("keeps a complaint negative even if only happy reviewers make it", () => {
    const sample = times(100, { text: "The tether is flimsy.", rating: 5 }, { text: "Sent it off.", rating: 1 });
    expect(polarity(learn(spec, sample), "The tether is flimsy.")).toBe("negative");
  });
});
