import { describe, expect, it } from "vitest";
import { LimitError } from "../../../lib/core/errors.ts";
import { namedFiles, parseMarketFile } from "../../../lib/markets/market-file/index.ts";

const HEAD = `market: inns
items: { file: ../data/inns.csv, id: id }
reviews: { file: /exports/reviews.csv, item: inn, text: text }
`;
const FEATURES = "features:\n  price: { type: numeric }\n";
const parse = (text) => parseMarketFile(Buffer.from(text), "market.yaml");

describe("parseMarketFile", () => {
  it("keeps paths as they are written", () => {
    expect(namedFiles(parse(HEAD + FEATURES))).toEqual(["../data/inns.csv", "/exports/reviews.csv"]);
  });

  it("keeps ids, levels and column names as they are typed", () => {
    const definition = parse(`${HEAD}features:
  grade: { type: ordinal, column: 2024, levels: [007, 1.10, 2, true, no, null], weight: 0.80 }
  size: { type: numeric, range: [0.50, 1e3], demand: }
portfolio: { id: [1234567890123456789, 0042, 1e5, 7], host: 0x1F }`);
    expect(definition.features).toEqual({
      grade: { type: "ordinal", column: "2024", levels: ["007", "1.10", 2, true, "no", "null"], weight: 0.8 },
      size: { type: "numeric", range: [0.5, 1000] },
    });
    expect(definition.portfolio).toEqual({ id: ["1234567890123456789", "0042", "1e5", 7], host: "0x1F" });
  });

  it("takes yes for true, one value for a list, and a key left empty for one left out", () => {
    const definition = parse(
      `${HEAD}features:\n  price: { type: numeric, always: yes }\nscope:\n  same: town\nportfolio:\n`,
    );
    expect(definition.features.price.always).toBe(true);
    expect(definition.scope).toEqual({ same: ["town"] });
    expect(definition.portfolio).toBeUndefined();
  });

  it("reads JSON and UTF-16 alike, and refuses what it would have to guess", () => {
    const text = `${HEAD}features:\n  price: { type: numeric, unit: € }\n`;
    const expected = parse(text);
    expect(parse(JSON.stringify(expected, null, "\t"))).toEqual(expected);
    expect(parseMarketFile(Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"), "m")).toEqual(expected);
    expect(() => parseMarketFile(Buffer.from(text.replace("€", "\x80"), "latin1"), "m")).toThrow("not UTF-8");
  });

  it("reads text that was pasted from a web page", () => {
    const pasted = `\`\`\`yaml\n${HEAD}${FEATURES.replace("  price: ", "\u00a0\u00a0price:\u00a0")}\`\`\`\n`;
    expect(parse(pasted)).toEqual(parse(HEAD + FEATURES));
  });

  it("follows anchors and merge keys", () => {
    const { features } = parse(`${HEAD}features:
  price: &low { type: numeric, better: lower }
  wait: { <<: *low, weight: 0.5 }
  constructor: *low`);
    expect(features.wait).toEqual({ type: "numeric", better: "lower", weight: 0.5 });
    expect(features.constructor).toEqual(features.price);
  });

  it.each([
    [
      "features:\n  price:\n    type: numeric\n    beter: lower",
      'line 7: features.price: unknown key "beter". Did you mean "better"?',
    ],
    ["feautres: {}", 'line 4: unknown key "feautres". Did you mean "features"?'],
    [
      "features:\n  price: { type: numerc }",
      /line 5: features.price.type: "numerc" is not one of .* Did you mean "numeric"/,
    ],
    ["features:\n  price: { better: lower }", "line 5: features.price.type: give one of binary, ordinal"],
    ["features:\n  price: numeric", "line 5: features.price: write keys and values"],
    ["features:\n  stars: { type: ordinal }", "line 5: features.stars.levels: this is required"],
    ["features:\n  price: { type: numeric, weight: much }", "line 5: features.price.weight: write a number"],
    ["features:\n  a=b: { type: binary }", "line 5: features.a=b: a name holds no <, >, ="],
    [`${FEATURES}domain: hotel`, 'Did you mean "hotels"?'],
    [`${FEATURES}scope: { within: { price: 50 } }`, "line 6: scope.within.price: write a percentage"],
    [`${FEATURES}  price: { type: binary }`, 'line 6: "price" is already given on line 5'],
    ["features:\n  __proto__: { type: binary }", 'line 5: "__proto__" cannot be a name'],
    ["features:\n\tprice: { type: binary }", "line 5: this is not valid YAML: indent with spaces"],
    ["features: &loop { a: *loop }", "line 4: no anchor &loop"],
  ])("names the line and the key of a fault in %j", (rest, message) => {
    expect(() => parse(HEAD + rest)).toThrow(message);
  });

  it("says so when given a table or nothing", () => {
    expect(() => parse("id,name\n1,Inn\n")).toThrow("market.yaml: this is no market file");
    expect(() => parse("# soon\n")).toThrow("the market file is empty");
  });

  const laughs = Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at}, `.repeat(9)}]`);
  it.each([
    ["size", `# ${"x".repeat(300_000)}`],
    ["nesting", `a: ${"[".repeat(30)}${"]".repeat(30)}`],
    ["nesting, far", `a: ${"[".repeat(20_000)}${"]".repeat(20_000)}`],
    ["aliases", `a0: &a0 x\n${laughs.join("\n")}`],
  ])("refuses a file past the limit on %s", (_, text) => {
    expect(() => parse(text)).toThrow(LimitError);
  });
});
