import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { openPart, openSetup } from "../../../lib/markets/indexing/mine/parts.ts";
import { openPlan } from "../../../lib/markets/indexing/plan.ts";
import { NO_DAY } from "../../../lib/markets/indexing/read-reviews/distinct-reviews.ts";
import { csv, FEATURES, prepare } from "./support.ts";

const KIND = "The staff were lovely.";
const OPINIONS = { staff: FEATURES.staff };
const planOf = async (options) => openPlan((await prepare(options)).plan);
const countsOf = ({ ids, reviews }) => Object.fromEntries(ids.map((id, at) => [id, reviews.counts[at]]));
const found = ({ findings }, code) => findings.find((finding) => finding.code === code);
const alone = (files, reviews = {}, changes = {}) => ({
  files,
  items: undefined,
  reviews: { file: Object.keys(files), item: "inn", text: "text", ...reviews },
  features: OPINIONS,
  ...changes,
});

describe("reviews alone", () => {
  it("name the items, whose own columns come from their rows", async () => {
    const rows = [
      ["Red Lion", KIND, "", "https://lion.example"],
      ["red lion", KIND, "80", ""],
      ["Swan", KIND, "120", ""],
      ["Swan", KIND, "125", ""],
      ["", KIND, "1", ""],
      ["NA", "NA", "NA", "NA"],
    ];
    const files = { "r.csv": csv(["inn", "text", "price", "site"], ...rows) };
    const plan = await planOf(alone(files, {}, { items: { url: "site" }, features: FEATURES }));
    expect(countsOf(plan)).toEqual({ "Red Lion": 2, Swan: 2 });
    expect([[...plan.cells[0][1].numbers], plan.urls]).toEqual([
      [80, 120],
      ["https://lion.example", ""],
    ]);
    expect(plan.reviews.perReview.items).toHaveLength(5);
    expect(found(plan, "differing-cells").examples).toMatchObject([{ row: 5, text: "Swan: 125" }]);
  });

  it("make each file one item, in a zip too, and whatever its columns", async () => {
    const [one, other] = [csv(["text"], [KIND], ["Fine"]), csv(["stars", "body"], [5, KIND])];
    const reviews = { item: undefined, text: ["text", "body"], rating: "stars" };
    expect(countsOf(await planOf(alone({ "x/boa.csv": one, "cbe.csv": other }, reviews)))).toEqual({ boa: 2, cbe: 1 });
    const zip = zipSync({ "boa.csv": strToU8(one), "cbe.csv": strToU8(other), "log.csv": strToU8("a,b\n1,2\n") });
    expect(countsOf(await planOf(alone({ "all.zip": zip }, reviews)))).toEqual({ boa: 2, cbe: 1 });
    await expect(planOf(alone({ "a/r.csv": one, "b/r.csv": other }, reviews))).rejects.toThrow("`itemId`");
  });

  it("refuse a column that no file has, and ids that a spreadsheet has rounded", async () => {
    const files = { "r.csv": csv(["inn", "text"], ["9.12346E+17", KIND]) };
    await expect(planOf(alone(files, { disliked: "cons" }))).rejects.toThrow('column "cons": there is no such column');
    await expect(planOf(alone(files))).rejects.toThrow("A spreadsheet has rounded the ids");
  });
});

describe("several files of reviews", () => {
  it("each keep their own columns and scale of ratings", async () => {
    const files = {
      "five.csv": csv(["inn", "text", "stars"], ["a", KIND, "Rated 4 out of 5 stars"], ["a", "", 0]),
      "ten.csv": csv(["hotel", "pros", "cons", "score"], ["a", "The bed", "The staff", "5,5"], ["b", "All", "", 10]),
    };
    const own = { file: "ten.csv", item: "hotel", liked: "pros", disliked: "cons", rating: "score" };
    const { plan, saved, minerSetup } = await prepare(alone(files, { file: ["five.csv", own], rating: "stars" }));
    expect(openPart(saved[0], openSetup(minerSetup))).toMatchObject({
      disliked: ["", "", "The staff", ""],
      ratings: [0.75, undefined, 0.5, 1],
    });
    const { ratingScale, perReview } = openPlan(plan).reviews;
    expect([ratingScale, [...perReview.ratings]]).toEqual([{ low: 1, high: 5 }, [4, Number.NaN, 3, 5]]);
  });

  it.each([
    ["a later date", ["01/02/2024", "13/02/2024"], undefined, "2024-02-01"],
    ["the setting", ["01/02/2024"], "month-first", "2024-01-02"],
    ["its own dates before the setting", ["01/02/2024", "13/02/2024"], "month-first", "2024-02-01"],
    ["nothing", ["01/02/2024", "03/03/2024"], undefined, undefined],
    ["dates that disagree", ["01/02/2024", "13/02/2024", "02/13/2024"], undefined, undefined],
  ])("have their days settled by %s", async (_, dates, dateOrder, day) => {
    const files = { "r.csv": csv(["inn", "text", "on"], ...dates.map((date) => ["a", KIND, date])) };
    const plan = await planOf(alone(files, { date: "on", dateOrder }));
    expect(plan.reviews.perReview.days[0]).toBe(day ? Date.parse(day) / 86_400_000 : NO_DAY);
    expect(found(plan, "dates-in-doubt")?.count).toBe(day ? undefined : dates.length);
  });
});

describe("overlapping exports without ids", () => {
  const short = (at) => ["a", at % 3 === 0 ? "Good" : `Visit ${at} was fine`, ""];
  const rows = Array.from({ length: 90 }, (_, at) => (at > 40 && at < 50 ? ["a", "", ""] : short(at)));
  const count = async (...tables) => {
    const files = Object.fromEntries(tables.map((table, at) => [`${at}.csv`, csv(["inn", "text", "on"], ...table)]));
    return (await planOf(alone(files, { date: "on" }))).reviews.perReview.items.length;
  };

  it("count once when a file is appended to itself, though many guests write the same", async () => {
    expect([await count(rows), await count([...rows, ...rows]), await count([...rows, ...rows, ...rows])]).toEqual([
      90, 90, 90,
    ]);
  });

  it("count once where two files overlap, and in full where they do not", async () => {
    expect([await count(rows.slice(0, 60), rows.slice(20)), await count(rows.slice(0, 60), rows.slice(60))]).toEqual([
      90, 90,
    ]);
  });

  it("go by the day, in any order, and by the minute within a file", async () => {
    const good = (...dates) => dates.map((date) => ["a", "Good", date]);
    expect(
      await count(good("2024-01-01", "2024-01-02", "2024-01-02"), good("2024-01-03", "2024-01-02", "2024-01-02")),
    ).toBe(4);
    expect(await count(good("2024-01-01 10:15", "2024-01-01 10:16", "2024-01-01 10:15"))).toBe(2);
  });
});

describe("items", () => {
  const withItems = (items, changes = {}, reviews = [["a", KIND]]) =>
    planOf({
      files: { ...items, "reviews.csv": csv(["item", "text"], ...reviews) },
      items: { file: Object.keys(items), id: "id", ...changes },
      reviews: { file: "reviews.csv", item: "item", text: "text" },
    });
  const prices = (plan) => [...plan.cells[0][1].numbers];

  it("are joined across rows and files, and a disagreement needs a setting", async () => {
    const files = { "a.csv": "id,name\na,Alder\nb,Birch\n", "b.csv": "ref,Cost\nb,90\na,80\n" };
    const file = ["a.csv", { file: "b.csv", columns: { id: "ref", price: "Cost" } }];
    const plan = await withItems(files, { file, name: "name" });
    expect([plan.names, prices(plan)]).toEqual([
      ["Alder", "Birch"],
      [80, 90],
    ]);
    const twice = { "a.csv": "id,price\na,80\na,85\n" };
    await expect(withItems(twice)).rejects.toThrow("`items.repeats: first`");
    expect(prices(await withItems(twice, { repeats: "last" }))).toEqual([85]);
  });

  it("keep namesakes apart, and take no review that could be of either", async () => {
    const files = { "a.csv": "name,town,price\nSwan,Ely,1\nSwan,Rye,2\nLion,Ely,3\n" };
    const plan = await withItems(files, { id: ["name", "town"] }, [
      ["Swan", KIND],
      ["Lion", KIND],
    ]);
    expect(countsOf(plan)).toEqual({ "Swan | Ely": 0, "Swan | Rye": 0, "Lion | Ely": 1 });
  });

  it("have one value for a category that is typed in several ways", async () => {
    const kinds = ["Café", "Cafe\u0301", "Café.", "Ｃａｆé"];
    const files = { "items.csv": csv(["id", "name", "kind"], ...kinds.map((kind, at) => ["abcd"[at], "", kind])) };
    expect((await planOf({ files, features: { kind: { type: "categorical" } } })).cells[0][1].values).toEqual(["Café"]);
  });

  it("are found by an id that gained a decimal or by name, and a rounded id is named as such", async () => {
    const reviews = [
      ["101.0", KIND],
      ["Birch", KIND],
      ["9.12346E+17", KIND],
    ];
    const plan = await withItems({ "a.csv": "id,name,price\n101,Alder,1\n102,Birch,2\n" }, { name: "name" }, reviews);
    expect([countsOf(plan), found(plan, "rounded-ids").count]).toEqual([{ 101: 1, 102: 1 }, 1]);
  });

  it.each([
    ["phones", [0, 150, 200, 320, 700], true],
    ["groceries", [0, 1, 2, 2, 3, 3, 4, 5, 6, 9], true],
    ["apps", [0, 0, 0, 0.99, 4.99], false],
    ["plans with a free tier", [0, 5, 8, 12, 30], false],
  ])("of %s have a price of 0 read as missing, or as free", async (_, amounts, isMissing) => {
    const plan = await withItems({ "a.csv": csv(["id", "price"], ...amounts.map((price, at) => [at || "a", price])) });
    expect([prices(plan)[0], found(plan, "zero-prices")?.count]).toEqual(isMissing ? [Number.NaN, 1] : [0, undefined]);
  });
});
