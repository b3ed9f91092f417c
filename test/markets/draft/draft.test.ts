import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { draftMarket, draftSchema, marketNameFor } from "../../../lib/markets/draft/index.ts";
import { competitors, openMarket } from "../../../lib/markets/engine/index.ts";
import { buildMarketFromFile } from "../../../lib/markets/indexing/local.ts";
import { parseMarketFile } from "../../../lib/markets/market-file/index.ts";
import { memorySource } from "../../../lib/markets/tables/index.ts";
import { csv, innReviews, inns, laptopReviews, laptops } from "./tables.ts";

const folder = mkdtempSync(join(tmpdir(), "compset-draft-"));
afterAll(() => rmSync(folder, { recursive: true }));

const draftOf = (items, reviews = undefined) =>
  draftMarket({
    files: [memorySource("items.csv", items), ...(reviews ? [memorySource("reviews.csv", reviews)] : [])],
  });

async function build(draft, files) {
  for (const [name, content] of Object.entries({ ...files, "market.yaml": draft.yaml })) {
    writeFileSync(join(folder, name), content);
  }
  return openMarket((await buildMarketFromFile(join(folder, "market.yaml"))).index);
}

describe("a draft of products in a domain with no vocabulary", async () => {
  const draft = await draftOf(laptops, laptopReviews);

  it("finds the columns' roles among numbers that match by chance", () => {
    expect(draft.definition.items).toMatchObject({ id: "ProductID", name: "Product Title" });
    expect(draft.definition.items.url).toBeUndefined();
    expect(draft.definition.reviews).toEqual({
      file: "reviews.csv",
      item: "laptop",
      text: "body",
      id: "id",
      date: "posted",
      title: "summary",
      rating: "score",
      reviewer: "user_id",
    });
  });

  it("gives each feature its type and direction, and discovers what reviewers judge", () => {
    expect(draft.definition.domain).toBeUndefined();
    expect(draft.definition.features).toMatchObject({
      price: { type: "numeric", column: "Price (USD)", better: "lower", always: true },
      category: { type: "categorical", always: true },
      ram: { type: "numeric", better: "higher" },
      weight: { better: "lower", unit: "kg" },
      battery_life: { better: "higher" },
      free_charger_included: { type: "binary", words: ["charger"] },
      ports: { type: "categorical" },
      condition: { type: "ordinal", levels: ["Fair", "Good", "Excellent"] },
      keyboard: { type: "opinion" },
      trackpad: { type: "opinion" },
    });
  });

  it("leaves out what is no feature, and shows no personal detail", () => {
    const unused = draft.items.columns.filter(({ used }) => !used).map(({ name }) => name);
    expect(unused).toEqual(["List Price", "Avg Rating", "Contact", "Street address", "Image"]);
    expect(JSON.stringify(draft)).not.toContain("@shop.example");
  });

  it("writes YAML that holds the definition, with a comment on each feature", () => {
    expect(draftSchema.parse(draft)).toEqual(draft);
    expect(parseMarketFile(Buffer.from(draft.yaml), "market.yaml")).toEqual(draft.definition);
    for (const name of Object.keys(draft.definition.features)) {
      expect(draft.yaml).toMatch(new RegExp(`#.*\\n  ${name}: `));
    }
  });

  it("builds unedited, and gives rivals of the same kind but not the item in another colour", async () => {
    const market = await build(draft, { "items.csv": laptops, "reviews.csv": laptopReviews });
    const rivals = competitors(market, { item: "1", k: 200, by: "overlap" }).competitors.map(({ id }) => Number(id));
    const gaming = Array.from({ length: 120 }, (_, at) => at + 1).filter((id) => (id - 1) % 4 < 2);
    expect(rivals.sort((a, b) => a - b)).toEqual(gaming.filter((id) => id > 2));
  });
});

it("drafts places: joined by name, with a domain, stars, and a place, and a scope of owner", async () => {
  const draft = await draftOf(inns, innReviews);
  expect(draft.definition).toMatchObject({
    domain: "hotels",
    items: { id: "Name", url: "Website" },
    features: {
      price: { column: "Cost per night" },
      stars: { type: "ordinal" },
      pool: { type: "binary" },
      staff: { type: "opinion" },
    },
    scope: { different: ["owner_id"] },
    closest: { place: { lat: "lat", lon: "lng" } },
  });
  expect(draft.definition.items.variantsByName).toBeUndefined();
  const market = await build(draft, { "items.csv": inns, "reviews.csv": innReviews });
  expect(competitors(market, { item: "The Rose of Aton" }).competitors).toHaveLength(10);
});

it("drafts a catalogue alone, which builds, and says what reviews would add", async () => {
  const draft = await draftOf(laptops);
  expect(draft.yaml).toContain("Reviews would add");
  expect(competitors(await build(draft, { "items.csv": laptops }), { item: "1" }).competitors).toHaveLength(10);
});

it("tells the files apart by what they hold, whatever they are called", async () => {
  expect((await draftOf(innReviews, inns)).definition).toMatchObject({
    items: { file: "reviews.csv" },
    reviews: { file: "items.csv" },
  });
});

it("marks what an owner cannot change, and listens for the place that a distance is to", async () => {
  const rows = Array.from({ length: 12 }, (_, at) => `g${at},${20 + at},${at / 4},${1990 + at},${2 + at},${50 * at}\n`);
  const { definition } = await draftOf(
    `id,price,Distance to station (km),Year built,Delivery time,Followers\n${rows.join("")}`,
  );
  expect(definition.features).toEqual({
    price: { type: "numeric", better: "lower", always: true },
    distance_to_station: expect.objectContaining({ better: "lower", fixed: true, words: ["station"] }),
    year_built: expect.objectContaining({ fixed: true }),
    delivery_time: { type: "numeric", column: "Delivery time", better: "lower" },
  });
});

it.each(["Rate", "Sales Price"])("takes amounts of money under %s for the price", async (heading) => {
  const reviews = "hotel,review\nAlder,The staff were lovely.\nBirch,The room was dirty.\n";
  const { definition } = await draftOf(`hotel,${heading}\nAlder,$100\nBirch,$120\nCedar,$90\n`, reviews);
  expect(definition.features.price).toMatchObject({ column: heading, better: "lower", always: true });
});

it("keeps people's details out of the features, but not whom a product is for", async () => {
  const table = (genders) => csv(20, (at) => ({ id: at, gender: genders[at % 2], weight: 60 + at, price: 20 + at }));
  const features = async (genders) => Object.keys((await draftOf(table(genders))).definition.features);
  expect(await features(["female", "male"])).toEqual(["price"]);
  expect(await features(["Women", "Men"])).toEqual(["price", "weight", "gender"]);
});

it("notices one rare level in a file far larger than the sample", async () => {
  const items = csv(12_000, (at) => ({ id: at, condition: at === 10_001 ? "Poor" : ["Good", "Fair"][at % 2] }));
  expect((await draftOf(items)).definition.features.condition.levels).toEqual(["Poor", "Fair", "Good"]);
});

it("keeps a price, a yes or no and a place that have one bad cell each", async () => {
  const items = csv(20, (at) => ({
    name: `Inn ${at}`,
    price: at === 5 ? "70 €" : `$${at + 50}`,
    has_pool: at === 6 ? "seasonal" : ["yes", "no"][at % 2],
    latitude: at === 7 ? 445.67 : `44.5${at}13`,
    longitude: `-72.6${at}41`,
  }));
  const draft = await draftOf(items);
  expect(draft.definition).toMatchObject({
    features: { price: { type: "numeric" }, has_pool: { type: "binary" } },
    closest: { place: { lat: "latitude" } },
  });
  await build(draft, { "items.csv": items });
});

it("leaves out a column that would fail the upload, and says why", async () => {
  const draft = await draftOf(csv(20, (at) => ({ id: at, size: at % 7, price: at % 2 ? "70 €" : `$${at + 50}` })));
  expect(Object.keys(draft.definition.features)).toEqual(["size"]);
  expect(draft.notes[0]).toContain('"70 €" is in €');
});

it("keeps awkward headings and cells as text", async () => {
  const headings = ["__proto__", "constructor", "a: {b}", "x<y + z", "価格", "# of beds", "twin", "twin", "???"];
  const rows = Array.from({ length: 12 }, (_, at) => [
    `i${at}`,
    ...headings.map(() => (at % 3) + 2),
    `"v${at % 2}\u2028market: x"`,
  ]);
  const items = [["id", ...headings, "type"], ...rows].map((row) => row.join(",")).join("\n");
  const draft = await draftOf(items);
  expect(parseMarketFile(Buffer.from(draft.yaml), "market.yaml")).toEqual(draft.definition);
  const offered = draft.items.columns.flatMap(({ feature }) => (feature ? [[feature.name, feature.definition]] : []));
  expect(offered).toHaveLength(8);
  await build(
    { yaml: stringify({ ...draft.definition, features: Object.fromEntries(offered) }) },
    { "items.csv": items },
  );
});

it.each([
  ["files that do not belong together", inns, laptopReviews, "no column holds the ids or names of the items"],
  ["a header alone", "id,price\n", undefined, "no rows under the header"],
])("explains %s", async (_, items, reviews, message) => {
  await expect(draftOf(items, reviews)).rejects.toThrow(message);
});

it.each([
  ["/data/lisbon/listings.csv.gz", "lisbon"],
  ["C:\\exports\\Cafés 2025.xlsx", "cafes-2025"],
  ["items.csv", "items"],
  ["商品.csv", "market"],
])("names the market of %s", (path, name) => {
  expect(marketNameFor([path])).toBe(name);
});

it("compares goods by their ingredients, which no reviewer asks for", async () => {
  const made = ["cream, sugar, vanilla", "cream, sugar, cocoa, peanuts", "oats, sugar, mango", "cream, eggs, mint"];
  const { definition } = await draftOf(
    csv(24, (at) => ({ id: `tub${at}`, name: `Tub ${at}`, ingredients: made[at % 4] })),
    csv(120, (at) => ({ tub: `tub${at % 24}`, text: `I loved the flavor of this one, which I had on day ${at}.` })),
  );
  expect(definition.closest.extras).toEqual({ features: ["ingredients"], weight: 1 });
});
