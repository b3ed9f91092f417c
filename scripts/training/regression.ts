import { seededRandom } from "../../lib/core/random.ts";

export interface Example {
  /** Parallel lists: the example's cues, and how much of each it has. */
  cues: number[];
  amounts: number[];
  /** The score that it has before any weight is learnt. */
  offset: number;
  /** The chance that it is favourable. */
  target: number;
  importance: number;
}

export interface FitOptions {
  passes: number;
  /** A cue must be in this many examples to get a weight. */
  fewestExamples: number;
  /** Pulls weights towards 0, in proportion to their size. */
  ridge: number;
  /** Sets the weights with the least evidence to 0. */
  lasso: number;
}

const STEP = 0.25;

/** Logistic regression by AdaGrad, in a fixed order of examples. Returns the weights that are not 0, by cue. */
export function fitWeights(
  examples: readonly Example[],
  { passes, fewestExamples, ridge, lasso }: FitOptions,
): Map<number, number> {
  let size = 0;
  for (const { cues } of examples) for (const cue of cues) size = Math.max(size, cue + 1);
  const counts = new Int32Array(size);
  const lastSeen = new Int32Array(size).fill(-1);
  for (const [index, { cues }] of examples.entries()) {
    for (const cue of cues) {
      if (lastSeen[cue] !== index) counts[cue]++;
      lastSeen[cue] = index;
    }
  }

  const weights = new Float64Array(size);
  const squares = new Float64Array(size).fill(1);
  const random = seededRandom(1);
  const shuffled = examples
    .map((example) => ({ example, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ example }) => example);
  for (let pass = 0; pass < passes; pass++) {
    for (const { cues, amounts, offset, target, importance } of shuffled) {
      let score = offset;
      for (let at = 0; at < cues.length; at++) score += weights[cues[at]] * amounts[at];
      const error = (1 / (1 + Math.exp(-score)) - target) * importance;
      for (let at = 0; at < cues.length; at++) {
        const cue = cues[at];
        if (counts[cue] < fewestExamples) continue;
        const slope = error * amounts[at];
        squares[cue] += slope * slope;
        const step = STEP / Math.sqrt(squares[cue]);
        // Each of a cue's examples carries an equal share of its penalties.
        const moved = (weights[cue] - step * slope) / (1 + (step * ridge) / counts[cue]);
        weights[cue] = Math.sign(moved) * Math.max(0, Math.abs(moved) - (step * lasso) / counts[cue]);
      }
    }
  }
  const kept = new Map<number, number>();
  for (const [cue, weight] of weights.entries()) {
    if (Math.abs(weight) >= 0.05) kept.set(cue, Math.round(weight * 100) / 100);
  }
  return kept;
}
