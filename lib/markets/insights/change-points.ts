import { seededRandom } from "../../core/random.ts";
import { sum } from "../../core/sums.ts";

/*
 * Finds where the level of a series moved. A cut between two months is scored by its Bayes factor, and the series by the
 * weighted mean over all cuts, so trying many costs no correction of its own. The score is then held against the same
 * values dealt out to the months at random, which is what makes the stated chance of a false alarm hold.
 */

/** Values from 0 to 1, in order of time. Month m holds `sizes[m]` of them. */
export interface Series {
  values: readonly number[];
  sizes: readonly number[];
  /** A smaller move is of no interest, however certain. */
  leastMove: number;
}

export interface Level {
  /** Positions in `sizes`. The last is not included. */
  first: number;
  end: number;
  count: number;
  mean: number;
}

/** The chance that any of an item's series shows a shift when none has one. */
const FALSE_ALARMS = 0.045;
/** Once a series is known to have moved, the test of a further cut need be no stricter than this. */
const FURTHER_CUTS = 0.01;
const FEWEST_ON_A_SIDE = 8;
/** A longer series than this has no greater claim on FALSE_ALARMS. */
const AMPLE = 100;
/** Nor has a steadier one a smaller claim. */
const LEAST_VARIANCE = 0.04;
/** The size of move that the score expects, in standard deviations of one value. */
const USUAL_MOVE = 0.7;
/** To miss a fall costs more than to miss a rise. */
const FALL_WEIGHT = 0.85;
/** The test gives up once this many shuffles have scored as well as the series. */
const RIVAL_SHUFFLES = 20;
/** It accepts early if none has, after this share of the shuffles. */
const EARLY = 0.25;
/** Past about this many values, a month is dealt a sample, scaled up to its size. */
const DEALT = 400;
/** No shuffle is needed for a move whose chance is below this share of what is allowed. */
const BEYOND_DOUBT = 0.1;
const SEED = 1;

interface Cut {
  month: number;
  before: number;
  /** The variance of the sum of the values before the cut, in variances of one value. */
  information: number;
  weight: number;
  steepness: number;
}

type Numbers = readonly number[] | Float64Array;

function varianceOf(numbers: Numbers): number {
  const mean = sum(numbers) / numbers.length;
  return sum(numbers.map((number) => (number - mean) ** 2)) / numbers.length;
}

function cutsOf(sizes: readonly number[]): Cut[] {
  const count = sum(sizes);
  const cuts: Cut[] = [];
  for (let month = 1, before = sizes[0]; month < sizes.length; before += sizes[month++]) {
    if (Math.min(before, count - before) < FEWEST_ON_A_SIDE) continue;
    const information = (before * (count - before)) / count;
    const spread = 1 + information * USUAL_MOVE ** 2;
    // Cuts near the middle weigh most, since only they have much power.
    const weight = ((sizes[month - 1] + sizes[month]) * information ** 2) / Math.sqrt(spread);
    cuts.push({ month, before, information, weight, steepness: USUAL_MOVE ** 2 / (2 * spread) });
  }
  return cuts;
}

/** `running[m]` is the sum of the standardised values before month m. The score may be Infinity, which no shuffle meets. */
function score(cuts: readonly Cut[], running: Float64Array, count: number): number {
  const mean = running[running.length - 1] / count;
  let total = 0;
  for (const { month, before, weight, steepness } of cuts) {
    const surplus = running[month] - before * mean;
    total += weight * (surplus > 0 ? FALL_WEIGHT : 1 - FALL_WEIGHT) * Math.exp(steepness * surplus * surplus);
  }
  return total;
}

/** Besag and Clifford's sequential permutation test. It reorders `values`. */
function beatsShuffles(observed: number, values: Float64Array, sizes: readonly number[], cuts: Cut[], chance: number) {
  const random = seededRandom(SEED);
  const mostDealt = values.length <= DEALT ? DEALT : Math.max(FEWEST_ON_A_SIDE, Math.ceil(DEALT / sizes.length));
  const running = new Float64Array(sizes.length + 1);
  const shuffles = RIVAL_SHUFFLES / chance;
  let rivals = 0;
  for (let shuffle = 0; shuffle < (rivals === 0 ? EARLY * shuffles : shuffles); shuffle++) {
    for (let month = 0, at = 0; month < sizes.length; month++) {
      const dealt = Math.min(sizes[month], mostDealt);
      let total = 0;
      for (const end = at + dealt; at < end; at++) {
        const other = at + Math.floor(random() * (values.length - at));
        const value = values[other];
        values[other] = values[at];
        values[at] = value;
        total += value;
      }
      running[month + 1] = running[month] + total * Math.sqrt(sizes[month] / dealt);
    }
    // Equal sums in another order differ by rounding, and a tie must count.
    if (score(cuts, running, values.length) >= observed * (1 - 1e-9) && ++rivals === RIVAL_SHUFFLES) return false;
  }
  return true;
}

/** At most about this is the chance that two sides differ so much. Values between 0 and 1 differ less readily than those two. */
function chernoffBound(values: Float64Array, before: number): number {
  const mean = sum(values) / values.length;
  const term = (share: number, usual: number) => (share > 0 ? share * Math.log(share / usual) : 0);
  const surprises = [values.subarray(0, before), values.subarray(before)].map((side) => {
    const level = sum(side) / side.length;
    return side.length * (term(level, mean) + term(1 - level, 1 - mean));
  });
  return 2 * Math.exp(-sum(surprises));
}

/** The month that begins a new level, if there is one. */
function findCut(raw: Float64Array, sizes: readonly number[], chance: number): number | undefined {
  const cuts = cutsOf(sizes);
  if (cuts.length === 0 || raw.every((value) => value === raw[0])) return undefined;
  const mean = sum(raw) / raw.length;
  const deviation = Math.sqrt(varianceOf(raw));
  const values = raw.map((value) => (value - mean) / deviation);
  const running = new Float64Array(sizes.length + 1);
  for (let month = 0, at = 0; month < sizes.length; at += sizes[month++]) {
    running[month + 1] = running[month] + sum(values.subarray(at, at + sizes[month]));
  }
  const fit = ({ month, information }: Cut) => running[month] ** 2 / information;
  const best = cuts.reduce((fittest, cut) => (fit(cut) > fit(fittest) ? cut : fittest));
  if (cuts.length * chernoffBound(raw, best.before) < BEYOND_DOUBT * chance) return best.month;
  // Sorted, so that the answer does not depend on the order of the reviews within a month.
  return beatsShuffles(score(cuts, running, raw.length), values.sort(), sizes, cuts, chance) ? best.month : undefined;
}

function splitLevels(values: Float64Array, sizes: readonly number[], first: number, chance: number): Level[] {
  const cut = findCut(values, sizes, chance);
  if (cut === undefined) {
    const mean = sum(values) / values.length;
    return [{ first, end: first + sizes.length, count: values.length, mean }];
  }
  const before = sum(sizes.slice(0, cut));
  const further = Math.max(chance, FURTHER_CUTS);
  return [
    ...splitLevels(values.subarray(0, before), sizes.slice(0, cut), first, further),
    ...splitLevels(values.subarray(before), sizes.slice(cut), first + cut, further),
  ];
}

function joinCloseLevels(levels: Level[], leastMove: number): Level[] {
  const moves = levels.slice(1).map(({ mean }, at) => Math.abs(mean - levels[at].mean));
  const at = moves.indexOf(Math.min(...moves));
  if (at < 0 || moves[at] >= leastMove) return levels;
  const [a, b] = levels.slice(at);
  const count = a.count + b.count;
  const joined = { first: a.first, end: b.end, count, mean: (a.mean * a.count + b.mean * b.count) / count };
  return joinCloseLevels(levels.toSpliced(at, 2, joined), leastMove);
}

/**
 * A series' claim on FALSE_ALARMS. A short one could do little with more, and a large move leaves a large variance.
 * Shuffling changes neither, so choosing by them costs nothing.
 */
function claimOf({ values, sizes }: Series): number {
  return cutsOf(sizes).length > 0 ? Math.min(values.length, AMPLE) * Math.max(LEAST_VARIANCE, varianceOf(values)) : 0;
}

/** The levels of each series of one item: a single one where nothing moved, and none where there is too little to tell. */
export function findLevels(family: readonly Series[]): Level[][] {
  const claims = family.map(claimOf);
  return family.map(({ values, sizes, leastMove }, at) => {
    if (cutsOf(sizes).length === 0) return [];
    const chance = (FALSE_ALARMS * claims[at]) / sum(claims);
    return joinCloseLevels(splitLevels(Float64Array.from(values), sizes, 0, chance), leastMove);
  });
}
