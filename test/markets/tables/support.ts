import { strToU8, zipSync } from "fflate";
import { memorySource, readTable } from "../../../lib/markets/tables/index.ts";

export const open = (content, options = {}) => readTable(memorySource("inns.csv", content), options);

export async function readAll(content, options = {}) {
  const table = await open(content, options);
  const rows = [];
  for await (const batch of table.batches()) rows.push(...batch);
  return {
    columns: table.columns,
    cells: rows.map(({ cells }) => cells),
    numbers: rows.map(({ number }) => number),
    skipped: Object.fromEntries(table.skipped().map(({ reason, count }) => [reason, count])),
  };
}

export const inlineRow = (...cells) =>
  `<row>${cells.map((cell) => `<c t="inlineStr"><is><t>${cell}</t></is></c>`).join("")}</row>`;

/** `sheets` holds each sheet's rows as XML, and `parts` any other parts by path. */
export function workbook(sheets, parts = {}, { hidden = [], names = [], properties = "" } = {}) {
  const each = (render) => sheets.map((_, at) => render(at + 1)).join("");
  const state = (id) => (hidden.includes(id) ? "hidden" : "visible");
  const files = {
    "xl/workbook.xml": `<workbook>${properties}<sheets>${each((id) => `<sheet name="${names[id - 1] ?? `Sheet${id}`}" state="${state(id)}" r:id="r${id}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((id) => `<Relationship Id="r${id}" Target="worksheets/${id}.xml"/>`)}</Relationships>`,
    ...Object.fromEntries(
      sheets.map((rows, at) => [
        `xl/worksheets/${at + 1}.xml`,
        `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
      ]),
    ),
    ...parts,
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(xml)])));
}
