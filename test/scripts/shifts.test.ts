import { expect, it, vi } from "vitest";
import { inPackage } from "../../lib/platform/package-root.ts";
import { evaluate } from "../../scripts/evaluation/shifts.ts";

it("measures shifts on made-up series and on the sample market", async () => {
  const table = vi.spyOn(console, "table").mockImplementation(() => {});
  await evaluate(".", [inPackage("examples", "sample", "market.yaml"), "--items", "5", "--shuffles", "2"]);
  const [[planted], [claims], [markets]] = table.mock.calls;
  expect(Object.keys(planted)).toHaveLength(4);
  expect(Object.keys(claims)).toHaveLength(4);
  expect(markets).toMatchObject({ sample: { "items of 100 reviews": 2, "with a shift": "100.0%" } });
});
