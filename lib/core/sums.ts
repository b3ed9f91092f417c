export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

/** NaN for no values. */
export const mean = (values: ArrayLike<number>): number => sum(values) / values.length;
