import { Command } from "commander";
import { wholeNumber } from "../../lib/clients/command/options.ts";
import { percent, whole } from "../../lib/core/wording.ts";
import { openMarket } from "../../lib/markets/engine/index.ts";
import { assembleMarket } from "../../lib/markets/indexing/assemble/assemble.ts";
import { MinedReviews } from "../../lib/markets/indexing/assemble/mined-reviews.ts";
import { mineMarket, readMarketFile } from "../../lib/markets/indexing/local.ts";
import { type MinedPart, openMined, packMined } from "../../lib/markets/indexing/mine/parts.ts";
import { openPlan } from "../../lib/markets/indexing/plan.ts";
import { opinions } from "../../lib/markets/insights/opinions.ts";
import { findSentences } from "../../lib/markets/insights/sentences.ts";
import { openStoredHistory } from "../../lib/markets/insights/stored-history.ts";
import { mostReviewed } from "../../lib/markets/insights/subject.ts";
import { encodePhrase } from "../../lib/markets/reviews/encoding/clauses.ts";
import { languageModel } from "../../lib/platform/model/language-model.ts";

const program = new Command("npm run bench:themes --")
  .description("Sets the processor time of themes against that of a build, and times the answers that use them.")
  .argument("<MARKET_FILE>", "a market with reviews, which are read once")
  .option("--reviews <count...>", "repeat what was read until there are about so many", ["28000", "280000"])
  .parse();

async function timed<Result>(work: () => Result | Promise<Result>): Promise<[Result, seconds: number]> {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1e6];
}

const { meaning } = await encodePhrase(languageModel, "no hot water");
const [{ plan: planBytes, mined }, reading] = await timed(async () =>
  mineMarket(await readMarketFile(program.args[0])),
);
const plan = openPlan(planBytes);
if (!plan.reviews) throw new Error("The market has no reviews.");
const planned = plan.reviews;
const size = planned.perReview.items.length;
const market = openMarket((await assembleMarket(planBytes, mined)).index);
const item = mostReviewed(market, [...market.items.rowsById], 1).map((row) => market.items.id(row));

/** Each copy's wordings count as new ones, which is the worst case for the sample and the number of themes. */
function* copies(times: number): Generator<MinedPart> {
  for (let copy = 0; copy < times; copy++) {
    for (const { mentions, vectors } of mined) {
      const { header, sections } = openMined(mentions);
      const moved = { ...header, number: copy * mined.length + header.number, first: copy * size + header.first };
      const remarkKeys = sections.remarkKeys.map((key) => Math.imul(key, 2 * copy + 1));
      yield { mentions: packMined(moved, { ...sections, remarkKeys }), vectors };
    }
  }
}

async function measure(times: number): Promise<void> {
  const columns = Object.entries(planned.perReview).map(([name, column]) => {
    const repeated = new (column.constructor as Float64ArrayConstructor)(times * size);
    for (let copy = 0; copy < times; copy++) repeated.set(column, copy * size);
    return [name, repeated];
  });
  const repeated = {
    ...planned,
    details: undefined,
    parts: times * mined.length,
    perReview: Object.fromEntries(columns),
  };
  const reviews = await new MinedReviews(plan, repeated).gather(copies(times));
  const [, without] = await timed(() => new Map(reviews.opinionFiles()));
  const files = new Map<string, Uint8Array>();
  const [, withThemes] = await timed(async () => {
    for await (const [name, bytes] of reviews.history()) files.set(name, bytes);
  });
  const history = await openStoredHistory(market.items, async (name) => files.get(name) as Uint8Array);
  const source = { market, history, excludeFor: () => [] };
  const warm = async (ask: () => Promise<unknown>) => {
    await ask();
    return `${whole(1000 * (await timed(ask))[1])} ms`;
  };
  const added = withThemes - without;
  console.log(
    `${whole(times * size)} reviews, ${history.themes?.length} themes: ${added.toFixed(1)} s, ${percent(added / (times * reading))} of reading them;`,
    `opinions ${await warm(() => opinions(source, { item }))},`,
    `a search by meaning ${await warm(() => findSentences(source, { item }, { like: "no hot water", meaning }))};`,
    `peak memory ${whole(process.resourceUsage().maxRSS / 1024)} MB`,
  );
}

for (const count of ["1", ...program.opts().reviews])
  await measure(Math.ceil(wholeNumber(1, 10_000_000)(count) / size));
