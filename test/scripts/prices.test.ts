import { rm } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished, vi } from "vitest";
import { evaluate } from "../../scripts/evaluation/prices.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";
import { linkedData } from "../watches/pages/made-up.ts";

const product = (shown, price) =>
  gzipSync(`<h1>Mug</h1><p>${shown}</p>${linkedData({ name: "Mug", offers: { price, priceCurrency: "EUR" } })}`);

it("scores prices read from text against the markup that was stripped", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const label = {
    url: "https://shop.test/",
    file_id: "a",
    _internal: { page_type: { primary: "product" } },
    ground_truth: {},
  };
  await writeFiles(folder, {
    "pages/products/right.html.gz": product("€9", 9),
    "pages/products/wrong.html.gz": product("€8", 9),
    "pages/products/missed.html.gz": product("Ask us", 9),
    "pages/content/ground-truth.jsonl.gz": gzipSync(JSON.stringify(label)),
    "pages/content/html/a.html.gz": product("€9", 9),
  });
  const table = vi.spyOn(console, "table").mockImplementation(() => {});
  await evaluate(folder, []);
  expect(table.mock.calls[0][0]).toMatchObject([
    { "reported prices right": "1 of 2 (50%)", "main prices found": "1 of 3 (33%)" },
    { "reported prices right": "1 of 1 (100%)", "main prices found": "1 of 1 (100%)" },
  ]);
});
