import { seededRandom } from "../../../core/random.ts";

const ROUNDS = 3;

/** In two sums, so that no addition waits for the one before. */
export function dot(a: Float64Array, b: Float64Array): number {
  let even = a.length % 2 === 1 ? a[0] * b[0] : 0;
  let odd = 0;
  for (let at = a.length % 2; at < a.length; at += 2) {
    even += a[at] * b[at];
    odd += a[at + 1] * b[at + 1];
  }
  return even + odd;
}

export function addTo(sum: Float64Array, vector: Float64Array, times: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] += times * vector[at];
}

/** Gram and Schmidt. A vector that the earlier ones span, but for rounding, becomes 0. */
function makeOrthonormal(vectors: Float64Array[]): Float64Array[] {
  for (const [at, vector] of vectors.entries()) {
    const before = Math.sqrt(dot(vector, vector));
    for (const earlier of vectors.slice(0, at)) addTo(vector, earlier, -dot(vector, earlier));
    const length = Math.sqrt(dot(vector, vector));
    vector.set(vector.map((value) => (length > before * 1e-6 ? value / length : 0)));
  }
  return vectors;
}

/**
 * An orthonormal basis that nearly spans the leading right singular vectors of the rows, by subspace iteration.
 * Cosines do not depend on how a basis is turned, so the vectors themselves are never needed.
 */
export function mainDirections(rows: readonly Float64Array[], count: number): Float64Array[] {
  const random = seededRandom(rows.length);
  let directions: Float64Array[] | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    const next = Array.from({ length: count }, () => new Float64Array(rows[0].length));
    for (const row of rows) {
      for (let at = 0; at < count; at++) addTo(next[at], row, directions ? dot(row, directions[at]) : random() - 0.5);
    }
    directions = makeOrthonormal(next);
  }
  return directions as Float64Array[];
}
