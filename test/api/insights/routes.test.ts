import { strFromU8, unzipSync } from "fflate";
import { parseHTML } from "linkedom";
import { beforeAll, describe, expect, it } from "vitest";
import * as schemas from "../../../lib/api/insights/schemas.ts";
import { briefHtml } from "../../../lib/markets/insights/brief/file.tsx";
import { briefSchema } from "../../../lib/markets/insights/brief/schema.ts";
import { Cloud } from "../../faults/cloud.ts";
import { HOSTILE, innFiles, MARKET, mouldy, REVIEWS, usual, year } from "../../markets/insights/story.ts";

async function marketOf(files) {
  const cloud = new Cloud();
  expect(await cloud.upload(files)).toMatchObject({ state: "ready" });
  return { cloud, ask: (route, query = {}) => cloud.client.get(`/v1/markets/inns/${route}`, query) };
}

let cloud: Cloud;
let ask: (route: string, query?: object) => Promise<Record<string, never>>;
beforeAll(async () => {
  ({ cloud, ask } = await marketOf(innFiles()));
});

const topicOf = ({ topics }, name) => topics.find(({ feature }) => feature === name);

describe("a trend", () => {
  it("counts by period, beside the rivals and the market", async () => {
    const trend = schemas.trendReply.parse(await ask("trend", { item: "a", per: "year" }));
    expect(trend.periods).toMatchObject([
      {
        period: "2024",
        reviews: 120,
        rating: 4.8,
        features: { cleanliness: { mentions: 120, positive: 108, negative: 12 } },
      },
      {
        period: "2025",
        reviews: 120,
        rating: 3.5,
        features: { cleanliness: { mentions: 120, positive: 60, negative: 60 } },
      },
    ]);
    expect(trend.rivalPeriods.map(({ rating }) => rating)).toEqual([4, 4]);
    expect(trend.marketPeriods.map(({ reviews }) => reviews)).toEqual([240, 240]);
    expect((await ask("trend", { item: "a", per: "quarter" })).periods[5]).toMatchObject({
      period: "2025-Q2",
      reviews: 30,
    });
  });

  it("names each shift, with the words that came with it", async () => {
    const { shifts, rivalShifts } = await ask("trend", { item: "a", with: "rival-shifts" });
    expect(shifts).toMatchObject([
      { feature: "rating", since: "2025-01", from: expect.closeTo(4.8), to: expect.closeTo(3.5), better: false },
      { feature: "cleanliness", since: "2025-01", from: 0.9, to: 0.5 },
    ]);
    expect(shifts[1].words).toEqual([{ phrase: expect.stringMatching(/filthy|mould/), count: 60 }]);
    expect(rivalShifts).toEqual([]);
  });

  it("sees a surge in a topic that nobody praises", async () => {
    const rude = (count) => (at) => [at < count ? "The staff were rude." : "We stayed two nights.", ""];
    const { ask } = await marketOf(
      innFiles([...year("a", 2024, rude(1)), ...year("a", 2025, rude(5)), ...year("b", 2025, rude(1))]),
    );
    expect(await ask("trend", { item: "a" })).toMatchObject({
      shifts: [],
      complaintShifts: [{ feature: "staff", since: "2025-01", from: expect.closeTo(0.1), to: 0.5, better: false }],
    });
    const { rivals } = topicOf(await ask("opinions", { item: "a", from: "2025" }), "staff");
    expect(rivals).toMatchObject({ gap: 0, verdict: "worse", measure: "complaints" });
  });
});

describe("praise and complaints", () => {
  it("stand against the rivals and the period before, and share out the stars lost", async () => {
    const opinions = schemas.opinionsReply.parse(await ask("opinions", { item: "a", from: "2025", to: "2025" }));
    expect(opinions).toMatchObject({
      previousPeriod: { from: "2024-01", to: "2024-12" },
      totals: { rating: 3.5, rivals: { rating: 4, verdict: "worse" }, previous: { rating: 4.8, verdict: "worse" } },
    });
    expect(topicOf(opinions, "cleanliness")).toMatchObject({
      negative: 60,
      cost: 1.5,
      rivals: { gap: -0.5, verdict: "worse" },
      previous: { positive: 108, verdict: "worse" },
    });
    expect(topicOf(opinions, "staff").rivals).toMatchObject({ gap: 0.5, verdict: "better" });
  });

  it("give no verdict against a chosen rival that has no reviews, and say so", async () => {
    const opinions = await ask("opinions", { item: "a", rival: "c" });
    expect(opinions.topics.map(({ rivals }) => rivals.verdict)).toEqual(["thin", "thin"]);
    expect(opinions.notes).toEqual([expect.stringContaining("thin")]);
  });

  it("have, behind every count, as many sentences", async () => {
    const period = { item: "a", from: "2024-Q4", to: "2025-02" };
    for (const { feature, mentions, negative, complaints } of (await ask("opinions", period)).topics) {
      const behind = (more) => ask("sentences", { ...period, feature, ...more });
      expect((await behind({})).total).toBe(mentions);
      expect((await behind({ polarity: "negative" })).total).toBe(negative);
      for (const { phrase, count } of complaints.phrases) {
        expect((await behind({ polarity: "negative", phrase })).sentences).toHaveLength(count);
      }
    }
  });

  it("can be searched, the newest first and in pages", async () => {
    const pages = await cloud.client.pages("GET /v1/markets/{market}/sentences", {
      market: "inns",
      query: { item: ["a"], q: "CARP dirty", limit: 5 },
    });
    const found = pages.flatMap((page) => schemas.sentencesReply.parse(page).sentences);
    expect(found).toHaveLength(12);
    expect(found[0]).toMatchObject({
      text: "The carpet was dirty.",
      date: "2024-12-15",
      rating: 3,
      polarity: "negative",
    });
  });

  it.each([
    ["opinions", { item: "a", from: "last year" }, "Write 2025, 2025-Q1 or 2025-03"],
    ["opinions", { item: "a", from: "2025", to: "2024" }, "runs backwards"],
    ["opinions", { item: "a", rival: "a" }, "never its own rival"],
    ["opinions", { group: "colour=red" }, "They can be by owner"],
    ["trend", { group: "owner=Nobody" }, 'No item has the owner "Nobody"'],
    ["trend", { item: "z" }, 'no item with the id "z"'],
    ["sentences", { item: "a", feature: "price" }, "The market has cleanliness and staff"],
  ])("refuse %s with %j", (route, query, message) => expect(ask(route, query)).rejects.toThrow(message));
});

describe("a roll-up", () => {
  it("sums an owner's items, whose rivals are others'", async () => {
    expect(schemas.groupsReply.parse(await ask("groups"))).toMatchObject({
      by: "owner",
      groups: [
        { name: "Ours", items: 2, reviews: 240, rating: 4.15 },
        { name: "Theirs", items: 2, rating: 4 },
      ],
    });
    for (const query of [{}, { group: "Owner=ours" }]) {
      const { subject, rivals } = await ask("opinions", query);
      expect([subject.name, rivals.map(({ id }) => id).sort()]).toEqual(["Ours", ["b", "c"]]);
    }
  });

  it("counts once a review that two of its items share", async () => {
    const shared = year("a", 2025, usual);
    const { ask } = await marketOf(innFiles([...shared, ...shared.map((review) => ({ ...review, inn: "d" }))]));
    for (const query of [{}, { item: "a" }, { item: "d" }])
      expect((await ask("opinions", query)).totals.reviews).toBe(120);
  });
});

describe("a brief", () => {
  async function filesOf(body) {
    const { client } = cloud;
    const job = await client.post("/v1/markets/inns/briefs", body);
    await cloud.drain();
    await client.finish(job);
    const stored = await cloud.data.list(`jobs/${job.id}/`);
    const bytes = await Promise.all(stored.map(({ key }) => cloud.data.get(key)));
    const starting = (start) => bytes.find((file) => strFromU8(file.subarray(0, start.length)) === start);
    return { html: strFromU8(starting("<!doctype")), workbook: unzipSync(starting("PK")) };
  }

  it("leads with what matters, and gives the evidence for each thing to do", async () => {
    const brief = briefSchema.parse(await ask("brief", { item: "a", last: 12 }));
    expect(brief.opinions.period).toEqual({ from: "2025-01", to: "2025-12" });
    expect(brief.summary.join(" ").replaceAll("\u00a0", " ")).toBe(
      "Alder is rated 3.5 ★ in 120 reviews, behind its rivals at 4.0 ★. We win on staff, and lose on cleanliness. " +
        "Stars fell from 4.8 ★ to 3.5 ★ in January 2025.",
    );
    expect(brief.actions.map(({ title }) => title)).toEqual([
      expect.stringMatching(/^Find out what happened to cleanliness in January 2025, starting with ".*(dirty|mould)/),
      "Advertise our lead on staff",
    ]);
    expect((await ask("sentences", { item: "a", ...brief.actions[0].evidence })).total).toBe(60);
  });

  it("is a page that stands alone and a workbook, in which text stays text", async () => {
    const { html, workbook } = await filesOf({ item: ["a"] });
    const { document } = parseHTML(html);
    expect(document.querySelectorAll("script, img, link, [href], [src], [onerror]")).toHaveLength(0);
    expect(document.querySelector("blockquote").textContent).toContain(`=HYPERLINK("x")`);
    expect(document.querySelector("main").textContent).toContain(HOSTILE);
    const cells = Object.values(workbook)
      .map((file) => strFromU8(file))
      .join();
    expect(cells).toContain("HYPERLINK");
    expect(cells).not.toMatch(/<f>|<img/);
  });

  it("quotes one sentence for one thing to do, and still answers each loss", async () => {
    const both = (at) => (at < 5 ? ["The room was filthy and the staff were rude.", 1] : usual(1));
    const { ask } = await marketOf(innFiles([...year("a", 2025, both), ...year("b", 2025, usual)]));
    const { actions, opinions } = await ask("brief", { item: "a" });
    expect(opinions.topics.map(({ negative }) => negative)).toEqual([60, 60]);
    expect(actions.map(({ quote }) => Boolean(quote))).toEqual([true, false]);
  });

  it("puts a lead before the few complaints about it, and claims no calm for one month's reviews", async () => {
    const inMay = year("a", 2025, usual).map((review) => ({ ...review, date: "2025-05-15" }));
    const { ask } = await marketOf(innFiles([...inMay, ...year("b", 2025, mouldy)]));
    const brief = briefSchema.parse(await ask("brief", { item: "a" }));
    expect(brief.actions[0].title).toBe("Advertise our lead on cleanliness");
    expect(briefHtml(brief)).toContain("All reviews are from May 2025");
  });

  it("says that an item has too few reviews", async () => {
    const { actions, opinions } = await ask("brief", { item: "c" });
    expect(actions).toMatchObject([{ title: "Ask customers for reviews" }]);
    expect(opinions.notes[0]).toContain("thin");
  });
});

describe("a market that lacks something", () => {
  it.each([
    ["dates", innFiles(REVIEWS, MARKET.replace(", date: date", "")), "no dates"],
    [
      "a way to tell day from month",
      innFiles(REVIEWS.map((review, at) => ({ ...review, date: `0${1 + (at % 3)}/04/2025` }))),
      "day or the month first",
    ],
  ])("gives the rest without %s", async (_, files, message) => {
    const { ask } = await marketOf(files);
    expect(await ask("trend", { item: "a" })).toMatchObject({
      periods: [],
      shifts: [],
      undated: 240,
      notes: [expect.stringContaining(message)],
    });
    await expect(ask("opinions", { item: "a", from: "2025" })).rejects.toThrow(message);
    expect((await ask("brief", { item: "a" })).actions[0].title).toMatch(
      /^Close the gap on cleanliness, starting with "/,
    );
  });

  it("shows stars on the file's own scale, wherever an item is", async () => {
    const { ask } = await marketOf(
      innFiles(REVIEWS.map((review) => ({ ...review, stars: (review.stars * 1.9).toFixed(1) }))),
    );
    const { item, competitors } = await ask("competitors", { item: "a", by: "closest" });
    expect([item, competitors.find(({ id }) => id === "b")]).toMatchObject([
      { rating: 7.885, ratingOutOf: 10 },
      { rating: 7.6 },
    ]);
    expect((await ask("brief", { item: "a" })).summary[0]).toContain("7.6/10");
  });
});

it("a catalogue's opinions say only that it has no reviews", async () => {
  const { ask } = await marketOf({
    "market.yaml": "market: inns\nitems: { file: inns.csv, id: id }\nfeatures:\n  price: { type: numeric }\n",
    "inns.csv": "id,price\na,80\nb,90\n",
  });
  expect((await ask("opinions", { item: "a" })).notes).toEqual([expect.stringContaining("has no reviews")]);
});
