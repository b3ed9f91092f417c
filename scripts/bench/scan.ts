import { openSnapshot } from "../../lib/core/snapshot.ts";
import { INDEX_FORMAT, type IndexHeader } from "../../lib/markets/engine/index-format.ts";
import { openSearchIndex } from "../../lib/markets/engine/search/open.ts";
import type { SearchIndex, StoredNeed } from "../../lib/markets/engine/search/types.ts";

/** What a scan needs of a market's stored index. */
export function searchIndexOf(bytes: Uint8Array): { index: SearchIndex; needs: StoredNeed[] } {
  const { header, sections } = openSnapshot<IndexHeader>(INDEX_FORMAT, bytes);
  if (!header.search) throw new Error("The market has no segments to scan.");
  return { index: openSearchIndex({ header: header.search, sections }), needs: header.search.needs };
}

/**
 * The benchmarks' unit: a brute-force query. For each item, the minima by need go into a Float64Array, and a plain loop
 * multiplies them out over a flat Int32Array of every segment's needs. There is no prefix tree, pruning or allocation,
 * and it is not even charged for picking the best k.
 *
 * The function returned gives every item's overlap with a target, in an array that the next call overwrites.
 */
export function prepareScan(index: SearchIndex, needs: readonly StoredNeed[]): (target: number) => Float64Array {
  const { itemCount, segmentCount } = index;
  const width = needs.length;
  const values = new Float64Array(itemCount * width);
  const pairwise = needs.flatMap((stored, need) =>
    stored.kind === "pairwise" ? [{ need, each: stored.weight / stored.valueCount, sets: [] as number[][] }] : [],
  );
  for (let item = 0; item < itemCount; item++) {
    const vector = index.values(item);
    values.set(
      vector.map((value) => (typeof value === "number" ? value : 0)),
      item * width,
    );
    for (const { need, sets } of pairwise) sets.push(vector[need] as number[]);
  }
  const segments = Array.from({ length: segmentCount }, (_, segment) => index.segment(segment));
  const flatNeeds = Int32Array.from(segments.flatMap((segment) => segment.needs));
  const starts = new Int32Array(segmentCount + 1);
  segments.forEach((segment, at) => {
    starts[at + 1] = starts[at] + segment.needs.length;
  });
  const shares = Float64Array.from(segments, (segment) => segment.share);
  const minima = new Float64Array(width);
  const overlaps = new Float64Array(itemCount);

  function overlapOf(target: number, item: number): number {
    for (let need = 0; need < width; need++) {
      minima[need] = Math.min(values[target * width + need], values[item * width + need]);
    }
    for (let at = 0; at < pairwise.length; at++) {
      const { need, each, sets } = pairwise[at];
      for (const value of sets[item]) if (sets[target].includes(value)) minima[need] += each;
    }
    let overlap = 0;
    for (let segment = 0; segment < segmentCount; segment++) {
      let covered = shares[segment];
      for (let at = starts[segment], end = starts[segment + 1]; at < end; at++) covered *= minima[flatNeeds[at]];
      overlap += covered;
    }
    return overlap;
  }

  return (target) => {
    for (let item = 0; item < itemCount; item++) overlaps[item] = overlapOf(target, item);
    return overlaps;
  };
}
