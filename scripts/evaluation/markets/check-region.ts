import { join } from "node:path";
import { mean } from "../../../lib/core/sums.ts";
import { competitors, type Market } from "../../../lib/markets/engine/index.ts";
import { readList } from "../../../lib/markets/tables/index.ts";
import { kilometres, records } from "./co-stay.ts";
import { ablations, minedMarket } from "./mined-market.ts";
import { drafted } from "./real-markets.ts";
import { best } from "./statistics.ts";

const K = 10;

/** The rule of thumb: the nearest places with a category in common. */
async function nearestOfAKind(file: string): Promise<(id: string) => string[]> {
  const places: { id: string; kinds: string[]; latitude: number; longitude: number }[] = [];
  const byKind = new Map<string, number[]>();
  for await (const [id, category, lat, lon] of records(file, ["id", "category", "latitude", "longitude"])) {
    const kinds = readList(category);
    for (const kind of kinds) if (!byKind.get(kind)?.push(places.length)) byKind.set(kind, [places.length]);
    places.push({ id, kinds, latitude: Number(lat), longitude: Number(lon) });
  }
  const rows = new Map(places.map(({ id }, row) => [id, row]));
  return (id) => {
    const own = places[rows.get(id) as number];
    const alike = [...new Set(own.kinds.flatMap((kind) => byKind.get(kind) ?? []))].filter(
      (row) => places[row] !== own,
    );
    return best(alike, K, (row) => -kilometres(own, places[row])).map((row) => places[row].id);
  };
}

const closestIn = (market: Market) => (item: string) =>
  competitors(market, { item, by: "closest", k: K }).competitors.map(({ id }) => id);

/** Checks rankings against the places that Google Maps showed under "people also search for". */
export async function checkRegion(folder: string): Promise<void> {
  const mined = await minedMarket(await drafted(folder, ["places.csv"]));
  const market = mined.build();
  const answers = new Map<string, string[]>();
  for await (const [id, other] of records(join(folder, "also-searched.csv"), ["id", "other"])) {
    if (!answers.get(id)?.push(other)) answers.set(id, [other]);
  }
  const rankings = {
    "the nearest with a category in common": await nearestOfAKind(join(folder, "places.csv")),
    ...Object.fromEntries(ablations(mined).map(([name, ablated]) => [name, closestIn(ablated)])),
    closest: closestIn(market),
  };
  console.log(`${market.items.count} places; ${answers.size} have places that people also search for.\n`);
  console.log(`${"Ranking".padEnd(44)}Recall@${K}`);
  for (const [name, list] of Object.entries(rankings)) {
    const recalls = Array.from(answers, ([id, others]) => {
      const listed = list(id);
      return mean(others.map((other) => Number(listed.includes(other))));
    });
    const recall = mean(recalls);
    const error = Math.sqrt(mean(recalls.map((one) => (one - recall) ** 2)) / recalls.length);
    console.log(`${name.padEnd(44)}${recall.toFixed(3)} ± ${error.toFixed(3)}`);
  }
}
