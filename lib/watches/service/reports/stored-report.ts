import type { BlobStore } from "../../../platform/platform.ts";
import { noChanges } from "../../pages/report.ts";
import { jsonFile } from "../files.ts";
import type { RunRecord } from "../records.ts";
import type { Findings, SiteStatus } from "./report.ts";
import { joinReport, splitReport } from "./report-pages.ts";
import { summaryOf } from "./summary.ts";
import { shortUrl } from "./wording.ts";

type StoredReport = NonNullable<RunRecord["report"]>;

const REPORT_FILE = jsonFile<Findings>({ kind: "watch report", version: 1 });

export async function writeReport(data: BlobStore, folder: string, findings: Findings): Promise<StoredReport> {
  const pages = splitReport(findings);
  for (const [number, page] of pages.entries()) await REPORT_FILE.write(data, `${folder}report-${number}`, page);
  return { folder, pages: pages.length };
}

export async function readReportPage(data: BlobStore, { folder }: StoredReport, number: number): Promise<Findings> {
  const page = await REPORT_FILE.read(data, `${folder}report-${number}`);
  page.sites = page.sites.map((site) => ({ ...noChanges(), ...site }));
  if (page.summary) return page;
  // Release 0.1.0 stored no summary or names.
  const named = <Site extends SiteStatus>(site: Site): Site => ({
    ...site,
    name: site.item?.name ?? shortUrl(site.url),
  });
  const found = {
    ...page,
    mine: page.mine && named(page.mine),
    sites: page.sites.map(named),
  };
  return { ...found, summary: summaryOf(found) };
}

export async function readWholeReport(data: BlobStore, report: StoredReport): Promise<Findings> {
  const pages: Findings[] = [];
  while (pages.length < report.pages) pages.push(await readReportPage(data, report, pages.length));
  return joinReport(pages);
}
