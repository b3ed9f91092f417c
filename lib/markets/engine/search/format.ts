import type { Sections } from "../../../core/snapshot.ts";
import type { SketchArrays } from "./build/sketch.ts";
import type { ItemArrays } from "./items.ts";
import type { SegmentArrays } from "./scoring/prefix-tree.ts";

/** Rows hold the skyline first and then all other items, each part in order of falling reach. */
type RowArrays = {
  /** By row: the item's number in the input, its place by id, its reach and its layer. */
  items: Uint32Array;
  idRanks: Uint32Array;
  reaches: Float64Array;
  layers: Uint32Array;
  /** By item. */
  rows: Uint32Array;
  /** The rows linked under row r are `children` from `childStarts[r]` up to `childStarts[r + 1]`. */
  childStarts: Uint32Array;
  children: Uint32Array;
};

/**
 * The stored reaches come from the scorer, to the last bit, and the search relies on that. A change to its order of
 * operations is a change of format.
 */
export type IndexArrays = ItemArrays & SegmentArrays & SketchArrays & RowArrays;

const PREFIX = "search.";

export function toSections(arrays: IndexArrays): Sections {
  return Object.fromEntries(Object.entries(arrays).map(([name, array]) => [PREFIX + name, array]));
}

export function fromSections(sections: Sections): IndexArrays {
  const own = Object.entries(sections).filter(([name]) => name.startsWith(PREFIX));
  return Object.fromEntries(own.map(([name, array]) => [name.slice(PREFIX.length), array])) as IndexArrays;
}
