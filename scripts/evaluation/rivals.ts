import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { checkCity } from "./markets/check-city.ts";
import { checkRegion } from "./markets/check-region.ts";

/** Each by the file that shows a folder to be of its kind. */
const CHECKS = { "listings.csv": checkCity, "also-searched.csv": checkRegion };

/**
 * Checks the rankings of unedited drafts against outside signs of rivalry. The folder is the data folder, or one that
 * holds a city's listings.csv and reviews.csv.gz, or a region's places.csv and also-searched.csv.
 */
export async function evaluate(dataFolder: string): Promise<void> {
  const markets = join(dataFolder, "markets");
  const folders = existsSync(markets) ? readdirSync(markets).map((name) => join(markets, name)) : [dataFolder];
  const runs = folders.flatMap((folder) =>
    Object.entries(CHECKS).flatMap(([file, check]) => (existsSync(join(folder, file)) ? { folder, check } : [])),
  );
  if (runs.length === 0) throw new Error(`No folder holds ${Object.keys(CHECKS).join(" or ")}.`);
  for (const { folder, check } of runs) {
    console.log(`\n# ${basename(folder)}`);
    await check(folder);
  }
}
