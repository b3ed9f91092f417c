import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seededRandom } from "../../../lib/core/random.ts";
import { assembleMarket } from "../../../lib/markets/indexing/assemble/assemble.ts";
import { ABSENT, FingerprintMap, fingerprint } from "../../../lib/markets/indexing/fingerprint.ts";
import { reportSchema } from "../../../lib/markets/indexing/report.ts";
import { firstTopicOf } from "../insights/support.ts";
import { build, csv, FEATURES, prepare } from "./support.ts";

const IDS = ["a", "b", "c", "d", "e", "f"];
const TEXTS = [
  "The staff were lovely.",
  "Rude staff, but a spotless room.",
  "The staff were great. The room was dirty.",
  "Wonderful staff and a very clean room.",
  "Excellent staff, and the price was right.",
  "We came on a Tuesday.",
  "",
];
const items = csv(
  ["id", "name", "price", "kind"],
  ...IDS.map((id, at) => [id, id, 90 + at, ["inn", "motel", "inn, motel"][at % 3]]),
);
const features = { ...FEATURES, kind: { type: "categorical", always: true } };
const market = (rows, partReviews = undefined) => ({
  files: { "items.csv": items, "reviews.csv": csv(["id", "item", "text"], ...rows) },
  features,
  partReviews,
});

/** An id has one text, since with two the order of the rows says which counts. */
const review = fc
  .tuple(fc.constantFrom("", "1", "2", "3"), fc.constantFrom(...IDS, "gone"), fc.nat(TEXTS.length - 1))
  .map(([id, item, text]) => [id && `${id}-${text}`, item, TEXTS[text]]);
const reviews = fc.array(review, { maxLength: 40, size: "max" }).map((rows) => [["0", "a", TEXTS[0]], ...rows]);
const shuffled = (rows) => fc.shuffledSubarray(rows, { minLength: rows.length });
const withoutExamples = (report) => ({ ...report, findings: report.findings.map(({ message }) => message) });

describe("the three stages", () => {
  it("build the same market however the reviews are ordered and split, and the parts delivered", () =>
    fc.assert(
      fc.asyncProperty(
        reviews.chain((rows) => fc.tuple(fc.constant(rows), shuffled(rows))),
        fc.integer({ min: 8, max: 20 }),
        async ([rows, reordered], partReviews) => {
          const whole = await build(market(rows));
          const { plan, mine } = await prepare(market(reordered, partReviews));
          const mined = await mine();
          const split = await assembleMarket(plan, [...mined.toReversed(), mined[0]]);
          expect(Buffer.compare(split.index, whole.index)).toBe(0);
          expect(await firstTopicOf({ ...whole, ...split }, ...IDS)).toEqual(await firstTopicOf(whole, ...IDS));
          expect(withoutExamples(split.report)).toEqual(withoutExamples(whole.report));
        },
      ),
      { seed: 1, numRuns: 15 },
    ));

  it("count reviews as a plain reading of the rules does", () =>
    fc.assert(
      fc.asyncProperty(reviews, async (rows) => {
        const built = await build(market(rows));
        const keyed = rows.map(([id, item, text], at) => ({ item, text, key: id ? `${id} ${text}` : `row ${at}` }));
        const distinct = (test) => new Set(keyed.filter(test).map(({ key }) => key)).size;
        expect(built.report.reviews).toBe(distinct(() => true));
        expect(built.report.customers).toBeCloseTo(distinct(({ text }) => text.includes("staff")));
        for (const [row, id] of IDS.entries()) {
          expect(built.market.items.reviews(row)).toBe(distinct(({ item }) => item === id));
          const [staff] = await firstTopicOf(built, id);
          expect(staff.mentions).toBe(distinct(({ item, text }) => item === id && text.includes("staff")));
          expect(staff.negative).toBe(distinct(({ item, text }) => item === id && text.includes("Rude")));
        }
      }),
      { seed: 2, numRuns: 15 },
    ));

  it("write the same bytes on a second run", async () => {
    const rows = TEXTS.map((text, at) => [at, IDS[at % IDS.length], text]);
    const bytes = async ({ plan, minerSetup, saved, mine }) =>
      Buffer.concat([plan, minerSetup, ...saved, ...(await mine()).flatMap(Object.values)]);
    const [first, second] = [await prepare(market(rows, 3)), await prepare(market(rows, 3))];
    expect(first.parts).toBe(3);
    expect((await bytes(first)).equals(await bytes(second))).toBe(true);
  });

  it("refuse to assemble a market with a part missing", async () => {
    const { plan, mine } = await prepare({ partReviews: 1 });
    await expect(assembleMarket(plan, (await mine()).slice(1))).rejects.toThrow(/2 parts of reviews, but 1 were mined/);
  });

  it("report progress that never falls, and ends at 1", async () => {
    const fractions = [];
    await prepare({ onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions.length).toBeGreaterThan(2);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });

  it("find each item's sentences, in whichever shard they lie", async () => {
    const ids = Array.from({ length: 200 }, (_, at) => `hôtel ${at}`);
    const said = (at) => `The staff were lovely to all ${at} of us at the café.`;
    const files = {
      "items.csv": csv(["id", "name", "price"], ...ids.map((id) => [id, id, 1])),
      "reviews.csv": csv(
        ["id", "item", "text"],
        ...Array.from({ length: 8200 }, (_, at) => [at, ids[at % 200], said(at % 200)]),
      ),
    };
    const built = await build({ files, partReviews: 3000 });
    const names = [];
    for await (const [name] of built.history()) names.push(name);
    expect(names).toContain("sentences/1");
    const found = await firstTopicOf(built, ...ids);
    expect(found).toMatchObject(ids.map((_, at) => ({ mentions: 41, praise: [said(at)] })));
  });
});

describe("the report", () => {
  /** Forty hotels that differ only in what guests say. Each guest is kind with the chance that `quality` gives. */
  function town(reviewsEach, quality) {
    const random = seededRandom(1);
    const ids = Array.from({ length: 40 }, (_, at) => `h${at}`);
    const rows = ids.flatMap((id, at) =>
      Array.from({ length: reviewsEach }, (_, n) => [
        `${id}-${n}`,
        id,
        random() < quality(at / 40) ? "Lovely staff." : "Rude staff.",
      ]),
    );
    const files = {
      "items.csv": csv(["id", "name", "price"], ...ids.map((id) => [id, id, 1])),
      "reviews.csv": csv(["id", "item", "text"], ...rows),
    };
    return build({ files });
  }

  it("finds enough reviews where hotels truly differ, and too few where they are scarce or noise", async () => {
    const towns = [await town(200, (share) => share), await town(2, (share) => share), await town(200, () => 0.5)];
    expect(towns.map(({ report }) => report.enoughReviews.verdict)).toEqual(["enough", "too-few", "too-few"]);
    expect((await town(1, (share) => share)).report.enoughReviews.verdict).toBe("too-few");
    expect(reportSchema.parse(towns[0].report)).toEqual(towns[0].report);
  });

  it("stays under 100 KB with the most features, the longest names and long bad rows", async () => {
    const names = Array.from({ length: 200 }, (_, at) => `${"f".repeat(96)}${at}`);
    const long = "é".repeat(900);
    const segments = names.map((_, at) => [names.filter((_, other) => other !== at).join(" + "), 1]);
    const rows = Array.from({ length: 30 }, (_, at) => [
      at % 3 ? long + (at % 7) : "",
      long,
      ...names.map(() => "yes"),
    ]);
    const { report } = await build({
      files: {
        "items.csv": csv(["id", "name", ...names], ...rows),
        "reviews.csv": csv(["id", "item", "text"], ...rows.map((_, at) => [at % 9, long + (at % 12), long])),
        "s.csv": csv(["needs", "customers"], ...segments),
      },
      segments: { file: "s.csv" },
      features: Object.fromEntries(names.map((name) => [name, { type: "binary" }])),
    });
    expect(Buffer.byteLength(JSON.stringify(report))).toBeLessThan(100_000);
  });
});

describe("fingerprints", () => {
  const prints = Array.from({ length: 30_000 }, (_, at) => fingerprint(String(at)));

  it("tell apart texts that differ only in where they are cut", () => {
    expect(fingerprint("c", fingerprint("ab"))).not.toEqual(fingerprint("bc", fingerprint("a")));
  });

  it("are all found again in a map that has grown", () => {
    const map = new FingerprintMap();
    for (const [at, print] of prints.entries()) map.set(print, at);
    expect(prints.every((print, at) => map.get(print) === at)).toBe(true);
    expect(map.get(fingerprint("other"))).toBe(ABSENT);
  });
});
