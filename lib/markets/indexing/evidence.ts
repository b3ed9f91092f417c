import { crc32 } from "node:zlib";
import { openSnapshot, packSnapshot } from "../../core/snapshot.ts";

/** What an item's reviews say of one opinion feature. */
export interface OpinionEvidence {
  feature: string;
  mentions: number;
  positive: number;
  negative: number;
  /** A few sentences from each side, the clearest first. */
  praise: string[];
  complaints: string[];
}

/** An entry for each of the market's opinion features. */
export type ItemEvidence = OpinionEvidence[];

export type StoredOpinion = [
  mentions: number,
  positive: number,
  negative: number,
  praise: string[],
  complaints: string[],
];

export interface EvidenceShard {
  features: string[];
  /** Only the items of which a review says something. */
  items: [id: string, opinions: StoredOpinion[]][];
}

const EVIDENCE = { kind: "review evidence", version: 1 };

/** Stored shards are found by this number, so it must never change. */
export const evidenceShard = (itemId: string, shardCount: number): number => crc32(itemId) % shardCount;

export const packEvidence = (shard: EvidenceShard): Uint8Array => packSnapshot(EVIDENCE, shard);

export function readEvidence(shard: Uint8Array, itemId: string): ItemEvidence {
  const { features, items } = openSnapshot<EvidenceShard>(EVIDENCE, shard).header;
  const opinions = items.find(([id]) => id === itemId)?.[1];
  return features.map((feature, at) => {
    const [mentions, positive, negative, praise, complaints] = opinions?.[at] ?? [0, 0, 0, [], []];
    return { feature, mentions, positive, negative, praise, complaints };
  });
}
