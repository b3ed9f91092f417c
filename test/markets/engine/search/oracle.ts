import type { NeedValues, SearchInput, Segment, Vector } from "../../../../lib/markets/engine/search/types.ts";

/* The definitions, written out as plainly as possible and sharing no code with the engine. */

export function vectorOf(needs: readonly NeedValues[], item: number): Vector {
  return needs.map((need) => {
    if (need.kind === "graded") return need.values[item];
    if (need.kind === "binary") return Array.from(need.holders).includes(item) ? (need.weight ?? 1) : 0;
    return [...new Set(Array.from(need.sets[item]))].sort((a, b) => a - b);
  });
}

export function overlapOf(needs: readonly NeedValues[], segments: readonly Segment[], a: Vector, b: Vector): number {
  const covered = needs.map((need, index) => {
    if (need.kind !== "pairwise") return Math.min(a[index] as number, b[index] as number);
    const ofB = new Set(b[index] as number[]);
    const both = [...new Set(a[index] as number[])].filter((value) => ofB.has(value));
    return need.weight * (both.length / need.valueCount);
  });
  let served = 0;
  let total = 0;
  for (const segment of segments) {
    served += segment.needs.reduce((product, need) => product * covered[need], segment.share);
    total += segment.share;
  }
  return total === 0 ? 0 : served / total;
}

export function rank({ candidates, overlap, reach, targetReach, idRanks, by, k }) {
  const other = by === "overlap" ? "headToHead" : "overlap";
  return candidates
    .map((item) => ({ item, overlap: overlap(item), reach: reach(item) }))
    .filter((entry) => entry.overlap > 0)
    .map((entry) => ({ ...entry, headToHead: entry.overlap / (targetReach + entry.reach - entry.overlap) }))
    .sort((a, b) => b[by] - a[by] || b[other] - a[other] || idRanks[a.item] - idRanks[b.item])
    .slice(0, k);
}

export function dominanceOf({ itemCount, needs, segments }: SearchInput): (a: number, b: number) => boolean {
  const used = [...new Set(segments.flatMap((segment) => segment.needs))];
  const vectors = Array.from({ length: itemCount }, (_, item) => vectorOf(needs, item));
  const covers = (a, b) =>
    used.every((need) => (Array.isArray(a[need]) ? b[need].every((v) => a[need].includes(v)) : a[need] >= b[need]));
  return (a, b) => covers(vectors[a], vectors[b]) && !covers(vectors[b], vectors[a]);
}

/** Takes off one skyline after another. */
export function layersOf(input: SearchInput): number[] {
  const dominates = dominanceOf(input);
  const layers: number[] = [];
  let left = Array.from({ length: input.itemCount }, (_, item) => item);
  for (let layer = 0; left.length > 0; layer++) {
    for (const item of left) layers[item] = layer;
    left = left.filter((item, _, all) => all.some((other) => dominates(other, item)));
  }
  return layers;
}
