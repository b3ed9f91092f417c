import { describe, expect, it } from "vitest";
import { ALGORITHMS, type NeedValues } from "../../../../lib/markets/engine/search/types.ts";
import { indexOf, range } from "./markets.ts";

const [HILTON, MARRIOT, WESTIN] = range(3);
const [BAR, BREAKFAST, GYM, PARKING, , WIFI] = range(6);

/** Tables 1 and 2 of the paper. */
const hotels = indexOf({
  itemCount: 3,
  needs: [
    [HILTON, MARRIOT],
    [MARRIOT, WESTIN],
    [HILTON, WESTIN],
    [HILTON, MARRIOT, WESTIN],
    [HILTON, MARRIOT],
    [HILTON, MARRIOT, WESTIN],
  ].map((holders) => ({ kind: "binary", holders })),
  segments: [
    { needs: [PARKING, WIFI], share: 100 },
    { needs: [PARKING], share: 50 },
    { needs: [WIFI], share: 60 },
    { needs: [GYM, WIFI], share: 120 },
    { needs: [BREAKFAST, PARKING], share: 250 },
    { needs: [GYM, BAR, BREAKFAST], share: 80 },
  ],
  idRanks: range(3),
});

const pair = (needs: NeedValues[]) =>
  indexOf({ itemCount: 2, needs, segments: [{ needs: range(needs.length), share: 1 }], idRanks: [0, 1] });
const gradedPair = (...columns: number[][]) => pair(columns.map((values) => ({ kind: "graded", values })));

describe("the paper's three hotels", () => {
  it("overlap as in Table 3", () => {
    expect(hotels.overlap(HILTON, MARRIOT)).toBe(210 / 660);
    expect(hotels.overlap(HILTON, WESTIN)).toBe(330 / 660);
    expect(hotels.overlap(MARRIOT, WESTIN)).toBe(460 / 660);
  });

  it("share the segments of Table 3", () => {
    expect([...hotels.overlapParts(HILTON, MARRIOT)]).toEqual([100, 50, 60, 0, 0, 0].map((size) => size / 660));
  });

  it.each(ALGORITHMS)("rank Westin above Hilton for Marriot under %s", (algorithm) => {
    const { reach, competitors } = hotels.search({ target: MARRIOT, k: 10, algorithm });
    expect(reach).toBe(460 / 660);
    expect(competitors.map(({ item }) => item)).toEqual([WESTIN, HILTON]);
    expect(competitors[0].headToHead).toBeCloseTo(460 / 580, 12);
  });

  it("have new shares and reaches among the guests who need a gym, and keep the old ones otherwise", () => {
    const gym = hotels.focus([0, 0, 0, 1, 0, 1]);
    expect(gym.segment(5)).toEqual({ needs: [BAR, BREAKFAST, GYM], share: 0.4 });
    expect(range(3).map(gym.reach)).toEqual([0.6, 0, 0.6]);
    expect(hotels.reach(MARRIOT)).toBe(460 / 660);
  });

  it("would lose all their guests to a hotel with everything", () => {
    const { reach, competitors } = hotels.search({ target: [1, 1, 1, 1, 1, 1], k: 3, leaveOut: MARRIOT });
    expect(reach).toBe(1);
    expect(competitors.map(({ overlap }) => overlap)).toEqual([hotels.reach(WESTIN), hotels.reach(HILTON)]);
  });
});

describe("the paper's pairs", () => {
  it("overlap by 0.06 in Figure 2", () => {
    expect(gradedPair([0.3, 0.2], [0.3, 0.7]).overlap(0, 1)).toBeCloseTo(0.06, 15);
  });

  it("overlap by 0.4 with two and three stars of five", () => {
    expect(gradedPair([2 / 5, 3 / 5]).overlap(0, 1)).toBe(0.4);
  });

  it("overlap by 0.048 with weights", () => {
    expect(gradedPair([0.5 * 0.8, 0.5 * 0.8], [0.3 * 0.4, 0.6 * 0.4]).overlap(0, 1)).toBeCloseTo(0.048, 15);
  });

  it("cover the values that both have, out of all values, as in Definition 2", () => {
    const sets = [
      [4, 0, 1],
      [1, 2, 4, 4],
    ];
    const index = pair([{ kind: "pairwise", sets, valueCount: 5, weight: 1 }]);
    expect([index.overlap(0, 1), index.reach(1), index.values(1)]).toEqual([0.4, 0.6, [[1, 2, 4]]]);
  });
});
