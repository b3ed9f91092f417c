import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seededRandom } from "../../../lib/core/random.ts";
import { servedBy, sharedCustomers } from "../../../lib/markets/engine/answers/ranking.ts";
import { packLists } from "../../../lib/markets/engine/columns/sections.ts";
import {
  buildIndex,
  competitors,
  describeFeatures,
  exportCsv,
  improvements,
  itemDetails,
  openMarket,
  portfolio,
  rivalOf,
  versus,
  whatIf,
} from "../../../lib/markets/engine/index.ts";
import { FACTOR_NAMES } from "../../../lib/markets/market-file/closest.ts";
import { idsOf, inputOf, marketOf } from "./support.ts";

const PLACE = { lat: "lat", lon: "lon" };
const KIND = { type: "categorical", always: true };
const PRICE = { type: "numeric", better: "lower", always: true };
const closest = (market, item, more = {}) => competitors(market, { item, by: "closest", ...more });

/** A market with every factor, with gaps and ties in each. */
function randomMarket(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const maybe = (value) => (random() < gaps ? null : value);
  const some = (prefix, count, most) => [
    ...new Set(Array.from({ length: below(most + 1) }, () => prefix + below(count))),
  ];
  const gaps = [0, 0.1, 0.6][below(3)];
  const [count, kinds, degrees] = [[2, 30, 400][below(3)], [2, 8, 60][below(3)], [0.05, 3, 170][below(3)]];
  const items = Array.from({ length: count }, (_, at) => ({
    id: `${below(1000)}-${at}`,
    name: some("word", 300, 6).join(" ") || "-",
    kind: some("k", kinds, 3),
    tags: some("t", 8, 4),
    price: at === 0 ? 5 : maybe(below(8) * 10),
    size: at === 0 ? 2 : maybe(below(5)),
    stars: at === 0 ? 1 : maybe(1 + below(3)),
    lat: maybe((below(20) * degrees) / 40),
    lon: 179 - (below(20) * degrees) / 10,
    owner: `o${below(40)}`,
    sold: maybe(below(100)),
  }));
  const weights = Object.fromEntries(FACTOR_NAMES.map((name) => [name, { weight: [1, 1, 1, 0, 0.3, 3][below(6)] }]));
  const variants = Array.from({ length: below(2) * (count >> 2) }, () => [
    items[below(count)].id,
    items[below(count)].id,
  ]);
  const input = inputOf({
    features: {
      kind: KIND,
      tags: { type: "categorical" },
      price: PRICE,
      size: { type: "numeric" },
      stars: { type: "ordinal", levels: [1, 2, 3] },
    },
    closest: { ...weights, place: { ...PLACE, ...weights.place }, fame: { column: "sold", ...weights.fame } },
    scope: [{}, { different: ["owner"] }, { where: ["sold>=97"] }][below(3)],
    segments: below(2)
      ? [
          ["tags=t1 + size", 3],
          ["stars", 2],
          ["tags", 1],
        ]
      : [],
    items,
    variants,
  });
  const vectors = () =>
    Float32Array.from(
      items.flatMap(() => {
        const vector = Array.from({ length: 4 }, () => below(3) - 1);
        const length = maybe(Math.hypot(...vector));
        return vector.map((value) => (length ? value / length : 0));
      }),
    );
  const talk = () => ({ vectors: vectors(), words: [], favourites: packLists(items.map(() => [])) });
  return { items, variants, market: openMarket(buildIndex({ ...input, talk, activity: vectors() })) };
}

/** Scores every item, sorts, and keeps the first of each family of variants. */
function byScoringAll({ items, variants, market }, row, k) {
  const { scope = {} } = market.definition;
  const own = items[row];
  const families = new Map(items.map(({ id }) => [id, id]));
  for (const pair of variants) {
    const [from, to] = pair.map((id) => families.get(id));
    for (const [id, family] of families) if (family === from) families.set(id, to);
  }
  const served = servedBy(market, { row });
  const { of } = market.closeness.to({ row }, served && sharedCustomers(market, { row }, served));
  return items
    .map((item, at) => ({ ...item, closeness: of(at) }))
    .filter(({ id }) => id !== own.id && !variants.some((pair) => pair.includes(id) && pair.includes(own.id)))
    .filter(({ owner, sold }) => !(scope.different && owner === own.owner) && !(scope.where && !(sold >= 97)))
    .sort((a, b) => b.closeness - a.closeness || (a.id < b.id ? -1 : 1))
    .filter(({ id }, at, all) => all.findIndex((other) => families.get(other.id) === families.get(id)) === at)
    .slice(0, k)
    .map(({ id, closeness }) => ({ id, closeness }));
}

it("lists exactly what scoring every item does, with likenesses that multiply to the closeness", () => {
  let pruned = 0;
  fc.assert(
    fc.property(fc.integer(), (seed) => {
      const made = randomMarket(seed);
      if (made.market.definition.scope.where && made.items.every(({ sold }) => sold === null)) return;
      for (const [at, k] of [1, 3, 10, 10, 60].entries()) {
        const row = (at * 7) % made.items.length;
        const { competitors: list, stats } = closest(made.market, made.items[row].id, { k });
        expect(list.map(({ id, closeness }) => ({ id, closeness }))).toEqual(byScoringAll(made, row, k));
        if (!made.market.definition.scope.where && stats.scored < made.items.length / 2) pruned++;
        for (const { likeness, closeness } of list.slice(0, 3)) {
          expect(likeness.every(({ value }) => value > 0 && value <= 1)).toBe(true);
          expect(likeness.reduce((all, { value, weight }) => all * value ** weight, 1) / closeness).toBeCloseTo(1, 9);
        }
      }
    }),
    { seed: 14, numRuns: 120 },
  );
  expect(pruned).toBeGreaterThan(30);
});

const at = (id, name, kind, km, more = {}) => ({ id, name, kind, lat: 44 + km / 111.195, lon: -73, ...more });
const TOWN = {
  features: { kind: KIND, price: PRICE },
  closest: { kind: {}, place: PLACE },
  items: [
    at("dentist", "Ash Dental", ["Dentist"], 0, { price: 100 }),
    at("near", "Birch Dental", ["Dentist"], 1.2, { price: 112 }),
    at("far", "Cedar Smiles", ["Dentist"], 30, { price: 100 }),
    at("fire", "Fire Station", ["Fire station"], 0.1),
    at("pizza", "Slice", ["Pizzeria"], 2, { price: 10 }),
    at("both", "Roma", ["Pizzeria", "Italian"], 9, { price: 20 }),
    at("italian", "Nonna", ["Italian"], 3, { price: 12 }),
    at("barber", "Trim", ["Barber"], 2.1, { price: 10 }),
  ],
};

describe("a catalogue", () => {
  const town = marketOf(TOWN);

  it("answers by closest, with its reasons, and invents no reach or overlap", () => {
    const answer = competitors(town, { item: "dentist", k: 3 });
    expect([answer.by, idsOf(answer)]).toEqual(["closest", ["near", "far", "fire"]]);
    expect(answer.competitors[0].why).toMatch(/^Same kind: Dentist; 1\.2 km away; 12% dearer/);
    expect(answer.competitors[2].likeness).toContainEqual(expect.objectContaining({ factor: "price", estimate: true }));
    const all = [
      answer,
      versus(town, { item: "dentist", rival: "near" }),
      whatIf(town, { item: "dentist", values: { price: 20 } }),
      portfolio(town, { items: ["dentist", "pizza"] }),
      improvements(town, { item: "dentist" }),
      rivalOf(town, { item: "near" }),
      itemDetails(town, "near"),
    ];
    expect(JSON.stringify(all)).not.toMatch(/"(reach|overlap|contested|headToHead|layer)":[\dn]/);
    expect([...exportCsv(town, { k: 1 })][3]).toMatch(
      /^dentist,Ash Dental,1,near,Birch Dental,0\.79.*,100,112,,,,,0,0,,,,/,
    );
    expect(() => competitors(town, { item: "dentist", by: "overlap" })).toThrow("Add reviews, a search log");
    expect(describeFeatures(town)).toMatchObject({ rankings: ["closest"], hasPlaces: true, segments: 0 });
  });

  it("gives no word as a reason that many names share", () => {
    const names = ["Ash Spa", "Birch Spa", ..."Cedar Elm Fir Oak Pine Yew".split(" ")].map((name) => `${name} Ely`);
    const items = [...names, "Lime", "Beech"].map((name, km) => at(name, name, ["bed and breakfast"], km));
    const inns = marketOf({ ...TOWN, features: { kind: KIND }, items: [...items, at("bar", "Tap", ["Bar"], 50)] });
    expect(closest(inns, names[0], { k: 2 }).competitors.map(({ why }) => why)).toEqual([
      'Same kind: Bed and Breakfast; 1.0 km away; both say "spa"',
      "Same kind: Bed and Breakfast; 2.0 km away",
    ]);
  });

  it("goes by long descriptions, though most of their words are one item's own", () => {
    const ABOUT = ["kettle boils water for tea", "lamp lights a desk", "tent sleeps two hikers"];
    const items = Array.from({ length: 21 }, (_, at) => ({ id: `b${100 + at}`, kind: [`aisle ${at}`] }));
    const ownWords = (item) => Array.from({ length: 60 }, (_, at) => `own${item}x${at}`).join(" ");
    const about = items.map((_, at) => `${ABOUT[at % 3]} ${ownWords(at)}`);
    const shop = openMarket(buildIndex({ ...inputOf({ features: { kind: KIND }, items }), about }));
    expect(idsOf(closest(shop, "b102", { k: 6 }))).toEqual(["b105", "b108", "b111", "b114", "b117", "b120"]);
  });

  it("lets a pizzeria meet an Italian restaurant before the barber next door", () => {
    expect(
      closest(town, "pizza", { k: 2 })
        .competitors.map(({ why }) => why)
        .join(),
    ).toContain("A related kind: Italian");
  });

  it("drops a factor of weight 0, and narrows by distance without a scope", () => {
    const kindless = marketOf({ ...TOWN, closest: { kind: { weight: 0 }, place: { ...PLACE, weight: 5 } } });
    expect(closest(kindless, "dentist", { k: 1 }).competitors[0].id).toBe("fire");
    expect(idsOf(closest(town, "dentist", { km: 1.5 }))).toEqual(["near", "fire"]);
  });

  it("finds the rivals of an item that does not exist yet", () => {
    const values = { kind: "Dentist", lat: 44.27, lon: -73 };
    expect(idsOf(whatIf(town, { values, k: 1 }))).toEqual(["far"]);
  });

  it("may have one item and no feature", () => {
    const alone = competitors(marketOf({ features: {}, items: [{ id: "a" }] }), { item: "a" });
    expect(alone).toMatchObject({ competitors: [], notes: ["The market has 0 other items."] });
  });

  it("refuses a factor on a feature that the market lacks", () => {
    expect(() => marketOf({ ...TOWN, closest: { specs: { features: ["sise"] } } })).toThrow("is no numeric or ordinal");
  });
});

it("offers a dentist no fire station, and nobody out of reach, by overlap", () => {
  const market = marketOf({ ...TOWN, segments: [["price", 1]] });
  expect(idsOf(competitors(market, { item: "dentist", by: "overlap" }))).toEqual(["near"]);
  expect(idsOf(competitors(market, { item: "dentist", by: "overlap", scope: "off" }))).toContain("fire");
});

describe("products", () => {
  const tub = (id, brand, name, price = 5) => ({ id, brand, name: `${brand} ${name}`, price });
  const items = [
    tub("own", "Moo", "Vanilla Bean 16 oz"),
    tub("sibling", "Moo", "Chocolate Peanut Butter 16 oz"),
    tub("small", "Frost", "Vanilla 4 oz"),
    tub("pint", "Frost", "Vanilla 16 oz"),
    tub("mint", "Frost", "Mint Chip 16 oz"),
    ...["Coffee", "Peach", "Lemon", "Rum", "Fig"].map((flavour) => tub(flavour, "Polar", `${flavour} 32 oz`, 9)),
  ];
  const input = inputOf({ features: { price: PRICE }, items, variants: [["small", "pint"]] });
  input.definition.items.brand = "brand";
  const brands = ["Moo", "Frost", "Polar"];
  input.columns.set("brand", {
    text: { values: brands, codes: Int32Array.from(items, ({ brand }) => brands.indexOf(brand)) },
  });
  const market = openMarket(buildIndex(input));

  it("go by flavour and not by brand, and their sizes take one place", () => {
    const { competitors: list } = closest(market, "own");
    expect(list[0]).toMatchObject({ id: "pint", brand: "Frost", variants: { count: 1, items: [{ id: "small" }] } });
    expect(list[0].why).toContain("also 16 ounces");
    expect(list.map(({ id }) => id)).not.toContain("small");
    expect(idsOf(closest(market, "own", { scope: "off" }))).toContain("small");
    expect(rivalOf(market, { item: "small", k: 1 }).items.map(({ id }) => id)).toContain("own");
  });
});

it("never takes two items without reviews for wholly alike, and says how thin the evidence is", () => {
  const reviews = Array.from({ length: 30 }, () => ({ item: "known", needs: ["staff"], positive: ["staff"] }));
  const market = marketOf({
    features: { staff: { type: "opinion" } },
    items: [{ id: "known" }, { id: "a" }, { id: "b" }],
    reviews,
  });
  const answer = versus(market, { item: "a", rival: "b" });
  expect(answer).toMatchObject({ headToHead: 1, why: "No reviews" });
  expect(answer.alike).toBeLessThan(0.99);
  expect(answer.likeness.at(-1)).toMatchObject({ factor: "needs", estimate: true });
});

it("sets the price aside, like for like", () => {
  const flat = (id, price, km) => at(id, id, ["Flat"], km, { price });
  const items = [flat("mine", 100, 0), flat("a", 50, 0.1), flat("b", 52, 0.1), flat("c", 99, 1), flat("d", 101, 1)];
  expect(portfolio(marketOf({ ...TOWN, items }), { items: ["mine"], k: 2 })).toMatchObject({
    by: "closest",
    items: [{ rivalValues: { median: 100 }, likeForLike: { rivalValues: { median: 51 }, position: "above" } }],
  });
});

it.each([{}, { always: true }])("advises no ingredient that nobody asked for by name: %j", (more) => {
  const tubs = ["a", "b", "c"].map((id) => ({ id, made: ["cream", "salt", "water"], tags: ["vegan"] }));
  const market = marketOf({
    features: { made: { type: "categorical", ...more }, tags: { type: "categorical" } },
    items: [{ id: "own", made: ["cream"] }, ...tubs],
    reviews: [["made"], ["made=cream"], ["tags=vegan"]].map((needs) => ({ item: "a", needs })),
  });
  expect(improvements(market, { item: "own" }).improvements.map(({ add }) => add)).toEqual(["vegan"]);
});

it("advises no change to what is only estimated", () => {
  const judged = (item, praised) =>
    Array.from({ length: 20 }, (_, at) => ({ item, needs: ["staff"], positive: at < praised ? ["staff"] : [] }));
  const market = marketOf({
    features: { staff: { type: "opinion" } },
    items: ["unjudged", "poor", "a", "b", "c"].map((id) => ({ id })),
    reviews: [...judged("poor", 2), ...["a", "b", "c"].flatMap((id) => judged(id, 19))],
  });
  const advised = (item) => improvements(market, { item }).improvements.map(({ feature }) => feature);
  expect([advised("poor"), advised("unjudged")]).toEqual([["staff"], []]);
});
