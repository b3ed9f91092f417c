import { InputError, LimitError } from "../../../core/errors.ts";
import { whole } from "../../../core/wording.ts";
import type { Grid, Reading } from "../types.ts";
import { pythonAsJson } from "./flattened.ts";
import { type Element, ListSplitter } from "./json-lists.ts";
import { recordsOf } from "./json-shapes.ts";
import { type Entry, namesReviews, recordGrids } from "./records.ts";

/** A wrapper's own fields are read up to this length, if its reviews begin within the second. A longer one streams. */
const [WRAPPED_REVIEWS, WRAPPED_OTHER] = [16_000_000, 500_000];

/** A comment, or the fence of a pasted code block. */
const REMARK = /^(?:\/\/|#|```).*$/gm;
const content = (sample: string) => sample.replace(REMARK, "").trim();

export const looksLikeJson = (sample: string): boolean => /^(\{\s*["}]|\{'[^']+': |\[\s*[{[\]])/.test(content(sample));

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
    const json = line[1] === "'" ? pythonAsJson(line) : line;
    return { list: "", number, record: isRemark ? {} : parseRecord(json, reading.file, number) };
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

/** The records of a document that is more than a list in a wrapper. Documents appended to one file are not. */
function wholeRecords(document: string, isListless: boolean, file: string): unknown[] | undefined {
  try {
    return recordsOf(parseRecord(content(document), file, 0), isListless);
  } catch (error) {
    if (isListless) throw error;
    return undefined;
  }
}

/** Each record of each outermost array, whether that is the document or lies in a wrapper such as `{"data": [...]}`. */
async function* documentEntries(texts: AsyncIterable<string>, reading: Reading): AsyncGenerator<Entry[]> {
  const { file, limits } = reading;
  const splitter = new ListSplitter();
  const entries = (elements: Element[]) =>
    elements.map(({ list, number, json }) => ({ list, number, record: json && parseRecord(json, file, number) }));
  let sinceElement = 0;
  /** Kept while the document may turn out to have no list of records, or to be an item with its reviews. */
  let held: { document: string; batches: Element[][] } | undefined = { document: "", batches: [] };
  let [isListless, hasReviews] = [true, false];
  for await (const text of texts) {
    const elements = splitter.write(text);
    sinceElement = elements.length > 0 ? 0 : sinceElement + text.length;
    if (!held) yield entries(elements);
    else {
      held.document += text;
      held.batches.push(elements);
      isListless &&= !elements.some(({ json }) => json);
      hasReviews ||= [...new Set(elements.map(({ list }) => list))].some(namesReviews);
      const { length } = held.document;
      if (length > (isListless ? limits.recordLength : hasReviews ? WRAPPED_REVIEWS : WRAPPED_OTHER)) {
        for (const batch of held.batches) yield entries(batch);
        held = undefined;
      }
    }
    if (sinceElement > limits.recordLength) throw tooLong(reading, splitter.count);
  }
  if (splitter.isOpen) throw new InputError("the JSON is cut short", { file, row: splitter.count });
  if (!held) return;
  const records = isListless || hasReviews ? wholeRecords(held.document, isListless, file) : undefined;
  if (records) yield records.map((record, at) => ({ list: "", number: at + 1, record }));
  else for (const batch of held.batches) yield entries(batch);
}

function isJsonLines(sample: string): boolean {
  const [first, second] = content(sample).split(/\n\s*/, 2);
  if (first[0] !== "{") return false;
  // One line alone is a record, unless it wraps others.
  return second === undefined
    ? !/"\s*:\s*\[[\s[]*\{|^\{\s*"[^"]*"\s*:\s*(?:\[|\{.*\}\s*\}$)|[^}]$/.test(first)
    : first.trimEnd().endsWith("}");
}

export function jsonGrids(text: () => AsyncIterable<string>, sample: string, reading: Reading): Promise<Grid[]> {
  if (isJsonLines(sample)) return recordGrids("jsonl", () => lineEntries(text(), reading), reading);
  return recordGrids("json", () => documentEntries(text(), reading), reading);
}
