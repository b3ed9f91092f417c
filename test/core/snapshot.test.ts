import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CorruptDataError, FormatTooNewError } from "../../lib/core/errors.ts";
import { openSnapshot, packSnapshot } from "../../lib/core/snapshot.ts";

const FORMAT = { kind: "test file", version: 2 };
const packed = () => packSnapshot(FORMAT, { name: "é" }, { values: Float64Array.of(0.1, 2), flags: Uint8Array.of(1) });

describe("a snapshot", () => {
  it("gives back its header and arrays, wherever it lies in a buffer", () => {
    const sections = fc.record(
      { a: fc.uint8Array(), b: fc.float64Array(), c: fc.int32Array() },
      { noNullPrototype: true },
    );
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), sections, fc.nat(9), (text, arrays, offset) => {
        const bytes = packSnapshot(FORMAT, { text }, arrays);
        const shifted = new Uint8Array(offset + bytes.length).subarray(offset);
        shifted.set(bytes);
        expect(openSnapshot(FORMAT, shifted)).toEqual({ version: 2, header: { text }, sections: arrays });
      }),
      { seed: 1 },
    );
  });

  it("is refused by name when any byte has changed, or it is cut short", () => {
    for (let at = 0; at < packed().length; at++) {
      const damaged = packed();
      damaged[at] ^= 4;
      expect(() => openSnapshot(FORMAT, damaged)).toThrow(CorruptDataError);
      expect(() => openSnapshot(FORMAT, packed().slice(0, at))).toThrow(CorruptDataError);
    }
  });

  it("names both formats when a later release wrote it", () => {
    const open = () => openSnapshot({ ...FORMAT, version: 1 }, packed());
    expect(open).toThrow(FormatTooNewError);
    expect(open).toThrow("The stored test file has format 2, and this release reads up to 1.");
  });

  it("is not taken for another kind of file", () => {
    expect(() => openSnapshot({ kind: "crawl", version: 2 }, packed())).toThrow("stands where a crawl should be");
  });
});
