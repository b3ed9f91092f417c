import { describe, expect, it } from "vitest";
import * as reviews from "../../../lib/markets/reviews/index.ts";
import { languageModel } from "../../../lib/platform/model/language-model.ts";

const specOf = (domain, name, values?) =>
  reviews.resolveSpec({ domain, features: { [name]: { type: "categorical", values } } });
const mapperOf = (spec) => reviews.createValueMapper(spec.features[0]);

async function namedIn(text, spec, cells) {
  const present = new Map([[spec.features[0].name, cells.flatMap(mapperOf(spec))]]);
  const fitted = JSON.parse(JSON.stringify(reviews.withMarketValues(spec, present)));
  const miner = await reviews.createMiner(fitted, languageModel);
  return (await miner.mine({ text })).needs.flatMap((need) => miner.needs[need].value ?? []);
}

const rentals = specOf("rentals", "amenities");

describe("cells", () => {
  const map = mapperOf(rentals);

  it.each([
    ["Fast wifi – 654 Mbps", ["wifi"]],
    ["WI-FI", ["wifi"]],
    ["Central air conditioning", ["air conditioning"]],
    ["air_conditioning", ["air conditioning"]],
    ["Shared outdoor pool - open all year, pool toys", ["pool"]],
    ["Pool table", ["pool table"]],
    ["Pool view", ["view"]],
    ["Hair dryer", ["hair dryer"]],
    ["Private hot tub", ["hot tub"]],
    ["Free driveway parking on premises – 2 spaces", ["parking", "off-street parking"]],
    ["Smoke alarm", ["Smoke alarm"]],
    ["No wifi", ["No wifi"]],
    ["Parking not available", ["Parking not available"]],
    ["Wifi: no", ["Wifi: no"]],
    ["Parking - no charge", ["parking"]],
    ["__proto__", ["__proto__"]],
    [" ", []],
  ])("maps %j to %j", (cell, names) => expect(map(cell)).toEqual(names));

  it("makes one value of a string in any case or spacing", () => {
    expect(["Rice maker", " RICE  maker", "rice-maker"].flatMap(map)).toEqual(Array(3).fill("Rice maker"));
  });

  it("adds a market's rules to the vocabulary's", () => {
    const extended = mapperOf(
      specOf("rentals", "amenities", { Pool: { match: ["lido"], not: ["gene pool"] }, yurt: {} }),
    );
    const cells = ["Lido", "Heated pool", "Gene pool", "Pool table", "Two yurts"];
    expect(cells.map(extended)).toEqual([["Pool"], ["Pool"], ["Gene pool"], ["pool table"], ["yurt"]]);
  });
});

describe("reviews", () => {
  it("name a value in their own words", async () => {
    const text = "The internet was slow, the A/C was loud, and we used the pool table.";
    expect(await namedIn(text, rentals, ["Wifi", "Window AC unit", "Pool"])).toEqual(["wifi", "air conditioning"]);
  });

  it("name a value in another language", async () => {
    const text = "Nos encantó la piscina, y los niños pasaron toda la tarde jugando.";
    expect(await namedIn(text, rentals, ["Wifi", "Window AC unit", "Pool"])).toEqual(["pool"]);
  });

  it("don't need a vocabulary's value that no item has", async () => {
    expect(await namedIn("We missed a sauna.", rentals, ["Wifi"])).toEqual([]);
  });

  it("name the cells' own values, by the longest name", async () => {
    const cells = ["Indian", "Modern Indian", "Juices", "Goan"];
    expect(await namedIn("Modern Indian plates and a fresh juice.", specOf("restaurants", "cuisines"), cells)).toEqual([
      "Modern Indian",
      "Juices",
    ]);
  });

  it("don't name values that are short or everyday words", async () => {
    const cells = ["A", "2", "Other", "Great", "The Place", "XL"];
    expect(
      await namedIn("A great stay for 2 at the place, like no other. XL", specOf(undefined, "kind"), cells),
    ).toEqual([]);
  });
});

describe("a value's word inside a longer phrase", async () => {
  const spec = reviews.resolveSpec({ features: { ingredients: { type: "categorical" } } });
  const present = new Map([["ingredients", ["CREAM", "Caramel"]]]);
  const miner = await reviews.createMiner(
    reviews.withMarketValues(spec, present, ["Salted Caramel Core", "Cookies & Cream"]),
    languageModel,
  );

  it.each([
    ["The best ice cream, and I have had many ice creams.", []],
    ["I love the Salted Caramel Core, and cookies & cream.", []],
    ["This ice cream needs more cream and caramel.", ["CREAM", "Caramel"]],
  ])("%s", async (text, values) =>
    expect((await miner.mine({ text })).needs.map((need) => miner.needs[need].value)).toEqual(values),
  );
});
