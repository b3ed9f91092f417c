import { openSync, readSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { LRUCache } from "lru-cache";
import { CorruptDataError } from "../../core/errors.ts";

interface TensorEntry {
  /** `Q8` is ours: each row is its scale as a float, and then a byte for each value. */
  dtype: "F32" | "Q8" | "I64";
  shape: number[];
  data_offsets: [start: number, end: number];
}

const LENGTH_BYTES = 8;
const WORD_TABLE = "embeddings.word_embeddings.weight";

/**
 * The pretrained model's tensors, read from a safetensors file as they are needed, so that processes share the word
 * table through the page cache. Matrices are always rounded to 8 bits, which makes the published file and the packed
 * one that fits a Lambda function give the same numbers.
 */
export class Weights {
  readonly #path: string;
  readonly #file: number;
  readonly #tensors: Record<string, TensorEntry>;
  readonly #dataStart: number;
  readonly #recent = new LRUCache<number, Float32Array>({ max: 8000 });

  constructor(path: string) {
    this.#path = path;
    this.#file = openSync(path, "r");
    const length = Number(this.#read(0, LENGTH_BYTES).readBigUInt64LE());
    const { __metadata__, ...tensors } = JSON.parse(this.#read(LENGTH_BYTES, length).toString());
    this.#tensors = tensors;
    this.#dataStart = LENGTH_BYTES + length;
  }

  shapeOf(name: string): number[] {
    return this.#tensors[name].shape;
  }

  tensor(name: string): Float32Array {
    const {
      shape,
      data_offsets: [start, end],
    } = this.#tensors[name];
    if (shape.length === 1) return new Float32Array(this.#read(this.#dataStart + start, end - start).buffer);
    return widened(this.#roundedRows(name, 0, shape[0]), shape[1]);
  }

  /** The rows of the word table for some tokens. */
  wordRows(ids: readonly number[]): Float32Array {
    const width = this.shapeOf(WORD_TABLE)[1];
    const rows = new Float32Array(ids.length * width);
    for (const [at, id] of ids.entries()) {
      const row = this.#recent.get(id) ?? widened(this.#roundedRows(WORD_TABLE, id, 1), width);
      this.#recent.set(id, row);
      rows.set(row, at * width);
    }
    return rows;
  }

  /** Writes the tensors with their matrices at 8 bits, in a quarter of the size. */
  async pack(path: string): Promise<void> {
    const entries: Record<string, TensorEntry> = {};
    const blocks: Uint8Array[] = [];
    let offset = 0;
    for (const [name, { dtype, shape }] of Object.entries(this.#tensors)) {
      if (dtype === "I64") continue;
      const isMatrix = shape.length === 2;
      const block = isMatrix ? this.#roundedRows(name, 0, shape[0]) : new Uint8Array(this.tensor(name).buffer);
      entries[name] = { dtype: isMatrix ? "Q8" : "F32", shape, data_offsets: [offset, offset + block.length] };
      blocks.push(block);
      offset += block.length;
    }
    const header = Buffer.from(JSON.stringify(entries));
    await writeFile(path, [new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer), header, ...blocks]);
  }

  #roundedRows(name: string, first: number, count: number): Buffer {
    const { dtype, shape, data_offsets } = this.#tensors[name];
    const rowBytes = dtype === "Q8" ? 4 + shape[1] : 4 * shape[1];
    const bytes = this.#read(this.#dataStart + data_offsets[0] + first * rowBytes, count * rowBytes);
    return dtype === "Q8" ? bytes : rounded(new Float32Array(bytes.buffer), shape[1]);
  }

  #read(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length);
    if (readSync(this.#file, bytes, 0, length, position) < length)
      throw new CorruptDataError(`${this.#path} is cut short.`);
    return bytes;
  }
}

function rounded(values: Float32Array, width: number): Buffer {
  const bytes = Buffer.allocUnsafe((values.length / width) * (4 + width));
  for (let first = 0, at = 0; first < values.length; first += width) {
    let largest = 1e-12;
    for (let column = 0; column < width; column++) largest = Math.max(largest, Math.abs(values[first + column]));
    at = bytes.writeFloatLE(largest / 127, at);
    const factor = 127 / largest;
    for (let column = 0; column < width; column++) bytes[at++] = (values[first + column] * factor + 128.5) | 0;
  }
  return bytes;
}

function widened(bytes: Buffer, width: number): Float32Array {
  const values = new Float32Array((bytes.length / (4 + width)) * width);
  for (let first = 0, at = 0; first < values.length; first += width) {
    const scale = bytes.readFloatLE(at);
    at += 4;
    for (let column = 0; column < width; column++) values[first + column] = (bytes[at++] - 128) * scale;
  }
  return values;
}
