import { columnKey } from "../../../core/column-key.ts";
import { InputError, LimitError } from "../../../core/errors.ts";
import { whole } from "../../../core/wording.ts";
import { countWanted } from "../header.ts";
import { inBatches, tooManyColumns, tooManyTables } from "../limits.ts";
import type { Grid, Reading, Row } from "../types.ts";

/** A record of JSON or Parquet, with the path of the list that it lies in. */
export interface Entry {
  list: string;
  number: number;
  record: unknown;
}

type Fields = Record<string, unknown>;
type Entries = () => AsyncIterable<Entry[]>;

/** What a first pass learns of one list. */
interface List {
  /** The outermost list, and the columns that lead from its records to this one's. */
  root: string;
  steps: string[];
  columns: Set<string>;
  holder?: List;
  length: number;
  /** Whether its records hold someone's writing. */
  hasProse: boolean;
}

/** The name of a list that is the whole file. */
const TOP = "top";
export const PARENT = "parent.";
const NAMES_REVIEWS = /(?:reviews|comments|avis|reseñas|opiniones|bewertungen|avaliações|recensies)(?:data|list)?$/;
const NAMES_REPLIES = /repl(?:y|ies)|response|answer|translation/i;
const NAMES_OFFERS = /^(?:variants|variations|offers|skus)$/i;
const IDENTIFIES = /(?:^|[_ .-])(?:id|asin|sku|slug|name|title)$/i;
const CAMEL_IDENTIFIES = /[a-z](?:Id|ID|Name|Title)$/;
/** A record with no more fields than this, beside a list of fuller ones, is a page of results and not a thing. */
const ENVELOPE_FIELDS = 5;

export const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const namesReviews = (column: string): boolean => NAMES_REVIEWS.test(columnKey(column));

/** The records in a field. A review may be its text alone. */
function recordsIn(column: string, value: unknown): Fields[] {
  if (!Array.isArray(value)) return [];
  const isText = (element: unknown) => typeof element === "string" && !/^https?:|^\S*\d\S*$/.test(element);
  const hasTexts = value.some(isText) && namesReviews(column);
  return (hasTexts ? value.map((element) => (isText(element) ? { text: element } : element)) : value).filter(isRecord);
}

const isProse = (value: unknown) => typeof value === "string" && value.length >= 80 && value.split(" ", 12).length > 10;
export const cellOf = (value: unknown): string => (Array.isArray(value) ? JSON.stringify(value) : String(value ?? ""));
const sheetOf = ({ root, steps }: List) => [root, ...steps].filter(Boolean).join(".") || TOP;

/** Calls `visit` with each field of a record. A nested object gives columns such as `address.city`. */
function eachField(record: Fields, visit: (column: string, value: unknown) => void, prefix = ""): void {
  for (const key in record) {
    const value = record[key];
    if (isRecord(value)) eachField(value, visit, `${prefix}${key}.`);
    else visit(prefix + key, value);
    // A shop prices a product only in its variants. The first is the one that its page shows.
    if (Array.isArray(value) && value[0]?.price !== undefined && NAMES_OFFERS.test(key)) {
      eachField({ price: value[0].price }, visit, `${prefix}${key}.`);
    }
  }
}

function checkDepth(value: unknown, row: number, reading: Reading, depth = 1): void {
  if (typeof value !== "object" || value === null) return;
  const { file, limits } = reading;
  if (depth > limits.jsonDepth) {
    throw new LimitError(`the record is nested more than ${limits.jsonDepth} deep, the limit`, { file, row });
  }
  for (const inner of Object.values(value)) checkDepth(inner, row, reading, depth + 1);
}

/** Finds the lists of a file, at any depth, and their columns. */
class Survey {
  readonly lists = new Map<string, List>();
  readonly #reading: Reading;
  /** Whether a column has been found since `hasFoundAll` last looked. */
  #grown = false;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  add({ list, number, record }: Entry): void {
    if (!isRecord(record)) return;
    checkDepth(record, number, this.#reading);
    this.#note(this.#list(list, []), record, number);
  }

  /** Any record may bring a new key, so a pass can stop early only once every column that is wanted has been seen. */
  hasFoundAll(): boolean {
    const { wanted, optional, sheet } = this.#reading;
    const all = [...wanted, ...optional];
    if (!this.#grown || all.length === 0) return false;
    this.#grown = false;
    return [...this.lists.values()].some(
      (list) =>
        (sheet === undefined || sheet === sheetOf(list)) && countWanted(this.columnsOf(list), all) === all.length,
    );
  }

  /** Lists of labels, such as a place's categories, stay cells of their holder, and are tables only on request. */
  isTable(list: List): boolean {
    const { holder, steps, columns } = list;
    if (!holder) return true;
    if (NAMES_REPLIES.test(steps.at(-1) as string) || !this.isTable(holder)) return false;
    const isPaged = holder.columns.size <= ENVELOPE_FIELDS && columns.size >= holder.columns.size && columns.size > 2;
    return list.hasProse || isPaged || namesReviews(steps.at(-1) as string);
  }

  /** Its own columns, less those that are tables, and then those that say which record holds each of its rows. */
  columnsOf(list: List): string[] {
    const asked = new Set([...this.#reading.wanted, ...this.#reading.optional].map(columnKey));
    const own = [...list.columns].filter((column) => {
      const inner = this.lists.get(JSON.stringify([list.root, ...list.steps, column]));
      return !inner || !this.isTable(inner) || asked.has(columnKey(column));
    });
    const above = [...(list.holder?.columns ?? [])].filter((column) => column !== list.steps.at(-1));
    const naming = above.filter((column) => IDENTIFIES.test(column) || CAMEL_IDENTIFIES.test(column));
    const links = naming.length > 0 ? naming : above.slice(0, 1);
    const carried = above.filter((column) => links.includes(column) || asked.has(columnKey(PARENT + column)));
    return [...new Set([...own, ...carried.map((column) => PARENT + column)])];
  }

  #list(root: string, steps: string[], holder?: List): List {
    const key = JSON.stringify([root, ...steps]);
    let list = this.lists.get(key);
    if (!list) {
      if (this.lists.size >= this.#reading.limits.tables) throw tooManyTables(this.#reading);
      list = { root, steps, holder, columns: new Set(), length: 0, hasProse: false };
      this.lists.set(key, list);
    }
    return list;
  }

  #note(list: List, record: Fields, row: number): void {
    list.length++;
    eachField(record, (column, value) => {
      if (!list.columns.has(column)) this.#addColumn(list, column, row);
      list.hasProse ||= isProse(value);
      const records = recordsIn(column, value);
      if (records.length === 0) return;
      const inner = this.#list(list.root, [...list.steps, column], list);
      for (const element of records) this.#note(inner, element, row);
    });
  }

  #addColumn({ columns }: List, column: string, row: number): void {
    const { file, limits } = this.#reading;
    if (column.length > limits.headingLength) {
      throw new LimitError(`a key is longer than ${whole(limits.headingLength)} characters, the limit`, { file, row });
    }
    if (columns.add(column).size > limits.columns) throw tooManyColumns(this.#reading, row);
    this.#grown = true;
  }
}

/** The records at the end of `steps`, each with the record that holds it. */
function* descend(record: Fields, steps: readonly string[], holder?: Fields): Generator<[Fields, Fields | undefined]> {
  if (steps.length === 0) return yield [record, holder];
  let inner: Fields[] = [];
  eachField(record, (column, value) => {
    if (column === steps[0]) inner = recordsIn(column, value);
  });
  for (const element of inner) yield* descend(element, steps.slice(1), record);
}

async function* rowsOf(list: List, columns: string[], entries: Entries, reading: Reading): AsyncGenerator<Row[]> {
  const positions = new Map(columns.map((column, at) => [column, at]));
  const fill = (cells: string[], record: Fields, prefix?: string) => {
    const place = (column: string, value: unknown) => {
      const at = positions.get(column);
      if (at === undefined) return;
      while (cells.length < at) cells.push("");
      cells[at] = cellOf(value);
    };
    eachField(record, place, prefix);
    return cells;
  };
  let count = 0;
  let latestHolder: Fields | undefined;
  let carried: string[] = [];
  for await (const batch of entries()) {
    const found: [number, Fields, Fields | undefined][] = [];
    for (const { list: root, number, record } of batch) {
      if (root !== list.root) continue;
      if (!isRecord(record)) {
        throw new InputError('each record must be an object, such as {"id": 1}', { file: reading.file, row: number });
      }
      checkDepth(record, number, reading);
      if (!list.holder) found.push([number, record, undefined]);
      else for (const [inner, holder] of descend(record, list.steps)) found.push([++count, inner, holder]);
    }
    for (const part of inBatches(found, columns.length)) {
      yield part.map(([number, record, holder]) => {
        if (holder && holder !== latestHolder) carried = fill([], holder, PARENT);
        latestHolder = holder;
        return { number, cells: fill([...carried], record) };
      });
    }
  }
}

/** One grid for each list of records: places that each hold their reviews are two. The outer and longer come first. */
export async function recordGrids(format: Grid["format"], entries: Entries, reading: Reading): Promise<Grid[]> {
  const survey = new Survey(reading);
  for await (const batch of entries()) {
    for (const entry of batch) survey.add(entry);
    if (survey.hasFoundAll() || (batch.at(-1)?.number ?? 0) > reading.limits.rows) break;
  }
  if (survey.lists.size === 0) {
    throw new InputError('it holds no list of records, such as [{"id": 1}, {"id": 2}]', { file: reading.file });
  }
  const size = (list: List) => list.length * list.columns.size;
  const lists = [...survey.lists.values()].filter((list) => survey.isTable(list) || sheetOf(list) === reading.sheet);
  return lists
    .sort((a, b) => a.steps.length - b.steps.length || size(b) - size(a))
    .map((list) => {
      const columns = survey.columnsOf(list);
      const rows = () => rowsOf(list, columns, entries, reading);
      return { format, sheet: sheetOf(list), columns, decimalMark: ".", rows };
    });
}
