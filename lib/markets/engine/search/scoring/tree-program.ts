import { type SegmentArrays, sharesByNode } from "./prefix-tree.ts";

/** A row holds one number for each of the items that a kernel takes at once. */
export const ROW_BYTES = 64;
export const NODE_BYTES = 16;

/** The addresses of the nodes, of the first need's row, and of the row for the products at the root. */
interface Addresses {
  nodes: number;
  values: number;
  products: number;
}

/** The prefix tree as the kernels walk it: the nodes with a share, or with one below them. A focus leaves few. */
export class TreeProgram {
  private readonly segments: SegmentArrays;
  private readonly shares: Float64Array;
  private readonly kept: number[] = [];
  private readonly tierStarts: number[];

  constructor(segments: SegmentArrays) {
    const { kept } = this;
    const depths = segments.nodeDepths;
    this.segments = segments;
    this.shares = sharesByNode(segments);
    for (let node = depths.length - 1, depthOfNext = 0; node >= 0; node--) {
      if (this.shares[node] === 0 && depths[node] >= depthOfNext) continue;
      kept.push(node);
      depthOfNext = depths[node];
    }
    kept.reverse();
    this.tierStarts = Array.from(segments.tierStarts, (start) => kept.findLastIndex((node) => node < start) + 1);
  }

  get nodeCount(): number {
    return this.kept.length;
  }

  /** In nodes. */
  get largestTier(): number {
    return Math.max(0, ...this.tierStarts.slice(1).map((end, tier) => end - this.tierStarts[tier]));
  }

  /** Writes the nodes as assembly/prefix-tree.ts describes, and returns the address of each tier and of the end. */
  write(
    memory: ArrayBuffer,
    { nodes, values, products }: Addresses,
    writeShare: (address: number, share: number) => void,
  ): number[] {
    const { nodeNeeds, nodeDepths } = this.segments;
    const words = new Uint32Array(memory, nodes);
    this.kept.forEach((node, at) => {
      words[at * 4] = values + nodeNeeds[node] * ROW_BYTES;
      words[at * 4 + 1] = products + nodeDepths[node] * ROW_BYTES;
      writeShare(nodes + at * NODE_BYTES + 8, this.shares[node]);
    });
    return this.tierStarts.map((start) => nodes + start * NODE_BYTES);
  }
}
