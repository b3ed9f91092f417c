import { NotFoundError } from "../../core/errors.ts";
import { startJob } from "../../platform/jobs/jobs.ts";
import { jobSchema } from "../../platform/jobs/schema.ts";
import { knownSchema } from "../../watches/pages/report.ts";
import { jobOwner } from "../../watches/service/delete-watch.ts";
import { readCrawl, withFilesOf } from "../../watches/service/files.ts";
import {
  type ComparePagesInput,
  type CompareSitesInput,
  comparePagesJob,
  compareSitesJob,
} from "../../watches/service/jobs.ts";
import { editKnown, readKnown } from "../../watches/service/known.ts";
import { readWatch } from "../../watches/service/records.ts";
import { ourBaseline, rivalBaselines } from "../../watches/service/runs/baselines.ts";
import {
  comparePagesBody,
  compareSitesBody,
  knownEditBody,
  pagesQuery,
  pagesReply,
  watchParams,
} from "../../watches/service/schemas.ts";
import { route } from "../route.ts";
import { sliceOf } from "./slice.ts";

export const comparisonRoutes = [
  route({
    method: "GET",
    path: "/v1/watches/{watch}/pages",
    operationId: "listPages",
    tag: "Watches",
    summary: "List the pages of one site that can be compared",
    access: "read",
    params: watchParams,
    query: pagesQuery,
    reply: pagesReply,
    handle: ({ params, query }, platform) =>
      withFilesOf(platform, params.watch, async (watch) => {
        const site = query.site ? rivalBaselines(watch).find(({ url }) => url === query.site) : ourBaseline(watch);
        if (!site) throw new NotFoundError(`The last run read no rival's site that starts at ${query.site}.`);
        const pages = (await readCrawl(platform.data, site.crawl)).pages
          .filter(({ condition }) => condition === "ok")
          .map(({ url, title }) => ({ url, title }))
          .sort((a, b) => (a.url < b.url ? -1 : 1));
        const { total, entries, next } = sliceOf(pages, query, ({ url, title }) => [url, title]);
        return { site: site.url, total, pages: entries, next };
      }),
  }),
  route({
    method: "POST",
    path: "/v1/watches/{watch}/comparisons",
    operationId: "comparePages",
    tag: "Watches",
    summary: "Compare a page of ours with rivals' pages, as the last run read them",
    description: "The job's result has `comparisons`, the closest first.",
    access: "read",
    params: watchParams,
    body: comparePagesBody,
    status: 202,
    reply: jobSchema,
    async handle({ params, body, caller }, platform) {
      const watch = await readWatch(platform, params.watch);
      ourBaseline(watch);
      const input: ComparePagesInput = { ...body, watch: watch.name };
      return startJob(platform, { kind: comparePagesJob.kind, input, owner: jobOwner(watch), startedBy: caller.role });
    },
  }),
  route({
    method: "POST",
    path: "/v1/comparisons",
    operationId: "compareSites",
    tag: "Watches",
    summary: "Crawl two sites and compare them, once",
    description: "The job's result has `mine` and `sites` as a watch's report does, and `pair` with `pagesOnly`.",
    access: "admin",
    body: compareSitesBody,
    status: 202,
    reply: jobSchema,
    async handle({ body }, platform) {
      return startJob<CompareSitesInput>(platform, { kind: compareSitesJob.kind, input: body });
    },
  }),
  route({
    method: "GET",
    path: "/v1/watches/{watch}/known",
    operationId: "getKnown",
    tag: "Watches",
    summary: "List what is marked as known",
    access: "read",
    params: watchParams,
    reply: knownSchema,
    handle: async ({ params }, platform) => readKnown(platform, await readWatch(platform, params.watch)),
  }),
  route({
    method: "PATCH",
    path: "/v1/watches/{watch}/known",
    operationId: "editKnown",
    tag: "Watches",
    summary: "Mark terms, concepts, pages and links as known, or take marks off",
    access: "admin",
    params: watchParams,
    body: knownEditBody,
    reply: knownSchema,
    handle: async ({ params, body }, platform) => editKnown(platform, await readWatch(platform, params.watch), body),
  }),
];
