import type { Ratings } from "./counts.ts";
import type { StarScale } from "./history.ts";

export type Range = [low: number, high: number];
export type Fraction = readonly [part: number, whole: number];

/** In standard errors. */
const NINETY_FIVE = 1.96;
/** A few equal ratings say little of their spread, so it starts from this many reviews that spread as ratings usually do. */
const PRIOR_REVIEWS = 2;
const USUAL_SPREAD = 0.3;

/** The standard errors that chance exceeds this often, in either direction (Abramowitz and Stegun, 26.2.22). */
export function errorsFor(chance: number): number {
  const t = Math.sqrt(-2 * Math.log(chance / 2));
  return t - (2.30753 + 0.27061 * t) / (1 + 0.99229 * t + 0.04481 * t * t);
}

/** Wilson's interval. */
export function shareRange([part, whole]: Fraction, z = NINETY_FIVE): Range {
  const middle = (part + z ** 2 / 2) / (whole + z ** 2);
  const half = (z * Math.sqrt((part * (whole - part)) / whole + z ** 2 / 4)) / (whole + z ** 2);
  return [Math.max(0, middle - half), Math.min(1, middle + half)];
}

/** 1 if the first share is clearly the larger, -1 if the second is, and otherwise 0: Newcombe's interval for the gap. */
export function compareShares(first: Fraction, second: Fraction, z: number): number {
  if (first[1] === 0 || second[1] === 0) return 0;
  const gap = first[0] / first[1] - second[0] / second[1];
  const [larger, smaller] = gap > 0 ? [first, second] : [second, first];
  const below = larger[0] / larger[1] - shareRange(larger, z)[0];
  const above = shareRange(smaller, z)[1] - smaller[0] / smaller[1];
  return Math.abs(gap) > Math.hypot(below, above) ? Math.sign(gap) : 0;
}

function ratingError({ rated, stars, starsSquared }: Ratings, { low, high }: StarScale): number {
  const scatter = starsSquared - stars ** 2 / rated + PRIOR_REVIEWS * (USUAL_SPREAD * (high - low)) ** 2;
  return Math.sqrt(scatter / (rated - 1 + PRIOR_REVIEWS) / rated);
}

export function ratingRange(counts: Ratings, scale: StarScale): Range {
  const [mean, half] = [counts.stars / counts.rated, NINETY_FIVE * ratingError(counts, scale)];
  return [Math.min(mean, Math.max(scale.low, mean - half)), Math.min(scale.high, mean + half)];
}

/** As `compareShares`, for mean ratings. */
export function compareRatings(first: Ratings, second: Ratings, scale: StarScale, z: number): number {
  const gap = first.stars / first.rated - second.stars / second.rated;
  return Math.abs(gap) > z * Math.hypot(ratingError(first, scale), ratingError(second, scale)) ? Math.sign(gap) : 0;
}

/** Stirling's series. */
const logFactorial = (n: number): number =>
  n < 2 ? 0 : n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2 + 1 / (12 * n) - 1 / (360 * n ** 3);
const logChoose = (n: number, k: number): number => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

/** Fisher's exact test: the chance that the first group holds so many of the cases, or more, if they fall at random. */
export function chanceOfSoMany([cases, size]: Fraction, [otherCases, otherSize]: Fraction): number {
  const all = cases + otherCases;
  let chance = 0;
  for (let held = cases; held <= Math.min(all, size); held++) {
    chance += Math.exp(logChoose(size, held) + logChoose(otherSize, all - held) - logChoose(size + otherSize, all));
  }
  return chance;
}
