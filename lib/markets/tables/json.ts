import { InputError, LimitError } from "../../core/errors.ts";
import { whole } from "../../core/wording.ts";
import { ListSplitter } from "./json-lists.ts";
import { type Entry, isRecord, recordGrids } from "./records.ts";
import type { Grid, Reading } from "./types.ts";

/** A comment, or the fence of a pasted code block. */
const REMARK = /^(?:\/\/|#|```).*$/gm;
const content = (sample: string) => sample.replace(REMARK, "").trim();

export const looksLikeJson = (sample: string): boolean => /^(\{\s*["}]|\[\s*[{[\]])/.test(content(sample));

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
  const reason = `the record is longer than ${whole(limits.recordLength)} characters, the limit`;
  return new LimitError(reason, { file, row });
}

async function* lineEntries(texts: AsyncIterable<string>, reading: Reading): AsyncGenerator<Entry[]> {
  let number = 0;
  let pending = "";
  const entry = (line: string): Entry => {
    number++;
    const isRemark = line[0] !== "{" && !content(line);
    return { list: "", number, record: isRemark ? {} : parseRecord(line, reading.file, number) };
  };
  for await (const text of texts) {
    const lines = text.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() as string;
    yield lines.map(entry);
    if (pending.length > reading.limits.recordLength) throw tooLong(reading, number + 1);
  }
  if (pending) yield [entry(pending)];
}

/** pandas writes `{"price": {"0": 80, "1": 95}}` by default, and other programs `{"inn-1": {"price": 80}}`. */
function keyedRecords(document: unknown): unknown[] {
  const entries = isRecord(document) ? Object.entries(document) : [];
  if (entries.length === 0 || !entries.every(([, value]) => isRecord(value))) return [];
  const inner = entries as [string, Record<string, unknown>][];
  const positions = Object.keys(inner[0][1]);
  if (!positions.every((key) => /^\d+$/.test(key))) return inner.map(([key, record]) => ({ key, ...record }));
  return positions.map((at) => Object.fromEntries(inner.map(([column, cells]) => [column, cells[at]])));
}

/** Each record of each outermost array, whether that is the document or lies in a wrapper such as `{"data": [...]}`. */
async function* documentEntries(texts: AsyncIterable<string>, reading: Reading): AsyncGenerator<Entry[]> {
  const { file, limits } = reading;
  const splitter = new ListSplitter();
  let sinceElement = 0;
  /** Kept while the document may turn out to have no list of records. */
  let document: string | undefined = "";
  for await (const text of texts) {
    const elements = splitter.write(text);
    sinceElement = elements.length > 0 ? 0 : sinceElement + text.length;
    if (document !== undefined) {
      document =
        document.length > limits.recordLength || elements.some(({ json }) => json) ? undefined : document + text;
    }
    yield elements.map(({ list, number, json }) => ({ list, number, record: json && parseRecord(json, file, number) }));
    if (sinceElement > limits.recordLength) throw tooLong(reading, splitter.count);
  }
  if (splitter.isOpen) throw new InputError("the JSON is cut short", { file, row: splitter.count });
  if (!document) return;
  yield keyedRecords(parseRecord(content(document), file, 0)).map((record, at) => ({
    list: "",
    number: at + 1,
    record,
  }));
}

function isJsonLines(sample: string): boolean {
  const [first, second] = content(sample).split(/\n\s*/, 2);
  if (first[0] !== "{") return false;
  // One line alone is a record, unless it wraps others.
  return second === undefined
    ? !/"\s*:\s*\[[\s[]*\{|^\{\s*"[^"]*"\s*:\s*\{.*\}\s*\}$|[^}]$/.test(first)
    : first.trimEnd().endsWith("}");
}

export function jsonGrids(text: () => AsyncIterable<string>, sample: string, reading: Reading): Promise<Grid[]> {
  if (isJsonLines(sample)) return recordGrids("jsonl", () => lineEntries(text(), reading), reading);
  return recordGrids("json", () => documentEntries(text(), reading), reading);
}
