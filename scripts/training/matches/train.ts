import { writeFileSync } from "node:fs";
import { fit } from "./fit.ts";
import { madeUpShops } from "./made-up-shops.ts";

// Remakes the matcher's weights from made-up shops alone: npm run train:matches

const SIZES = [8, 8, 30, 30, 120, 120, 500];
const SHOPS = 175;

const model = fit(Array.from({ length: SHOPS }, (_, seed) => madeUpShops(seed, SIZES[seed % SIZES.length])));
const file = new URL("../../../lib/watches/matching/data/weights.json", import.meta.url);
writeFileSync(file, `${JSON.stringify(model, null, 2)}\n`);
