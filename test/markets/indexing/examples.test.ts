import { copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { competitors, openMarket, portfolioIds } from "../../../lib/markets/engine/index.ts";
import { buildMarketFromFile } from "../../../lib/markets/indexing/local.ts";
import { csv } from "./support.ts";

const closest = (market, item, k) =>
  competitors(market, { item, k, by: "head-to-head" }).competitors.map(({ id }) => id);

describe("the sample", () => {
  it("has every type of feature, a portfolio, no faults, and rivals of an item's own class", async () => {
    const { index, report } = await buildMarketFromFile("examples/sample/market.yaml");
    const market = openMarket(index);
    expect(new Set(report.features.map(({ type }) => type)).size).toBe(5);
    const faults = report.findings.filter(({ code }) => !/^(?:estimated-values|reviews-without-mentions)$/.test(code));
    expect(faults).toEqual([]);
    expect(report.customers).toBeGreaterThan(0.98 * report.reviews);
    expect(portfolioIds(market)).toEqual(["dune-lodge", "harbour-view", "old-customs-house"]);
    expect(closest(market, "harbour-view", 3)).toContain("esplanade");
    expect(closest(market, "gulls-rest", 3)).toContain("belvedere");
  });
});

describe("the Airbnb market file", () => {
  async function city(price, withReviews = true) {
    const folder = await mkdtemp(join(tmpdir(), "compset-test-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    const header =
      "id,listing_url,name,host_id,room_type,price,accommodates,minimum_nights,bedrooms,amenities,latitude,longitude";
    const listings = ["Entire home/apt", "Entire home/apt", "Private room", "Entire home/apt"].map((roomType, at) => [
      `123456789012345678${at}`,
      "",
      `部屋 ${at}`,
      at,
      roomType,
      price(at),
      2,
      1,
      "",
      '["Wifi"]',
      35.68,
      at < 3 ? 139.7 : 139.9,
    ]);
    const texts = [
      "Great location and very clean.",
      "とても清潔で快適なお部屋でした。",
      "The host was helpful.",
      "Comfortable bed.",
    ];
    const reviews = texts.map((text, at) => [listings[at][0], at, "2025-01-31", text]);
    await copyFile("examples/airbnb/market.yaml", join(folder, "market.yaml"));
    await writeFile(join(folder, "listings.csv"), csv(header.split(","), ...listings));
    if (withReviews)
      await writeFile(
        join(folder, "reviews.csv.gz"),
        gzipSync(csv(["listing_id", "id", "date", "comments"], ...reviews)),
      );
    return buildMarketFromFile(join(folder, "market.yaml"));
  }

  it.each([
    ["prices in the thousands", (at) => `$1${at},000.00`, ["bedrooms", "bathrooms"]],
    ["no prices", () => "", ["price", "bedrooms", "bathrooms"]],
  ])("serves a city with %s, empty columns and another language", async (_, price, empty) => {
    const { index, report } = await city(price);
    expect(closest(openMarket(index), "1234567890123456780", 10)).toEqual(["1234567890123456781"]);
    expect(report.findings.find(({ code }) => code === "empty-columns").examples.map(({ text }) => text)).toEqual(
      empty,
    );
  });

  it("names a file that is not beside it", () =>
    expect(city(() => "$1", false)).rejects.toThrow("reviews.csv.gz: there is no such file"));
});
