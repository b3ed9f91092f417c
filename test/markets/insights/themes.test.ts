import Papa from "papaparse";
import { beforeAll, describe, expect, it } from "vitest";
import { composeBrief } from "../../../lib/markets/insights/brief/brief.ts";
import { opinions } from "../../../lib/markets/insights/opinions.ts";
import { findSentences } from "../../../lib/markets/insights/sentences.ts";
import { changed } from "../../../lib/markets/insights/themes/edits.ts";
import { openThemes } from "../../../lib/markets/insights/themes/theme-files.ts";
import { themesOn } from "../../../lib/markets/insights/themes/wording.ts";
import { trend } from "../../../lib/markets/insights/trend.ts";
import { encodePhrase } from "../../../lib/markets/reviews/encoding/clauses.ts";
import { READER_ID } from "../../../lib/markets/reviews/encoding/packed-clauses.ts";
import { languageModel } from "../../../lib/platform/model/language-model.ts";
import { build } from "../indexing/support.ts";
import { historyOf } from "./support.ts";

const COLD = [
  "The shower never got warm.",
  "No había agua caliente.",
  "There was no hot water in the shower.",
  "We had to take cold showers.",
  "The water in the shower was freezing.",
  "Das Wasser in der Dusche blieb kalt.",
];
const TINY = ["The shower is tiny.", "The shower was too small.", "La ducha es muy pequeña.", "Die Dusche ist winzig."];
const TWICE = ["I was charged twice.", "Me cobraron dos veces.", "They wrongly charged my card twice."];
const RUDE = ["The staff were rude.", "The receptionist was very rude.", "Rude and unfriendly staff."];
const PRAISE = ["The staff were friendly.", "The room was spotless.", "The breakfast was delicious."];
const [ASIDE, VERDICT] = ["We came by zeppelin.", "Never again."];

const times = (count, inn, texts, { stars = 2, year = undefined } = {}) =>
  Array.from({ length: count }, (_, at) => ({
    inn,
    text: texts[at % texts.length],
    stars,
    date: year ? `${year}-${10 + (at % 3)}-15` : `${2024 + (at % 2)}-${String(1 + (at % 11)).padStart(2, "0")}-15`,
    room: at % 3 === 0 ? "annexe" : "house",
  }));

/** Made-up reviews. With the cold showers, which are all from the last three months, the inn "a" has 300. */
const BEFORE = [
  ...["a", "b"].flatMap((inn) => [
    ...times(248, inn, PRAISE, { stars: 5 }),
    ...times(12, inn, RUDE),
    ...times(12, inn, TINY),
    ...times(6, inn, [VERDICT]),
    ...times(1, inn, [ASIDE], { stars: 4 }),
  ]),
  ...times(6, "a", TWICE),
];
const ALL = [...BEFORE, ...times(15, "a", COLD, { year: 2025 })];
const QUESTION = { item: ["a"], rival: ["b"] };

async function sourceOf(rows, earlier = undefined, features = {}) {
  const built = await build({
    files: { "reviews.csv": Papa.unparse(rows.map((row, id) => ({ id, ...row }))) },
    reviews: {
      file: "reviews.csv",
      item: "inn",
      text: "text",
      id: "id",
      date: "date",
      rating: "stars",
      attributes: ["room"],
    },
    features: { staff: { type: "opinion" }, cleanliness: { type: "opinion" }, food: { type: "opinion" }, ...features },
  });
  const { value } = await built.history(earlier)[Symbol.asyncIterator]().next();
  return { market: built.market, history: await historyOf(built, earlier), excludeFor: () => [], themesFile: value[1] };
}

const complaintsOf = async (source, question = {}) =>
  themesOn("negative", await opinions(source, { ...QUESTION, ...question }));
const among = (themes, texts) => themes.filter(({ examples }) => texts.includes(examples[0].text));

const near = (count) => expect.toSatisfy((found) => Math.abs(found - count) <= 0.3 * count);

let source: Awaited<ReturnType<typeof sourceOf>>;
beforeAll(async () => {
  source = await sourceOf(ALL);
}, 120_000);

describe("themes", () => {
  it("find a cause planted in six wordings and three languages as one theme, apart from another about the same thing", async () => {
    const themes = await complaintsOf(source);
    const [cold, ...others] = among(themes, COLD);
    expect(others).toEqual([]);
    expect(cold.reviews).toEqual(near(15));
    expect(cold).toMatchObject({ share: cold.reviews / 300, rivalsShare: 0, verdict: "worse" });
    expect(cold.trend).toMatchObject({ direction: "new", since: "2025-10" });
    expect(cold.cost).toBeCloseTo((3 * cold.reviews) / 300, 1);
    expect([0, 2, 3, 4].map((at) => COLD[at])).toContain(`${cold.name}.`);
    expect(among(themes, TINY)).toMatchObject([
      { reviews: near(12), rivalsReviews: 12, verdict: "level", trend: undefined },
    ]);
    expect(among(themes, RUDE)).toMatchObject([{ feature: "staff", reviews: 12 }]);
    expect(among(themes, [VERDICT])).toEqual([]);
  });

  it("open exactly as many sentences as they count, under any filter", async () => {
    for (const filter of [{}, { only: ["room=annexe"] }, { from: "2025-11" }]) {
      const answer = await opinions(source, { ...QUESTION, ...filter });
      const themes = [...themesOn("negative", answer), ...themesOn("positive", answer)];
      expect(themes.length).toBeGreaterThan(3);
      for (const { id, reviews, rivalsReviews } of themes) {
        const total = async (item) => (await findSentences(source, { item: [item], theme: id, ...filter })).total;
        expect([await total("a"), await total("b")]).toEqual([reviews, rivalsReviews]);
      }
    }
  });

  it("are the same in any order of the reviews", async () => {
    expect((await sourceOf(ALL.toReversed())).history.themes).toEqual(source.history.themes);
  });

  it("keep their ids and names when reviews are added, and with another reader", async () => {
    const first = await sourceOf(BEFORE);
    const more = [...ALL, ...times(40, "b", ["Very rude staff."])];
    const identities = ({ history }) => history.themes.map(({ id, name }) => `${id} ${name}`);
    expect(identities(await sourceOf(more))).not.toEqual(expect.arrayContaining(identities(first)));
    for (const reader of [READER_ID, "another"]) {
      const later = await sourceOf(more, openThemes(first.themesFile, reader));
      expect(identities(later)).toEqual(expect.arrayContaining(identities(first)));
      const themes = await complaintsOf(later);
      expect([among(themes, COLD).length, among(themes, TINY)[0].reviews]).toEqual([1, near(12)]);
    }
  });

  it("are renamed, merged and hidden, and a review in both of two merged themes counts once", async () => {
    const both = await sourceOf([...ALL, ...times(1, "a", [`${RUDE[0]} ${TWICE[0]}`])]);
    const [[rude], [twice], [tiny]] = await Promise.all(
      [RUDE, TWICE, TINY].map(async (texts) => among(await complaintsOf(both), texts)),
    );
    let themeEdits = [];
    const change = (theme, how) => {
      themeEdits = changed(both.history.themes, themeEdits, theme, how);
    };
    change(rude.name, { name: "Front desk" });
    change(twice.id, { into: "front desk" });
    change(tiny.id, { hidden: true });
    const themes = await complaintsOf({ ...both, themeEdits });
    expect(themes[0]).toMatchObject({ id: rude.id, name: "Front desk", reviews: rude.reviews + twice.reviews - 1 });
    expect(themes.filter(({ id }) => id === twice.id || id === tiny.id)).toEqual([]);
    expect((await findSentences({ ...both, themeEdits }, { item: ["a"], theme: rude.id })).total).toBe(
      themes[0].reviews,
    );
    expect(() => change(rude.id, { into: twice.id })).toThrow(/its own parts/);
    expect(() => change(rude.id, { into: both.history.themes.find(({ sign }) => sign > 0).id })).toThrow(
      /Praise and a complaint/,
    );
    for (const { id } of [rude, twice, tiny]) change(id, { name: null, into: null, hidden: false });
    expect(themeEdits).toEqual([]);
  });

  it("give the brief a cause with a quote, and a shift what drove it", async () => {
    const [cold] = among(await complaintsOf(source), COLD);
    const { brief } = await composeBrief(source, QUESTION, { market: "test", version: "1", date: "2026-01-01" });
    const action = brief.actions.find(({ theme }) => theme === cold.id);
    expect(`${action.title} ${action.why}`).toContain(cold.name);
    expect(COLD).toContain(action.quote.text);
    const worse = await sourceOf([...ALL, ...times(45, "a", COLD, { year: 2025 })]);
    const [fall] = (await trend(worse, QUESTION)).shifts.filter(({ measure }) => measure === "rating").reverse();
    expect(fall.theme).toMatchObject({ id: among(await complaintsOf(worse), COLD)[0].id, from: 0 });
  });
});

describe("a search by meaning", () => {
  const like = async (words) => {
    const { meaning } = await encodePhrase(languageModel, words);
    return (await findSentences(source, { item: ["a"] }, { like: words, meaning })).sentences.map(({ text }) => text);
  };

  it("finds other wordings and languages, the nearest first", async () => {
    expect(new Set(await like("billed two times"))).toEqual(new Set(TWICE));
    expect((await like("no hot water")).slice(0, 5).every((text) => COLD.includes(text))).toBe(true);
  });

  it("finds plain facts, and the very words however they are used", async () => {
    expect(await like("zeppel")).toContain(ASIDE);
    expect(await like("arrived in a zeppelin")).toEqual([ASIDE]);
  });
});
