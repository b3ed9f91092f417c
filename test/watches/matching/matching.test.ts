import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assign } from "../../../lib/watches/matching/assignment.ts";
import { validGtin } from "../../../lib/watches/matching/codes.ts";
import { linkShops } from "../../../lib/watches/matching/links.ts";
import { baseline, heldOutShops, matched, measure } from "../../../scripts/evaluation/matches.ts";
import { madeUpShops } from "../../../scripts/training/matches/made-up-shops.ts";

const shop = (prefix: string, products) =>
  products.map((product, at) => ({
    id: prefix + at,
    price: 20,
    ...(typeof product === "string" ? { name: product } : product),
  }));

/** How the first product of each shop ends up, beside others that both sell. */
function outcome(ours, theirs) {
  const both = ["Oak serving board", "Linen apron", "Copper jam pan"];
  const { sure, doubtful } = assign(linkShops([shop("o", [ours, ...both]), shop("t", [theirs, ...both])]));
  const [match, doubt] = [sure, doubtful].map((pairs) => pairs.find((pair) => pair.ours + pair.theirs === "o0t0"));
  return match ? (match.packs?.join(" to ") ?? "sure") : doubt ? "doubtful" : "none";
}

describe("a pair", () => {
  it.each([
    ["Double room", "double ROOM"],
    ["Mug, 350 ml", "Mug 350ml"],
    ["Tarvo olive oil 0,5 l", "Tarvo Olive Oil 500ml"],
    ["Tarvo beans 12 oz", "Tarvo beans 340 g"],
    ["Tarvo Buds (2nd Generation), grey", "Tarvo Buds Gen 2 Gray"],
    ["Tarvo Black Turntable - PSLX350H", "Tarvo PS-LX350H Belt-Drive Record Player"],
    ["Tarvo AA batteries, pack of 4", "Tarvo AA Batteries 4-pk"],
    [
      { name: "Mug", gtin: "036000291452" },
      { name: "Becher", gtin: "0036000291452" },
    ],
    [
      { name: "Mug", sku: "4006381333931" },
      { name: "Anything", sku: "4006381333931" },
    ],
    [
      { name: "Kettle", brand: "Tarvo", mpn: "K-17" },
      { name: "Tarvo Wasserkocher", mpn: "k17" },
    ],
  ])("%j and %j are one product", (ours, theirs) => expect(outcome(ours, theirs)).toBe("sure"));

  it.each([
    ["Mug 350 ml", "Mug 500 ml"],
    ["Tarvo Phone 14 128GB", "Tarvo Phone 15 128GB"],
    ["Tarvo Phone 15 128GB", "Tarvo Phone 15 256 GB"],
    ["Tarvo merino jumper, navy, M", "Tarvo merino jumper, navy, XL"],
    ["Tarvo kettle, red", "Tarvo kettle, black"],
    ["Tarvo Cam Mark II", "Tarvo Cam Mark III"],
    ["Tarvo WH-1000XM4 headphones", "Tarvo WH-1000XM5 headphones"],
    ['Tarvo 49" television', "Tarvo 50 inch television"],
    [
      { name: "Tarvo kettle", gtin: "4006381333931" },
      { name: "Tarvo kettle", gtin: "036000291452" },
    ],
  ])("%j and %j are not", (ours, theirs) => expect(outcome(ours, theirs)).toBe("none"));

  it.each([
    ["Double room", "Double room deluxe"],
    ["Tarvo Phone 15", "Tarvo Phone 15 Pro"],
    ["Tarvo Phone 15", "Case for Tarvo Phone 15"],
    ["Stoneware mug", "Stoneware bowl"],
    ["Tarvo vanilla syrup 250 ml", "Tarvo hazelnut syrup 250 ml"],
    ["Tarvo cast iron frying pan", "Belmor cast iron frying pan"],
    [
      { name: "Jug", sku: "100234" },
      { name: "Doormat", sku: "100234" },
    ],
    [
      { name: "Jug", gtin: "4006381333932" },
      { name: "Doormat", gtin: "4006381333932" },
    ],
    [
      { name: "Jug", brand: "Tarvo", mpn: "1200" },
      { name: "Doormat", brand: "Belmor", mpn: "1200" },
    ],
  ])("%j and %j are never sure", (ours, theirs) => expect(outcome(ours, theirs)).toMatch(/doubtful|none/));

  it.each([
    [{ name: "Tarvo cola 6 x 330 ml", price: 6 }, { name: "Tarvo Cola 330ml, pack of 12", price: 11 }, "6 to 12"],
    [{ name: "Tarvo tumbler", price: 5 }, { name: "Tarvo tumbler, set of 4", price: 18 }, "1 to 4"],
  ])("%j and %j differ in the pack", (ours, theirs, packs) => expect(outcome(ours, theirs)).toBe(packs));
});

it.each(["", "00000000", "0000000000000", "2001234567893", "4006381333932", "4.00638E+12"])("%j is no GTIN", (code) =>
  expect(validGtin(code)).toBeUndefined(),
);

it("picks neither of two products that it cannot tell apart", () => {
  const { sure, doubtful } = assign(linkShops([shop("o", ["Bowl", "Bowl"]), shop("t", ["Bowl"])]));
  expect([sure.length, doubtful.length]).toEqual([0, 2]);
});

it("looks up only what is new, and finds what a whole run finds", () => {
  const { ours, theirs } = madeUpShops(5000, 80);
  const before = linkShops([ours, theirs.slice(5)]);
  const repriced = theirs.map((product, at) => (at < 5 ? product : { ...product, price: 1 }));
  const after = linkShops([ours, repriced], { before });
  expect(after.links.slice(0, before.links.length)).toEqual(before.links);
  const isNew = (pair) => theirs.slice(0, 5).some(({ id }) => id === pair.theirs);
  const [later, whole] = [after, linkShops([ours, theirs])].map((linked) =>
    assign(linked).sure.flatMap((pair) => (isNew(pair) ? pair.ours + pair.theirs : [])),
  );
  expect(whole.length).toBeGreaterThan(0);
  expect(later.sort()).toEqual(whole.sort());
});

it("matches a product once at most, and never against a user's word", () => {
  const { ours, theirs } = madeUpShops(5001, 12);
  const linked = linkShops([ours, theirs]);
  const [a, b] = [ours, theirs].map((products) => fc.constantFrom(...products.map(({ id }) => id)));
  const verdicts = fc.uniqueArray(fc.record({ ours: a, theirs: b, same: fc.boolean() }), {
    selector: (verdict) => verdict.ours + verdict.theirs,
  });
  const property = fc.property(verdicts, (given) => {
    const { sure, doubtful } = assign(linked, given);
    for (const end of ["ours", "theirs"]) expect(new Set(sure.map((pair) => pair[end])).size).toBe(sure.length);
    for (const [at, { same, ...pair }] of given.entries()) {
      const isReplaced = given
        .slice(at + 1)
        .some((later) => later.same && (later.ours === pair.ours || later.theirs === pair.theirs));
      if (!same) expect([...sure, ...doubtful]).not.toContainEqual(expect.objectContaining(pair));
      else if (!isReplaced) expect(sure).toContainEqual(expect.objectContaining(pair));
    }
  });
  fc.assert(property, { seed: 1 });
});

it("holds its floor on made-up shops of kinds that trained nothing", () => {
  const shops = heldOutShops(12);
  const [ours, plain] = [measure(shops, matched), measure(shops, baseline)];
  expect(ours.right).toBeGreaterThanOrEqual(0.95);
  expect(ours.foundOrFirst).toBeGreaterThanOrEqual(0.85);
  expect(ours.found).toBeGreaterThan(plain.found);
});
