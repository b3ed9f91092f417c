import { InputError, LimitError } from "../../core/errors.ts";
import { whole } from "../../core/wording.ts";
import { countWanted } from "./header.ts";
import { ListSplitter } from "./json-lists.ts";
import { inBatches, tooManyColumns } from "./limits.ts";
import type { Grid, Reading, Row } from "./types.ts";

interface Entry {
  number: number;
  record: unknown;
}

type Listed = Entry & { list: number };

/** A comment, or the fence of a pasted code block. */
const REMARK = /^(?:\/\/|#|```).*$/gm;
const content = (sample: string) => sample.replace(REMARK, "").trim();

export const looksLikeJson = (sample: string): boolean => /^(\{\s*["}]|\[\s*[{[\]])/.test(content(sample));

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A number of 16 digits or more may not survive as a double, and is usually an id. Python writes NaN for "missing". */
const NEEDS_QUOTES = /[:,[]\s*-?(?:\d{16}|NaN|Infinity)/;
const STRING_OR_BARE = /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\d.eE+-])-?(?:\d{16,}(?![\d.eE])|NaN|Infinity)/g;
const quoted = (token: string) => (token[0] === '"' ? token : `"${token}"`);

function parseRecord(json: string, file: string, row: number): unknown {
  try {
    return JSON.parse(NEEDS_QUOTES.test(json) ? json.replace(STRING_OR_BARE, quoted) : json);
  } catch (cause) {
    throw new InputError(
      `this is not valid JSON (${(cause as Error).message.slice(0, 200)})`,
      { file, row },
      { cause },
    );
  }
}

function tooLong({ file, limits }: Reading, row: number): LimitError {
  const reason = `the record is longer than ${whole(limits.rowLength)} characters, the limit`;
  return new LimitError(reason, { file, row });
}

async function* lineEntries(texts: AsyncIterable<string>, reading: Reading): AsyncGenerator<Entry[]> {
  let number = 0;
  let pending = "";
  const entry = (line: string): Entry => {
    number++;
    const isRemark = line[0] !== "{" && !content(line);
    return { number, record: isRemark ? {} : parseRecord(line, reading.file, number) };
  };
  for await (const text of texts) {
    const lines = text.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() as string;
    yield lines.map(entry);
    if (pending.length > reading.limits.rowLength) throw tooLong(reading, number + 1);
  }
  if (pending) yield [entry(pending)];
}

/** Each record of each outermost array, whether that is the document or lies in a wrapper such as `{"data": [...]}`. */
async function* documentEntries(texts: AsyncIterable<string>, reading: Reading): AsyncGenerator<Listed[]> {
  const splitter = new ListSplitter();
  let sinceElement = 0;
  for await (const text of texts) {
    const elements = splitter.write(text);
    sinceElement = elements.length > 0 ? 0 : sinceElement + text.length;
    yield elements.map(({ list, number, json }) => ({
      list,
      number,
      record: json === undefined ? undefined : parseRecord(json, reading.file, number),
    }));
    if (sinceElement > reading.limits.rowLength) throw tooLong(reading, splitter.count);
  }
  if (splitter.isOpen) throw new InputError("the JSON is cut short", { file: reading.file, row: splitter.count });
}

const tooDeep = ({ file, limits }: Reading, row: number) =>
  new LimitError(`the record is nested more than ${limits.jsonDepth} deep, the limit`, { file, row });

/** Calls `visit` with each cell of a record. A nested object gives columns such as `address.city`. */
function eachCell({ record, number }: Entry, reading: Reading, visit: (column: string, cell: string) => void): void {
  if (!isRecord(record)) {
    throw new InputError('each record must be an object, such as {"id": 1}', { file: reading.file, row: number });
  }
  const checkDepth = (value: unknown, depth: number) => {
    if (typeof value !== "object" || value === null) return;
    if (depth > reading.limits.jsonDepth) throw tooDeep(reading, number);
    for (const inner of Object.values(value)) checkDepth(inner, depth + 1);
  };
  const walk = (object: Record<string, unknown>, prefix: string) => {
    for (const key in object) {
      if (prefix.length + key.length > reading.limits.headingLength) {
        const reason = `a key is longer than ${whole(reading.limits.headingLength)} characters, the limit`;
        throw new LimitError(reason, { file: reading.file, row: number });
      }
      const value = object[key];
      if (typeof value !== "object" || value === null) visit(prefix + key, String(value ?? ""));
      else if (isRecord(value)) walk(value, `${prefix}${key}.`);
      else visit(prefix + key, JSON.stringify(value));
    }
  };
  checkDepth(record, 1);
  walk(record, "");
}

function isJsonLines(sample: string): boolean {
  const [first, second] = content(sample).split(/\n\s*/, 2);
  if (first[0] !== "{") return false;
  // One line alone is a record, unless it wraps a list of them.
  return second === undefined ? !/"\s*:\s*\[\s*\{/.test(first) : first.trimEnd().endsWith("}");
}

/** Any record may bring a new key, so this reads on until the wanted columns have been seen, or else to the end. */
async function findColumns(entries: AsyncIterable<Entry[]>, reading: Reading): Promise<string[]> {
  const { limits } = reading;
  const wanted = [...reading.wanted, ...reading.optional];
  const columns = new Set<string>();
  for await (const batch of entries) {
    const known = columns.size;
    for (const entry of batch) {
      eachCell(entry, reading, (column) => columns.add(column));
      if (entry.number > limits.rows) return [...columns];
      if (columns.size > limits.columns) throw tooManyColumns(reading, entry.number);
    }
    if (columns.size > known && wanted.length > 0 && countWanted([...columns], wanted) === wanted.length) break;
  }
  return [...columns];
}

/** Of a wrapper's lists, the one with the most wanted columns, and then the longest. */
async function chooseList(entries: AsyncIterable<Listed[]>, reading: Reading): Promise<number> {
  const lists = new Map<number, { found: number; length: number }>();
  for await (const batch of entries) {
    for (const { list, number, record } of batch) {
      if (!isRecord(record)) continue;
      const found = lists.get(list)?.found ?? countWanted(Object.keys(record), reading.wanted);
      if (found > 0 && found === reading.wanted.length) return list;
      if (lists.size < reading.limits.columns) lists.set(list, { found, length: number });
    }
  }
  const [best] = [...lists].sort(([, a], [, b]) => b.found - a.found || b.length - a.length);
  if (best) return best[0];
  throw new InputError('the JSON holds no list of records, such as [{"id": 1}, {"id": 2}]', { file: reading.file });
}

export async function jsonGrid(text: () => AsyncIterable<string>, sample: string, reading: Reading): Promise<Grid> {
  const lines = isJsonLines(sample);
  const wrapped = !lines && content(sample)[0] === "{";
  const chosen = wrapped ? await chooseList(documentEntries(text(), reading), reading) : undefined;
  async function* entries(): AsyncGenerator<Entry[]> {
    if (lines) return yield* lineEntries(text(), reading);
    for await (const batch of documentEntries(text(), reading)) {
      yield wrapped ? batch.filter(({ list }) => list === chosen) : batch;
    }
  }
  const columns = await findColumns(entries(), reading);
  const positions = new Map(columns.map((column, at) => [column, at]));
  const toRow = (entry: Entry): Row => {
    const cells: string[] = [];
    eachCell(entry, reading, (column, cell) => {
      const at = positions.get(column);
      if (at === undefined) return;
      while (cells.length < at) cells.push("");
      cells[at] = cell;
    });
    return { number: entry.number, cells };
  };
  return {
    format: lines ? "jsonl" : "json",
    columns,
    decimalMark: ".",
    async *rows() {
      for await (const batch of entries()) {
        for (const part of inBatches(batch, columns.length)) yield part.map(toRow);
      }
    },
  };
}
