import { expect, it } from "vitest";
import { competitors } from "../../../lib/markets/engine/index.ts";
import { build, csv } from "./support.ts";

const items = csv(
  ["id", "name", "price", "pets", "region", "style"],
  ["a", "Alder", "800 €", "✓", "NA", "Chef's table"],
  ["b", "Birch", "1.100 €", "✓", "EU", "Chef’s table"],
  ["c", "Cedar", "1.300 €", "✗", "NA", "Buffet"],
);

it.each([
  [{ where: ["price<=1.200 €"] }, ["b"]],
  [{ where: ["pets=yes"] }, ["b"]],
  [{ same: ["region"] }, ["c"]],
  [{ same: ["style"] }, ["b"]],
])("reads the cells and the scope %j alike", async (scope, rivals) => {
  const { market } = await build({
    files: { "items.csv": items, "needs.csv": "needs,customers\nprice,10\n" },
    reviews: undefined,
    segments: { file: "needs.csv" },
    features: { price: { type: "numeric", better: "lower", range: [0, 2000] } },
    scope,
  });
  expect(competitors(market, { item: "a" }).competitors.map(({ id }) => id)).toEqual(rivals);
});
