import { type FileMetaData, parquetMetadata, parquetScan, parquetSchema, type RowGroup } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError, LimitError } from "../../../core/errors.ts";
import { whole } from "../../../core/wording.ts";
import { BATCH_CELLS, formatBytes, tooManyColumns, tooManyRows } from "../limits.ts";
import type { Grid, Reading, Row } from "../types.ts";
import { checkExpansion } from "./bytes.ts";
import { converterFor } from "./parquet-types.ts";
import { cellOf, type Entry, isRecord, recordGrids } from "./records.ts";

type Bytes = () => AsyncIterable<Buffer>;

/** The footer's length, and the format's signature. */
const TRAILER_BYTES = 8;

function damaged(cause: unknown, file: string): InputError {
  if (cause instanceof InputError) return cause;
  const reason = `the Parquet file is damaged, cut short or encrypted (${(cause as Error).message.slice(0, 100)})`;
  return new InputError(reason, { file }, { cause });
}

/** A source cannot seek, so the footer costs one pass, which keeps only the file's end. */
async function readFooter(bytes: Bytes, reading: Reading): Promise<FileMetaData> {
  const { file, limits } = reading;
  const tail: Buffer[] = [];
  let [size, held] = [0, 0];
  for await (const chunk of bytes()) {
    tail.push(chunk);
    size += chunk.length;
    held += chunk.length;
    while (held - tail[0].length >= limits.parquetFooterBytes + TRAILER_BYTES) held -= (tail.shift() as Buffer).length;
  }
  const end = Buffer.concat(tail);
  try {
    const isWhole = end.toString("latin1", end.length - 4) === "PAR1";
    if (isWhole && end.readUInt32LE(end.length - TRAILER_BYTES) > limits.parquetFooterBytes) {
      throw new LimitError(`its footer is larger than ${formatBytes(limits.parquetFooterBytes)}, the limit`, { file });
    }
    const metadata = parquetMetadata(end);
    checkSizes(metadata, size, reading);
    return metadata;
  } catch (cause) {
    throw damaged(cause, file);
  }
}

/** Where a row group lies in the file, and what it unpacks to. */
function measure({ columns }: RowGroup): { start: number; end: number; unpacked: number; values: number } {
  const sum = { start: Infinity, end: 0, unpacked: 0, values: 0 };
  for (const { meta_data: chunk } of columns) {
    if (!chunk) throw new Error("a column is not described");
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    sum.start = Math.min(sum.start, start);
    sum.end = Math.max(sum.end, start + Number(chunk.total_compressed_size));
    sum.unpacked += Number(chunk.total_uncompressed_size);
    sum.values += Number(chunk.num_values);
  }
  return sum;
}

function checkSizes({ row_groups: groups, num_rows: rows }: FileMetaData, size: number, reading: Reading): void {
  const { file, limits } = reading;
  if (rows > limits.rows) throw tooManyRows(reading);
  let total = 0;
  for (const group of groups) {
    if (group.columns.length > limits.columns) throw tooManyColumns(reading);
    const { start, end, unpacked, values } = measure(group);
    total += unpacked;
    checkExpansion(size, total, reading);
    if (Math.max(unpacked, end - start) > limits.rowGroupBytes || values > limits.rowGroupValues) {
      const most = `${formatBytes(limits.rowGroupBytes)} or ${whole(limits.rowGroupValues)} values`;
      throw new LimitError(`a row group holds more than ${most}, the limit. Write it with smaller ones.`, { file });
    }
  }
}

/** A value as JSON would have it, with all the digits of a long id and none of the noise of a 32-bit float. */
function plain(value: unknown): unknown {
  if (typeof value === "number") return Number.isInteger(value) || Math.fround(value) !== value ? value : short(value);
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return value.toJSON()?.replace("T00:00:00.000Z", "");
  if (value instanceof Uint8Array) return null;
  if (!isRecord(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], plain);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plain(inner)]));
}

function short(float: number): number {
  const rounded = Number(float.toPrecision(7));
  return Math.fround(rounded) === float ? rounded : float;
}

async function readGroup(packed: Uint8Array, group: RowGroup, metadata: FileMetaData): Promise<ArrayLike<unknown>[]> {
  const { start, end } = measure(group);
  const { children } = parquetSchema(metadata);
  const converters = new Map(children.map(({ element }) => [element, converterFor(element)]));
  // Without its annotation, a column comes as it is stored. A nested interval then comes as bytes, and is left out.
  const schema = metadata.schema.map((element) =>
    converters.get(element) || element.converted_type === "INTERVAL"
      ? { ...element, converted_type: undefined, logical_type: undefined }
      : element,
  );
  const scan = await parquetScan({
    file: { byteLength: end, slice: (from, to = end) => packed.slice(from - start, to - start).buffer },
    metadata: { ...metadata, schema, row_groups: [group], num_rows: group.num_rows },
    compressors,
    useOffsetIndex: false,
  });
  const columns: ArrayLike<unknown>[] = [];
  for (const [{ name: column }, convert] of converters) {
    const values = await scan.readColumn({ column, rowStart: 0, rowEnd: Number(group.num_rows) });
    columns.push(
      convert
        ? Array.from(values as ArrayLike<unknown>, (value) =>
            (value ?? null) === null ? null : convert(value as never),
          )
        : values,
    );
  }
  return columns;
}

const headings = (metadata: FileMetaData) => parquetSchema(metadata).children.map(({ element }) => element.name);

/** Each row's values, in batches. One row group is in memory at a time. */
async function* readValues(bytes: Bytes, metadata: FileMetaData, file: string): AsyncGenerator<unknown[][]> {
  const stream = bytes()[Symbol.asyncIterator]();
  let chunk: Buffer = Buffer.alloc(0);
  let position = 0;
  async function take({ start, end }: { start: number; end: number }): Promise<Uint8Array> {
    if (start < position) throw damaged(new Error("its row groups are out of order"), file);
    const taken = new Uint8Array(end - start);
    for (;;) {
      const part = chunk.subarray(Math.max(0, start - position), end - position);
      taken.set(part, Math.max(0, position - start));
      if (position + chunk.length >= end) return taken;
      position += chunk.length;
      const next = await stream.next();
      if (next.done) throw damaged(new Error("a row group lies past its end"), file);
      chunk = next.value;
    }
  }
  try {
    for (const group of metadata.row_groups.filter(({ num_rows }) => num_rows > 0)) {
      const columns = await readGroup(await take(measure(group)), group, metadata).catch((cause) => {
        throw damaged(cause, file);
      });
      const size = Math.ceil(BATCH_CELLS / 10 / columns.length);
      for (let first = 0; first < columns[0].length; first += size) {
        const length = Math.min(size, columns[0].length - first);
        yield Array.from({ length }, (_, at) => columns.map((values) => plain(values[first + at])));
      }
    }
  } finally {
    await stream.return?.();
  }
}

export async function parquetGrids(bytes: Bytes, reading: Reading): Promise<Grid[]> {
  const metadata = await readFooter(bytes, reading);
  const columns = headings(metadata);
  async function* numbered<Item>(make: (values: unknown[], number: number) => Item): AsyncGenerator<Item[]> {
    let number = 0;
    for await (const batch of readValues(bytes, metadata, reading.file)) {
      yield batch.map((values) => make(values, ++number));
    }
  }
  // Without nesting, the footer names every column, and the pass that looks for them is spared.
  if (metadata.schema.length === columns.length + 1 && !metadata.schema.some((one) => one.converted_type === "JSON")) {
    const rows = () => numbered((values, number): Row => ({ number, cells: values.map(cellOf) }));
    return [{ format: "parquet", columns, decimalMark: ".", rows }];
  }
  const entry = (values: unknown[], number: number): Entry => ({
    list: "",
    number,
    record: Object.fromEntries(columns.map((column, at) => [column, values[at]])),
  });
  return recordGrids("parquet", () => numbered(entry), reading);
}
