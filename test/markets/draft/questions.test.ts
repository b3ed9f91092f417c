import { describe, expect, it } from "vitest";
import { carryEdits, onColumnsOf, withNewTables } from "../../../lib/clients/web/setup/settings.ts";
import { withAddedReviews } from "../../../lib/markets/draft/added-reviews.ts";
import { draftMarket } from "../../../lib/markets/draft/index.ts";
import { memorySource } from "../../../lib/markets/tables/index.ts";
import { HELD_OUT, judgeLayouts } from "../../../scripts/evaluation/drafts.ts";
import { build } from "../indexing/support.ts";
import { csv, said, twoCandidates } from "./tables.ts";

const sourcesOf = (files) => Object.entries(files).map(([name, content]) => memorySource(name, content));
const draftOf = (files, set = undefined) => draftMarket({ files: sourcesOf(files), set });
const built = ({ items, reviews, domain, ...rest }, files) => build({ ...rest, items, reviews, domain, files });
const stars = (at) => [5, 4, 1, 5, 3, 2, 5][at % 7];

it("is seldom silently wrong, and seldom asks, on layouts that trained nothing", async () => {
  const outcomes = await judgeLayouts(HELD_OUT, 1);
  expect(outcomes.length).toBeGreaterThan(40);
  expect(outcomes.filter(({ wrong }) => wrong.length > 0).length).toBeLessThanOrEqual(3);
  expect(outcomes.filter(({ asked }) => asked.length === 0).length / outcomes.length).toBeGreaterThanOrEqual(0.82);
});

describe("a close call", () => {
  const files = { "a.csv": twoCandidates };

  it("is a question with sample cells, whose answer settles it and serves for later files", async () => {
    const { questions } = await draftOf(files);
    expect(questions).toMatchObject([{ key: "reviews.item", text: "Which column names what is reviewed?" }]);
    expect(questions[0].choices).toContainEqual({
      value: "hotel",
      label: "hotel (3 values)",
      examples: expect.arrayContaining(['"Alder Inn"']),
    });

    const { definition, questions: left } = await draftOf(files, { "reviews.item": "restaurant" });
    expect([definition.reviews.item, left]).toEqual(["restaurant", []]);
    const { market } = await built(definition, files);
    const { reviews } = await withAddedReviews(market, sourcesOf({ "b.csv": twoCandidates }));
    expect(reviews).toMatchObject({ item: "restaurant", file: ["a.csv", { file: "b.csv" }] });
  });

  it("in an added file is refused until it is settled", async () => {
    const first = { "a.csv": csv(20, (at) => ({ shop: ["Elm", "Oak"][at % 2], review: said(at) })) };
    const { market } = await built((await draftOf(first)).definition, first);
    await expect(withAddedReviews(market, sourcesOf(files))).rejects.toThrow("--set reviews.item=hotel");
    const { reviews } = await withAddedReviews(market, sourcesOf(files), undefined, { "reviews.item": "hotel" });
    expect(reviews.file[1]).toMatchObject({ item: "hotel", text: "text" });
  });

  it("is asked of each layout, under its file's name", async () => {
    const pile = { ...files, "b.csv": csv(90, (at) => ({ shop: ["Elm", "Oak"][at % 2], review: said(at) })) };
    expect((await draftOf(pile)).questions.map(({ key }) => key)).toEqual(["a.csv:reviews.item"]);
    const { definition } = await draftOf(pile, { "a.csv:reviews.item": "hotel" });
    expect(definition.reviews).toMatchObject({ item: "shop", file: ["b.csv", { file: "a.csv", item: "hotel" }] });
  });
});

describe("a setting", () => {
  const files = {
    "a.csv": csv(12, (at) => ({ name: `Plan ${at}`, price: 20 + at, width: 3 + (at % 5), "battery life": 5 + at })),
  };

  it("gives a direction to a number whose heading has none", async () => {
    const directions = async (set) => {
      const { features } = (await draftOf(files, set)).definition;
      return [features.price.better, features.battery_life.better, features.width.better];
    };
    expect(await directions({})).toEqual(["lower", "higher", "unknown"]);
    expect(await directions({ "features.width.better": "lower" })).toEqual(["lower", "higher", "lower"]);
  });

  it("takes numbers, lists and removals", async () => {
    const set = { "closest.price.weight": "2", "scope.same": "[width]", "features.battery_life": "", market: "2025" };
    const { definition } = await draftOf(files, set);
    expect(definition).toMatchObject({ market: "2025", closest: { price: { weight: 2 } }, scope: { same: ["width"] } });
    expect(Object.keys(definition.features)).toEqual(["price", "width"]);
  });

  it.each([
    [{ "reviews.item": "hotle" }, "hotel"],
    [{ "review.item": "hotel" }, 'unknown key "review"'],
    [{ "reviews.dateOrder": "sideways" }, "day-first"],
    [{ "a.csv:market": "x" }, "cannot be set for one file"],
  ])("%o is refused", async (set, message) => {
    await expect(draftOf({ "a.csv": twoCandidates }, set)).rejects.toThrow(message);
  });
});

it("takes a direction from the reviews that mention a number", async () => {
  const { definition } = await draftOf({
    "items.csv": csv(20, (at) => ({ name: `Desk ${at}`, width: 100 + 5 * at, depth: 50 + ((at * 7) % 20) })),
    "reviews.csv": csv(100, (at) => ({
      product: `Desk ${at % 20}`,
      rating: 5 - Math.floor((at % 20) / 4),
      review: `${said(at)} I measured the width and the depth.`,
    })),
  });
  expect([definition.features.width.better, definition.features.depth.better]).toEqual(["lower", "unknown"]);
});

it("offers spellings of one item, and merges them only when told", async () => {
  const names = [
    "Ash Air Lounge FRA",
    "Ash Air lounge - Frankfurt",
    "Ash Air Lounge Terminal 2",
    "Ash Air Lounge Terminal 3",
  ];
  const files = {
    "a.csv": csv(50, (at) => ({ lounge_name: names[(at % 5) % 4], review: said(at), rating: stars(at) })),
  };
  const { spellings, definition, yaml } = await draftOf(files);
  expect(spellings).toEqual({ [names[0]]: [names[1]] });
  expect(yaml).toContain(`"${names[0]}": ["${names[1]}"]`);
  expect((await built(definition, files)).market.items.count).toBe(4);
  const merged = await draftOf(files, { "items.merge": JSON.stringify(spellings) });
  expect((await built(merged.definition, files)).market.items.count).toBe(3);
});

it("drafts attributes and marks, but no verdict or translation among them or the text", async () => {
  const french = [
    "Le personnel était charmant",
    "C'était beaucoup trop cher",
    "Le service était lent",
    "Tout était très propre",
  ];
  const english = [
    "The staff were charming",
    "It was far too expensive",
    "The service was slow",
    "It was all very clean",
  ];
  const row = (at) => ({
    hotel: ["Alder Inn", "Birch Lodge"][at >> 5],
    texte: `${french[at % 4]}. Visite ${at}.`,
    texte_en: `${english[at % 4]}. Visit ${at}.`,
    rating: stars(at),
    rating_wifi: stars(at + 1),
    rating_breakfast: stars(at + 2),
    recommended: stars(at) > 3,
    country: ["France", "Belgium", "Canada"][at % 3],
    posted: `${2 + (at % 9)} months ago`,
    scraped_at: "2025-06-01",
  });
  expect((await draftOf({ "a.csv": csv(64, row) })).definition.reviews).toEqual({
    file: "a.csv",
    item: "hotel",
    text: "texte",
    rating: "rating",
    date: "posted",
    asOf: "scraped_at",
    attributes: ["country"],
    marks: { wifi: "rating_wifi", breakfast: "rating_breakfast" },
  });
});

it("reads each file in its own encoding, and leaves out an empty file and a document", async () => {
  const reviews = (shop) => csv(12, (at) => ({ shop, review: said(at) }));
  const files = {
    "new.csv": reviews("Café Müller"),
    "old.csv": Buffer.from(reviews("Café Noël"), "latin1"),
    "empty.csv": "",
    "terms.pdf": "%PDF-1.4\n\0\0",
  };
  const { definition, notes } = await draftOf(files, { "old.csv:encoding": "windows-1252" });
  const { items } = (await built(definition, files)).market;
  expect([items.id(0), items.id(1)].sort()).toEqual(["Café Müller", "Café Noël"]);
  expect(notes.join(" ")).toMatch(/Left out: empty.csv.*Left out: terms.pdf/);
});

it("follows renamed columns into a later file, and drops the edits of columns that are gone", async () => {
  const inns = (latitude, extra) =>
    csv(12, (at) => ({
      name: `Inn ${at}`,
      price: 50 + at,
      [latitude]: `52.4${at}13`,
      longitude: `0.2${at}15`,
      ...extra(at),
    }));
  const { definition: first } = await draftOf({ "a.csv": inns("latitude", (at) => ({ bedrooms: 1 + (at % 4) })) });
  const later = await draftOf({ "b.csv": inns("lat", () => ({})) });
  expect(withNewTables(first, later).closest.place.lat).toBe("lat");

  const edited = structuredClone(first);
  edited.features.bedrooms.weight = 0.5;
  edited.features.price.weight = 0.5;
  const { items, features } = onColumnsOf(later, carryEdits(first, edited, later.definition), later.definition);
  expect([items.file, Object.keys(features), features.price.weight]).toEqual(["b.csv", ["price"], 0.5]);
});
