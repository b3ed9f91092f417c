import type { ItemTable, PreparedItem } from "../items.ts";

const STEPS = 255;
const REACH_BYTES = 4;
const VECTOR_BYTES = 16;
/** Keeps a reach from being rounded up on its way to single precision. */
const ROUNDED_DOWN = 1 - 2 ** -23;

/** Where a need is in a rough row: its value is at most `((word >>> shift) & mask)² × scale`. */
export interface Field {
  word: number;
  shift: number;
  mask: number;
  scale: number;
}

/** By its square root, a small value keeps more of its precision. */
const toByte = (value: number): number => Math.ceil(Math.sqrt(value) * STEPS);

/**
 * A small copy of the items, for the kernels: reach | a bit for each binary need | a byte for each other need, rounded
 * up. A row is worked out when it is first wanted, so it adds nothing to the stored index or to the time to open it.
 */
export class RoughRows {
  readonly rowBytes: number;
  private readonly table: ItemTable;
  private readonly reaches: Float64Array;
  private readonly firstGraded: number;
  private readonly firstPairwise: number;
  private readonly bytes: Uint8Array;
  private readonly words: Int32Array;
  private readonly floats: Float32Array;
  private readonly shared: Float64Array;

  static rowBytes({ bitWords, graded, pairwise }: ItemTable): number {
    return Math.ceil((REACH_BYTES + bitWords * 4 + graded.length + pairwise.length) / VECTOR_BYTES) * VECTOR_BYTES;
  }

  /** `bytes` is zeroed memory for every row. */
  constructor(table: ItemTable, reaches: Float64Array, bytes: Uint8Array) {
    this.table = table;
    this.reaches = reaches;
    this.rowBytes = RoughRows.rowBytes(table);
    this.firstGraded = REACH_BYTES + table.bitWords * 4;
    this.firstPairwise = this.firstGraded + table.graded.length;
    this.bytes = bytes;
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    this.floats = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    this.shared = new Float64Array(table.needs.length);
  }

  field(need: number): Field {
    const slot = this.table.slots[need];
    const stored = this.table.needs[need];
    if (stored.kind === "binary") return { word: 1 + (slot >> 5), shift: slot & 31, mask: 1, scale: stored.weight };
    const byte = (stored.kind === "graded" ? this.firstGraded : this.firstPairwise) + slot;
    return { word: byte >> 2, shift: (byte & 3) * 8, mask: STEPS, scale: 1 / STEPS ** 2 };
  }

  /** Makes the first `count` of some rows ready. A pairwise need's byte stands for what is shared with the target. */
  prepare(rows: Uint32Array, count: number, target: PreparedItem): void {
    const { words, bytes, table, shared, rowBytes } = this;
    const { pairwise } = table;
    // The reach is negated, so a row that was never filled lacks the sign bit.
    for (let at = 0; at < count; at++) if (words[rows[at] * (rowBytes >> 2)] >= 0) this.fill(rows[at]);
    for (let at = 0; at < count && pairwise.length > 0; at++) {
      table.writeShared(target, rows[at], shared, 0, 1);
      const start = rows[at] * rowBytes + this.firstPairwise;
      for (let slot = 0; slot < pairwise.length; slot++) bytes[start + slot] = toByte(shared[pairwise[slot]]);
    }
  }

  private fill(row: number): void {
    const { bytes, words, table } = this;
    const { graded, bits } = table.arrays;
    const start = row * this.rowBytes;
    const width = table.graded.length;
    this.floats[start >> 2] = -this.reaches[row] * ROUNDED_DOWN;
    for (let word = 0; word < table.bitWords; word++)
      words[(start >> 2) + 1 + word] = bits[row * table.bitWords + word];
    for (let slot = 0; slot < width; slot++)
      bytes[start + this.firstGraded + slot] = toByte(graded[row * width + slot]);
  }
}
