import { posix } from "node:path";
import { LimitError } from "../../../core/errors.ts";
import { detach } from "../cells/text.ts";
import { cellTooLong, tooManyColumns } from "../limits.ts";
import type { Grid, Reading, Row } from "../types.ts";
import type { Archive } from "./archive.ts";
import { Workbook } from "./workbook.ts";
import { type NumberFormat, numberFormat } from "./xlsx-formats.ts";

const MAIN_PART = "xl/workbook.xml";
/** What the engine spends on a string beside its characters. */
const STRING_OVERHEAD = 32;
/** Excel's own limit. */
const MAX_STYLES = 65_490;

const unescapeControls = (text: string) =>
  text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16))).replace(/\r\n?/g, "\n");

/** Gathers the text of a cell or a shared string, without the phonetic guides of East Asian text. */
class CellText {
  /** Some programs write an inline string and a value for one cell, and a spreadsheet shows the string. */
  #texts = { t: "", v: "", f: "" };
  #inside: "t" | "v" | "f" | undefined;
  #phonetic = false;

  mark(tag: string, opens: boolean): void {
    if (tag === "t" || tag === "v" || tag === "f") this.#inside = opens ? tag : undefined;
    else if (tag === "rPh") this.#phonetic = opens;
  }

  add(text: string, reading: Reading): void {
    if (!this.#inside || this.#phonetic) return;
    this.#texts[this.#inside] += text;
    if (this.#texts[this.#inside].length > reading.limits.cellLength) throw cellTooLong(reading);
  }

  /** A formula that was never calculated gives itself, so that it is not taken for an empty cell. */
  take(isText = true): string {
    const { t, v, f } = this.#texts;
    const text = t || v || (f && !isText ? `=${f}` : "");
    this.#texts.t = this.#texts.v = this.#texts.f = "";
    return text;
  }
}

async function readStrings(workbook: Workbook, reading: Reading): Promise<string[]> {
  const strings: string[] = [];
  const cell = new CellText();
  let length = 0;
  await workbook.read("xl/sharedStrings.xml", {
    open: (tag) => cell.mark(tag, true),
    text: (text) => cell.add(text, reading),
    close(tag) {
      cell.mark(tag, false);
      if (tag !== "si") return;
      const text = detach(unescapeControls(cell.take()));
      strings.push(text);
      length += text.length + STRING_OVERHEAD;
      if (length > reading.limits.workbookTextLength) {
        throw new LimitError("the workbook holds more text than the limit. Save it as CSV.", { file: reading.file });
      }
    },
  });
  return strings;
}

async function readFormats(workbook: Workbook, from1904: boolean): Promise<NumberFormat[]> {
  const codes = new Map<string, string>();
  const formats: NumberFormat[] = [];
  let inCellStyles = false;
  await workbook.read("xl/styles.xml", {
    open(tag, { numFmtId, formatCode = "" }) {
      if (tag === "numFmt" && codes.size < MAX_STYLES) codes.set(numFmtId, formatCode.slice(0, 255));
      else if (tag === "cellXfs") inCellStyles = true;
      else if (tag === "xf" && inCellStyles && formats.length < MAX_STYLES) {
        formats.push(numberFormat(Number(numFmtId), codes.get(numFmtId), from1904));
      }
    },
    close(tag) {
      if (tag === "cellXfs") inCellStyles = false;
    },
  });
  return formats;
}

interface SheetList {
  /** By the path of each sheet's part. */
  sheets: Map<string, Pick<Grid, "sheet" | "hidden">>;
  from1904: boolean;
}

async function readSheetList(workbook: Workbook, { limits }: Reading): Promise<SheetList> {
  const targets = new Map<string, string>();
  await workbook.read("xl/_rels/workbook.xml.rels", {
    open(_, { Id, Target }) {
      if (Target && targets.size < limits.archiveParts) targets.set(Id, posix.resolve("/xl", Target).slice(1));
    },
  });
  const sheets: SheetList["sheets"] = new Map();
  let from1904 = false;
  await workbook.read(MAIN_PART, {
    open(tag, attributes) {
      if (tag === "workbookPr") from1904 ||= ["1", "true"].includes(attributes.date1904);
      if (tag !== "sheet") return;
      const path = targets.get(Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1] ?? "");
      const sheet = unescapeControls(attributes.name ?? `Sheet${sheets.size + 1}`);
      if (path) sheets.set(path, { sheet, hidden: /hidden/i.test(attributes.state ?? "") });
    },
  });
  return { sheets, from1904 };
}

/** The position of a reference such as `AB7`, from 0. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + reference.charCodeAt(at) - 64;
  return Math.max(0, column - 1);
}

type CellReader = (value: string, attributes: Record<string, string>) => string;

async function* readSheet(workbook: Workbook, path: string, read: CellReader, reading: Reading): AsyncGenerator<Row[]> {
  const { limits } = reading;
  const rows: Row[] = [];
  const cell = new CellText();
  let row: Row = { number: 0, cells: [] };
  let column = -1;
  let cellAttributes: Record<string, string> = {};
  const chunks = workbook.stream(path, {
    open(tag, attributes) {
      if (tag === "c") {
        cellAttributes = attributes;
        column = attributes.r ? columnOf(attributes.r) : column + 1;
      } else if (tag === "row") {
        row = { number: Math.max(Number(attributes.r) || 0, row.number + 1), cells: [] };
        column = -1;
      } else cell.mark(tag, true);
    },
    text: (text) => cell.add(text, reading),
    close(tag) {
      if (tag === "row") rows.push(row);
      if (tag !== "c") return cell.mark(tag, false);
      const value = cell.take(cellAttributes.t === "str");
      if (!value) return;
      if (column >= limits.columns) throw tooManyColumns(reading, row.number);
      while (row.cells.length < column) row.cells.push("");
      row.cells[column] = read(value, cellAttributes);
    },
  });
  for await (const _ of chunks) yield rows.splice(0);
}

export const isWorkbook = (archive: Archive): boolean => archive.has(MAIN_PART);

/** One grid for each sheet. Formulas give the value that was last calculated. */
export async function workbookGrids(archive: Archive, reading: Reading): Promise<Grid[]> {
  const workbook = new Workbook(archive, reading);
  const { sheets, from1904 } = await readSheetList(workbook, reading);
  const strings = await readStrings(workbook, reading);
  const formats = await readFormats(workbook, from1904);
  const general = numberFormat(0, undefined, from1904);
  const read: CellReader = (value, { t: type = "n", s: style }) => {
    if (type === "s") return strings[Number(value)] ?? "";
    if (type === "b") return value === "1" ? "true" : "false";
    return type === "n" && value[0] !== "=" ? (formats[Number(style ?? 0)] ?? general)(value) : unescapeControls(value);
  };
  return [...sheets].map(([path, sheet]) => ({
    ...sheet,
    format: "xlsx",
    decimalMark: ".",
    rows: () => readSheet(workbook, path, read, reading),
  }));
}
