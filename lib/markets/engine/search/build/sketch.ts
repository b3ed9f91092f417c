import type { ItemTable } from "../items.ts";
import { Levels, sampleValues } from "./quantise.ts";

export const STRIPE_ITEMS = 128;
export const STRIPE_BYTES = STRIPE_ITEMS / 2;
export const CODES = 16;
const BINARY_NEEDS_PER_COLUMN = 4;
/** Leaving a need out only loosens the bound, so a wide market keeps the columns most in demand. */
const MOST_COLUMNS = 96;

/** A coarse copy of the items: for each column, a code of four bits that puts a ceiling on one need or a few. */
export type SketchArrays = {
  /** Column after column, laid out as assembly/sift.ts describes. */
  codes: Uint8Array;
  sketchedNeeds: Uint32Array;
  /** For each sketched need, its column, and its highest value under each code. */
  sketchColumns: Uint32Array;
  ceilings: Float64Array;
};

interface CodeColumn {
  needs: number[];
  ceilings: Float64Array[];
  /** Writes the codes of `out.length` rows from `first` on. */
  writeCodes(first: number, out: Uint8Array): void;
}

function levelColumn(table: ItemTable, itemCount: number, need: number): CodeColumn {
  const levels = new Levels(sampleValues(table, itemCount, need), CODES);
  const { graded } = table.arrays;
  const width = table.graded.length;
  const writeCodes: CodeColumn["writeCodes"] =
    table.needs[need].kind === "graded"
      ? (first, out) => {
          for (let at = 0, cell = first * width + table.slots[need]; at < out.length; at++, cell += width) {
            out[at] = levels.of(graded[cell]);
          }
        }
      : (first, out) => {
          for (let at = 0; at < out.length; at++) out[at] = levels.of(table.value(first + at, need));
        };
  return { needs: [need], ceilings: [levels.ceilings], writeCodes };
}

function bitColumn(table: ItemTable, needs: number[]): CodeColumn {
  const slots = needs.map((need) => table.slots[need]);
  return {
    needs,
    ceilings: needs.map((_, bit) => Float64Array.from({ length: CODES }, (_, code) => (code >> bit) & 1)),
    writeCodes(first, out) {
      slots.forEach((slot, bit) => {
        for (let at = 0; at < out.length; at++) out[at] |= table.bit(first + at, slot) << bit;
      });
    },
  };
}

export function buildSketch(table: ItemTable, itemCount: number, demand: Float64Array): SketchArrays {
  const inDemand = (needs: number[]): number[] =>
    needs.filter((need) => demand[need] > 0).sort((a, b) => demand[b] - demand[a]);
  const all = inDemand([...table.graded, ...table.pairwise]).map((need) => levelColumn(table, itemCount, need));
  const binary = inDemand(table.binary);
  while (binary.length > 0) all.push(bitColumn(table, binary.splice(0, BINARY_NEEDS_PER_COLUMN)));
  const columns = all.sort((a, b) => demand[b.needs[0]] - demand[a.needs[0]]).slice(0, MOST_COLUMNS);

  const stripes = Math.ceil(itemCount / STRIPE_ITEMS);
  const codes = new Uint8Array(columns.length * stripes * STRIPE_BYTES);
  const unpacked = new Uint8Array(STRIPE_ITEMS);
  for (let stripe = 0; stripe < stripes; stripe++) {
    const first = stripe * STRIPE_ITEMS;
    const present = unpacked.subarray(0, itemCount - first);
    columns.forEach(({ writeCodes }, column) => {
      const start = (column * stripes + stripe) * STRIPE_BYTES;
      unpacked.fill(0);
      writeCodes(first, present);
      for (let at = 0; at < STRIPE_BYTES; at++) codes[start + at] = unpacked[at] | (unpacked[STRIPE_BYTES + at] << 4);
    });
  }
  return {
    codes,
    sketchedNeeds: Uint32Array.from(columns.flatMap(({ needs }) => needs)),
    sketchColumns: Uint32Array.from(columns.flatMap(({ needs }, column) => needs.map(() => column))),
    ceilings: Float64Array.from(columns.flatMap(({ ceilings }) => ceilings.flatMap((levels) => [...levels]))),
  };
}
