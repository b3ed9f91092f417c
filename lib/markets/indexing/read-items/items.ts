import { InputError, LimitError, type Place } from "../../../core/errors.ts";
import { listOf } from "../../../core/list-of.ts";
import { counted } from "../../../core/wording.ts";
import { ruleColumns } from "../../engine/input.ts";
import type { MarketDefinition } from "../../market-file/definition.ts";
import { detach, htmlToText, isMissing, type Row, readList, type Table } from "../../tables/index.ts";
import { Findings } from "../findings.ts";
import { MAX_ABOUT_LENGTH, MAX_ID_LENGTH, MAX_ITEM_TEXT, MAX_ITEMS } from "../limits.ts";
import { type ItemCells, ItemColumns } from "./item-columns.ts";
import { firstPartOf, idReader } from "./item-ids.ts";
import { joinRepeatedRows } from "./repeated-items.ts";
import { featureColumn, withRulesOnColumns } from "./rule-names.ts";

export interface Items extends ItemCells {
  definition: MarketDefinition;
  file: string;
  ids: string[];
  /** Each id's position in `ids`. */
  positions: Map<string, number>;
  names?: string[];
  urls?: string[];
  about?: string[];
}

/** The columns that the market reads of an item, its id aside. */
export function itemColumnsOf(definition: MarketDefinition): { columns: string[]; optionalColumns: string[] } {
  const { name, url, about } = definition.items ?? {};
  const columns = new Set([name, url, about].flatMap(listOf));
  const optionalColumns: string[] = [];
  for (const [feature, described] of Object.entries(definition.features)) {
    if (described.type === "opinion") continue;
    if (described.optional) optionalColumns.push(described.column ?? feature);
    else columns.add(described.column ?? feature);
  }
  for (const rule of ruleColumns(definition)) {
    if (featureColumn(definition, rule.name)) optionalColumns.push(rule.name);
    else columns.add(rule.name);
  }
  return { columns: [...columns], optionalColumns };
}

/** The item columns that reviews must supply, as they do in a market with no file of items. */
export function columnsFromReviews(definition: MarketDefinition): string[] {
  const { columns, optionalColumns } = itemColumnsOf(definition);
  return definition.items?.file ? [] : [...new Set([...columns, ...optionalColumns])];
}

/** A description may come as an array of paragraphs. */
const linesIn = (cell: string): string[] =>
  isMissing(cell) ? [] : /^\[(?:".*")?\]$/s.test(cell) ? readList(cell) : [cell];

/** Collects one text for each item from these columns, a line for each. */
function textsOf(table: Table, columns: string | string[] | undefined, clean = (cell: string) => cell) {
  const positions = listOf(columns).map((column) => table.indexOf(column));
  const texts: string[] = [];
  return {
    positions,
    texts: positions.length > 0 ? texts : undefined,
    add(cells: string[]): number {
      if (positions.length === 0) return 0;
      const text = clean(positions.flatMap((at) => linesIn(cells[at])).join("\n"));
      texts.push(detach(text));
      return text.length;
    },
  };
}

/** One pass. An item in `joined` is read from those cells, in the place of its first row. */
async function readRows(
  table: Table,
  idColumns: string[],
  definition: MarketDefinition,
  joined?: Map<string, string[]>,
) {
  const { file } = table;
  const [column] = idColumns;
  const findings = new Findings();
  const idOf = idReader(table, idColumns);
  const names = textsOf(table, definition.items?.name);
  const urls = textsOf(table, definition.items?.url);
  const about = textsOf(table, definition.items?.about, (text) => htmlToText(text).slice(0, MAX_ABOUT_LENGTH));
  const columns = new ItemColumns(table, definition, findings);
  const positions = new Map<string, number>();
  const repeated = new Set<string>();
  const firstParts = new Set<string>();
  let rowsRead = 0;
  let textLength = 0;

  function add(id: string, row: Row): void {
    const refuse = (reason: string) => new LimitError(`${reason}, the limit`, { file, row: row.number, column });
    if (id.length > MAX_ID_LENGTH) throw refuse(`the id is longer than ${counted(MAX_ID_LENGTH, "character")}`);
    if (positions.size === MAX_ITEMS) throw refuse(`there are more than ${counted(MAX_ITEMS, "item")}`);
    positions.set(detach(id), positions.size);
    if (idColumns.length > 1 && firstParts.size === firstParts.add(detach(firstPartOf(id))).size) {
      findings.note("shared-ids", { file, row: row.number, column, text: id });
    }
    textLength += id.length + names.add(row.cells) + urls.add(row.cells) + about.add(row.cells);
    if (textLength > MAX_ITEM_TEXT) {
      throw refuse(`ids, names, URLs and descriptions hold more than ${counted(MAX_ITEM_TEXT, "character")}`);
    }
    columns.add(row);
  }

  for await (const rows of table.batches()) {
    rowsRead += rows.length;
    for (const row of rows) {
      const id = idOf(row.cells);
      if (id === "") {
        findings.note("items-without-id", { file, row: row.number, text: row.cells.filter(Boolean).join(", ") });
      } else if (positions.has(id)) {
        findings.note("duplicate-items", { file, row: row.number, text: id });
        repeated.add(detach(id));
      } else add(id, joined?.has(id) ? { number: row.number, cells: joined.get(id) as string[] } : row);
    }
  }
  if (rowsRead === 0) throw new InputError("there are no items under the header", { file });
  if (positions.size === 0) throw new InputError("every cell is empty, so no item has an id", { file, column });
  // Two listings of one item seldom describe it in the same words, and that is no reason to refuse them.
  const compared = [...names.positions, ...urls.positions, ...columns.used];
  const texts = { names: names.texts, urls: urls.texts, about: about.texts };
  return { findings, columns, positions, repeated, compared, texts };
}

/** For a table that is made from others: where one of its cells came from. */
export type Locate = (place: Place) => Place;

export async function readItems(
  table: Table,
  { idColumns, locate }: { idColumns: string[]; locate: Locate },
  written: MarketDefinition,
  findings: Findings,
): Promise<Items> {
  const definition = withRulesOnColumns(written, (name) => table.find(name) !== undefined);
  const ofRepeats = new Findings();
  try {
    let read = await readRows(table, idColumns, definition);
    if (read.repeated.size > 0) {
      const joined = await joinRepeatedRows(
        table,
        { ...read, idColumns, keep: definition.items?.repeats, locate },
        ofRepeats,
      );
      if (joined.size > 0) read = await readRows(table, idColumns, definition, joined);
    }
    const { positions, texts } = read;
    const cells = read.columns.finish();
    for (const { code, count, examples } of [...ofRepeats.toJSON(), ...read.findings.toJSON()]) {
      findings.add(
        code,
        count,
        examples.map((example) => ({ ...example, ...(example.row && locate(example)) })),
      );
    }
    return { definition, file: table.file, ids: [...positions.keys()], positions, ...texts, ...cells };
  } catch (error) {
    if (!(error instanceof InputError && error.place.row)) throw error;
    throw new (error instanceof LimitError ? LimitError : InputError)(error.reason, locate(error.place), {
      cause: error,
    });
  }
}
