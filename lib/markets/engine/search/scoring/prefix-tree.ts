import type { Segment } from "../types.ts";

/**
 * The segments, and the prefix tree that shares the products of their needs.
 *
 * The segments are cut into tiers by how much a typical item covers of them, and each tier has a tree of its own. The
 * first tiers are small and hold most of the market, so a weak candidate can be dropped before the long tail.
 */
export type SegmentArrays = {
  segmentStarts: Uint32Array;
  segmentNeeds: Uint32Array;
  shares: Float64Array;
  segmentTiers: Uint8Array;
  /** The node at which each segment's path ends. */
  segmentNodes: Uint32Array;
  /** Nodes come parent first. The need after the last stands for a segment without needs, and is always covered. */
  nodeNeeds: Uint32Array;
  nodeDepths: Uint32Array;
  /** The first node of each tier, and the end. */
  tierStarts: Uint32Array;
};

const FIRST_TIER_SEGMENTS = 256;

/** For each need, the total share of the segments that have it. */
export function needDemand(needCount: number, segments: readonly Segment[]): Float64Array {
  const demand = new Float64Array(needCount);
  for (const { needs, share } of segments) for (const need of needs) demand[need] += share;
  return demand;
}

export function sharesByNode({ nodeNeeds, segmentNodes, shares }: SegmentArrays): Float64Array {
  const nodeShares = new Float64Array(nodeNeeds.length);
  for (let segment = 0; segment < shares.length; segment++) nodeShares[segmentNodes[segment]] += shares[segment];
  return nodeShares;
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

export function buildPrefixTree(segments: readonly Segment[], typicalValues: readonly number[]): SegmentArrays {
  const frequency = new Uint32Array(typicalValues.length);
  for (const { needs } of segments) for (const need of needs) frequency[need]++;
  const paths = segments.map(({ needs }) => [...new Set(needs)].sort((a, b) => frequency[b] - frequency[a] || a - b));
  const coverage = paths.map((path, segment) =>
    path.reduce((product, need) => product * typicalValues[need], segments[segment].share),
  );
  const byCoverage = paths.map((_, segment) => segment).sort((a, b) => coverage[b] - coverage[a]);
  const byPath = (a: number, b: number): number => {
    const shared = sharedLength(paths[a], paths[b]);
    return (paths[a][shared] ?? -1) - (paths[b][shared] ?? -1);
  };

  const segmentTiers = new Uint8Array(segments.length);
  const segmentNodes = new Uint32Array(segments.length);
  const nodeNeeds: number[] = [];
  const nodeDepths: number[] = [];
  const tierStarts = [0];
  for (let start = 0, size = FIRST_TIER_SEGMENTS; start < segments.length; start += size, size *= 2) {
    let previous: readonly number[] = [];
    for (const segment of byCoverage.slice(start, start + size).sort(byPath)) {
      const path = paths[segment].length > 0 ? paths[segment] : [typicalValues.length];
      for (let depth = sharedLength(path, previous); depth < path.length; depth++) {
        nodeNeeds.push(path[depth]);
        nodeDepths.push(depth);
      }
      segmentTiers[segment] = tierStarts.length - 1;
      segmentNodes[segment] = nodeNeeds.length - 1;
      previous = path;
    }
    tierStarts.push(nodeNeeds.length);
  }

  const segmentStarts = new Uint32Array(segments.length + 1);
  paths.forEach((path, segment) => {
    segmentStarts[segment + 1] = segmentStarts[segment] + path.length;
  });
  return {
    segmentStarts,
    segmentNeeds: Uint32Array.from(paths.flat()),
    shares: Float64Array.from(segments, ({ share }) => share),
    segmentTiers,
    segmentNodes,
    nodeNeeds: Uint32Array.from(nodeNeeds),
    nodeDepths: Uint32Array.from(nodeDepths),
    tierStarts: Uint32Array.from(tierStarts),
  };
}
