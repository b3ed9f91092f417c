import fc from "fast-check";
import { expect, it } from "vitest";
import { parseNumber } from "../../lib/core/numbers.ts";
import { parseLimit } from "../../lib/markets/market-file/conditions.ts";
import { readAmount } from "../../lib/watches/pages/amounts.ts";

it.each([
  ["$1.2 million", 1.2e6],
  ["1.1M", 1.1e6],
  ["£1.2m", 1.2e6],
  ["1,5 Mio. €", 1.5e6],
  ["₹2 Cr", 2e7],
  ["2 lakh", 2e5],
  ["1.2K", 1200],
  ["$3bn", 3e9],
  ["1.078,50 €", 1078.5],
  ["14€50", 14.5],
  ["1万2000円", 12_000],
  ["Gratis", 0],
])("reads %s alike in a cell, a condition and a page", (text, value) => {
  expect([parseNumber(text).value, parseLimit(text), readAmount(text)]).toEqual([value, value, value]);
});

it.each([
  ["5 m", 5, "m"],
  ["2700K", 2700, "K"],
  ["12B", 12, "B"],
  ["80 m2", 80, "m2"],
  ["$1500 MXN", 1500, "MXN"],
  ["1.2K reviews", 1200, "reviews"],
])("keeps the unit of %s", (text, value, symbol) => {
  expect(parseNumber(text)).toMatchObject({ value, unit: { symbol } });
});

it.each(["$20 off", "$3 grand", "$2 mil", "€80 USD", "1/2", "24/7", "ab€5", "up to 5", "(5 kg)", "1h30", "--5"])(
  "takes %s for no number",
  (text) => expect(parseNumber(text)).toBeUndefined(),
);

it("never drops letters: beside any word, a number is scaled, has a unit that holds the word, or is none", () => {
  const real = ["million", "k", "M", "lakh", "dozen", "off", "MXN", "kg", "per week", "/night", "each", "bn", "€", "x"];
  const letters = fc.string({ unit: fc.constantFrom(..."abckmnrsuKMBé"), minLength: 1, maxLength: 4 });
  const word = fc.oneof(fc.constantFrom(...real), letters);
  const signs = fc.constantFrom("", "", "$", "€");
  const digits = fc.constantFrom("2", "1.2", "1,300", "80");
  let read = 0;
  fc.assert(
    fc.property(
      signs,
      digits,
      fc.array(word, { minLength: 1, maxLength: 2 }),
      fc.boolean(),
      (sign, number, words, leads) => {
        const write = (parts) => (leads ? [...parts, sign + number] : [sign + number, ...parts]).join(" ");
        const whole = parseNumber(write(words));
        if (!whole) return;
        read++;
        for (const [at, one] of words.entries()) {
          // A currency may be said twice.
          if (parseNumber(`1 ${one}`)?.unit?.key === whole.unit?.key && whole.unit?.kind === "currency") continue;
          expect(whole, write(words)).not.toEqual(parseNumber(write(words.toSpliced(at, 1))));
        }
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
  expect(read).toBeGreaterThan(300);
});

it.each([
  ["1.200 €", {}, 1200],
  ["1.200", { unit: "€" }, 1200],
  ["1.799 €", { unit: "€", least: 1.5, most: 2 }, 1.799],
  ["1.200", { least: 800, most: 2000 }, 1200],
  ["1.125", { least: 800, most: 2000 }, 1.125],
  ["1,200", {}, 1200],
  ["1,5", {}, 1.5],
  ["1.5 kg", { unit: "g" }, 1500],
  ["$100", { unit: "MXN" }, 100],
  ["100 €", { unit: "$" }, Number.NaN],
  ["2 weeks", {}, Number.NaN],
])("reads the condition's %s, against %j", (text, compared, value) => {
  expect(parseLimit(text, compared)).toBe(value);
});
