import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { draftMarket } from "../../../lib/markets/draft/index.ts";
import { type LocalMarket, readMarketFile } from "../../../lib/markets/indexing/local.ts";
import { fileSource } from "../../../lib/markets/tables/index.ts";
import { generateShape, SHAPES } from "../../bench/shapes.ts";

export const REAL_MARKETS = ["albany", "hyderabad", "cameras", "foods"] as const;
export type RealMarket = (typeof REAL_MARKETS)[number];

const AIRBNB_MARKET_FILE = fileURLToPath(new URL("../../../examples/airbnb/market.yaml", import.meta.url));

const DRAFTED = {
  hyderabad: ["Restaurant names and Metadata.csv", "reviews.csv.gz"],
  cameras: ["items.jsonl", "reviews.jsonl.gz"],
};

/** The 22 nutrients of the paper's recipes. Those asked for most come first. */
const LESS_IS_BETTER = {
  calories: "Energ_Kcal",
  fat: "Lipid_Tot_(g)",
  carbohydrate: "Carbohydrt_(g)",
  sodium: "Sodium_(mg)",
  cholesterol: "Cholestrl_(mg)",
};
const MORE_IS_BETTER = {
  protein: "Protein_(g)",
  fibre: "Fiber_TD_(g)",
  calcium: "Calcium_(mg)",
  vitamin_c: "Vit_C_(mg)",
  potassium: "Potassium_(mg)",
  vitamin_a: "Vit_A_RAE",
  vitamin_b12: "Vit_B12_(µg)",
  vitamin_e: "Vit_E_(mg)",
  magnesium: "Magnesium_(mg)",
  zinc: "Zinc_(mg)",
  folate: "Folate_Tot_(µg)",
  niacin: "Niacin_(mg)",
  phosphorus: "Phosphorus_(mg)",
  riboflavin: "Riboflavin_(mg)",
  selenium: "Selenium_(µg)",
  thiamin: "Thiamin_(mg)",
  copper: "Copper_mg)",
};

/** The foods have no reviews, so their segments are made up, as those of the benchmark's `recipes` are. */
function foods(folder: string): LocalMarket {
  const numeric = (columns: Record<string, string>, better: "lower" | "higher") =>
    Object.entries(columns).map(([name, column]) => [name, { type: "numeric", column, better }] as const);
  const features = [...numeric(LESS_IS_BETTER, "lower"), ...numeric(MORE_IS_BETTER, "higher")];
  const rows = generateShape({ ...SHAPES.recipes, items: 0 }).segments.map(
    ({ needs, share }) => `${needs.map((need) => features[need][0]).join(" + ")},${share}\n`,
  );
  const file = join(scratchFolder(), "segments.csv");
  writeFileSync(file, `needs,customers\n${rows.join("")}`);
  const items = { file: "ABBREV.csv", id: "NDB_No", name: "Shrt_Desc" };
  return { folder, definition: { market: "foods", items, segments: { file }, features: Object.fromEntries(features) } };
}

/** One of the data folder's markets, ready for `buildMarketFromFile`. Two of them are as `compset init` drafts them. */
export async function realMarket(market: RealMarket, dataFolder: string): Promise<LocalMarket> {
  const folder = join(dataFolder, "markets", market);
  if (market === "albany") return { ...(await readMarketFile(AIRBNB_MARKET_FILE)), folder };
  if (market === "foods") return foods(folder);
  return drafted(folder, DRAFTED[market]);
}

/** The market that `compset init` makes of these files, unedited. */
export async function drafted(folder: string, files: string[]): Promise<LocalMarket> {
  const sources = files.map((name) => fileSource(resolve(folder, name), name));
  return { folder, definition: (await draftMarket({ files: sources, market: "drafted" })).definition };
}

/** Removed when the process ends. */
export function scratchFolder(): string {
  const scratch = mkdtempSync(join(tmpdir(), "compset-evaluation-"));
  process.once("exit", () => rmSync(scratch, { recursive: true }));
  return scratch;
}
