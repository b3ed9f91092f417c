import fc from "fast-check";
import { expect, it } from "vitest";
import { cosine, stored, VectorTable } from "../../../lib/markets/reviews/encoding/stored-vectors.ts";

const vector = fc.int8Array({ minLength: 128, maxLength: 128 }).map((values) => stored(Float32Array.from(values)));

it("gives the cosines that a plain loop gives, whichever table was asked last and however large", () => {
  const large = new VectorTable(Array(2000).fill(stored(new Float32Array(128).fill(1))));
  fc.assert(
    fc.property(vector, fc.array(vector), (query, rows) => {
      const [table, expected] = [new VectorTable(rows), rows.map((row) => cosine(query, row))];
      expect([...table.cosines(query)]).toEqual(expected);
      expect(large.cosines(query).at(-1)).toBe(cosine(query, new Int8Array(128).fill(11)));
      expect(table.nearest(query).at).toBe(expected.indexOf(Math.max(...expected)));
    }),
    { seed: 1, numRuns: 40 },
  );
});
