import { ItemTable, sortedSet } from "./items.ts";
import type { NeedValues, StoredNeed } from "./types.ts";

function describe(need: NeedValues): StoredNeed {
  if (need.kind === "graded") return { kind: "graded" };
  if (need.kind === "binary") return { kind: "binary", weight: need.weight ?? 1 };
  return { kind: "pairwise", weight: need.weight, valueCount: need.valueCount };
}

/** Turns columns into rows, in the order of the input. */
export function packItems(itemCount: number, needs: readonly NeedValues[]): ItemTable {
  const columns = needs.filter((need) => need.kind === "graded").map((need) => need.values);
  const graded = new Float64Array(itemCount * columns.length);
  for (let item = 0, cell = 0; item < itemCount; item++) {
    for (let slot = 0; slot < columns.length; slot++) {
      const value = columns[slot][item];
      if (!(value >= 0 && value <= 1)) throw new RangeError(`Item ${item} has the value ${value}, outside 0 to 1.`);
      graded[cell++] = value;
    }
  }

  const binary = needs.filter((need) => need.kind === "binary");
  const words = Math.ceil(binary.length / 32);
  const bits = new Uint32Array(itemCount * words);
  binary.forEach(({ holders }, slot) => {
    for (let index = 0; index < holders.length; index++) bits[holders[index] * words + (slot >> 5)] |= 1 << slot;
  });

  const pairwise = needs.filter((need) => need.kind === "pairwise");
  const setStarts = new Uint32Array(itemCount * pairwise.length + 1);
  const members: number[] = [];
  for (let item = 0, cell = 1; item < itemCount; item++) {
    for (const { sets } of pairwise) {
      for (const member of sortedSet(sets[item])) members.push(member);
      setStarts[cell++] = members.length;
    }
  }
  return new ItemTable(needs.map(describe), { graded, bits, setStarts, setMembers: Uint32Array.from(members) });
}

function copyRows<Cells extends Float64Array | Uint32Array>(from: Cells, to: Cells, order: Uint32Array): Cells {
  const width = from.length / order.length;
  for (let row = 0, cell = 0; row < order.length; row++) {
    for (let source = order[row] * width, end = source + width; source < end; source++) to[cell++] = from[source];
  }
  return to;
}

/** A table whose row r is row `order[r]` of the given one. */
export function reorderItems(table: ItemTable, order: Uint32Array): ItemTable {
  const { graded, bits } = table.arrays;
  const setStarts = new Uint32Array(table.arrays.setStarts.length);
  const setMembers = new Uint32Array(table.arrays.setMembers.length);
  for (let row = 0, cell = 0; row < order.length; row++) {
    for (let slot = 0; slot < table.pairwise.length; slot++, cell++) {
      const set = table.set(order[row], slot);
      setMembers.set(set, setStarts[cell]);
      setStarts[cell + 1] = setStarts[cell] + set.length;
    }
  }
  return new ItemTable(table.needs, {
    graded: copyRows(graded, new Float64Array(graded.length), order),
    bits: copyRows(bits, new Uint32Array(bits.length), order),
    setStarts,
    setMembers,
  });
}
