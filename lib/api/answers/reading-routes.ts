import {
  competitors,
  describeFeatures,
  findItems,
  improvements,
  itemDetails,
  listSegments,
  type Market,
  portfolio,
  resolveItem,
  versus,
  whatIf,
} from "../../markets/engine/index.ts";
import { appliesTo, exclusions, readNotRivals } from "../../markets/service/not-rivals.ts";
import { openServed, type ServedMarket } from "../../markets/service/served.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import * as schemas from "./schemas.ts";
import { withSentences } from "./sentences.ts";
import { refuseSlowAlgorithm } from "./slow-algorithms.ts";

const reading = { tag: "Answers", access: "read", params: marketParams } as const;

/** Asks the version that is being served, and says which it was. */
async function ask<Answer>(
  platform: ReadingPlatform,
  name: string,
  question: (market: Market, served: ServedMarket) => Answer | Promise<Answer>,
): Promise<{ market: string; version: string } & Answer> {
  const served = await openServed(platform, name);
  return { market: name, version: served.manifest.version, ...(await question(served.market, served)) };
}

const overviewRoutes = [
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/definition",
    operationId: "getDefinition",
    summary: "The market file of the version being served",
    reply: schemas.definitionReply,
    handle: ({ params }, platform: ReadingPlatform) =>
      ask(platform, params.market, ({ definition }) => ({ definition })),
  }),
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/features",
    operationId: "getFeatures",
    summary: "A market's features, with their units, ranges and levels, and its scope",
    reply: schemas.featuresReply,
    handle: ({ params }, platform: ReadingPlatform) => ask(platform, params.market, describeFeatures),
  }),
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/items",
    operationId: "findItems",
    summary: "Find items by name",
    query: schemas.itemsQuery,
    reply: schemas.itemsReply,
    handle: ({ params, query }, platform: ReadingPlatform) =>
      ask(platform, params.market, (market) => findItems(market, query)),
  }),
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/item",
    operationId: "getItem",
    summary: "One item and its values, by id or by name",
    query: schemas.itemQuery,
    reply: schemas.itemReply,
    handle: ({ params, query: { item, name = "" } }, platform: ReadingPlatform) =>
      ask(platform, params.market, (market) => itemDetails(market, item ?? resolveItem(market, name).id)),
  }),
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/segments",
    operationId: "listSegments",
    summary: "What customers ask for",
    query: schemas.segmentsQuery,
    reply: schemas.segmentsReply,
    handle: ({ params, query }, platform: ReadingPlatform) =>
      ask(platform, params.market, (market) => listSegments(market, query)),
  }),
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/not-rivals",
    operationId: "listNotRivals",
    summary: 'The items saved as "not a rival"',
    query: schemas.notRivalsQuery,
    reply: schemas.notRivalsReply,
    handle: ({ params, query }, platform: ReadingPlatform) =>
      ask(platform, params.market, async ({ items }) => {
        const named = (id: string) => {
          const row = items.rowOf(id);
          return { id, name: row === undefined ? undefined : items.name(row) };
        };
        const notRivals = (await readNotRivals(platform, params.market))
          .filter((entry) => query.item === undefined || appliesTo(entry, query.item))
          .map(({ item, rival }) => ({ item: item === undefined ? undefined : named(item), rival: named(rival) }));
        return { notRivals };
      }),
  }),
];

const rivalRoutes = [
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/competitors",
    operationId: "getCompetitors",
    summary: "An item's top-k competitors",
    query: schemas.competitorsQuery,
    reply: schemas.competitorsReply,
    async handle({ params, query }, platform: ReadingPlatform) {
      const excludeFor = await exclusions(platform, params.market, query);
      return ask(platform, params.market, (market) => {
        if (market.hasSegments) refuseSlowAlgorithm(market.index, query.algorithm);
        return competitors(market, { ...query, exclude: excludeFor(query.item) });
      });
    },
  }),
  route({
    ...reading,
    method: "POST",
    path: "/v1/markets/{market}/competitors",
    operationId: "whatIf",
    summary: "The competitors of a new item, or of an item with other values",
    description:
      "Nothing is stored. The item is placed on the market's scales as they stand. " +
      "The parameters of GET, with its defaults, go in the query or in the body. Where both have one, the body's holds.",
    query: schemas.whatIfQuery,
    body: schemas.whatIfBody,
    reply: schemas.whatIfReply,
    async handle({ params, query, body }, platform: ReadingPlatform) {
      const question = { ...query, ...body };
      const excludeFor = await exclusions(platform, params.market, question);
      return ask(platform, params.market, (market) => {
        if (market.hasSegments) refuseSlowAlgorithm(market.index, question.algorithm);
        return whatIf(market, { ...question, exclude: excludeFor(question.item) });
      });
    },
  }),
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/versus",
    operationId: "getVersus",
    summary: "Why two items compete",
    query: schemas.versusQuery,
    reply: schemas.versusReply,
    async handle({ params, query }, platform: ReadingPlatform) {
      const exclude = (await exclusions(platform, params.market, query))(query.item);
      return ask(platform, params.market, (market, served) =>
        withSentences(platform, served, versus(market, { ...query, exclude })),
      );
    },
  }),
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/improvements",
    operationId: "getImprovements",
    summary: "What to improve, by the reach that it gains",
    query: schemas.improvementsQuery,
    reply: schemas.improvementsReply,
    async handle({ params, query }, platform: ReadingPlatform) {
      const exclude = (await exclusions(platform, params.market, query))(query.item);
      return ask(platform, params.market, (market) => improvements(market, { ...query, exclude }));
    },
  }),
  route({
    ...reading,
    method: "GET",
    path: "/v1/markets/{market}/portfolio",
    operationId: "getPortfolio",
    summary: "Your own items, each against its closest rivals",
    query: schemas.portfolioQuery,
    reply: schemas.portfolioReply,
    async handle({ params, query }, platform: ReadingPlatform) {
      const excludeFor = await exclusions(platform, params.market, query);
      return ask(platform, params.market, (market) => portfolio(market, { ...query, items: query.item, excludeFor }));
    },
  }),
];

/** Served by the top-k function. */
export const answerRoutes = [...overviewRoutes, ...rivalRoutes];
