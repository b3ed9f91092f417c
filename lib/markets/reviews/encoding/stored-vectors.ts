import { TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { positionOfMost } from "../../../core/vectors.ts";
import { KERNELS_BASE64 } from "./kernels.generated.ts";

/** A stored vector is a unit vector times this, rounded. */
export const UNIT = 127;

/** Vectors share buffers, since making a buffer takes longer than filling a vector. */
const SLAB_BYTES = 64 * TOKEN_DIMENSIONS;
let [slab, used] = [new ArrayBuffer(0), SLAB_BYTES];

export function blankVector(): Int8Array {
  if (used === SLAB_BYTES) [slab, used] = [new ArrayBuffer(SLAB_BYTES), 0];
  used += TOKEN_DIMENSIONS;
  return new Int8Array(slab, used - TOKEN_DIMENSIONS, TOKEN_DIMENSIONS);
}

export function stored(vector: Float32Array): Int8Array {
  let squares = 0;
  for (let at = 0; at < TOKEN_DIMENSIONS; at++) squares += vector[at] * vector[at];
  const [result, scale] = [blankVector(), UNIT / (Math.sqrt(squares) || 1)];
  // Truncating a positive number rounds it without a branch.
  for (let at = 0; at < TOKEN_DIMENSIONS; at++) result[at] = ((vector[at] * scale + 128.5) | 0) - 128;
  return result;
}

const sum = new Float32Array(TOKEN_DIMENSIONS);

/** The mean direction of some stored vectors. */
export function centroidOf(vectors: readonly Int8Array[], weights?: readonly number[]): Int8Array {
  sum.fill(0);
  for (const [row, vector] of vectors.entries()) {
    const weight = weights?.[row] ?? 1;
    for (let at = 0; at < TOKEN_DIMENSIONS; at++) sum[at] += weight * vector[at];
  }
  return stored(sum);
}

export function cosine(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < TOKEN_DIMENSIONS; at += 4) {
    sum = (sum + a[at] * b[at] + a[at + 1] * b[at + 1] + a[at + 2] * b[at + 2] + a[at + 3] * b[at + 3]) | 0;
  }
  return sum / UNIT ** 2;
}

const PAGE_BYTES = 2 ** 16;
const memory = new WebAssembly.Memory({ initial: 1 });
const { dots } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(KERNELS_BASE64, "base64")), {
  env: { memory },
}).exports as { dots(query: number, rows: number, count: number, divisor: number, out: number): void };
let [bytes, results] = [new Int8Array(memory.buffer), new Float64Array(memory.buffer)];
/** The table whose vectors the kernel's memory holds. */
let loaded: VectorTable | undefined;

/** Stored vectors that others are compared with, all at once and by vector instructions. */
export class VectorTable {
  readonly #count: number;
  readonly #rows: Int8Array;

  constructor(vectors: readonly Int8Array[]) {
    this.#count = vectors.length;
    this.#rows = new Int8Array(vectors.length * TOKEN_DIMENSIONS);
    for (const [at, vector] of vectors.entries()) this.#rows.set(vector, at * TOKEN_DIMENSIONS);
  }

  /** The cosines with the first `count` vectors. The next call on any table writes over them. */
  cosines(vector: Int8Array, count = this.#count): Float64Array {
    const query = 8 * this.#count;
    if (loaded !== this) {
      const missing = query + TOKEN_DIMENSIONS + this.#rows.length - bytes.length;
      if (missing > 0) {
        memory.grow(Math.ceil(missing / PAGE_BYTES));
        [bytes, results] = [new Int8Array(memory.buffer), new Float64Array(memory.buffer)];
      }
      bytes.set(this.#rows, query + TOKEN_DIMENSIONS);
      loaded = this;
    }
    bytes.set(vector, query);
    dots(query, query + TOKEN_DIMENSIONS, count, UNIT ** 2, 0);
    return results.subarray(0, count);
  }

  /** The position of the nearest vector, with its cosine. In an empty table it is -1. */
  nearest(vector: Int8Array): { at: number; nearness: number } {
    const cosines = this.cosines(vector);
    const at = cosines.length > 0 ? positionOfMost(cosines) : -1;
    return { at, nearness: cosines[at] ?? -2 };
  }
}
