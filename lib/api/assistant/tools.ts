import type { Operations } from "../routes.ts";

type Arguments = Record<string, unknown>;

/** One question that an assistant can ask, as a view of one route. */
export interface Tool<Key extends keyof Operations = keyof Operations> {
  operation: Key;
  description: string;
  /** The route's parameters that are offered, beside those of its path. */
  takes?: string[];
  /** Values for the parameters that the assistant leaves out. */
  defaults?: Arguments;
  /** Members that are left out of the reply, at any depth. */
  omit?: string[];
  view?(reply: Operations[Key]["reply"]): object;
  /** The page of the app that shows the answer, with the names of the route's path in braces. */
  page: string;
}

const tool = <Key extends keyof Operations>(declaration: Tool<Key>): Tool => declaration as Tool;

const PAGE = ["limit", "cursor"];
const SCOPE = ["scope", "same", "different", "within", "km", "where", "needs"];
const REVIEWS = ["item", "group", "from", "to", "last", "only"];
const COMPARISON = [...REVIEWS, "rival", "rivalGroup", "k"];
const SEARCH_DETAILS = ["stats", "likeness", "closeness"];
const QUOTE_DETAILS = ["language", "languages", "precision"];

export const TOOLS: Record<string, Tool> = {
  list_markets: tool({
    operation: "GET /v1/markets",
    description: "Lists the markets, with their counts of items and reviews. Start here.",
    takes: PAGE,
    omit: ["upload", "progress"],
    page: "/",
  }),
  describe_market: tool({
    operation: "GET /v1/markets/{market}/features",
    description: "Gives a market's features and review topics, by the names that the other tools take.",
    page: "/markets/{market}/overview",
  }),
  find_items: tool({
    operation: "GET /v1/markets/{market}/items",
    description: "Finds products or businesses by words of their name.",
    takes: ["q", ...PAGE],
    defaults: { limit: 20 },
    page: "/markets/{market}",
  }),
  competitors: tool({
    operation: "GET /v1/markets/{market}/competitors",
    description: "Says who an item's competitors are, and why.",
    takes: ["item", "k", "by", ...SCOPE],
    omit: SEARCH_DETAILS,
    page: "/markets/{market}",
  }),
  versus: tool({
    operation: "GET /v1/markets/{market}/versus",
    description: "Compares an item with one rival: which is ahead on each feature, and what reviewers say of both.",
    takes: ["item", "rival", "needs"],
    defaults: { segments: 5 },
    omit: [...SEARCH_DETAILS, ...QUOTE_DETAILS, "standing"],
    page: "/markets/{market}/versus",
  }),
  what_if: tool({
    operation: "POST /v1/markets/{market}/competitors",
    description: "Says who the competitors would be if an item had other values, or for a new item. Nothing is stored.",
    takes: ["item", "name", "values", "k", "by", ...SCOPE],
    omit: SEARCH_DETAILS,
    page: "/markets/{market}/what-if",
  }),
  opinions: tool({
    operation: "GET /v1/markets/{market}/opinions",
    description: "Gives what reviewers praise and complain of, by topic and theme, against rivals and the market.",
    takes: [...COMPARISON, "split"],
    omit: [...QUOTE_DETAILS, "item", "phrases", "markScales"],
    page: "/markets/{market}/reviews",
  }),
  trend: tool({
    operation: "GET /v1/markets/{market}/trend",
    description: "Gives stars and opinions over time, the newest period first, and says when they shifted.",
    takes: [...COMPARISON, "per"],
    omit: ["marketPeriods", "range", "markScales"],
    view: (reply) => ({ ...reply, periods: reply.periods.toReversed(), rivalPeriods: reply.rivalPeriods.toReversed() }),
    page: "/markets/{market}/reviews",
  }),
  sentences: tool({
    operation: "GET /v1/markets/{market}/sentences",
    description: "Gives the review sentences behind a count, or those that have some words.",
    takes: [...REVIEWS, "feature", "theme", "polarity", "q", ...PAGE],
    defaults: { limit: 20 },
    omit: ["labels", "markScales"],
    page: "/markets/{market}/reviews",
  }),
  similar_sentences: tool({
    operation: "GET /v1/markets/{market}/similar-sentences",
    description: "Searches the reviews by meaning, in any language.",
    takes: [...REVIEWS, "like", "polarity", ...PAGE],
    defaults: { limit: 20 },
    omit: ["labels", "markScales"],
    page: "/markets/{market}/reviews",
  }),
  brief: tool({
    operation: "GET /v1/markets/{market}/brief",
    description: "Sums up where an item, a group or the portfolio stands, and what to do next.",
    takes: COMPARISON,
    omit: [...QUOTE_DETAILS, "features", "marks"],
    view: ({ opinions: { subject, totals, notes }, trend: _, ...brief }) => ({ subject, totals, ...brief, notes }),
    page: "/markets/{market}/brief",
  }),
  list_watches: tool({
    operation: "GET /v1/watches",
    description: "Lists the watches on rivals' web sites, each with the headlines of its last run.",
    takes: PAGE,
    omit: ["alerts"],
    view: ({ watches, next }) => ({
      watches: watches.map(({ name, sites, lastRun }) => ({ name, sites, lastRun })),
      next,
    }),
    page: "/watches",
  }),
  watch_news: tool({
    operation: "GET /v1/watches/{watch}/runs/{run}/report",
    description: "Says what changed on rivals' sites in a run of a watch, by default the latest.",
    takes: ["cursor"],
    defaults: { run: "latest" },
    omit: ["alerts", "pictures", "unexpected", "headlines"],
    page: "/watches/{watch}",
  }),
  price_matrix: tool({
    operation: "GET /v1/watches/{watch}/matrix",
    description: "Sets our products' prices beside each rival's. A row's cells are in the order of `rivals`.",
    takes: ["q", "only", "rival", "sort", ...PAGE],
    defaults: { limit: 20 },
    omit: ["history", "id", "gtin", "mpn", "seenAt", "catalogue"],
    page: "/watches/{watch}/matrix",
  }),
};
