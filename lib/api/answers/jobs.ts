import type * as z from "zod";
import { csvLine } from "../../core/csv-writer.ts";
import { openSnapshot, packSnapshot } from "../../core/snapshot.ts";
import { type Cell, workbookPieces, XLSX_TYPE } from "../../core/xlsx-writer.ts";
import { exportEntries, exportedRows, leadingEntries, rivalOfAnswer } from "../../markets/engine/answers/export.ts";
import { type ExportEntry, exportColumns } from "../../markets/engine/answers/export-columns.ts";
import { defaultRanking } from "../../markets/engine/answers/ranking.ts";
import type { Market, RankingName } from "../../markets/engine/index.ts";
import { narrowingPhrases } from "../../markets/engine/narrowing-text.ts";
import type { Manifest } from "../../markets/service/market-record.ts";
import { exclusions } from "../../markets/service/not-rivals.ts";
import { holdVersion, openVersion } from "../../markets/service/served.ts";
import type { JobKind, JobStep } from "../../platform/jobs/run-job.ts";
import type { Platform } from "../../platform/platform.ts";
import { EXPORT_FILE_CHARACTERS, EXPORT_FILE_ROWS, EXPORT_PART_ITEMS, EXPORT_PART_ROWS } from "./limits.ts";
import type { ExportResult, exportBody, RivalOfResult } from "./schemas.ts";

/* A small export is done in one step. A large one is ranked in parts, side by side, and later steps join them. */

export interface ExportInput {
  market: string;
  /** The version that was being served when the job began. */
  manifest: Manifest;
  /** With `rival`, the job answers who counts that item as a rival. */
  question: z.output<typeof exportBody> & { rival?: string };
  /** How many items' lists are wanted. Unless given, all. */
  lists?: number;
}

/** The lists of a stretch of items, in order of id: as CSV, or as cells for a workbook. */
interface ExportPart {
  rows: number;
  csv: string;
  cells: Cell[][];
  leading: ExportEntry[];
}

interface Joined {
  parts: number;
  rows: number;
  leading: ExportEntry[];
}

const PART = { kind: "part of an export", version: 1 };
const NOTHING_JOINED: Joined = { parts: 0, rows: 0, leading: [] };
/** Without it, Excel reads the file in the computer's old code page. */
const BYTE_ORDER_MARK = "\ufeff";

function partsOf({ manifest: { items }, question, lists = items }: ExportInput): { size: number; count: number } {
  const size = Math.min(EXPORT_PART_ITEMS, Math.ceil(EXPORT_PART_ROWS / Math.min(question.k, items)));
  return { size, count: Math.ceil(lists / size) };
}

async function openHeld(platform: Platform, { market, manifest }: ExportInput): Promise<Market> {
  await holdVersion(platform, market, manifest.version);
  return (await openVersion(platform, market, manifest)).market;
}

async function rankPart(platform: Platform, input: ExportInput, number: number): Promise<ExportPart> {
  const { question } = input;
  const market = await openHeld(platform, input);
  const options = { ...question, excludeFor: await exclusions(platform, input.market, question) };
  const { size } = partsOf(input);
  const entries: ExportEntry[] = [];
  const rows = exportedRows(market, question);
  for (let position = number * size; position < Math.min(rows.length, (number + 1) * size); position++) {
    entries.push(...exportEntries(market, rows[position], options));
  }
  const cells = entries.map(exportColumns(market, question).cellsOf);
  return {
    rows: entries.length,
    ...(question.format === "xlsx" ? { cells, csv: "" } : { cells: [], csv: cells.map(csvLine).join("") }),
    leading: question.rival === undefined ? [] : leadingEntries(entries),
  };
}

function fileOf(
  { market, question }: ExportInput,
  by: RankingName,
  columns: string[],
  parts: ExportPart[],
  stretch: string,
) {
  const narrowed = narrowingPhrases(question).length > 0 ? "-narrowed" : "";
  const title = `${question.rival === undefined ? "" : "rival-of-"}top-${question.k}-by-${by}`;
  const name = `${market}-${title}${narrowed}${stretch}`;
  if (question.format === "xlsx") {
    const sheet = { name: title, columns, rows: parts.flatMap(({ cells }) => cells) };
    return { name: `${name}.xlsx`, type: XLSX_TYPE, bytes: Buffer.concat([...workbookPieces([sheet])]) };
  }
  const texts = [BYTE_ORDER_MARK, csvLine(columns), ...parts.map(({ csv }) => csv)];
  return { name: `${name}.csv`, type: "text/csv; charset=utf-8", bytes: Buffer.from(texts.join("")) };
}

/** The next parts, until a file is full. */
async function readParts({ data }: Platform, { input, scratch }: JobStep<ExportInput, Joined>, first: number) {
  const parts: ExportPart[] = [];
  let [rows, characters] = [0, 0];
  while (first + parts.length < partsOf(input).count && characters < EXPORT_FILE_CHARACTERS) {
    const bytes = await data.get(`${scratch}${first + parts.length}`);
    if (!bytes) throw new Error(`Part ${first + parts.length} of the export is missing.`);
    const part = openSnapshot<ExportPart>(PART, bytes).header;
    rows += part.rows;
    if (rows > EXPORT_FILE_ROWS) break;
    characters += part.csv.length;
    parts.push(part);
  }
  return parts;
}

const exportJob: JobKind<ExportInput, Joined> = {
  kind: "export",
  async step(step, platform) {
    const { input, carried } = step;
    const { question, manifest } = input;
    const market = await openHeld(platform, input);
    const { size, count } = partsOf(input);
    if (count > 1 && !carried) return { carry: NOTHING_JOINED, parts: count };

    const before = carried ?? NOTHING_JOINED;
    const parts = carried ? await readParts(platform, step, before.parts) : [await rankPart(platform, input, 0)];
    const joined = {
      parts: before.parts + parts.length,
      rows: parts.reduce((sum, { rows }) => sum + rows, before.rows),
      leading: leadingEntries([before, ...parts].flatMap(({ leading }) => leading)),
    };
    const by = question.by ?? defaultRanking(market);
    const items = Math.min(input.lists ?? manifest.items, joined.parts * size);
    const stretch = parts.length === count ? "" : `-items-${before.parts * size + 1}-to-${items}`;
    await step.saveFile(fileOf(input, by, exportColumns(market, question).headings, parts, stretch));
    if (joined.parts < count) return { carry: joined };

    const asked = { market: input.market, version: manifest.version, narrowing: narrowingPhrases(question) };
    const result: ExportResult | RivalOfResult =
      question.rival === undefined
        ? { ...asked, by, k: question.k, items, rows: joined.rows, approximate: market.approximate }
        : { ...asked, ...rivalOfAnswer(market, { ...question, item: question.rival }, joined.leading, joined.rows) };
    return { result };
  },
  async part({ input, number, scratch }, platform) {
    await platform.data.put(`${scratch}${number}`, packSnapshot(PART, await rankPart(platform, input, number)));
  },
};

export const answerJobs = [exportJob];
