import { briefSchema } from "../../markets/insights/brief/schema.ts";
import { marketOwner } from "../../markets/service/market-record.ts";
import { servedManifest } from "../../markets/service/served.ts";
import { startJob } from "../../platform/jobs/jobs.ts";
import { jobSchema } from "../../platform/jobs/schema.ts";
import { makeBrief } from "../../watches/service/sending/brief.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import type { BriefInput } from "./brief-job.ts";
import { comparisonQuery } from "./schemas.ts";

const asking = { tag: "Answers", access: "read", params: marketParams } as const;

/** Served by the watches function, since a brief carries the news of watches. */
export const briefRoutes = [
  route({
    ...asking,
    method: "GET",
    path: "/v1/markets/{market}/brief",
    operationId: "getBrief",
    summary: "The brief of an item, a group or the portfolio",
    description: "It is made from the comparison that `opinions` and `trend` give for the same query.",
    query: comparisonQuery,
    reply: briefSchema,
    handle: async ({ params, query }, platform) => (await makeBrief(platform, params.market, query)).brief,
  }),
  route({
    ...asking,
    method: "POST",
    path: "/v1/markets/{market}/briefs",
    operationId: "startBrief",
    summary: "Make the brief as files",
    description:
      "The job's `files` are a page of HTML that stands alone, and an xlsx workbook. Its `result` is the brief.",
    body: comparisonQuery.strict(),
    status: 202,
    reply: jobSchema,
    async handle({ params: { market }, body, caller }, platform) {
      await servedManifest(platform, market);
      const input: BriefInput = { market, question: body };
      return startJob(platform, { kind: "brief", input, owner: marketOwner(market), startedBy: caller.role });
    },
  }),
];
