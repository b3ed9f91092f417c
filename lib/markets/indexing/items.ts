import { InputError, LimitError } from "../../core/errors.ts";
import { counted, quoted } from "../../core/wording.ts";
import { ruleColumns } from "../engine/input.ts";
import { listOf, type MarketDefinition } from "../market-file/definition.ts";
import {
  detach,
  htmlToText,
  isMissing,
  type ReadOptions,
  type Row,
  readTable,
  type Table,
  type TableSource,
} from "../tables/index.ts";
import type { Findings } from "./findings.ts";
import { type ItemCells, ItemColumns } from "./item-columns.ts";
import { MAX_ABOUT_LENGTH, MAX_ID_LENGTH, MAX_ITEM_TEXT, MAX_ITEMS } from "./limits.ts";
import { featureColumn, withRulesOnColumns } from "./rule-names.ts";

export interface Items extends ItemCells {
  definition: MarketDefinition;
  file: string;
  rowsRead: number;
  ids: string[];
  /** Each id's position in `ids`. */
  positions: Map<string, number>;
  names?: string[];
  urls?: string[];
  about?: string[];
}

function namedColumns(definition: MarketDefinition): ReadOptions {
  const { id, name, url, about } = definition.items ?? {};
  const columns = new Set([id, name, url, about].flatMap(listOf));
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

/** Rows with one id must agree in every column that the market reads: to pick one would be a guess. */
async function refuseConflicts(table: Table, idAt: number, repeated: Set<string>, used: number[]): Promise<void> {
  const firstRows = new Map<string, Row>();
  for await (const rows of table.batches()) {
    for (const { number, cells } of rows) {
      const id = cells[idAt];
      if (!repeated.has(id)) continue;
      const first = firstRows.get(id);
      if (!first) {
        firstRows.set(detach(id), { number, cells: used.map((at) => detach(cells[at])) });
        continue;
      }
      const differing = used.find((at, kept) => cells[at] !== first.cells[kept]);
      if (differing === undefined) continue;
      const advice = /^\d[.,]?\d*e\+\d+$/i.test(id)
        ? "A spreadsheet has rounded the ids: export the file again, with this column as text."
        : "Give each item an id of its own, or remove one of the rows.";
      const reason = `row ${first.number} has the id ${quoted(id)} too, and another "${table.columns[differing]}".`;
      throw new InputError(`${reason} ${advice}`, { file: table.file, row: number, column: table.columns[idAt] });
    }
  }
}

export async function readItems(source: TableSource, written: MarketDefinition, findings: Findings): Promise<Items> {
  const table = await readTable(source, namedColumns(written));
  const definition = withRulesOnColumns(written, (name) => table.find(name) !== undefined);
  const { file } = table;
  const { id, name, url } = definition.items ?? {};
  const [column] = listOf(id);
  const aboutAt = definition.items?.about?.map((name) => table.indexOf(name));
  const about = aboutAt && ([] as string[]);
  const idAt = table.indexOf(column);
  const [names, urls] = [name, url].map((label) =>
    label === undefined ? undefined : { at: table.indexOf(label), texts: [] as string[] },
  );
  const labels = [names, urls].filter((label) => label !== undefined);
  const columns = new ItemColumns(table, definition, findings);
  const positions = new Map<string, number>();
  const repeated = new Set<string>();
  let rowsRead = 0;
  let textLength = 0;

  function add(id: string, row: Row): void {
    const refuse = (reason: string) => new LimitError(`${reason}, the limit`, { file, row: row.number, column });
    if (id.length > MAX_ID_LENGTH) throw refuse(`the id is longer than ${counted(MAX_ID_LENGTH, "character")}`);
    if (positions.size === MAX_ITEMS) throw refuse(`there are more than ${counted(MAX_ITEMS, "item")}`);
    positions.set(detach(id), positions.size);
    textLength += id.length;
    for (const { at, texts } of labels) {
      texts.push(isMissing(row.cells[at]) ? "" : detach(row.cells[at]));
      textLength += row.cells[at].length;
    }
    if (textLength > MAX_ITEM_TEXT) {
      throw refuse(`ids, names and addresses hold more than ${counted(MAX_ITEM_TEXT, "character")}`);
    }
    about?.push(
      detach(
        (aboutAt ?? [])
          .map((at) => htmlToText(row.cells[at]))
          .filter((text) => !isMissing(text))
          .join("\n")
          .slice(0, MAX_ABOUT_LENGTH),
      ),
    );
    columns.add(row);
  }

  for await (const rows of table.batches()) {
    rowsRead += rows.length;
    for (const row of rows) {
      const id = row.cells[idAt];
      if (id === "") {
        findings.note("items-without-id", { file, row: row.number, text: row.cells.filter(Boolean).join(", ") });
      } else if (positions.has(id)) {
        findings.note("duplicate-items", { file, row: row.number, text: id });
        repeated.add(detach(id));
      } else add(id, row);
    }
  }
  findings.noteSkippedRows(table);
  if (rowsRead === 0) throw new InputError("there are no items under the header", { file });
  if (positions.size === 0) throw new InputError("every cell is empty, so no item has an id", { file, column });
  if (repeated.size > 0) await refuseConflicts(table, idAt, repeated, [...labels.map(({ at }) => at), ...columns.used]);
  const ids = [...positions.keys()];
  return {
    definition,
    file,
    rowsRead,
    ids,
    positions,
    names: names?.texts,
    urls: urls?.texts,
    about,
    ...columns.finish(),
  };
}
