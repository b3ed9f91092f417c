import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openPart, openSetup } from "../../../lib/markets/indexing/mine/parts.ts";
import { openPlan } from "../../../lib/markets/indexing/plan.ts";
import { CUSTOMER, NO_DAY } from "../../../lib/markets/indexing/read-reviews/distinct-reviews.ts";
import { parseRating, readRating } from "../../../lib/markets/indexing/read-reviews/ratings.ts";
import { csv, FEATURES, prepare } from "./support.ts";

const KEYS = { id: "id", on: "date", stars: "rating", by: "reviewer", scraped: "asOf", title: "title" };
const isoDay = (day) => (day === NO_DAY ? undefined : new Date(day * 86_400_000).toISOString().slice(0, 10));
const dayAfter = (days) => isoDay(19_723 + days);
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const without = (rows, ...columns) =>
  rows.map((row) => Object.fromEntries(Object.entries(row).filter(([column]) => !columns.includes(column))));

/** A market of these files, each a list of rows. */
function marketOf(tables, reviews = {}) {
  const files = tables.map((rows, at) => {
    const full = rows.map((row, number) => ({ inn: "a", text: `Visit ${at}-${number}`, ...row }));
    return [`${at}.csv`, csv(Object.keys(full[0]), ...full.map(Object.values))];
  });
  const columns = new Set(tables.flatMap(([row]) => Object.keys(row)));
  const named = Object.entries(KEYS).flatMap(([column, key]) => (columns.has(column) ? [[key, column]] : []));
  return {
    files: Object.fromEntries(files),
    items: undefined,
    reviews: { file: files.map(([name]) => name), item: "inn", text: "text", ...Object.fromEntries(named), ...reviews },
    features: { staff: FEATURES.staff },
    partReviews: 7,
  };
}

/** The reviews that count, with the text that goes to be mined, and the findings. */
function contentOf({ plan, minerSetup }, parts) {
  const { ids, findings, reviews } = openPlan(plan);
  const { items, flags, days, precisions, ratings } = reviews.perReview;
  const texts = parts.flatMap((part) => openPart(part, openSetup(minerSetup)).texts);
  const all = texts.map((text, at) => ({
    inn: ids[items[at]],
    text,
    on: isoDay(days[at]),
    precision: precisions[at],
    stars: Math.round(100 * ratings[at]) / 100,
    flags: flags[at],
  }));
  return {
    reviews: all.filter(({ inn, flags }) => inn !== undefined || flags & CUSTOMER),
    outOf: reviews.ratingScale?.high,
    found: Object.fromEntries(findings.map(({ code, ...finding }) => [code, finding])),
  };
}

async function read(tables, reviews = {}) {
  const prepared = await prepare(marketOf(tables, reviews));
  return contentOf(prepared, prepared.saved);
}
const starsOf = async (...tables) => (await read(tables)).reviews.map(({ stars }) => stars);
const rated = (...marks) => marks.map((stars) => ({ stars }));
const FIVES = times(30, (at) => [3, 4, 5, 4, 5][at % 5]);
const tenAsFive = (mark) => Math.round(100 * (1 + ((mark - 1) * 4) / 9)) / 100;

describe("a rating's scale", () => {
  it("is seven where many ratings are 7 and none is higher", async () => {
    const marks = (most) => times(40, (at) => ({ text: `Stay ${at}`, stars: at % 2 ? 7 : 1 + ((at / 2) % most) }));
    const topOf = async (most) => (await read([marks(most)])).outOf;
    expect([await topOf(7), await topOf(9)]).toEqual([7, 10]);
  });

  it.each([
    ["3/10", 3, 10],
    ["4,0 von 5 Sternen", 4, 5],
    ["4 stars out of 5", 4, 5],
    ["5つ星のうち4.0", 4, 5],
    ["Out of 10: 7", 7, 10],
    ["On a scale of 1 to 5, 2", 2, 5],
    ["5 üzerinden 3", 3, 5],
    ["80%", 80, 100],
    ["4.5 (100 reviews)", 4.5, undefined],
    ["5 (3)", 5, undefined],
    ["5 stars 2 weeks ago", 5, undefined],
    ["5.0", 5, undefined],
    ["10.0", 10, undefined],
    ["1.0E+01", 10, undefined],
    ["★★★★", 4, undefined],
  ])("is read from %s", (cell, mark, outOf) => expect(readRating(cell)).toEqual({ mark, outOf }));

  it("is obeyed where the cell, the heading or the market file gives it", async () => {
    expect((await starsOf(rated(...FIVES), rated("3/10", "5/10"))).slice(30)).toEqual([3, 5].map(tenAsFive));
    expect((await read([[{ "Score (out of 10)": 4 }]], { rating: "Score (out of 10)" })).outOf).toBe(10);
    expect((await read([rated(3, 4)], { outOf: 7 })).outOf).toBe(7);
  });

  it("is each file's own, under the same headings too", async () => {
    const tens = FIVES.map((mark) => 2 * mark);
    expect(await starsOf(rated(...FIVES), rated(...tens))).toEqual([...FIVES, ...tens.map(tenAsFive)]);
    expect((await starsOf(rated(...tens), rated(...FIVES))).slice(30, 33)).toEqual([5.5, 7.75, 10]);
  });

  it("is that of files like it, where a few low ratings can't tell", async () => {
    expect((await starsOf(rated(...FIVES.map((mark) => 2 * mark)), rated(4, 5))).slice(30)).toEqual([4, 5]);
  });

  it.each([
    ["5 to 10", 1, 2],
    ["10 to 5", 2, 1],
    ["5 to 100", 1, 20],
  ])("changes from %s within a file, in any order of the rows", async (_, before, after) => {
    const marks = [...FIVES, ...FIVES].map((mark) => mark * before).concat(FIVES.map((mark) => mark * after));
    const rows = marks.map((stars, at) => ({ stars, on: dayAfter(at) }));
    const { reviews, outOf, found } = await read([times(90, (at) => rows[(at * 7) % 90])]);
    const later = reviews.filter(({ on }) => on >= dayAfter(60)).map(({ stars }) => stars / outOf);
    expect([outOf, found["rescaled-ratings"].count]).toEqual([5 * before, 30]);
    expect(later.reduce((sum, share) => sum + share) / 30).toBeCloseTo(0.84, 1);
  });

  it("does not change for a run of bad ratings", async () => {
    const marks = [...FIVES.map((mark) => 2 * mark), ...FIVES.map((mark) => mark - 2)];
    expect(await starsOf(marks.map((stars, at) => ({ stars, on: dayAfter(at) })))).toEqual(marks);
  });

  it("does not change for a stray value, which is a finding with its file and row", async () => {
    const stray = fc.constantFrom(45, 7, 10, 100, 2024, -3, "Like", "yes", "12/5");
    const property = fc.asyncProperty(stray, fc.nat(30), async (cell, at) => {
      const marks = FIVES.toSpliced(at, 0, cell);
      const { reviews, found } = await read([marks.map((stars, day) => ({ stars, on: dayAfter(day) }))]);
      expect(reviews.map(({ stars }) => stars)).toEqual(FIVES.toSpliced(at, 0, Number.NaN));
      expect(found["stray-ratings"]).toMatchObject({
        count: 1,
        examples: [{ file: "0.csv", row: at + 2, column: "stars" }],
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
    expect(parseRating("-1")).toBe(0);
  });
});

describe("dates", () => {
  const dated = (...cells) => cells.map((on) => ({ on }));
  const daysOf = async (...tables) => (await read(tables)).reviews.map(({ on }) => on);

  it("take their order from the market's other files, earlier or later", async () => {
    expect(await daysOf(dated("25/02/2024"), dated("01/03/2024"))).toEqual(["2024-02-25", "2024-03-01"]);
    expect(await daysOf(dated("01/03/2024"), dated("01/25/2024"))).toEqual(["2024-01-03", "2024-01-25"]);
    expect((await daysOf(dated("25/02/2024"), dated("02/25/2024"), dated("01/03/2024")))[2]).toBe(undefined);
  });

  it("that can't be read are findings, and take no other with them", async () => {
    const cells = [...times(20, (at) => `${at + 5}/03/2024`), "2025-13-45", "03/25/2024", "1970-01-01", ""];
    const { reviews, found } = await read([dated(...cells)]);
    expect(reviews.filter(({ on }) => on?.startsWith("2024-03"))).toHaveLength(20);
    expect(found["unreadable-dates"].examples.map(({ row }) => row).sort()).toEqual([22, 23, 24]);
  });

  it("are counted back from the day of the scrape, and are no finer than their unit", async () => {
    const rows = ["3 days ago", "3 months ago", "a year ago"].map((on) => ({ on, scraped: "3/27/23" }));
    const expected = [
      { on: "2023-03-24", precision: 1 },
      { on: "2022-12-27", precision: 30 },
      { on: "2022-03-27", precision: 365 },
    ];
    expect((await read([rows])).reviews).toMatchObject(expected);
    expect((await read([without(rows, "scraped")], { asOf: "2023-03-27" })).reviews).toMatchObject(expected);
  });

  it("that a scraper worked out from ages are known by their heaps", async () => {
    const heaps = [-1096, -730, -365, -150, -120, -90, -60, -3].flatMap((day) => Array(6).fill(dayAfter(day)));
    const precisionsOf = async (cells) => (await read([dated(...cells)])).reviews.map(({ precision }) => precision);
    expect((await precisionsOf(heaps)).filter((_, at) => at % 6 === 0).slice(0, 7)).toEqual([
      365, 365, 365, 30, 30, 30, 30,
    ]);
    const ownDays = times(60, (at) => ({ inn: `inn ${at % 6}`, on: dayAfter(47 * (at % 6) - 365 * (at % 5 > 1)) }));
    expect((await read([ownDays])).found["rounded-dates"].count).toBe(60);
    for (const every of [0.2, 1, 7, 11, 30]) {
      expect(new Set(await precisionsOf(times(200, (at) => dayAfter(Math.floor(at * every)))))).toEqual(new Set([1]));
    }
  });
});

describe("a review that comes again", () => {
  const FORTY = times(40, (at) => ({
    id: at + 1,
    text: at % 4 === 0 ? "Good" : `Stay ${at} was fine`,
    title: `No. ${at}`,
    on: dayAfter(at),
    stars: 3 + (at % 3),
    by: `guest ${at}`,
  }));
  const countOf = async (...tables) => (await read(tables)).reviews.length;

  it("with new text or stars replaces the earlier copy", async () => {
    const edits = [
      { ...FORTY[0], text: "Bad" },
      { ...FORTY[1], stars: 1 },
    ];
    const { reviews, found } = await read([FORTY, edits]);
    expect([reviews.length, found["replaced-reviews"].count]).toEqual([40, 2]);
    expect(reviews.slice(38)).toMatchObject([{ text: "Bad" }, { stars: 1 }]);
  });

  it("with an empty text takes its new stars, and keeps the old text", async () => {
    const { reviews } = await read([FORTY, [{ ...FORTY[3], text: "", stars: 1 }]]);
    expect([reviews.length, reviews[3]]).toMatchObject([40, { text: FORTY[3].text, stars: 1 }]);
  });

  it.each([["id"], ["id", "on"], ["id", "stars"], ["id", "by", "title"], ["id", "on", "by", "title", "stars"]])(
    "without %s counts once, in either order, and loses nothing",
    async (...columns) => {
      const less = without(FORTY, ...columns);
      for (const tables of [
        [FORTY, less],
        [FORTY, less.toReversed()],
        [less, FORTY],
      ]) {
        const { reviews } = await read(tables);
        expect([reviews.length, reviews.filter(({ on, stars }) => on && stars).length]).toEqual([40, 40]);
      }
    },
  );

  it("is not made up from ids that only number each export's rows", async () => {
    const others = FORTY.map((row, at) => ({ ...row, text: `Night ${at}`, by: `visitor ${at}` }));
    const renumbered = [...others.slice(0, 5), ...FORTY].map((row, at) => ({ ...row, id: at + 1 }));
    expect([
      await countOf(FORTY, others),
      await countOf([...FORTY, ...others]),
      await countOf(FORTY, renumbered),
    ]).toEqual([80, 80, 45]);
  });

  it("is not made up from the next rows of such an export", async () => {
    const others = FORTY.map((row, at) => ({ ...row, text: `Night ${at}`, by: `visitor ${at}` }));
    expect(await countOf(FORTY, others.slice(0, 20), others.slice(20, 22))).toBe(62);
  });

  it("is known though its age is counted from another day", async () => {
    const scrape = (scraped) => without(FORTY, "id").map((row) => ({ ...row, on: "2 years ago", scraped }));
    expect(await countOf(scrape("2025-01-10"), scrape("2025-03-02"))).toBe(40);
  });
});

describe("files that are added in steps", () => {
  const review = fc.record({
    inn: fc.constantFrom("a", "b", "c"),
    text: fc.constantFrom("Lovely staff.", "Rude staff.", "", "We would gladly stay here again. ".repeat(7).trim()),
    id: fc.constantFrom("", "x7", "x8", "x9"),
    on: fc.constantFrom("", "2024-01-01", "01/02/2024", "13/02/2024"),
    stars: fc.constantFrom("", "1", "5", "5", "9"),
  });

  /** Each step goes on from the one before, and keeps the parts that it may. */
  async function inSteps(tables) {
    let [prepared, parts, reused] = [undefined, [], 0];
    for (let count = 1; count <= tables.length; count++) {
      prepared = await prepare({ ...marketOf(tables.slice(0, count)), earlier: prepared?.checkpoint });
      parts = [...parts.slice(0, prepared.keptParts), ...prepared.saved.slice(prepared.keptParts, prepared.parts)];
      if (count > 1 && !prepared.opened.includes("0.csv")) reused++;
    }
    return { content: contentOf(prepared, parts), reused };
  }

  it("give the market that they give together, mostly without reading the old again", async () => {
    let [reused, steps] = [0, 0];
    const tables = fc.array(fc.array(review, { minLength: 1, maxLength: 10 }), { minLength: 2, maxLength: 4 });
    const property = fc.asyncProperty(tables, async (files) => {
      const grown = await inSteps(files);
      reused += grown.reused;
      steps += files.length - 1;
      expect(grown.content).toEqual(await read(files));
    });
    await fc.assert(property, { seed: 3, numRuns: 60 });
    expect(reused / steps).toBeGreaterThan(0.5);
    expect(reused).toBeLessThan(steps);
  });

  it("hold the last copy of each id, and no other", async () => {
    const copy = fc.record({ id: fc.nat(11), edit: fc.nat(2), stars: fc.integer({ min: 1, max: 5 }) });
    const tables = fc.array(fc.uniqueArray(copy, { minLength: 1, selector: ({ id }) => id }), {
      minLength: 2,
      maxLength: 4,
    });
    const property = fc.asyncProperty(tables, async (copies) => {
      const files = copies.map((rows) =>
        rows.map(({ id, edit, stars }) => ({
          id: `gp-${id}x`,
          inn: "abc"[id % 3],
          text: `Stay ${id}, take ${edit}`,
          stars,
        })),
      );
      const last = new Map(files.flat().map(({ id, ...row }) => [id, row]));
      const byText = (a, b) => a.text.localeCompare(b.text);
      expect((await inSteps(files)).content.reviews.sort(byText)).toMatchObject([...last.values()].sort(byText));
    });
    await fc.assert(property, { seed: 4, numRuns: 40 });
  });
});
