import { JSONParser } from "@streamparser/json";
import { InputError, LimitError } from "../core/errors.ts";
import { countWanted } from "./header.ts";
import type { Grid, Reading, Row } from "./types.ts";

interface Entry {
  number: number;
  record: unknown;
}

export const looksLikeJson = (sample: string): boolean => /^\s*(\{\s*["}]|\[\s*[{\]]|\[\s*\[)/.test(sample);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A number of 16 digits or more may not survive as a double, and is usually an id. */
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

function parseLine(line: string): unknown {
  if (!LONG_NUMBER.test(line)) return JSON.parse(line);
  return JSON.parse(line.replace(STRING_OR_LONG_NUMBER, (token) => (token[0] === '"' ? token : `"${token}"`)));
}

function tooLong({ file, limits }: Reading, row: number): LimitError {
  const reason = `the record is longer than ${limits.rowLength.toLocaleString("en")} characters, the limit`;
  return new LimitError(reason, { file, row });
}

const invalid = (cause: unknown, file: string, row: number) =>
  new InputError(`this is not valid JSON (${(cause as Error).message.slice(0, 200)})`, { file, row }, { cause });

async function* lineEntries(texts: AsyncIterable<string>, reading: Reading): AsyncGenerator<Entry[]> {
  let number = 0;
  let pending = "";
  const entry = (line: string): Entry => {
    number++;
    try {
      return { number, record: line.trim() ? parseLine(line) : {} };
    } catch (cause) {
      throw invalid(cause, reading.file, number);
    }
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

/** The records of a top-level array, or of the arrays in a wrapper such as `{"count": 2, "data": [...]}`. */
async function* documentEntries(texts: AsyncIterable<string>, wrapped: boolean, reading: Reading) {
  const { file, limits } = reading;
  const parser = new JSONParser({ paths: [wrapped ? "$.*.*" : "$.*"], keepStack: false, separator: "" });
  const keepLongNumbers = (text: string) => (/^-?\d{16,}$/.test(text) ? text : Number(text));
  Object.assign((parser as unknown as { tokenizer: object }).tokenizer, { parseNumber: keepLongNumbers });
  const entries: (Entry & { list: unknown })[] = [];
  let list: unknown;
  let number = 0;
  let sinceRecord = 0;
  parser.onValue = ({ value, key, stack }) => {
    sinceRecord = 0;
    if (typeof key !== "number" || (wrapped && !isRecord(value))) return;
    const name = stack.at(-1)?.key;
    if (name !== list) number = 0;
    list = name;
    entries.push({ number: ++number, record: value, list });
  };
  let depth = 0;
  parser.onToken = ({ token }) => {
    // The first four kinds of token are { } [ ].
    if (token > 3) return;
    depth += token % 2 === 0 ? 1 : -1;
    if (depth > limits.jsonDepth + 2) throw tooDeep(reading, number + 1);
  };
  for await (const text of texts) {
    sinceRecord += text.length;
    try {
      parser.write(text);
    } catch (cause) {
      throw cause instanceof InputError ? cause : invalid(cause, file, number + 1);
    }
    yield entries.splice(0);
    if (sinceRecord > limits.rowLength) throw tooLong(reading, number + 1);
  }
  if (depth > 0) throw new InputError("the JSON is cut short", { file, row: number + 1 });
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
  const [first, second] = sample.trim().split(/\n\s*/, 2);
  return first[0] === "{" && first.trimEnd().endsWith("}") && (second !== undefined || !/"\s*:\s*\[\s*\{/.test(first));
}

/** Any record may bring a new key, so this reads on until the wanted columns have been seen, or else to the end. */
async function findColumns(entries: AsyncIterable<Entry[]>, reading: Reading): Promise<string[]> {
  const { file, wanted, limits } = reading;
  const columns = new Set<string>();
  for await (const batch of entries) {
    const known = columns.size;
    for (const entry of batch) {
      eachCell(entry, reading, (column) => columns.add(column));
      if (entry.number > limits.rows) return [...columns];
      if (columns.size > limits.columns) {
        const reason = `it has more than ${limits.columns.toLocaleString("en")} columns, the limit`;
        throw new LimitError(reason, { file, row: entry.number });
      }
    }
    if (columns.size > known && wanted.length > 0 && countWanted([...columns], wanted) === wanted.length) break;
  }
  return [...columns];
}

/** Of a wrapper's lists, the one with the most wanted columns, and then the longest. */
async function chooseList(entries: ReturnType<typeof documentEntries>, reading: Reading): Promise<unknown> {
  const lists = new Map<unknown, { found: number; length: number }>();
  for await (const batch of entries) {
    for (const { list, number, record } of batch) {
      const found = lists.get(list)?.found ?? countWanted(Object.keys(record as object), reading.wanted);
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
  const wrapped = !lines && sample.trimStart()[0] === "{";
  const chosen = wrapped ? await chooseList(documentEntries(text(), true, reading), reading) : undefined;
  async function* entries(): AsyncGenerator<Entry[]> {
    if (lines) return yield* lineEntries(text(), reading);
    for await (const batch of documentEntries(text(), wrapped, reading))
      yield batch.filter(({ list }) => list === chosen);
  }
  const columns = await findColumns(entries(), reading);
  const positions = new Map(columns.map((column, at) => [column, at]));
  const toRow = (entry: Entry): Row => {
    const cells = new Array<string>(columns.length).fill("");
    eachCell(entry, reading, (column, cell) => {
      const at = positions.get(column);
      if (at !== undefined) cells[at] = cell;
    });
    return { number: entry.number, cells };
  };
  return {
    format: lines ? "jsonl" : "json",
    columns,
    decimalMark: ".",
    async *rows() {
      for await (const batch of entries()) yield batch.map(toRow);
    },
  };
}
