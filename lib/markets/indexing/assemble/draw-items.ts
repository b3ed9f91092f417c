import { fingerprint } from "../fingerprint.ts";

/** Items with a count above 0, drawn by id so that the order of the file makes no difference. */
export function drawItems(ids: readonly string[], counts: ArrayLike<number>, most: number): number[] {
  const draws = Int32Array.from(ids, (id, item) => (counts[item] > 0 ? fingerprint(id)[0] : 0));
  const counted = [...ids.keys()].filter((item) => counts[item] > 0);
  return counted.sort((a, b) => draws[a] - draws[b] || (ids[a] < ids[b] ? -1 : 1)).slice(0, most);
}
