import type * as z from "zod";
import { groups } from "../../markets/insights/groups.ts";
import { opinions } from "../../markets/insights/opinions.ts";
import { findSentences } from "../../markets/insights/sentences.ts";
import type { Source } from "../../markets/insights/subject.ts";
import { trend } from "../../markets/insights/trend.ts";
import { openSource } from "../../markets/service/history.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import * as schemas from "./schemas.ts";

const reading = { tag: "Answers", access: "read", method: "GET", params: marketParams } as const;

const answering =
  <Query, Answer>(answer: (source: Source, query: Query) => Promise<Answer>) =>
  async ({ params, query }: { params: z.output<typeof marketParams>; query: Query }, platform: ReadingPlatform) => {
    const source = await openSource(platform, params.market);
    return { market: params.market, version: source.version, ...(await answer(source, query)) };
  };

/** Served by the top-k function. */
export const insightRoutes = [
  route({
    ...reading,
    path: "/v1/markets/{market}/trend",
    operationId: "getTrend",
    summary: "Reviews, stars and opinions over time, and when they shifted",
    query: schemas.trendQuery,
    reply: schemas.trendReply,
    handle: answering(trend),
  }),
  route({
    ...reading,
    path: "/v1/markets/{market}/opinions",
    operationId: "getOpinions",
    summary: "Praise and complaints, against rivals, the market and the period before",
    query: schemas.opinionsQuery,
    reply: schemas.opinionsReply,
    handle: answering(opinions),
  }),
  route({
    ...reading,
    path: "/v1/markets/{market}/sentences",
    operationId: "findSentences",
    summary: "The review sentences behind a count",
    query: schemas.sentencesQuery,
    reply: schemas.sentencesReply,
    handle: answering(findSentences),
  }),
  route({
    ...reading,
    path: "/v1/markets/{market}/groups",
    operationId: "listGroups",
    summary: "Reviews, stars and opinions by brand or owner",
    query: schemas.groupsQuery,
    reply: schemas.groupsReply,
    handle: answering(groups),
  }),
];
