import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { lessonsFrom, train } from "./lessons.ts";
import { loadShopPages } from "./shop-pages.ts";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: npm run train:prices -- DATA_FOLDER");
  process.exit(2);
}
const trained = train(lessonsFrom(loadShopPages(resolve(process.env.INIT_CWD ?? ".", folder))));
writeFileSync(
  new URL("../../../lib/watches/prices/data/weights.json", import.meta.url),
  `${JSON.stringify(trained)}\n`,
);
console.table(
  Object.entries(trained).map(([name, weights]) => ({ model: name, weights: Object.keys(weights).length })),
);
