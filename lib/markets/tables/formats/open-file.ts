import { InputError } from "../../../core/errors.ts";
import type { Grid, Reading, TableSource } from "../types.ts";
import { Archive } from "./archive.ts";
import { readBytes, readText } from "./bytes.ts";
import { csvGrid } from "./csv.ts";
import { jsonGrids, looksLikeJson } from "./json.ts";
import { isWorkbook, workbookGrids } from "./xlsx.ts";

const SAMPLE_LENGTH = 256 * 1024;
const FOREIGN_FORMATS: [signature: string, name: string][] = [
  ["\xd0\xcf\x11\xe0", "an old Excel file (.xls), or a workbook with a password"],
  ["%PDF-", "a PDF"],
  ["SQLite format", "an SQLite database"],
];
/** Zip archives that are one document, by a part that gives each away. */
const FOREIGN_ARCHIVES: [part: string, name: string][] = [
  ["META-INF/manifest.xml", "an OpenDocument file"],
  ["Index/Document.iwa", "an Apple Numbers file"],
  ["[Content_Types].xml", "an Office document, but no xlsx workbook"],
];

/** A zip is opened once for all the tables in it. It is known by the function that gives its bytes. */
const archives = new WeakMap<TableSource["open"], Archive>();

/** Tells a file's format from its content. It gives the file's grids, or the archive if it is a zip of other files. */
export async function openFile(source: TableSource, reading: Reading): Promise<Grid[] | Archive> {
  const { file } = reading;
  const bytes = () => readBytes(source, reading);
  const text = () => readText(bytes(), file, source.encoding);
  const refuse = (what: string) => new InputError(`this is ${what}. Save the table as CSV, JSON or xlsx.`, { file });

  let start = "";
  for await (const chunk of archives.has(source.open) ? [] : bytes()) {
    start = chunk.toString("latin1", 0, 16);
    break;
  }
  if (archives.has(source.open) || start.startsWith("PK\x03\x04") || start.startsWith("PK\x05\x06")) {
    const archive = archives.get(source.open) ?? (await Archive.open(bytes(), reading));
    archives.set(source.open, archive);
    if (isWorkbook(archive)) return workbookGrids(archive, reading);
    const document = FOREIGN_ARCHIVES.find(([part]) => archive.has(part));
    if (document) throw refuse(document[1]);
    return archive;
  }
  if (start.startsWith("PAR1\x15")) return (await import("./parquet.ts")).parquetGrids(bytes, reading);
  const foreign = FOREIGN_FORMATS.find(([signature]) => start.startsWith(signature));
  if (foreign) throw refuse(foreign[1]);

  let sample = "";
  for await (const chunk of text()) {
    sample += chunk;
    if (sample.length >= SAMPLE_LENGTH) break;
  }
  if (/^\s*<(!doctype|html|\?xml)/i.test(sample)) throw refuse("a web page or an XML file");
  return looksLikeJson(sample) ? jsonGrids(text, sample, reading) : [csvGrid(text, sample, reading)];
}
