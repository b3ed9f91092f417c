import { strToU8, Zip, ZipDeflate } from "fflate";
import { shorten } from "./wording.ts";

/** Text stays text: `=1+1` is never calculated, and an id keeps every digit. */
export type Cell = string | number | boolean | null | undefined | { share: number };

export interface Sheet {
  name: string;
  columns: readonly string[];
  rows: Iterable<readonly Cell[]>;
}

export const XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/* Excel's own limits. */
const SHEET_ROWS = 1_048_576;
const CELL_LENGTH = 32_767;
const NAME_LENGTH = 31;

const PIECE_LENGTH = 256 * 1024;
/** Fixed, so that the same tables give the same bytes. */
const WRITTEN_AT = new Date(2000, 0, 1);

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

const STYLE = { text: 1, heading: 2, share: 3 };
const style = (format: number, font = 0) =>
  `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
const font = (weight: string) => `<font>${weight}<sz val="11"/><name val="Calibri"/></font>`;
/** Format 49 is "Text", which keeps a cell from turning into a formula or a number when it is edited. */
const STYLES = [
  `<styleSheet ${MAIN}><fonts count="2">${font("")}${font("<b/>")}</fonts>`,
  '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>',
  '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>',
  `<cellXfs count="4">${style(0)}${style(49)}${style(49, 1)}${style(10)}</cellXfs>`,
  '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
].join("");

/** What XML cannot hold is written as `_x001B_`, and so is the underscore of a text that looks like that. */
const escaped = (text: string): string =>
  text
    .replace(/_(?=x[\da-f]{4}_)|(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/giu, (character) => {
      return `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
    })
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const letters = (column: number): string =>
  (column >= 26 ? letters(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));

function cellXml(cell: Cell, place: string, textStyle: number): string {
  if (cell === null || cell === undefined || cell === "") return "";
  if (typeof cell === "string") {
    const text = escaped(shorten(cell, CELL_LENGTH));
    return `<c r="${place}" s="${textStyle}" t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
  }
  if (typeof cell === "boolean") return `<c r="${place}" t="b"><v>${Number(cell)}</v></c>`;
  const [value, numberStyle] = typeof cell === "number" ? [cell, 0] : [cell.share, STYLE.share];
  return Number.isFinite(value) ? `<c r="${place}" s="${numberStyle}"><v>${value}</v></c>` : "";
}

const rowXml = (cells: readonly Cell[], row: number, textStyle = STYLE.text) =>
  `<row r="${row}">${cells.map((cell, at) => cellXml(cell, letters(at) + row, textStyle)).join("")}</row>`;

/** The header stays in view, and the columns fit it and the first row. */
function sheetStart(columns: readonly string[], first: readonly Cell[] = []): string {
  const widths = columns.map((heading, at) => {
    const sample = typeof first[at] === "string" ? first[at].length : 0;
    const width = Math.min(60, Math.max(10, heading.length, sample) + 2);
    return `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`;
  });
  const pane = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  const view = `<sheetViews><sheetView workbookViewId="0">${pane}</sheetView></sheetViews>`;
  const cols = widths.length > 0 ? `<cols>${widths.join("")}</cols>` : "";
  return `${DECLARATION}<worksheet ${MAIN}>${view}${cols}<sheetData>${rowXml(columns, 1, STYLE.heading)}`;
}

function freeName(wanted: string, taken: readonly string[]): string {
  const base = wanted.replace(/[\p{Cc}:\\/?*[\]]/gu, " ").replace(/^[\s']+|[\s']+$/g, "") || "Sheet";
  for (let copy = 1; ; copy++) {
    const suffix = copy > 1 ? ` (${copy})` : "";
    const name = shorten(base, NAME_LENGTH - suffix.length) + suffix;
    if (!taken.some((other) => other.toLowerCase() === name.toLowerCase())) return name;
  }
}

/** The parts that tie the sheets together. */
function directory(names: readonly string[]): Record<string, string> {
  const each = (render: (id: number, name: string) => string) => names.map((name, at) => render(at + 1, name)).join("");
  const relations = (xml: string) =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${xml}</Relationships>`;
  const relation = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const type = (part: string, kind: string) =>
    `<Override PartName="/xl/${part}.xml" ContentType="${XLSX_TYPE.replace(/sheet$/, kind)}+xml"/>`;
  const sheets = each((id, name) => `<sheet name="${escaped(name)}" sheetId="${id}" r:id="rId${id}"/>`);
  return {
    "[Content_Types].xml": [
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      type("workbook", "sheet.main"),
      type("styles", "styles"),
      each((id) => type(`worksheets/sheet${id}`, "worksheet")),
      "</Types>",
    ].join(""),
    "_rels/.rels": relations(relation("rId1", "officeDocument", "xl/workbook.xml")),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${sheets}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(
      each((id) => relation(`rId${id}`, "worksheet", `worksheets/sheet${id}.xml`)) +
        relation("rId0", "styles", "styles.xml"),
    ),
    "xl/styles.xml": STYLES,
  };
}

/** An xlsx file, in pieces as its rows come. A table too long for one sheet goes on in the next. */
export function* workbookPieces(sheets: readonly Sheet[]): Generator<Uint8Array> {
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    packed.push(piece);
  });
  const addPart = (path: string) => {
    const part = Object.assign(new ZipDeflate(path, { level: 3 }), { mtime: WRITTEN_AT });
    zip.add(part);
    return part;
  };
  const names: string[] = [];
  for (const { name, columns, rows } of sheets) {
    const remaining = rows[Symbol.iterator]();
    let next = remaining.next();
    do {
      names.push(freeName(name, names));
      const part = addPart(`xl/worksheets/sheet${names.length}.xml`);
      let xml = sheetStart(columns, next.value);
      for (let row = 2; row <= SHEET_ROWS && !next.done; row++, next = remaining.next()) {
        xml += rowXml(next.value, row);
        if (xml.length < PIECE_LENGTH) continue;
        part.push(strToU8(xml));
        xml = "";
        yield* packed.splice(0);
      }
      part.push(strToU8(`${xml}</sheetData></worksheet>`), true);
    } while (!next.done);
  }
  for (const [path, xml] of Object.entries(directory(names))) addPart(path).push(strToU8(DECLARATION + xml), true);
  zip.end();
  yield* packed;
}

export const writeWorkbook = (sheets: readonly Sheet[]): Uint8Array => Buffer.concat([...workbookPieces(sheets)]);
