import { ConflictError, InputError, NotFoundError } from "../../core/errors.ts";
import { pageOf } from "../../core/paging.ts";
import { withFilesOf } from "../../watches/service/files.ts";
import { readKnown, withoutKnown } from "../../watches/service/known.ts";
import { readMatched, rivalPrices } from "../../watches/service/matrix/matched.ts";
import { noSuchWatch, readWatch } from "../../watches/service/records.ts";
import { runSchema } from "../../watches/service/reports/report.ts";
import { siteNames } from "../../watches/service/reports/site-status.ts";
import { readReportPage } from "../../watches/service/reports/stored-report.ts";
import { watchedBaselines } from "../../watches/service/runs/baselines.ts";
import { pictureKey } from "../../watches/service/runs/pictures.ts";
import { startRun } from "../../watches/service/runs/run-state.ts";
import { describeRun } from "../../watches/service/runs/run-summary.ts";
import {
  pictureParams,
  pictureReply,
  pricesQuery,
  pricesReply,
  reportPageReply,
  reportQuery,
  runParams,
  runsQuery,
  runsReply,
  watchParams,
} from "../../watches/service/schemas.ts";
import { listRuns, readRun } from "../../watches/service/views.ts";
import { route } from "../route.ts";
import { sliceOf } from "./slice.ts";

export const runRoutes = [
  route({
    method: "POST",
    path: "/v1/watches/{watch}/runs",
    operationId: "startRun",
    tag: "Watches",
    summary: "Run a watch now",
    description: "Gives the run under way, if there is one. Poll the run until its state is `done` or `failed`.",
    access: "admin",
    params: watchParams,
    status: 202,
    reply: runSchema,
    async handle({ params }, platform) {
      const watch = await startRun(platform, params.watch, "request");
      if (!watch?.run) throw noSuchWatch(params.watch);
      return describeRun({ name: watch.name, run: watch.run });
    },
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}/runs",
    operationId: "listRuns",
    tag: "Watches",
    summary: "List a watch's runs, newest first",
    access: "read",
    params: watchParams,
    query: runsQuery,
    reply: runsReply,
    async handle({ params, query: { limit, cursor } }, platform) {
      const watch = await readWatch(platform, params.watch);
      const found = await listRuns(platform, watch, { before: cursor ? Number(cursor) : undefined, limit: limit + 1 });
      const { entries, next } = pageOf(found, limit, ({ id }) => String(id));
      return { runs: entries, next };
    },
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}/runs/{run}",
    operationId: "getRun",
    tag: "Watches",
    summary: "Read a run's progress, counts and alerts",
    access: "read",
    params: runParams,
    reply: runSchema,
    async handle({ params }, platform) {
      return (await readRun(platform, await readWatch(platform, params.watch), params.run)).run;
    },
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}/runs/{run}/report",
    operationId: "getReport",
    tag: "Watches",
    summary: "Read what a run found",
    description: "Ask for later pages by the run's number, since `latest` can move on.",
    access: "read",
    params: runParams,
    query: reportQuery,
    reply: reportPageReply,
    async handle({ params, query }, platform) {
      const watch = await readWatch(platform, params.watch);
      const { run, report } = await readRun(platform, watch, params.run);
      if (!report) {
        throw new ConflictError(`Run ${run.id} ${run.error ? `failed. ${run.error.message}` : "is still under way."}`);
      }
      const number = Number(query.cursor ?? 0);
      if (number >= report.pages) throw new InputError("The cursor lies past the end of the report.");
      const page = await readReportPage(platform.data, report, number);
      // A site has one name everywhere, whatever it called itself at the time.
      const names = siteNames(watchedBaselines(watch));
      for (const site of [page.mine ?? [], page.sites].flat()) site.name = names.get(site.url) ?? site.name;
      if (query.known === "hide") {
        const known = await readKnown(platform, watch);
        for (const site of page.sites) site.unexpected = withoutKnown(site.unexpected, known);
      }
      return { run, ...page, next: number + 1 < report.pages ? String(number + 1) : undefined };
    },
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}/pictures/{picture}",
    operationId: "getPicture",
    tag: "Watches",
    summary: "Read a picture of a rendered page, before or after a change",
    access: "read",
    params: pictureParams,
    reply: pictureReply,
    async handle({ params }, platform) {
      const jpeg = await platform.data.get(pictureKey(await readWatch(platform, params.watch), params.picture));
      if (!jpeg) throw new NotFoundError("That picture is no longer kept.");
      return { type: "image/jpeg" as const, base64: Buffer.from(jpeg).toString("base64") };
    },
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}/prices",
    operationId: "listPrices",
    tag: "Watches",
    summary: "Read the history of rivals' prices and availability",
    access: "read",
    params: watchParams,
    query: pricesQuery,
    reply: pricesReply,
    handle: ({ params, query }, platform) =>
      withFilesOf(platform, params.watch, async (watch) => {
        const all = rivalPrices(await readMatched(platform, watch));
        const { total, entries, next } = sliceOf(all, query, ({ url, title, name, sku }) => [url, title, name, sku]);
        return { total, prices: entries, next };
      }),
  }),
];
