import manifest from "compset/package.json" with { type: "json" };
import { openColumnar, packColumnar } from "./columnar.ts";
import type { StoredFindings } from "./findings.ts";
import type { MinerSetup } from "./mine/parts.ts";
import type { StoredItems } from "./read-reviews/reviewed-items.ts";
import type { StoredSplit } from "./read-reviews/split-reviews.ts";

/** Where the reading of a market's reviews ended. Reviews that are added go on from here, and the old are not read again. */
export interface Checkpoint extends StoredSplit {
  /** How many entries of `reviews.file` were read. */
  entries: number;
  findings: StoredFindings;
  /** Only where the items come from the reviews. */
  items?: StoredItems;
  /** What the parts so far were mined with. */
  setup: MinerSetup;
}

const CHECKPOINT = { kind: "reading checkpoint", version: 1 };

export function packCheckpoint({ arrays, ...plain }: Checkpoint): Uint8Array {
  return packColumnar(CHECKPOINT, { ...plain, release: manifest.version }, { arrays });
}

/** Undefined if another release made it, since that may read a review otherwise. */
export function openCheckpoint(bytes: Uint8Array): Checkpoint | undefined {
  const { release, ...checkpoint } = openColumnar<Checkpoint & { release: string }>(CHECKPOINT, bytes);
  return release === manifest.version && checkpoint.arrays.facts ? checkpoint : undefined;
}

/** New reviews can bring an item with a new category. */
export function minesAlike({ setup: earlier }: Checkpoint, setup: MinerSetup): boolean {
  return JSON.stringify(earlier) === JSON.stringify({ ...setup, files: setup.files.slice(0, earlier.files.length) });
}
