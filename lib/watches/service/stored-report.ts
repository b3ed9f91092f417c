import type { BlobStore } from "../../platform/platform.ts";
import { jsonFile } from "./files.ts";
import type { RunRecord } from "./records.ts";
import type { Findings } from "./report.ts";
import { joinReport, splitReport } from "./report-pages.ts";

type StoredReport = NonNullable<RunRecord["report"]>;

const REPORT_FILE = jsonFile<Findings>({ kind: "watch report", version: 1 });

export async function writeReport(data: BlobStore, folder: string, findings: Findings): Promise<StoredReport> {
  const pages = splitReport(findings);
  for (const [number, page] of pages.entries()) await REPORT_FILE.write(data, `${folder}report-${number}`, page);
  return { folder, pages: pages.length };
}

export const readReportPage = (data: BlobStore, { folder }: StoredReport, number: number): Promise<Findings> =>
  REPORT_FILE.read(data, `${folder}report-${number}`);

export async function readWholeReport(data: BlobStore, report: StoredReport): Promise<Findings> {
  const pages: Findings[] = [];
  while (pages.length < report.pages) pages.push(await readReportPage(data, report, pages.length));
  return joinReport(pages);
}
