import { parseHTML } from "linkedom";
import { beforeAll, describe, expect, it } from "vitest";
import { competitors, exportCsv } from "../../../lib/markets/engine/index.ts";
import { composeBrief } from "../../../lib/markets/insights/brief/brief.ts";
import { briefHtml } from "../../../lib/markets/insights/brief/file.tsx";
import { briefSchema } from "../../../lib/markets/insights/brief/schema.ts";
import { briefSheets } from "../../../lib/markets/insights/brief/workbook.ts";
import { opinions } from "../../../lib/markets/insights/opinions.ts";
import { findSentences } from "../../../lib/markets/insights/sentences.ts";
import { trend } from "../../../lib/markets/insights/trend.ts";
import { VERDICTS } from "../../../lib/markets/insights/wording.ts";
import { ASIDE, DETAILS, generatedReviews, sourceOf } from "./generated.ts";

const ROWS = generatedReviews(1);
const IDS = [...new Set(ROWS.map(({ inn }) => inn))];
const GIVEN = { market: "inns", version: "v", date: "2026-01-01" };
const CHOICES = [{}, { from: "2024", to: "2024" }, { last: 18, only: ["country=DE", "country=FR"] }];
const isChosen = [
  () => true,
  ({ date }) => date.startsWith("2024"),
  ({ date, country }) => date >= "2024-07" && ["DE", "FR"].includes(country),
];

const briefOf = async (source, question, news) => (await composeBrief(source, question, { ...GIVEN, news })).brief;
const pageOf = (brief) => parseHTML(briefHtml(brief)).document.querySelector("main");

let source: Awaited<ReturnType<typeof sourceOf>>;
let cases: { question; brief; rows }[];
beforeAll(async () => {
  source = await sourceOf(ROWS, DETAILS);
  const asked = IDS.flatMap((id) =>
    CHOICES.map((choice, at) => ({ question: { item: [id], ...choice }, rows: ROWS.filter(isChosen[at]) })),
  );
  cases = await Promise.all(asked.map(async (one) => ({ ...one, brief: await briefOf(source, one.question) })));
});

describe("for every item of a generated market, in every period and under a filter", () => {
  it("each side's reviews with text are counted, and rates are over them", () => {
    for (const { question, brief, rows } of cases) {
      const { totals, rivals, topics } = briefSchema.parse(brief).opinions;
      const tally = (ids) => {
        const own = rows.filter(({ inn }) => ids.includes(inn));
        return { reviews: own.length, read: own.filter(({ text }) => text).length };
      };
      expect(totals).toMatchObject({ ...tally(question.item), rivals: tally(rivals.map(({ id }) => id)) });
      for (const { feature, why } of brief.actions) {
        const [, complaints, among] = /(\d+) of (\d+) (?:written )?reviews? faults? it/.exec(why) ?? [];
        if (among)
          expect([+complaints, +among]).toEqual([
            topics.find((topic) => topic.feature === feature).negative,
            totals.read,
          ]);
      }
    }
  });

  it("every count opens that many sentences", async () => {
    for (const { question, brief } of cases) {
      const behind = async (more) =>
        (await findSentences(source, { ...question, limit: 1000, ...more })).sentences.length;
      for (const { feature, mentions, positive, negative, praise, complaints } of brief.opinions.topics) {
        expect(await behind({ feature })).toBe(mentions);
        for (const [polarity, count, { phrases }] of [
          ["positive", positive, praise],
          ["negative", negative, complaints],
        ]) {
          expect(await behind({ feature, polarity })).toBe(count);
          for (const { phrase, count } of phrases) expect(await behind({ feature, polarity, phrase })).toBe(count);
        }
      }
      for (const { evidence } of brief.actions.filter((action) => action.evidence)) {
        const { total } = await findSentences(source, {
          ...evidence,
          item: evidence.item ? [evidence.item] : question.item,
        });
        expect(total).toBeGreaterThan(0);
      }
    }
  });

  it("the brief, the tabs, the page and the workbook give one verdict", async () => {
    for (const { question, brief } of cases) {
      expect(brief.opinions).toEqual(await opinions(source, question));
      const { rivals, period, periods } = await trend(source, question);
      expect({ rivals, period }).toEqual({ rivals: brief.opinions.rivals, period: brief.opinions.period });
      expect(periods.reduce((sum, { reviews }) => sum + reviews, 0)).toBe(brief.opinions.totals.reviews);

      const sheet = briefSheets(brief, []).find(({ name }) => name === "Topics");
      const rows = [...pageOf(brief).querySelectorAll(".sheet tbody tr")];
      for (const [at, { feature, rivals }] of brief.opinions.topics.entries()) {
        expect(sheet.rows[at][sheet.columns.indexOf("Against rivals")]).toBe(VERDICTS[rivals.verdict]);
        for (const row of rows.filter(
          (one) => one.firstChild.textContent.toLowerCase() === brief.opinions.labels[feature],
        )) {
          expect(row.querySelector(".verdict")?.textContent ?? VERDICTS.thin).toBe(VERDICTS[rivals.verdict]);
        }
      }
    }
  });

  it("the headline and the advice agree with the verdicts, and a loss has evidence", () => {
    const seen = new Set();
    for (const { brief } of cases) {
      const { labels, topics, marks, totals } = brief.opinions;
      const headline = brief.summary.join(" ");
      const [won = "", lost = ""] = [/We win on (.*?), and/, /lose on (.*?)(?:, and clearly|\.)/].map(
        (part) => part.exec(headline)?.[1],
      );
      for (const feature of Object.keys(labels)) {
        const { rivals, negative } = [...topics, ...marks].find((one) => one.feature === feature);
        const advice = brief.actions.find((action) => action.feature === feature)?.title ?? "";
        seen.add(`${rivals.verdict} ${rivals.measure}`);
        if (won.includes(labels[feature])) expect(rivals.verdict).toBe("better");
        if (lost.includes(labels[feature]))
          expect([rivals.verdict, advice]).toEqual([
            "worse",
            expect.stringMatching(/^(Close the gap|Find out|Keep up the recovery)/),
          ]);
        if (advice.startsWith("Close the gap")) expect(lost).toContain(labels[feature]);
        if (advice.startsWith("Advertise")) expect(rivals.verdict).toBe("better");
        if (advice.startsWith("Cut")) expect(["level", "thin"]).toContain(rivals.verdict);
        if (rivals.verdict !== "worse") continue;
        if (feature === "location")
          expect([advice, headline]).toEqual(["", expect.stringContaining("location, which we cannot change")]);
        else if (!lost.includes("more topic")) expect(lost).toContain(labels[feature]);
        if (!["positive", "complaints"].includes(rivals.measure)) continue;
        expect(negative).toBeGreaterThanOrEqual(5);
        expect(negative / totals.read).toBeGreaterThan(rivals.negative / totals.rivals.read - 0.01);
      }
    }
    expect([...seen]).toEqual(
      expect.arrayContaining(["worse positive", "better positive", "worse mark", "worse undefined"]),
    );
  });

  it("the rivals are those of the default ranking and of the export, and none is one's own", () => {
    const lines = [...exportCsv(source.market, { k: 5 })].map((line) => line.split(","));
    for (const { question, brief } of cases) {
      const [item] = question.item;
      const ids = brief.rivals.map(({ id }) => id);
      expect(competitors(source.market, { item, k: 5 }).competitors.map(({ id }) => id)).toEqual(ids);
      expect(lines.filter(([id]) => id === item).map((cells) => cells[3])).toEqual(ids);
      if (["i0", "i1"].includes(item)) expect(ids.filter((id) => ["i0", "i1"].includes(id))).toEqual([]);
    }
  });

  it("the page has labels, and no raw name, key or later time", () => {
    for (const { question, brief } of cases) {
      const text = pageOf(brief).textContent.replace("1 Jan 2026", "");
      expect(text).not.toMatch(/food|_|`|--|undefined|NaN/i);
      if (question.to) expect(text).not.toMatch(/202[56]/);
    }
  });
});

it("hand-picked items are no rivals of one another, and the last rival can be taken away", async () => {
  const [first] = (await opinions(source, { item: ["i5"] })).rivals;
  const own = ["i5", first.id];
  expect((await opinions(source, { item: ["i5"], own })).rivals).not.toContainEqual(first);
  const exported = [...exportCsv(source.market, { items: own, own, k: 20, headings: "labels" })];
  expect(exported).toHaveLength(1 + 2 * (IDS.length - 2));
  expect(exported[0]).toMatch(/^Id,Name,Rank,Rival's id,Rival,Alike,Why,Price,Rival's price,Rating/);
  expect(exported.join()).not.toMatch(/\.\d{3}/);
  expect((await opinions(source, { item: ["i5"], k: 0 })).rivals).toEqual([]);
});

it("a search finds sentences that have no topic", async () => {
  const found = await findSentences(source, { item: IDS, q: "ZEPPEL", limit: 1 });
  expect(found).toMatchObject({
    total: ROWS.filter(({ text }) => text === ASIDE).length,
    sentences: [{ text: ASIDE }],
  });
});

it("a brief of a past year holds no later price move", async () => {
  const news = {
    watches: ["w"],
    since: "2025-12-01",
    prices: [{ date: "2025-12-20", text: "Up" }],
    sites: [],
    more: 0,
  };
  expect((await briefOf(source, { item: ["i2"], to: "2024" }, news)).news).toBeUndefined();
  expect((await briefOf(source, { item: ["i2"], from: "2024" }, news)).news).toEqual(news);
});

describe("reviews without text", () => {
  const written = (inn, rude) =>
    Array.from({ length: 60 }, (_, at) => ({
      inn,
      date: "2025-03-01",
      stars: at < rude ? 1 : 5,
      text: `The staff were ${at < rude ? "rude" : "friendly"}.`,
    }));
  const bare = (count) => Array(count).fill({ inn: "a", date: "2025-03-01", stars: 5, text: "" });

  it.each([
    ["change no rate", 24, 200, "level"],
    ["withhold a verdict that they could explain", 45, 200, "thin"],
    ["leave one that they could not", 45, 5, "worse"],
  ])("%s", async (_, rude, count, verdict) => {
    const shops = await sourceOf([
      ...written("a", rude),
      ...bare(count),
      ...written("x", 0).slice(0, 1),
      ...written("b", 24),
    ]);
    const { topics, notes } = await opinions(shops, { item: ["a"], rival: ["b"] });
    expect(topics.find(({ feature }) => feature === "staff").rivals.verdict).toBe(verdict);
    expect(notes.join().includes("23% of our reviews, and 100% of the rivals'")).toBe(count === 200);
  });
});

it("names no month, for any item, where the dates were worked out from ages", async () => {
  const aged = await sourceOf(
    ROWS.map((row) => ({ ...row, date: `${row.date.slice(0, 4)}-07-28` })),
    DETAILS,
  );
  const shifts = [];
  for (const id of IDS) {
    for (const choice of [{}, { from: "2024-03", to: "2025-02" }]) {
      const brief = await briefOf(aged, { item: [id], ...choice });
      expect(pageOf(brief).textContent.replace("1 Jan 2026", "")).not.toMatch(/(Jan|Feb|Mar|Jul|Aug|Dec)\w* 20|Q\d/);
      shifts.push(...brief.trend.shifts.map(({ since }) => since));
    }
    expect((await trend(aged, { item: [id], per: "month" })).per).toBe("year");
  }
  expect(shifts).toContain("2025");
});
