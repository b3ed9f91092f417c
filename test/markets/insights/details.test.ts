import { expect, it } from "vitest";
import { seededRandom } from "../../../lib/core/random.ts";
import { openPlan } from "../../../lib/markets/indexing/plan.ts";
import { composeBrief } from "../../../lib/markets/insights/brief/brief.ts";
import { opinions } from "../../../lib/markets/insights/opinions.ts";
import { findSentences } from "../../../lib/markets/insights/sentences.ts";
import { trend } from "../../../lib/markets/insights/trend.ts";
import { chanceOfSoMany } from "../../../lib/markets/insights/uncertainty.ts";
import { prepare, REVIEW_COLUMNS } from "../indexing/support.ts";
import { DETAILS, dayIn, generatedReviews, sourceOf } from "./generated.ts";

const adviceFor = async (source, question) =>
  (await composeBrief(source, question, { market: "inns", version: "v", date: "2026-01-01" })).brief;

it("a split is the filter of each value, and its parts make the whole", async () => {
  const rows = generatedReviews(2, 4).map((row, at) => ({
    ...row,
    country: at % 2 ? row.country.toLowerCase() : row.country,
  }));
  const source = await sourceOf(rows, DETAILS);
  const { totals, splits } = await opinions(source, { item: ["i2"], split: "Country" });
  expect(splits.map(({ value }) => value.toUpperCase()).sort()).toEqual(["", "DE", "FR", "UK"]);
  expect(splits.reduce((sum, part) => sum + part.totals.reviews, 0)).toBe(totals.reviews);
  const against = ({ topics }) => topics.map(({ feature, negative, rivals }) => [feature, negative, rivals]);
  for (const part of splits)
    expect(against(part)).toEqual(against(await opinions(source, { item: ["i2"], only: [`country=${part.value}`] })));
  await expect(opinions(source, { item: ["i2"], only: ["country=XY"] })).rejects.toThrow(
    'No review has the country "XY"',
  );
  await expect(opinions(source, { item: ["i2"], split: "town" })).rejects.toThrow("They have country");
  await expect(sourceOf(rows, { attributes: ["contry"] })).rejects.toThrow("contry");
});

it("a brief says where a complaint gathers, and the sentences bear it out", async () => {
  const random = seededRandom(3);
  const rows = Array.from({ length: 300 }, (_, at) => {
    const wing = at % 5 === 0 ? "Annexe" : "Main";
    const isDirty = random() < (wing === "Annexe" ? 0.4 : 0.03);
    return {
      inn: "a",
      date: dayIn(2025, random),
      stars: 4,
      text: `The room was ${isDirty ? "filthy" : "spotless"}.`,
      wing,
    };
  });
  const source = await sourceOf(rows, { attributes: ["wing"] });
  const { actions, opinions } = await adviceFor(source, { item: ["a"] });
  const { total } = await findSentences(source, { item: ["a"], ...actions[0].evidence, only: ["wing=annexe"] });
  expect(opinions.topics[0].concentration).toMatchObject({
    attribute: "wing",
    value: "Annexe",
    negative: total,
    read: 60,
  });
  expect(actions[0].why).toContain(`Complaints gather in reviews with wing Annexe: ${total} of those 60`);
});

it("finds a concentration in under one answer in twenty where attributes are dealt at random", async () => {
  const random = seededRandom(4);
  const sizes = { a: 2, b: 4, c: 8, d: 12 };
  const dealt = () =>
    Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, Math.floor(size * random())]));
  const rows = generatedReviews(5, 100).map((row) => ({ ...row, ...dealt() }));
  const source = await sourceOf(rows, { attributes: Object.keys(sizes) });
  let alarms = 0;
  for (let inn = 0; inn < 100; inn++) {
    const { topics } = await opinions(source, { item: [`i${inn}`], k: 0 });
    if (topics.some(({ concentration }) => concentration)) alarms++;
  }
  expect(alarms).toBeLessThan(5);
});

it("gives Fisher's exact chance", () => {
  // The lady tasting tea: four cups of four, and at least three.
  expect(chanceOfSoMany([4, 4], [0, 4])).toBeCloseTo(1 / 70, 5);
  expect(chanceOfSoMany([3, 4], [1, 4])).toBeCloseTo(17 / 70, 4);
});

/** Sixty made-up reviews of a year, with marks for the gym. */
function marked(inn, year, marks) {
  const random = seededRandom(year);
  return Array.from({ length: 60 }, (_, at) => ({
    inn,
    date: dayIn(year, random),
    stars: 4,
    text: "We stayed two nights.",
    gym: marks[at % marks.length],
  }));
}

it("sets marks against the rivals' and over time, and advises on one that no text speaks of", async () => {
  const rows = [
    marked("a", 2024, [4, 5]),
    marked("a", 2025, [1, 2, ""]),
    marked("x", 2025, [3]),
    marked("b", 2025, [4, 5]),
  ].flat();
  const source = await sourceOf(rows, { marks: { gym: "gym" } });
  const { opinions, summary, actions } = await adviceFor(source, { item: ["a"], from: "2025" });
  expect(opinions.marks).toMatchObject([
    { feature: "gym", rated: 40, rating: 1.5, rivals: { rating: 4.5, verdict: "worse" }, previous: { rating: 4.5 } },
  ]);
  expect(summary.join(" ")).toMatch(/We lose on gym.*Marks for gym fell from 4\.5.★ to 1\.5.★ in January 2025/);
  expect(actions[0].why).toMatch(/40 reviewers mark it 1\.5.★, against 4\.5.★ for rivals/);
});

it("reads a mark on the scale of its own time, apart from the stars, and reports a stray", async () => {
  const rows = [...marked("a", 2024, [5, 5, 1, 5]), ...marked("a", 2025, [10, 10, 1, 10])];
  rows[0].gym = "lovely";
  const source = await sourceOf(rows, { marks: { gym: "gym" } });
  const { shifts, periods, markScales, scale } = await trend(source, { item: ["a"], per: "year" });
  expect([shifts, scale.high]).toEqual([[], 5]);
  for (const { marks } of periods) expect(marks.gym.rating / markScales.gym.high).toBeCloseTo(0.78, 1);
  expect(source.finding("stray-ratings").examples).toMatchObject([{ row: 2, column: "gym", text: "lovely" }]);
});

it("takes a later copy's details, and keeps those that it lacks", async () => {
  const review = { id: "same", inn: "a", date: "2025-01-02", stars: 4, text: "We stayed two nights." };
  const source = await sourceOf(
    [
      { ...review, country: "DE", gym: 2 },
      { ...review, country: "", gym: 5 },
    ],
    { attributes: ["country"], marks: { gym: "gym" } },
  );
  expect(await opinions(source, { item: ["a"], only: ["country=DE"] })).toMatchObject({
    totals: { reviews: 1 },
    marks: [{ rating: 5 }],
  });
});

it("gives the same details whether a file is added or uploaded with the rest", async () => {
  const files = {
    "one.csv": "id,item,text,country,gym\n1,a,Fine.,DE,4\n2,b,Good.,FR,2\n",
    "two.csv": "id,item,text,country\n2,b,Good.,UK\n3,c,Nice.,de\n",
  };
  const reading = (file, earlier) =>
    prepare({ files, earlier, reviews: { ...REVIEW_COLUMNS, file, attributes: ["country"], marks: { gym: "gym" } } });
  const { checkpoint } = await reading(["one.csv"]);
  for (const earlier of [checkpoint, undefined]) {
    const { attributes, marks } = openPlan((await reading(["one.csv", "two.csv"], earlier)).plan).reviews.details;
    expect(Array.from(attributes[0].codes, (code) => attributes[0].values[code])).toEqual(["DE", "UK", "DE"]);
    expect([...marks[0].ratings]).toEqual([4, 2, Number.NaN]);
  }
});
