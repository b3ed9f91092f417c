import type { Market } from "../market.ts";
import type { Vector } from "../search/types.ts";

/** The part of one item's value for a need that the other matches. */
function matched(own: Vector[number], other: Vector[number]): number {
  if (typeof own === "number") return own > 0 ? Math.min(1, (other as number) / own) : 1;
  const theirs = new Set(other as readonly number[]);
  return own.length > 0 ? own.filter((value) => theirs.has(value)).length / own.length : 1;
}

/**
 * Why some customers are out of the other's reach. Each segment's part is shared among the needs on which the other
 * falls short, by how far it does, so a need on which the item is level or behind gets none of it.
 */
export function leadsOver(
  { index, needs }: Market,
  parts: Float64Array,
  row: number,
  otherRow: number,
): { need: string; share: number }[] {
  const theirs = index.values(otherRow);
  const gaps = index.values(row).map((own, need) => 1 - matched(own, theirs[need]));
  const shares = new Float64Array(needs.length);
  for (const [segment, part] of parts.entries()) {
    if (part <= 0) continue;
    const asked = index.segment(segment).needs;
    const allGaps = asked.reduce((sum, need) => sum + gaps[need], 0);
    if (allGaps > 0) for (const need of asked) shares[need] += (part * gaps[need]) / allGaps;
  }
  return needs
    .map(({ name }, need) => ({ need: name, share: shares[need] }))
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share);
}
