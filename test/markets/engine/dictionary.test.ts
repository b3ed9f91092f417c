import { expect, it } from "vitest";
import { Dictionary, storeDictionary } from "../../../lib/markets/engine/columns/strings.ts";

it("takes spellings that look alike for one value, and finds it by any of them", () => {
  const { strings, codes } = storeDictionary([
    "Chef’s table",
    "Chef's table",
    "wifi.",
    "Wifi",
    "ｗｉｆｉ",
    "Wi–Fi ’24",
  ]);
  const values = new Dictionary(strings);
  expect([...codes].map((code) => values.at(code))).toEqual([
    ...Array(2).fill("Chef's table"),
    ...Array(3).fill("Wifi"),
    "Wi–Fi ’24",
  ]);
  const found = ["chef’s table", "WIFI.", "wi-fi '24", "chef's"].map((text) => values.find(text));
  expect(found).toEqual([codes[0], codes[2], codes[5], undefined]);
});
