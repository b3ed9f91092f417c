import { TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { stored, UNIT, VectorTable } from "../encoding/stored-vectors.ts";

/*
 * In a market of apps, every other remark says "app", and so lies near every other. Whitening shrinks the directions in
 * which a market's remarks vary most, as inverse document frequency does for common words.
 */

/** Added to the variance in every direction, as a multiple of the mean variance, so that noise is not blown up. */
const SHRINKAGE = 1;
/** With fewer vectors than this, those that are missing are taken to point every way alike. */
const ENOUGH = 600;

export interface Whitening {
  apply(vector: Int8Array): Int8Array;
  /** From 0 for no evidence, which changes no vector, to 1. */
  strength: number;
}

/** The lower triangle of Cholesky's factor of the vectors' second moments, row by row. */
function factorOf(sample: readonly Int8Array[], strength: number): Float64Array {
  const size = TOKEN_DIMENSIONS;
  const matrix = new Float64Array(size * size);
  for (const vector of sample) {
    for (let row = 0; row < size; row++)
      for (let column = 0; column <= row; column++) matrix[row * size + column] += vector[row] * vector[column];
  }
  const scale = UNIT ** 2 * Math.max(sample.length, ENOUGH);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = matrix[row * size + column] / scale + (row === column ? (SHRINKAGE + 1 - strength) / size : 0);
      for (let at = 0; at < column; at++) rest -= matrix[row * size + at] * matrix[column * size + at];
      matrix[row * size + column] = row === column ? Math.sqrt(rest) : rest / matrix[column * size + column];
    }
  }
  return matrix;
}

/** The inverse of a lower triangle, row by row. */
function inverseOf(factor: Float64Array): Float32Array[] {
  const rows: Float32Array[] = [];
  for (let row = 0, first = 0; row < TOKEN_DIMENSIONS; row++, first += TOKEN_DIMENSIONS) {
    rows[row] = new Float32Array(TOKEN_DIMENSIONS).map((_, column) => {
      let rest = Number(row === column);
      for (let at = 0; at < row; at++) rest -= factor[first + at] * rows[at][column];
      return rest / factor[first + row];
    });
  }
  return rows;
}

export function whiteningOf(sample: readonly Int8Array[]): Whitening {
  const strength = Math.min(1, sample.length / ENOUGH);
  const rows = inverseOf(factorOf(sample, strength));
  const [table, lengths] = [new VectorTable(rows.map(stored)), rows.map((row) => Math.hypot(...row))];
  const whitened = new Float32Array(TOKEN_DIMENSIONS);
  return {
    strength,
    apply(vector) {
      const cosines = table.cosines(vector);
      for (let at = 0; at < TOKEN_DIMENSIONS; at++) whitened[at] = lengths[at] * cosines[at];
      return stored(whitened);
    },
  };
}
