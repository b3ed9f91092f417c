import { describe, expect, it } from "vitest";
import { measures } from "../../../lib/markets/engine/index.ts";
import { languagesText } from "../../../lib/markets/insights/wording.ts";
import { firstTopicOf } from "../insights/support.ts";
import { build, csv, REVIEW_COLUMNS } from "./support.ts";

const KIND = "The staff were lovely.";
const withReviews = (rows, { files = {}, ...changes } = {}) =>
  build({ files: { "reviews.csv": csv(["id", "item", "text", "date"], ...rows), ...files }, ...changes });
const counts = ({ market }) => [0, 1, 2].map((row) => market.items.reviews(row));
/** Reviews with the ids `from` to `to`, all of one item. */
const run = (item, from, to) => Array.from({ length: to - from + 1 }, (_, at) => [from + at, item, KIND]);

describe("repeats", () => {
  it("counts a repeat once toward segments, and once for each item toward opinions", async () => {
    const built = await withReviews([...run("a", 1, 1), ...run("a", 1, 1), ...run("b", 1, 1), ...run("b", 1, 1)]);
    expect(built.report).toMatchObject({ reviews: 1, customers: 1 });
    expect((await firstTopicOf(built, "a", "b", "c")).map(({ mentions }) => mentions)).toEqual([1, 1, 0]);
    expect([built.finding("duplicate-reviews").count, built.finding("shared-reviews").count]).toEqual([2, 1]);
  });

  it("takes one text with another id, and one id of another item, for different reviews", async () => {
    const { report } = await withReviews([...run("a", 1, 2), [1, "b", "The staff were rude."]]);
    expect(report.customers).toBe(3);
  });

  it("takes only a long text for a repeat where reviews have no ids", async () => {
    const long = `${KIND} ${"We would gladly stay here again. ".repeat(7)}`;
    const rows = [KIND, KIND, KIND, long, long].map((text) => ["", "a", text]);
    const built = await withReviews(rows, { reviews: { ...REVIEW_COLUMNS, id: undefined } });
    expect([built.report.customers, built.finding("duplicate-reviews").count]).toEqual([4, 1]);
  });
});

describe("variants", () => {
  const areRivals = ({ market }) => measures(market, "a", "b").inScope;

  it.each([
    ["over half", [...run("a", 1, 5), ...run("b", 3, 7)], false],
    ["exactly half", [...run("a", 1, 6), ...run("b", 4, 9)], true],
    ["all of the smaller's", [...run("a", 1, 20), ...run("b", 1, 3)], false],
    ["one review, which may be chance", [...run("a", 1, 20), ...run("b", 1, 1)], true],
  ])("judges items that share %s", async (_, rows, rivals) => {
    const built = await withReviews(rows);
    expect(areRivals(built)).toBe(rivals);
    expect(built.finding("variants")?.count).toBe(rivals ? undefined : 2);
  });

  it("leaves the two ends of a chain as rivals", async () => {
    const { market } = await withReviews([...run("a", 1, 5), ...run("b", 3, 7), ...run("c", 5, 9)]);
    expect(["ab", "bc", "ac"].map(([one, other]) => measures(market, one, other).inScope)).toEqual([
      false,
      false,
      true,
    ]);
  });

  it("groups hundreds of variants of one product", async () => {
    const ids = Array.from({ length: 300 }, (_, at) => `item-${at}`);
    const items = csv(["id", "name", "price"], ...ids.map((id) => [id, id, 5]));
    const built = await withReviews(
      ids.flatMap((id) => run(id, 1, 2)),
      { files: { "items.csv": items } },
    );
    expect(built.finding("variants").count).toBe(300);
    expect(measures(built.market, "item-250", "item-299").inScope).toBe(false);
  });

  it("goes by name too, where the market file says so", async () => {
    const items = "id,name,price\na,Acme ZX100 Camera (Red),5\nb,Acme ZX100 Camera (Blue),5\nc,Acme QT7 Camera,5\n";
    const withNames = (variantsByName) =>
      withReviews(run("a", 1, 1), {
        files: { "items.csv": items },
        items: { file: "items.csv", id: "id", name: "name", variantsByName },
      });
    expect([areRivals(await withNames(false)), areRivals(await withNames(true))]).toEqual([true, false]);
  });
});

describe("the join", () => {
  it("counts a review of an unknown item toward segments only", async () => {
    const built = await withReviews([...run("a", 1, 1), ...run("gone", 2, 2), ...run("", 3, 3)]);
    expect([built.report.customers, ...counts(built)]).toEqual([3, 1, 0, 0]);
    expect(built.finding("reviews-without-item")).toMatchObject({
      count: 2,
      examples: [{ row: 3, text: "gone" }, { row: 4 }],
    });
    expect(built.finding("items-without-reviews").examples).toEqual([{ text: "Birch" }, { text: "Cedar" }]);
  });

  it("joins across case and spacing, but not where two ids would fit", async () => {
    const items = "id,name,price\nRed Lion,,1\nab,,1\nAB,,1\n";
    const rows = [...run("red  LION", 1, 1), ...run("AB", 2, 2), ...run("Ab", 3, 3)];
    const built = await withReviews(rows, { files: { "items.csv": items } });
    expect(counts(built)).toEqual([1, 0, 1]);
    expect([built.finding("loosely-joined-reviews").count, built.finding("reviews-without-item").count]).toEqual([
      1, 1,
    ]);
  });

  it.each([
    ["zz", /^reviews.csv, row 2, column "item": no review names an item of items.csv. This one has "zz".* like "007"/],
    ["9.12346E+17", /A spreadsheet has rounded the ids/],
    ["7", /Ids are text, so it is not "007"/],
    ["", /column "item": every cell is empty/],
  ])("explains why %j matches nothing", (item, message) =>
    expect(withReviews(run(item, 1, 2), { files: { "items.csv": "id,name,price\n007,Alder,1\n" } })).rejects.toThrow(
      message,
    ),
  );
});

describe("since", () => {
  const dated = (dates, since) =>
    withReviews(
      dates.map((date, at) => [at, "a", KIND, date]),
      { reviews: { ...REVIEW_COLUMNS, date: "date", since } },
    );

  it("leaves out what is older, keeps the day itself, and reports reviews without a date", async () => {
    const built = await dated(["01/02/2024", "31/01/2024", "soon"], "2024-02-01");
    expect(built.report.reviews).toBe(2);
    expect(built.finding("old-reviews").examples).toMatchObject([{ row: 3 }]);
    expect(built.finding("undated-reviews").examples).toMatchObject([{ row: 4 }]);
  });

  it("minds an ambiguous date only where it matters", async () => {
    await expect(dated(["01/02/2024"], "2024-02-01")).rejects.toThrow(/row 2, column "date"/);
    expect((await dated(["01/02/2024"], undefined)).report.reviews).toBe(1);
  });

  it("says so when it leaves nothing, or there are no dates", async () => {
    await expect(dated(["2020-01-01"], "2024-02-01")).rejects.toThrow(/every review is older/);
    await expect(dated(["soon"], "2024-02-01")).rejects.toThrow(/no cell holds a date/);
    await expect(dated(["a week ago"], "2024-02-01")).rejects.toThrow(/`reviews.asOf`/);
  });
});

describe("what reviews say", () => {
  it("counts reviews by language, and reads them all into the same features", async () => {
    const texts = [
      KIND,
      "El personal fue muy amable.",
      "El personal de recepción fue muy borde.",
      "Персонал очень вежливый, номер чистый.",
      "👍",
    ];
    const { report } = await withReviews(texts.map((text, at) => [at, "a", text]));
    expect(report.customers).toBe(4);
    expect(languagesText(report.languages)).toBe(
      "Reviews by language: 2 in Spanish, 1 in English, 1 in Russian and 1 in other or unknown languages.",
    );
  });

  it("accounts for every review that is no customer", async () => {
    const texts = [KIND, "", "We came on a Tuesday.", "Personel był bardzo miły, a pokój czysty i wygodny."];
    const { report, finding } = await withReviews(texts.map((text, at) => [at, "a", text]));
    expect(report).toMatchObject({ reviews: 4, customers: 2 });
    const silent = ["empty-reviews", "reviews-without-mentions"].map(finding);
    expect(silent).toMatchObject([3, 4].map((row) => ({ count: 1, examples: [{ file: "reviews.csv", row }] })));
    expect(finding("unneeded-features").examples).toEqual([{ text: "price" }]);
  });

  it("keeps the counts and a few different sentences from each side, without markup", async () => {
    const praise = ["lovely", "lovely", "wonderful", "great", "excellent"].map((word) => `The staff were ${word}.`);
    const texts = [...praise, "We came by train<br/>The staff were <b>rude</b>."];
    const [staff] = await firstTopicOf(await withReviews(texts.map((text, at) => [at, "a", text])), "a");
    expect(staff).toMatchObject({
      feature: "staff",
      mentions: 6,
      positive: 5,
      negative: 1,
      complaints: ["The staff were rude."],
    });
    expect(new Set(staff.praise).size).toBe(3);
    expect(praise).toEqual(expect.arrayContaining(staff.praise));
  });
});
