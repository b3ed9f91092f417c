export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** Scales a vector to length 1, in place. A zero vector stays as it is. */
export function normalised(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let at = 0; at < vector.length; at++) vector[at] /= length;
  return vector;
}

/** The sum of the rows of a matrix that is stored row by row. */
export function sumOfRows(matrix: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let first = 0; first < matrix.length; first += width) {
    for (let column = 0; column < width; column++) sum[column] += matrix[first + column];
  }
  return sum;
}

/** The first of the greatest values. */
export function positionOfMost(values: ArrayLike<number>): number {
  let most = 0;
  for (let at = 1; at < values.length; at++) if (values[at] > values[most]) most = at;
  return most;
}
