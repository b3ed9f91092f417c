import fc from "fast-check";
import { expect, it } from "vitest";
import { Numbers, storeNumbers } from "../../../lib/markets/engine/columns/numbers.ts";
import { meets } from "../../../lib/markets/market-file/conditions.ts";

it("gives as a set exactly the rows that meet a condition, wherever its edge falls", () => {
  const cells = fc.array(fc.option(fc.integer({ min: -40, max: 300 }), { nil: Number.NaN }), {
    maxLength: 500,
    size: "max",
  });
  const operators = fc.constantFrom("<", "<=", "=", "!=", ">=", ">");
  const property = fc.property(cells, operators, fc.integer({ min: -50, max: 310 }), (numbers, operator, limit) => {
    const rows = new Numbers(storeNumbers(numbers, { withRows: true })).rowsWhere(operator, limit);
    const expected = [...numbers.keys()].filter((row) => meets(numbers[row], operator, limit));
    expect(rows.size).toBe(expected.length);
    expect(rows.keep(() => true)).toEqual(expected);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});
