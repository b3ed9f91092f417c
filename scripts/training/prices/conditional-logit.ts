import { softmax } from "../../../lib/core/chances.ts";
import { seededRandom } from "../../../lib/core/random.ts";
import type { Features, Weights } from "../../../lib/watches/prices/model.ts";

/** One choice among options, of which any of `right` will do. */
export interface Choice {
  options: Features[];
  right: number[];
  /** The site that it comes from. */
  site: string;
  importance: number;
}

const PASSES = 12;
const STEP = 0.4;
/** A smaller weight is left out of the model. */
const LEAST_WEIGHT = 0.08;
/** A word in a class name gets a weight only if so many sites use it, since it would otherwise stand for one site. */
const FEWEST_SITES = 5;

/** Maximum likelihood by AdaGrad, in a seeded order. `ridge` pulls weights towards 0, and most those with little evidence. */
export function fit(choices: Choice[], ridge: number): Weights {
  const numbers = new Map<string, number>();
  const sites: Set<string>[] = [];
  const uses: number[] = [];
  const random = seededRandom(1);
  const coded = choices
    .filter(({ right }) => right.length > 0)
    .map((choice) => {
      const options = choice.options.map((features) =>
        features.flatMap((feature) =>
          feature ? (numbers.get(feature) ?? numbers.set(feature, numbers.size).size - 1) : [],
        ),
      );
      const used = [...new Set(options.flat())];
      for (const number of used) {
        sites[number] = (sites[number] ?? new Set()).add(choice.site);
        uses[number] = (uses[number] ?? 0) + 1;
      }
      return { ...choice, options, used, key: random() };
    });
  coded.sort((a, b) => a.key - b.key);
  const isLearnt = [...numbers].map(([feature, at]) => !feature.startsWith("class ") || sites[at].size >= FEWEST_SITES);
  const [weights, slopes, squares] = [0, 0, 1].map((start) => new Float64Array(numbers.size).fill(start));
  for (let pass = 0; pass < PASSES; pass++) {
    for (const { options, right, used, importance } of coded) {
      const scores = options.map((features) => features.reduce((sum, number) => sum + weights[number], 0));
      const errors = softmax(scores);
      for (const [at, share] of softmax(right.map((option) => scores[option])).entries()) errors[right[at]] -= share;
      for (const [at, features] of options.entries())
        for (const number of features) slopes[number] += importance * errors[at];
      for (const number of used) {
        const slope = slopes[number] + (ridge * weights[number]) / uses[number];
        slopes[number] = 0;
        squares[number] += slope * slope;
        if (isLearnt[number]) weights[number] -= (STEP * slope) / Math.sqrt(squares[number]);
      }
    }
  }
  const rounded = [...numbers].map(([feature, at]) => [feature, Math.round(100 * weights[at]) / 100] as const);
  return Object.fromEntries(rounded.filter(([, weight]) => Math.abs(weight) >= LEAST_WEIGHT).sort());
}
