import { InputError, LimitError } from "../../core/errors.ts";
import { whole } from "../../core/wording.ts";
import { exportedRows } from "../../markets/engine/answers/export.ts";
import { rowOf } from "../../markets/engine/market.ts";
import { marketOwner } from "../../markets/service/market-record.ts";
import { saveNotRival } from "../../markets/service/not-rivals.ts";
import { openServed, servedManifest } from "../../markets/service/served.ts";
import { startJob } from "../../platform/jobs/jobs.ts";
import { type Job, jobSchema } from "../../platform/jobs/schema.ts";
import type { Platform, Role } from "../../platform/platform.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import type { ExportInput } from "./jobs.ts";
import { EXPORT_FILE_ROWS, MAX_EXPORT_ROWS } from "./limits.ts";
import { exportBody, notRivalQuery, rivalOfBody } from "./schemas.ts";

async function startExport(
  platform: Platform,
  market: string,
  question: ExportInput["question"],
  startedBy: Role,
): Promise<Job> {
  const manifest = await servedManifest(platform, market);
  const isOfSome = question.items?.length || question.portfolio;
  const lists = isOfSome ? exportedRows((await openServed(platform, market)).market, question).length : manifest.items;
  const isWorkbook = question.format === "xlsx";
  const mostRows = isWorkbook ? EXPORT_FILE_ROWS : MAX_EXPORT_ROWS;
  if (question.rival === undefined && lists * Math.min(question.k, manifest.items - 1) > mostRows) {
    const advice = `k is at most ${whole(Math.floor(mostRows / lists))} here`;
    throw new LimitError(
      `${isWorkbook ? "A workbook" : "An export"} holds up to ${whole(mostRows)} rows, so ${advice}.`,
    );
  }
  const input: ExportInput = { market, manifest, question, lists };
  return startJob(platform, { kind: "export", input, owner: marketOwner(market), startedBy });
}

const notRivals = {
  tag: "Answers",
  access: "admin",
  path: "/v1/markets/{market}/not-rivals",
  params: marketParams,
  query: notRivalQuery,
} as const;

const job = { tag: "Answers", access: "read", method: "POST", params: marketParams, status: 202 } as const;

/** Those that write or start a job, served by the markets function. */
export const answerWritingRoutes = [
  route({
    ...notRivals,
    method: "PUT",
    operationId: "addNotRival",
    summary: 'Save an item as "not a rival"',
    description: "It is left out of lists from now on, after new uploads too.",
    async handle({ params, query }, platform) {
      const { market } = await openServed(platform, params.market);
      for (const id of [query.item, query.rival]) if (id !== undefined) rowOf(market, id);
      if (query.item === query.rival) throw new InputError("An item is never its own rival.");
      await saveNotRival(platform, params.market, query, true);
    },
  }),
  route({
    ...notRivals,
    method: "DELETE",
    operationId: "removeNotRival",
    summary: "Let an item be a rival again",
    async handle({ params, query }, platform) {
      await servedManifest(platform, params.market);
      await saveNotRival(platform, params.market, query, false);
    },
  }),
  route({
    ...job,
    path: "/v1/markets/{market}/exports",
    operationId: "startExport",
    summary: "Export every item's top-k as CSV or xlsx",
    description:
      "The job's `files` hold the table, each with the header. Its `result` counts the `items` and the `rows`.",
    body: exportBody,
    reply: jobSchema,
    handle: ({ params, body, caller }, platform) => startExport(platform, params.market, body, caller.role),
  }),
  route({
    ...job,
    path: "/v1/markets/{market}/rival-of",
    operationId: "startRivalOf",
    summary: "Who counts an item as a rival",
    description:
      "The job's `result` has the `total`, and up to 1,000 of the `items` with the `rank` that each gives this one. " +
      "Its `files` have them all, as an export's rows.",
    body: rivalOfBody,
    reply: jobSchema,
    handle: ({ params, body: { item, ...rest }, caller }, platform) =>
      startExport(platform, params.market, { ...rest, rival: item }, caller.role),
  }),
];
