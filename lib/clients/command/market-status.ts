import type { MarketStatus, MarketSummary, MarketVersion } from "../../api/markets/schemas.ts";
import { counted, percent, whole } from "../../core/wording.ts";
import type { Example, MarketReport } from "../../markets/indexing/report.ts";
import { languagesText } from "../../markets/insights/wording.ts";
import { sourceName } from "../api-client/fetch-source.ts";
import { shorten, table } from "./terminal.ts";

const STAGES = { reading: "Reading the files", mining: "Reading the reviews", indexing: "Building the index" };
const EXAMPLES_SHOWN = 2;
const EXAMPLE_WIDTH = 70;
const FILES_SHOWN = 10;
const NEEDS_SHOWN = 10;

export function stateLabel({ state, stage, missing }: MarketSummary): string {
  if (state === "building") return STAGES[stage ?? "reading"];
  if (state === "waiting")
    return missing?.length ? `Waiting for ${missing.join(", ")}` : "Waiting for the upload to settle";
  return state === "ready" ? "Ready" : "Failed";
}

export const describeVersion = ({ items, reviews, publishedAt }: MarketVersion): string =>
  `${counted(items, "item")} and ${counted(reviews, "review")}, from ${publishedAt.slice(0, 16).replace("T", " ")} UTC`;

function renderExample({ file, row, column, text }: Example): string {
  const place = [file, row && `row ${row}`, column].filter(Boolean).join(", ");
  const short = text.replace(/\s+/g, " ").trim();
  return `    ${[place, shorten(short, EXAMPLE_WIDTH)].filter(Boolean).join(": ")}`;
}

function renderReport(report: MarketReport): string[] {
  const needs = table(report.topNeeds.slice(0, NEEDS_SHOWN), [
    { title: "Customers ask for", cell: ({ need }) => need, width: 50 },
    { title: "Share", cell: ({ share }) => percent(share), align: "right" },
  ]);
  const findings = report.findings.flatMap(({ message, examples }) => [
    `- ${message}`,
    ...examples.slice(0, EXAMPLES_SHOWN).map(renderExample),
  ]);
  const files = report.files.slice(0, FILES_SHOWN).map(({ file, rows }) => `${whole(rows)} in ${file}`);
  if (report.files.length > FILES_SHOWN)
    files.push(`and those of ${counted(report.files.length - FILES_SHOWN, "more file")}`);
  return [
    [
      `${counted(report.items, "item")}, ${counted(report.reviews, "review")}, ${counted(report.segments, "customer segment")}.`,
      `Rows read: ${files.join(", ")}.`,
      languagesText(report.languages),
    ]
      .filter(Boolean)
      .join("\n"),
    report.topNeeds.length > 0 ? needs : "",
    findings.join("\n"),
    report.selfCheck?.message ?? "",
    report.enoughReviews?.message ?? "",
  ];
}

export function renderStatus(status: MarketStatus): string {
  const { market, state, version, error, report } = status;
  const lines = [state === "ready" ? `${market} is ready (version ${version}).` : `${market}: ${stateLabel(status)}.`];
  if (error) lines.push(error.message);
  if (version && state !== "ready") lines.push(`Version ${version} is still served.`);
  for (const source of status.sources) {
    if (source.last?.error) lines.push(`The source ${source.id} (${sourceName(source)}) failed. ${source.last.error}`);
  }
  return [lines.join("\n"), ...(report ? renderReport(report) : [])].filter(Boolean).join("\n\n");
}
