import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import {
  competitors,
  exportCsv,
  findItems,
  improvements,
  listSegments,
  portfolio,
  portfolioIds,
  resolveItem,
  versus,
  whatIf,
} from "../../../lib/markets/engine/index.ts";
import { idsOf, marketOf } from "./support.ts";

const flat = (id, price, host, more = {}) => ({ id, price, host, kind: "Flat", beds: 2, extras: ["wifi"], ...more });

const TOWN = {
  features: {
    price: { type: "numeric", better: "lower", always: true, unit: "$" },
    beds: { type: "numeric", fixed: true },
    extras: { type: "categorical" },
    garden: { type: "binary" },
  },
  items: [
    flat("mine", 100, "1", { name: "Café Loft", beds: 1 }),
    flat("mine too", 110, "1", { name: "Loft by the park" }),
    flat("a", 70, "2", { name: "Park view", extras: ["wifi", "pool", "sauna"], garden: true }),
    flat("b", 80, "3", { name: "Park View", extras: ["wifi", "pool"], kind: " FLAT" }),
    flat("c", 90, "4", { name: "12 Parkside", extras: ["pool"] }),
    flat("d", 150, "5", { name: "Skylofts" }),
    flat("dear", 151, "6"),
    flat("room", 100, "7", { kind: "Room" }),
    flat("unpriced", null, "8"),
  ],
  segments: [
    ["extras=wifi", 4],
    ["extras=pool", 3],
    ["extras=sauna", 2],
    ["beds + garden", 1],
    ["beds", 2],
  ],
  scope: { same: ["kind"], different: ["host"], within: { price: "50%" } },
  portfolio: { host: 1 },
};
const town = marketOf(TOWN);
const rivalsOf = (question, market = town) => idsOf(competitors(market, { item: "mine", k: 20, ...question })).sort();

describe("the scope", () => {
  it("says which rule cut how many when it leaves fewer than k", () => {
    const answer = competitors(town, { item: "mine" });
    expect(idsOf(answer).sort()).toEqual(["a", "b", "c", "d"]);
    expect(answer.notes).toEqual([
      "The scope leaves 4 items: same kind cut 1; different host cut 1; price within 50% cut 2.",
    ]);
    expect(competitors(town, { item: "mine", k: 2 }).notes).toEqual([]);
  });

  it("skips a rule for which the item has no value, and says so", () => {
    const answer = competitors(town, { item: "unpriced", k: 7 });
    expect(answer.competitors).toHaveLength(7);
    expect(answer.notes).toEqual(['The rule "price within 50%" was skipped: the item has no value for it.']);
  });

  it("narrows by columns and by features, with the market's rules on or off", () => {
    expect(rivalsOf({ within: ["price=25%"] })).toEqual(["b", "c"]);
    expect(rivalsOf({ where: ["extras=Pool", "garden=no"] })).toEqual(["b", "c"]);
    expect(rivalsOf({ different: ["extras"] })).toEqual(["c"]);
    expect(rivalsOf({ scope: "off", where: ["kind=room"] })).toEqual(["room"]);
    expect(rivalsOf({ exclude: ["a", "long gone"] })).toEqual(["b", "c", "d"]);
  });

  it("finds the same rivals where it is narrow enough to list its candidates", () => {
    const items = Array.from({ length: 700 }, (_, at) =>
      flat(`${at}`, 50 + at, `${at % 20}`, { lat: at / 100, lon: 0 }),
    );
    const near = { lat: "lat", lon: "lon", km: 2.5 };
    const within = (scope) => rivalsOf({ item: "50" }, marketOf({ ...TOWN, items, scope }));
    expect(within({ near })).toEqual(["48", "49", "51", "52"]);
    expect(within({ within: { price: "2%" } })).toEqual(["49", "51", "52"]);
    expect(within({ same: ["host"], where: ["price<100"] })).toEqual(["10", "30"]);
    expect(within({ where: ["price>747"] })).toEqual(["698", "699"]);
  });

  it("reads a condition on a list of values as asking for one of them", () => {
    expect(rivalsOf({}, marketOf({ ...TOWN, scope: { where: ["extras=pool"] } }))).toEqual(["a", "b", "c"]);
  });

  it("knows a value in a condition by any of its spellings", () => {
    const features = { ...TOWN.features, extras: { type: "categorical", values: { pool: { match: ["lido"] } } } };
    expect(rivalsOf({}, marketOf({ ...TOWN, features, scope: { where: ["extras=lido"] } }))).toEqual(["a", "b", "c"]);
  });

  it("compares amounts, not their text, in a condition on a number", () => {
    expect(rivalsOf({}, marketOf({ ...TOWN, scope: { where: ["price=$70.00"] } }))).toEqual(["a"]);
  });

  it("takes every spelling of yes for one value", () => {
    const items = ["t", "TRUE", "f", "yes"].map((instant, at) => flat(`${at}`, 100, "1", { instant }));
    expect(
      rivalsOf({ item: "0" }, marketOf({ ...TOWN, items, portfolio: {}, scope: { where: ["instant=true"] } })),
    ).toEqual(["1", "3"]);
  });

  it.each([
    [{ same: ["knid"] }, 'Did you mean "kind"?'],
    [{ within: ["price"] }, "such as price=20%"],
    [{ where: ["kind>3"] }, "holds text"],
    [{ km: 2 }, "to say where items are"],
    [{ needs: ["pol"] }, 'No customer asks for "pol". Did you mean "pool"?'],
    [{ needs: ["pool", "garden"] }, "at once"],
    [{ k: 0 }, "k is a whole number"],
    [{ item: "constructor" }, "no item with the id"],
  ])("refuses %j", (question, message) => {
    expect(() => rivalsOf(question)).toThrow(message);
  });
});

describe("answers", () => {
  it("counts only the customers who need a value, named with or without its feature", () => {
    const answer = competitors(town, { item: "c", needs: ["Pool"], scope: "off" });
    expect(answer.among).toEqual({ needs: ["extras=pool"], share: 0.25 });
    expect(idsOf(answer)).toEqual(["b", "a"]);
    expect(answer.notes).toContain("Not listed: 6 items with no customer in common.");
    expect(listSegments(town, { needs: ["beds"], limit: 1 })).toMatchObject({ total: 2, share: 0.25, next: "1" });
  });

  it("sets a rival against the rest of the market", () => {
    const { competitors: all, standing } = competitors(town, {
      item: "d",
      by: "head-to-head",
      scope: "off",
      with: ["standing"],
    });
    expect(standing).toMatchObject({ compared: 8, sampled: false, reachAbove: 1 / 8 });
    expect([all[0].closerThan, all.at(-1).closerThan]).toEqual([7 / 8, 0]);
  });

  it("shows who wins on each feature, in the user's units", () => {
    const { features, outOfScope } = versus(town, { item: "mine", rival: "c", exclude: ["c"] });
    expect(features).toMatchObject([
      { feature: "price", winner: "rival", item: { text: "$100" }, rival: { text: "$90" } },
      { feature: "extras", winner: "mixed", onlyItem: ["wifi"], onlyRival: ["pool"] },
      { feature: "beds", winner: "rival" },
      { feature: "garden", winner: "tie" },
    ]);
    expect(outOfScope).toMatchObject([{ kind: "not-a-rival" }]);
  });

  it("says who enters and leaves the list at a new price", () => {
    const { changes } = whatIf(town, { item: "mine", values: { Price: "$140", extras: { add: ["POOL"] } } });
    expect(changes.entered.map(({ id }) => id)).toEqual(["dear"]);
    expect(changes.left.map(({ id }) => id).sort()).toEqual(["a", "b", "c"]);
    expect(changes.values.map(({ to }) => to.text)).toEqual(["$140", "pool, wifi"]);
  });

  it("moves the scope with a new price, however the scope spells the column", () => {
    const items = TOWN.items.map((item) => ({ ...item, PRICE: item.price }));
    const market = marketOf({ ...TOWN, items, scope: { within: { PRICE: "10%" } } });
    expect(idsOf(whatIf(market, { item: "mine", values: { price: 150 } })).sort()).toEqual(["d", "dear"]);
  });

  it("reads a delimited list in a what-if as its values", () => {
    const { changes } = whatIf(town, { item: "mine", values: { extras: "pool, sauna" } });
    expect(changes.values[0].to.value).toEqual(["pool", "sauna"]);
  });

  it("suggests no change that is too small to show", () => {
    const items = [flat("mine", 100.001, "1"), flat("a", 100, "2")];
    expect(improvements(marketOf({ ...TOWN, items }), { item: "mine" }).improvements).toEqual([]);
  });

  it("scopes a new item by the columns that it is given", () => {
    const answer = whatIf(town, { values: { kind: "room", host: "new", extras: ["wifi"] } });
    expect(answer.item).toMatchObject({ id: null, estimates: ["price", "beds"] });
    expect(idsOf(answer)).toEqual(["room"]);
  });

  it.each([
    [{ prise: 1 }, 'Did you mean "price"?'],
    [{ price: "cheap" }, "takes a number"],
    [{ price: ["1"] }, "not a list"],
    [{ garden: "perhaps" }, "takes yes or no"],
    [{ extras: { add: ["poool"] } }, 'Did you mean "pool"?'],
  ])("refuses the what-if %j", (values, message) => {
    expect(() => whatIf(town, { item: "mine", values })).toThrow(message);
  });

  it("suggests what most rivals have, and neither a rare value nor a fixed feature", () => {
    const suggested = improvements(town, { item: "mine" }).improvements;
    expect(suggested.map(({ add, to, rivalsWithIt }) => [add ?? to.text, rivalsWithIt])).toEqual([
      ["pool", 3],
      ["$80", 2],
    ]);
  });

  it("sets a portfolio's prices against rivals outside it", () => {
    expect(portfolioIds(town)).toEqual(["mine", "mine too"]);
    const answer = portfolio(town, { scope: "off", where: ["price<=110", "kind=flat"] });
    expect(answer.items[0]).toMatchObject({
      rivalValues: { lowerQuartile: 75, median: 80, upperQuartile: 85 },
      againstMedian: 0.25,
      position: "above",
    });
    expect(answer.commonRivals.map(({ rival, of }) => [rival.id, of.length]).sort()).toEqual([
      ["a", 2],
      ["b", 2],
      ["c", 2],
    ]);
    expect(portfolio(town, { items: ["unpriced"] }).items[0]).not.toHaveProperty("againstMedian");
    expect(() => portfolio(marketOf({ ...TOWN, portfolio: { host: 99 } }))).toThrow("No item matches");
  });

  it("shows an overpriced item as such like for like, though its closest rivals are as dear", () => {
    const plain = [60, 61, 62].map((price) => flat(`plain ${price}`, price, "2", { beds: 3 }));
    const dear = [99, 100, 101].map((price) => flat(`dear ${price}`, price, "3", { beds: 4 }));
    const items = [flat("mine", 100, "1", { beds: 3 }), ...plain, ...dear];
    expect(portfolio(marketOf({ ...TOWN, items, scope: {} }), { k: 2, by: "head-to-head" }).items).toMatchObject([
      { rivalValues: { median: 99.5 }, likeForLike: { rivalValues: { median: 61 }, position: "above" } },
    ]);
  });

  it("exports names that a spreadsheet shows as text", () => {
    const names = ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", 'a "b", c;=d\ne'];
    const items = names.map((name, at) => flat(`-${at}`, 100, `${at}`, { name }));
    const { data } = Papa.parse([...exportCsv(marketOf({ ...TOWN, items }), { k: 1 })].join(""), {
      header: true,
      skipEmptyLines: true,
    });
    expect(data.map((row) => row.item_name)).toEqual([...names.slice(0, -1).map((name) => `'${name}`), names.at(-1)]);
    expect(data[1]).toMatchObject({ item_id: "-1", rank: "1", rival_id: "-0", rival_name: "'=1+1", contested: "1" });
  });
});

describe("finding items", () => {
  const found = (q, page) => findItems(town, { q, ...page }).items.map(({ id }) => id);

  it("puts whole names first, then their starts, then words, then any part", () => {
    expect(found("loft")).toEqual(["mine too", "mine", "d"]);
    expect(found("PARK  lo")).toEqual(["mine too"]);
    expect(found("cafe")).toEqual(["mine"]);
    expect(found("min")).toEqual(["mine", "mine too"]);
    expect(found("!?")).toEqual([]);
    expect(found("", { limit: 2, cursor: "3" })).toEqual(["d", "dear"]);
  });

  it("resolves an id, a name, or words that one name holds", () => {
    expect(["d", "café loft", "Park View", "skyl"].map((text) => resolveItem(town, text).id)).toEqual([
      "d",
      "mine",
      "b",
      "d",
    ]);
  });

  it("lists the matches of an ambiguous name, and never takes a wrong id for part of a name", () => {
    const matches = [expect.objectContaining({ id: "a" }), expect.objectContaining({ id: "b" })];
    expect(() => resolveItem(town, "park view")).toThrow(
      expect.objectContaining({ status: 409, details: { matches } }),
    );
    expect(() => resolveItem(town, "12")).toThrow("No item has");
    expect(() => resolveItem(town, "Skylifts")).toThrow('Did you mean "Skylofts"?');
  });
});

describe("a value in a question", () => {
  it("may be spelt in any way that a cell may", () => {
    const extras = { type: "categorical", values: { pool: { match: ["pool", "lido"], not: ["pool table"] } } };
    const market = marketOf({ ...TOWN, features: { ...TOWN.features, extras } });
    const withExtra = (extra) => whatIf(market, { item: "mine", values: { extras: { add: [extra] } } }).item.reach;
    expect(withExtra("Heated lido")).toBe(withExtra("pool"));
    expect(() => withExtra("Pool table")).toThrow('No item has "Pool table"');
    for (const need of ["lido", "extras=Heated lido"]) {
      expect(competitors(market, { item: "c", needs: [need] }).among.needs).toEqual(["extras=pool"]);
    }
  });
});

describe("several variants of one rival", () => {
  it("are all listed, and the later ones point to the first", () => {
    const market = marketOf({ ...TOWN, variants: [["c", "a", "b"]] });
    const listed = competitors(market, { item: "mine", scope: "off" }).competitors;
    const [first, ...later] = listed.filter(({ id }) => ["a", "b", "c"].includes(id));
    expect(later).toHaveLength(2);
    expect(listed.filter(({ variantOf }) => variantOf)).toEqual(later);
    expect(later.map(({ variantOf }) => variantOf)).toEqual([first.id, first.id]);
  });
});
