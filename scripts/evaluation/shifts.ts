import { join } from "node:path";
import { parseArgs } from "node:util";
import { seededRandom } from "../../lib/core/random.ts";
import { draftMarket } from "../../lib/markets/draft/index.ts";
import { type LocalMarket, readMarketFile } from "../../lib/markets/indexing/local.ts";
import { findShifts } from "../../lib/markets/insights/shifts.ts";
import { openStoredHistory } from "../../lib/markets/insights/stored-history.ts";
import { fileSource } from "../../lib/markets/tables/index.ts";
import { claimRates } from "./false-alarms.ts";
import { type Stretch, shiftRates } from "./made-up-series.ts";
import { minedMarket } from "./markets/mined-market.ts";
import { realMarket } from "./markets/real-markets.ts";

const CASES: Record<string, Stretch[]> = {
  "90% to 55%, 50 mentions a side": [
    [50, 12, 0.9],
    [50, 12, 0.55],
  ],
  "55% to 90%, 50 mentions a side": [
    [50, 12, 0.55],
    [50, 12, 0.9],
  ],
  "90% to 55% in the last 25 of 325": [
    [300, 36, 0.9],
    [25, 3, 0.55],
  ],
  "no move, 100 mentions": [[100, 24, 0.8]],
};
/** A smaller item can hardly show a shift, and would flatter the rate. */
const BUSY = 100;

const shown = (share: number): string => `${(100 * share).toFixed(1)}%`;

async function shuffledDates(local: LocalMarket, shuffles: number) {
  const { plan, reviews, build } = await minedMarket(local);
  if (!plan.reviews || !reviews) throw new Error(`${plan.definition.market} has no reviews.`);
  const { days } = plan.reviews.perReview;
  const { items } = build();
  const busy = [...items.rowsById].filter((row) => items.reviews(row) >= BUSY);
  async function shareWithShift(): Promise<number> {
    const files = new Map(reviews?.opinionFiles());
    const history = await openStoredHistory(items, async (name) => files.get(name) as Uint8Array);
    const found = await Promise.all(busy.map((row) => findShifts(history, [row])));
    return found.filter((shifts) => shifts.length > 0).length / busy.length;
  }
  const asDated = await shareWithShift();
  const random = seededRandom(1);
  let total = 0;
  for (let shuffle = 0; shuffle < shuffles; shuffle++) {
    for (let at = days.length - 1; at > 0; at--) {
      const other = Math.floor(random() * (at + 1));
      [days[at], days[other]] = [days[other], days[at]];
    }
    total += await shareWithShift();
  }
  return {
    [`items of ${BUSY} reviews`]: busy.length,
    "with a shift": shown(asDated),
    "dates shuffled": shown(total / shuffles),
  };
}

async function realMarkets(dataFolder: string): Promise<LocalMarket[]> {
  const [folder, name] = [join(dataFolder, "exports"), "google-play-banks.csv.gz"];
  const { definition } = await draftMarket({ files: [fileSource(join(folder, name), name)], market: "banks" });
  return [await realMarket("albany", dataFolder), await realMarket("hyderabad", dataFolder), { folder, definition }];
}

/** How often a planted shift, loss or concentration is found, and how often one is found where there is none. Market files may be named. */
export async function evaluate(dataFolder: string, args: string[]): Promise<void> {
  const options = { items: { type: "string", default: "2000" }, shuffles: { type: "string", default: "30" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const planted = Object.entries(CASES).map(([name, stretches]) => {
    const [alone, among] = [0, 6].map((steady) => shiftRates(stretches, steady, Number(values.items)));
    return [
      name,
      { "found alone": shown(alone.first), "among 7 series": shown(among.first), "any of the 7": shown(among.any) },
    ];
  });
  console.table(Object.fromEntries(planted));
  const claims = Object.entries(await claimRates(Number(values.items)));
  console.table(Object.fromEntries(claims.map(([name, rate]) => [name, { claimed: shown(rate) }])));

  const markets =
    positionals.length > 0 ? await Promise.all(positionals.map(readMarketFile)) : await realMarkets(dataFolder);
  const rates: Record<string, object> = {};
  for (const market of markets) rates[market.definition.market] = await shuffledDates(market, Number(values.shuffles));
  console.table(rates);
}
