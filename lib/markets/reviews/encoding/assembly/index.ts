/** The length of a stored vector, in bytes. */
const DIMENSIONS: usize = 128;

/** Writes to `out` the dot product of the vector at `query` with each of `count` vectors from `rows` on, as doubles over `divisor`. */
export function dots(query: usize, rows: usize, count: usize, divisor: f64, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    let sums = i32x4.splat(0);
    for (let at: usize = 0; at < DIMENSIONS; at += 8) {
      const own = v128.load8x8_s(rows + row * DIMENSIONS + at);
      sums = i32x4.add(sums, i32x4.dot_i16x8_s(v128.load8x8_s(query + at), own));
    }
    sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
    store<f64>(out + 8 * row, <f64>(i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1)) / divisor);
  }
}
