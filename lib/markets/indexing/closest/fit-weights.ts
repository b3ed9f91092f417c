/** One item's candidates, of which some are known to be its rivals. */
export interface Choice {
  /** For each candidate, the logarithm of each factor's likeness. */
  logs: number[][];
  rivals: number[];
}

const STEP = Math.SQRT2;
/** A fitted weight stays within this many steps of 1: pairs are noisy, and no factor is dropped on their word. */
const MOST_STEPS = 4;
/** What a step away from 1 must gain in log-likelihood, times the square of the steps. */
const PRIOR = 0.5;

export const scoresOf = ({ logs }: Choice, weights: readonly number[]): number[] =>
  logs.map((row) => row.reduce((sum, log, factor) => sum + log * weights[factor], 0));

/** Of a customer who picks each candidate with a chance in proportion to its closeness to the power of `sharpness`. */
function logLikelihood(choices: readonly Choice[], weights: readonly number[], sharpness: number): number {
  let sum = 0;
  for (const choice of choices) {
    const scores = scoresOf(choice, weights);
    const all = Math.log(scores.reduce((total, score) => total + Math.exp(sharpness * score), 0));
    for (const rival of choice.rivals) sum += (sharpness * scores[rival] - all) / choice.rivals.length;
  }
  return sum;
}

/** Moves one free weight at a time, a step at a time, for as long as that explains the choices better. */
export function fitWeights(choices: readonly Choice[], given: readonly number[], isFree: readonly boolean[]): number[] {
  const weightsAt = (steps: number[]) => given.map((weight, at) => weight * STEP ** steps[at]);
  const merit = (steps: number[]) =>
    logLikelihood(choices, weightsAt(steps), STEP ** steps[given.length]) -
    PRIOR * given.reduce((sum, _, at) => sum + steps[at] ** 2, 0);
  // The last is the sharpness, which changes no order and so is not kept.
  let steps = [...given.map(() => 0), 0];
  let best = merit(steps);
  const movable = [given.length, ...[...given.keys()].filter((at) => isFree[at])];
  for (let hasMoved = true; hasMoved; ) {
    hasMoved = false;
    for (const at of movable) {
      for (const direction of [1, -1]) {
        const tried = steps.with(at, steps[at] + direction);
        const value = Math.abs(tried[at]) <= MOST_STEPS ? merit(tried) : -Infinity;
        if (!(value > best)) continue;
        [steps, best, hasMoved] = [tried, value, true];
        break;
      }
    }
  }
  return weightsAt(steps).map((weight, at) => (isFree[at] ? Number(weight.toPrecision(2)) : weight));
}
