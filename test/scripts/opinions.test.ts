import { expect, it } from "vitest";
import { minedHere } from "../../scripts/evaluation/opinions.ts";
import { readOwn } from "../../scripts/evaluation/reviews/labelled-sets.ts";
import { scoresOf } from "../../scripts/evaluation/reviews/scores.ts";

it("the reader holds its floor on labelled reviews that trained and calibrated nothing", async () => {
  const sets = readOwn("held-out");
  const lines = [];
  for (const set of sets) lines.push(...(await minedHere(set)));
  const { f1, right, quoted } = scoresOf(sets, lines);
  expect(f1).toBeGreaterThan(0.66);
  expect(right).toBeGreaterThan(0.77);
  expect(quoted).toBeGreaterThan(0.47);
});
