import { describe, expect, it } from "vitest";
import { seededRandom } from "../../../lib/core/random.ts";
import { openSnapshot, packSnapshot } from "../../../lib/core/snapshot.ts";
import { competitors, describeFeatures, openMarket, versus } from "../../../lib/markets/engine/index.ts";
import { INDEX_FORMAT } from "../../../lib/markets/engine/index-format.ts";
import { build, csv, REVIEW_COLUMNS } from "./support.ts";

const range = (count) => Array.from({ length: count }, (_, at) => at);
const likenessOf = (market, item, rival, name) =>
  versus(market, { item, rival }).likeness.find(({ factor }) => factor === name);

describe("reviews", () => {
  const TOPICS = ["hospital and the nurses", "wedding and the dancing", "campus and the graduation"];
  const items = csv(["id", "name", "price"], ...range(12).map((at) => [`i${at}`, `i${at}`, 100]));
  const rows = range(12).flatMap((item) =>
    range(15).map((at) => [
      `${item}-${at}`,
      `i${item}`,
      `We came for the ${TOPICS[item % 3]}, and met Marguerite. The staff were ${at % 2 ? "lovely" : "kind"}.`,
      `${item === 9 ? 2015 : 2024}-0${1 + (at % 9)}-15`,
    ]),
  );
  const built = (order, partReviews) =>
    build({
      files: { "items.csv": items, "reviews.csv": csv(["id", "item", "text", "date"], ...order) },
      reviews: { ...REVIEW_COLUMNS, date: "date" },
      partReviews,
    });

  it("make items close whose guests talk of the same, unless one has long been dormant", async () => {
    const { market, index } = await built(rows, 1000);
    const { competitors: list } = competitors(market, { item: "i0", by: "closest", k: 2 });
    expect(list.map(({ id }) => id)).toEqual(["i3", "i6"]);
    expect(list[0].why).toBe('Reviewers of both talk of "hospital" and "nurses"; reviewed over the same period');
    expect(likenessOf(market, "i0", "i9", "activity").text).toBe("reviewed mostly at other times");
    expect(Buffer.from((await built(rows.toReversed(), 7)).index).equals(index)).toBe(true);
  });
});

describe("the self-check", () => {
  const random = seededRandom(3);
  const places = range(300).map((at) => ({ id: `p${at}`, price: Math.round(50 * 4 ** random()), km: 8 * random() }));
  const nearest = (own, gap) => places.filter((other) => other !== own).sort((a, b) => gap(own, a) - gap(own, b));
  const byPlace = (a, b) => Math.abs(a.km - b.km);
  const byBoth = (a, b) => Math.abs(Math.log(a.price / b.price)) + Math.log1p(byPlace(a, b) / 2.5);
  const market = {
    features: { price: { type: "numeric", better: "lower" } },
    closest: { place: { lat: "lat", lon: "lon" } },
  };
  const items = csv(
    ["id", "name", "price", "lat", "lon"],
    ...places.map(({ id, price, km }) => [id, id, price, 44 + km / 111.2, 5]),
  );
  const withPairs = (pairs, more = {}) =>
    build({
      ...market,
      reviews: undefined,
      rivals: { file: "pairs.csv" },
      files: { "items.csv": items, "pairs.csv": csv(["id", "other"], ...pairs) },
      ...more,
    });
  const pairsBy = (gap) =>
    places.flatMap((own) =>
      nearest(own, gap)
        .slice(0, 5)
        .map(({ id }) => [own.id, id]),
    );
  const weightsOf = (built) =>
    Object.fromEntries(describeFeatures(built).factors.map(({ factor, weight }) => [factor, weight]));

  it("scores the lists on every known pair, and changes no weight", async () => {
    expect((await withPairs(pairsBy(byBoth))).report.selfCheck).toMatchObject({ source: "known-rivals", score: 1 });
    const { report, market: served } = await withPairs(pairsBy(byPlace));
    expect(report.selfCheck.pairs).toBe(1500);
    expect(report.selfCheck.score).toBeLessThan(0.7);
    expect(weightsOf(served)).toEqual({ place: 1, price: 1 });
  });

  it("leaves a stored index the weights that were fitted for it", async () => {
    const { header, sections } = openSnapshot(INDEX_FORMAT, (await withPairs(pairsBy(byPlace))).index);
    const closest = { ...header.closest, fitted: { place: 4, price: 0.25 } };
    const stored = openMarket(packSnapshot(INDEX_FORMAT, { ...header, closest }, sections));
    const given = await withPairs(pairsBy(byPlace), {
      closest: { place: { ...market.closest.place, weight: 4 }, price: { weight: 0.25 } },
    });
    const listOf = (served) => competitors(served, { item: "p0" }).competitors;
    expect(weightsOf(stored)).toEqual(closest.fitted);
    expect(listOf(stored)).toEqual(listOf(given.market));
  });

  it("warns when the ranking is no better than chance, and names pairs that it cannot use", async () => {
    const pairs = places.map(({ id }) => [id, `p${Math.floor(random() * 300)}`]);
    const { report } = await withPairs([...pairs, ["p1", "gone"]]);
    expect(report.selfCheck.message).toMatch(/not clearly better than chance.*Left out: 1 pair /);
    await expect(withPairs([["x", "y"]])).rejects.toThrow('no row names two of the market\'s items. The first has "x"');
  });

  const withReviewers = (rivalOf, text) => {
    const rows = places.flatMap((own, at) => [
      ...(at < 150 ? [own, rivalOf(own)].map(({ id }) => [id, text(at), `guest ${at}`]) : []),
      ...range(3).map(() => [own.id, "The price was fair and the bed was soft.", "A Google user"]),
    ]);
    return build({
      ...market,
      reviews: { ...REVIEW_COLUMNS, reviewer: "by" },
      files: {
        "items.csv": items,
        "reviews.csv": csv(["id", "item", "text", "by"], ...rows.map((row, at) => [at, ...row])),
      },
    });
  };

  it("goes by shared reviewers, but not by a name that everybody has", async () => {
    const { report } = await withReviewers(
      (own) => nearest(own, byBoth)[0],
      () => "The price was fair.",
    );
    expect(report.selfCheck.source).toBe("shared-reviewers");
    expect(report.selfCheck.score).toBeGreaterThan(0.9);
  });

  it("takes no credit for the words that one reviewer used of both items", async () => {
    const word = (at) => `zq${"abcdefghij"[at % 10]}`;
    const { report } = await withReviewers(
      () => places[150 + Math.floor(random() * 150)],
      (at) => `The ${word(at)} and the ${word(at)}s were fine.`,
    );
    expect(report.selfCheck.score).toBeLessThan(0.6);
  });
});
