import { countsIn } from "../../../lib/markets/insights/counts.ts";
import { ALL_TIME } from "../../../lib/markets/insights/periods.ts";
import { clearest } from "../../../lib/markets/insights/quotes.ts";
import { openStoredHistory } from "../../../lib/markets/insights/stored-history.ts";

/** The history of a market that `build` made. */
export async function historyOf({ market, history }, earlierThemes = undefined) {
  const files = new Map();
  for await (const [name, bytes] of history(earlierThemes)) files.set(name, bytes);
  return openStoredHistory(market.items, async (name) => files.get(name));
}

/** For each of the items, its counts and clearest sentences on the first topic. */
export async function firstTopicOf(built, ...ids) {
  const history = await historyOf(built);
  const describe = async (id) => {
    const rows = [built.market.items.rowOf(id)];
    const [counts] = countsIn(await history.timeline(rows), ALL_TIME, 1).topics;
    const side = async (sign) => clearest(await history.said(rows, { topic: 0, sign }), 3).map(({ text }) => text);
    return { feature: history.topics[0], ...counts, praise: await side(1), complaints: await side(-1) };
  };
  return Promise.all(ids.map(describe));
}
