import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  buildIndex,
  competitors,
  improvements,
  listSegments,
  rivalOf,
  versus,
  whatIf,
} from "../../../lib/markets/engine/index.ts";
import {
  competitorsSchema,
  improvementsSchema,
  versusSchema,
  whatIfSchema,
} from "../../../lib/markets/engine/schemas/answers.ts";
import { ALGORITHMS } from "../../../lib/markets/engine/search/types.ts";
import { cellArbitraries, plainMarkets } from "./arbitraries.ts";
import { oracle } from "./oracle.ts";
import { idsOf, inputOf, marketOf, tallyOf } from "./support.ts";

const DIGITS = 10;
const RUNS = 60;
const check = (...property) => fc.assert(fc.property(...property), { seed: 17, numRuns: RUNS });
const pick = (list, at) => list[at % list.length];

const questions = fc.record({
  k: fc.integer({ min: 1, max: 13 }),
  by: fc.constantFrom("overlap", "head-to-head"),
  scope: fc.constantFrom("on", "off"),
});

/** The oracle adds up in another order, so its ties are not exact: scores are checked against it, and order by the rule. */
function expectList(answer, expected, { k, by }) {
  const [first, second] = by === "overlap" ? ["overlap", "headToHead"] : ["headToHead", "overlap"];
  const best = expected.map((rival) => rival[first]).sort((a, b) => b - a);
  expect(answer.competitors.map((rival) => rival[first])).toEqual(
    best.slice(0, k).map((x) => expect.closeTo(x, DIGITS)),
  );
  for (const rival of answer.competitors) {
    const truth = expected.find(({ id }) => id === rival.id);
    for (const measure of ["overlap", "contested", "headToHead"])
      expect(rival[measure]).toBeCloseTo(truth[measure], DIGITS);
  }
  const ordered = answer.competitors.toSorted(
    (a, b) => b[first] - a[first] || b[second] - a[second] || (a.id < b.id ? -1 : 1),
  );
  expect(idsOf(answer)).toEqual(ordered.map(({ id }) => id));
}

describe("against a naive model", () => {
  it("counts the same segments", () => {
    check(plainMarkets, (plain) => {
      const { segments } = listSegments(marketOf(plain), { limit: 1000 });
      const found = segments.map(({ needs, customers }) => [needs.toSorted().join(" + "), customers]);
      const expected = [...oracle(plain).segments].map(([key, customers]) => [key, expect.closeTo(customers, DIGITS)]);
      expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
    });
  });

  it("lists the same competitors under every algorithm, ranking and scope", () => {
    check(plainMarkets, questions, fc.nat(), (plain, question, at) => {
      const [market, model, item] = [marketOf(plain), oracle(plain), pick(plain.items, at)];
      const ask = (more) => competitors(market, { ...question, item: item.id, ...more });
      const answer = competitorsSchema.parse(ask({ with: ["values", "standing"] }));
      expect(answer.item.reach).toBeCloseTo(model.overlap(item, item), DIGITS);
      expectList(answer, model.candidates(item, question), question);
      const whole = ask({ algorithm: "naive", k: 100 }).competitors;
      for (const algorithm of ALGORITHMS) expect(ask({ algorithm }).competitors).toEqual(whole.slice(0, question.k));
    });
  });

  it("accounts for every item that the scope cuts", () => {
    check(plainMarkets, fc.nat(), (plain, at) => {
      const item = pick(plain.items, at);
      const { rules, left } = competitors(marketOf(plain), { item: item.id, k: 100 }).scope;
      expect(left).toBe(plain.items.filter((rival) => rival !== item && oracle(plain).inScope(item, rival)).length);
      expect(rules.reduce((total, { cut = 0 }) => total + cut, left)).toBe(plain.items.length - 1);
    });
  });

  it("ranks among the customers who need a feature", () => {
    check(plainMarkets, questions, fc.nat(), (plain, ranking, at) => {
      const [model, item] = [oracle(plain), pick(plain.items, at)];
      const question = { ...ranking, needs: [/\w+/.exec(pick([...model.segments.keys()], at))[0]] };
      expectList(
        competitors(marketOf(plain), { ...question, item: item.id }),
        model.candidates(item, question),
        question,
      );
    });
  });

  it("places a changed or a new item on the scales as they stand, and in the scope of its new values", () => {
    const { price, size, stars, parking } = cellArbitraries;
    const changes = fc.record(
      { price: fc.oneof(price, fc.constantFrom(10, 90, 999)), size, stars, parking },
      { requiredKeys: [] },
    );
    check(plainMarkets, questions, changes, fc.option(fc.nat(), { freq: 3 }), (plain, question, given, at) => {
      const before = at === null ? {} : pick(plain.items, at);
      const values = { ...given, amenities: plain.items.at(-1).amenities };
      const [model, item] = [oracle(plain), { ...before, ...values }];
      const answer = whatIfSchema.parse(whatIf(marketOf(plain), { ...question, item: before.id, values }));
      expect(answer.item.reach).toBeCloseTo(model.overlap(item, item), DIGITS);
      expectList(answer, model.candidates(item, question), question);
    });
  });

  it("splits a pair's overlap into parts that sum to it, however few are listed", () => {
    const pairs = plainMarkets.filter(({ items }) => items.length > 1);
    check(pairs, fc.nat(), fc.integer({ min: 1, max: 30 }), (plain, at, segments) => {
      const [model, item, rival] = [oracle(plain), pick(plain.items, at), pick(plain.items, at + 1)];
      const answer = versusSchema.parse(versus(marketOf(plain), { item: item.id, rival: rival.id, segments }));
      const overlap = model.overlap(item, rival);
      expect(answer.segments.reduce((total, part) => total + part.overlap, 0)).toBeCloseTo(overlap, DIGITS);
      expect(answer.only.item.share).toBeCloseTo(model.overlap(item, item) - overlap, DIGITS);
      expect(answer.only.rival.share).toBeCloseTo(model.overlap(rival, rival) - overlap, DIGITS);
      expect(answer.outOfScope.length === 0).toBe(model.inScope(item, rival));
    });
  });
});

describe("between answers", () => {
  it("gives an item with nothing changed the very list that it has today", () => {
    check(plainMarkets, questions, fc.nat(), (plain, question, at) => {
      const [market, { id, price, stars, cuisine }] = [marketOf(plain), pick(plain.items, at)];
      const answer = whatIf(market, { ...question, item: id, values: { price, stars, cuisine } });
      expect(answer.competitors).toEqual(competitors(market, { ...question, item: id }).competitors);
      expect(answer.changes).toMatchObject({ values: [], entered: [], left: [] });
    });
  });

  it("promises for each improvement the reach that a what-if gives, and touches nothing fixed", () => {
    check(plainMarkets, fc.nat(), (plain, at) => {
      const [market, item] = [marketOf(plain), pick(plain.items, at).id];
      const answer = improvementsSchema.parse(improvements(market, { item, scope: "off", k: 4 }));
      for (const { feature, to, reach } of answer.improvements) {
        expect(plain.features[feature].fixed).not.toBe(true);
        expect(reach).toBeGreaterThan(answer.item.reach);
        expect(whatIf(market, { item, values: { [feature]: to.value } }).item.reach).toBe(reach);
      }
    });
  });

  it("finds exactly the items that list one as a rival", () => {
    check(plainMarkets, questions, fc.nat(), (plain, question, at) => {
      const [market, item] = [marketOf(plain), pick(plain.items, at).id];
      const ranks = plain.items.map(({ id }) => [
        id,
        idsOf(competitors(market, { ...question, item: id })).indexOf(item) + 1,
      ]);
      const found = rivalOf(market, { ...question, item }).items.map(({ id, rank }) => [id, rank]);
      expect(new Map(found)).toEqual(new Map(ranks.filter(([, rank]) => rank > 0)));
    });
  });

  it("builds the same bytes in whatever order the reviews come", () => {
    check(plainMarkets, fc.nat(25), (plain, cut) => {
      const input = inputOf(plain);
      const reordered = [...plain.reviews.slice(cut).toReversed(), ...plain.reviews.slice(0, cut)];
      const tally = tallyOf(input.definition, plain.items, reordered);
      expect(Buffer.compare(buildIndex({ ...input, tally }), buildIndex(input))).toBe(0);
    });
  });
});
