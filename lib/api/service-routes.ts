import * as z from "zod";
import { nextCursor, pageOf, pageQuery } from "../core/paging.ts";
import { idSchema } from "../platform/ids.ts";
import { jobKey } from "../platform/jobs/job-record.ts";
import { cancelJob, listJobs, readJob } from "../platform/jobs/jobs.ts";
import { jobSchema } from "../platform/jobs/schema.ts";
import { ForbiddenError } from "./authenticate.ts";
import { callerSchema } from "./markets/schemas.ts";
import { openApiDocument } from "./openapi.ts";
import { type Route, route } from "./route.ts";

/** `allRoutes` is asked late, since the routes made here are among them. */
export function serviceRoutes(allRoutes: () => readonly Omit<Route, "handle">[]) {
  return [
    route({
      method: "GET",
      path: "/v1/jobs",
      operationId: "listJobs",
      tag: "Jobs",
      summary: "List the jobs of the last day, newest first",
      access: "admin",
      query: pageQuery,
      reply: z.object({ jobs: z.array(jobSchema), next: nextCursor }),
      async handle({ query: { limit, cursor } }, platform) {
        const found = await listJobs(platform, { after: cursor, limit: limit + 1 });
        const { entries, next } = pageOf(found, limit, ({ id }) => id);
        return { jobs: entries, next };
      },
    }),
    route({
      method: "GET",
      path: "/v1/jobs/{job}",
      operationId: "getJob",
      tag: "Jobs",
      summary: "A job's state and, once it is done, its result",
      description: "Jobs are kept for a day.",
      access: "read",
      params: z.object({ job: idSchema }),
      reply: jobSchema,
      handle: ({ params }, platform) => readJob(platform, params.job),
    }),
    route({
      method: "POST",
      path: "/v1/jobs/{job}/cancel",
      operationId: "cancelJob",
      tag: "Jobs",
      summary: "Cancel a job",
      description: "Its state becomes `failed`, with the code `cancelled`. A job that has ended stays as it is.",
      access: "read",
      params: z.object({ job: idSchema }),
      reply: jobSchema,
      async handle({ params, caller }, platform) {
        const job = caller.role === "admin" ? undefined : await platform.records.get(jobKey(params.job));
        if (job && job.startedBy !== caller.role) throw new ForbiddenError("Only the admin token may cancel this job.");
        return cancelJob(platform, params.job);
      },
    }),
    route({
      method: "GET",
      path: "/v1/me",
      operationId: "getCaller",
      tag: "Service",
      summary: "What this token may do",
      access: "read",
      reply: callerSchema,
      handle: async ({ caller }) => caller,
    }),
    route({
      method: "GET",
      path: "/v1/openapi.json",
      operationId: "getOpenApi",
      tag: "Service",
      summary: "This document",
      access: "read",
      reply: z.looseObject({}),
      handle: async () => openApiDocument(allRoutes()),
    }),
  ];
}
