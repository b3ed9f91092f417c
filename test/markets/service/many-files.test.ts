import { expect, it, vi } from "vitest";
import { Cloud } from "../../faults/cloud.ts";
import { reviewedMarket } from "../../support/markets.ts";

vi.mock("../../../lib/markets/market-file/limits.ts", async (original) => ({ ...(await original()), MAX_FILES: 2 }));

it("refuses the file of reviews that is one too many, and keeps the market as it was", async () => {
  const cloud = new Cloud();
  await cloud.upload(reviewedMarket({ reviews: 2 }));
  for (const reviews of [3, 4]) {
    const text = reviewedMarket({ reviews })["reviews.csv"];
    const { files } = await cloud.client.post("/v1/markets/inns/reviews", {
      files: [{ name: "r.csv", size: text.length }],
    });
    await cloud.putFile(files[0].url, text);
    await cloud.drain();
  }
  expect(await cloud.client.get("/v1/markets/inns")).toMatchObject({
    reviews: 3,
    error: { message: expect.stringContaining("may have 2 files of reviews") },
  });
});
