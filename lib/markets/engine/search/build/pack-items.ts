import { ItemTable, sortedSet } from "../items.ts";
import type { NeedValues, StoredNeed } from "../types.ts";

/** So many rows stay in the cache while every column is written to them. */
const ROWS_AT_ONCE = 128;
const LARGEST_SMALL_SET = 32;

function describe(need: NeedValues): StoredNeed {
  if (need.kind === "graded") return { kind: "graded" };
  if (need.kind === "binary") return { kind: "binary", weight: need.weight ?? 1 };
  return { kind: "pairwise", weight: need.weight, valueCount: need.valueCount };
}

/** Writes a set in order and without repeats, and returns its end. Most sets are too small for a library sort to pay. */
function appendSorted(set: ArrayLike<number>, out: Uint32Array, start: number): number {
  if (set.length > LARGEST_SMALL_SET) {
    const sorted = sortedSet(set);
    out.set(sorted, start);
    return start + sorted.length;
  }
  let end = start;
  for (let index = 0; index < set.length; index++) {
    let at = end;
    while (at > start && out[at - 1] > set[index]) at--;
    if (at > start && out[at - 1] === set[index]) continue;
    for (let from = end++; from > at; from--) out[from] = out[from - 1];
    out[at] = set[index];
  }
  return end;
}

function copyColumn(
  values: ArrayLike<number>,
  first: number,
  end: number,
  out: Float64Array,
  slot: number,
  width: number,
) {
  for (let item = first; item < end; item++) {
    const value = values[item];
    if (!(value >= 0 && value <= 1)) throw new RangeError(`Item ${item} has the value ${value}, outside 0 to 1.`);
    out[item * width + slot] = value;
  }
}

/** Turns columns into rows, in the order of the input. */
export function packItems(itemCount: number, needs: readonly NeedValues[]): ItemTable {
  const columns = needs.filter((need) => need.kind === "graded").map((need) => need.values);
  const graded = new Float64Array(itemCount * columns.length);
  for (let first = 0; first < itemCount; first += ROWS_AT_ONCE) {
    const end = Math.min(itemCount, first + ROWS_AT_ONCE);
    for (let slot = 0; slot < columns.length; slot++)
      copyColumn(columns[slot], first, end, graded, slot, columns.length);
  }

  const binary = needs.filter((need) => need.kind === "binary");
  const words = Math.ceil(binary.length / 32);
  const bits = new Uint32Array(itemCount * words);
  binary.forEach(({ holders }, slot) => {
    for (let index = 0; index < holders.length; index++) bits[holders[index] * words + (slot >> 5)] |= 1 << slot;
  });

  const pairwise = needs.filter((need) => need.kind === "pairwise");
  const setStarts = new Uint32Array(itemCount * pairwise.length + 1);
  let room = 0;
  for (const { sets } of pairwise) for (let item = 0; item < itemCount; item++) room += sets[item].length;
  const members = new Uint32Array(room);
  let end = 0;
  for (let item = 0, cell = 1; item < itemCount; item++) {
    for (const { sets } of pairwise) {
      end = appendSorted(sets[item], members, end);
      setStarts[cell++] = end;
    }
  }
  return new ItemTable(needs.map(describe), { graded, bits, setStarts, setMembers: members.subarray(0, end) });
}

/** Moves the rows round each cycle of the order, so that the largest array is never held twice. */
function reorderInPlace(cells: Float64Array, width: number, order: Uint32Array): void {
  const moved = new Uint8Array(order.length);
  const spare = new Float64Array(width);
  for (let first = 0; first < order.length; first++) {
    if (moved[first] || order[first] === first) continue;
    for (let slot = 0; slot < width; slot++) spare[slot] = cells[first * width + slot];
    let row = first;
    for (; order[row] !== first; row = order[row]) {
      cells.copyWithin(row * width, order[row] * width, (order[row] + 1) * width);
      moved[row] = 1;
    }
    for (let slot = 0; slot < width; slot++) cells[row * width + slot] = spare[slot];
    moved[row] = 1;
  }
}

/** A table whose row r is row `order[r]` of the given one, which is used up. */
export function reorderItems(table: ItemTable, order: Uint32Array): ItemTable {
  const { bitWords, pairwise, arrays: from } = table;
  const bits = new Uint32Array(from.bits.length);
  const setStarts = new Uint32Array(from.setStarts.length);
  const setMembers = new Uint32Array(from.setMembers.length);
  for (let row = 0, cell = 1, member = 0; row < order.length; row++) {
    for (let word = 0; word < bitWords; word++) bits[row * bitWords + word] = from.bits[order[row] * bitWords + word];
    for (let source = order[row] * pairwise.length, end = source + pairwise.length; source < end; source++) {
      for (let at = from.setStarts[source]; at < from.setStarts[source + 1]; at++)
        setMembers[member++] = from.setMembers[at];
      setStarts[cell++] = member;
    }
  }
  reorderInPlace(from.graded, table.graded.length, order);
  return new ItemTable(table.needs, { graded: from.graded, bits, setStarts, setMembers });
}
