import { rm } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { mineLines } from "../../../lib/clients/command/mine-file.ts";
import { domainSpec } from "../../../lib/markets/reviews/index.ts";
import { memorySource } from "../../../lib/markets/tables/index.ts";
import { compset } from "../../support/command.ts";
import { temporaryFolder, writeFiles } from "../../support/service.ts";

const REVIEWS =
  '{"text": "Rude staff.<br/>A lovely caf&eacute; and a great location"}\n{"text": "We came by train."}\n';
const RESULTS = [{ opinions: { location: "positive", staff: "negative" } }, { opinions: {} }];

async function mined(content, settings = {}) {
  const results = [];
  for await (const line of mineLines(domainSpec("hotels"), memorySource("in", content), settings)) results.push(line);
  return results;
}

describe("mining a file", () => {
  it.each([
    ["no last line end", REVIEWS.trimEnd()],
    ["a byte-order mark and Windows line ends", `\ufeff${REVIEWS.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${REVIEWS}`, "utf16le")],
    ["gzip", gzipSync(REVIEWS)],
    ["keys in another case", REVIEWS.replaceAll('"text"', '"Text"')],
  ])("gives the clean file's result with %s", async (_, content) => {
    expect(await mined(content)).toEqual(RESULTS);
  });

  it("explains with the language, and with the sentences that praise or complain", async () => {
    const text = "Le personnel est adorable. Le petit déjeuner est à huit heures.";
    const [line] = await mined(JSON.stringify({ text }), { explain: true });
    expect(line).toMatchObject({ language: "fr", needs: ["staff", "food"] });
    expect(line.sentences).toEqual({ staff: "Le personnel est adorable." });
  });

  it("reads likes and dislikes, and ratings on the given scale", async () => {
    expect(await mined('{"liked": "Location", "disliked": "n/a"}')).toEqual([{ opinions: { location: "positive" } }]);
    const sureness = async (bestRating) =>
      (await mined('{"text": "The location is average", "rating": 5}', { explain: true, bestRating }))[0].confidence
        .location;
    expect(await sureness(100)).toBeGreaterThan(await sureness(5));
  });

  it("keeps every line in its place, over many chunks", async () => {
    const pairs = 1000;
    expect(await mined(REVIEWS.repeat(pairs))).toEqual(Array(pairs).fill(RESULTS).flat());
  });

  it("skips a blank line, gives a blank review no opinions, and a bad line an error with its number", async () => {
    const results = await mined('\n{"text": null}\n{"text": 5}\n{"body": "x"}\nnull\n{"text": "cut');
    expect(results.map(({ error }) => error?.slice(0, 6))).toEqual([
      undefined,
      ...["line 3", "line 4", "line 5", "line 6"],
    ]);
  });
});

describe("compset mine", () => {
  let cwd: string;
  const run = (line: string) => compset(line.split(" "), { cwd });
  const lines = (output: string) =>
    output
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));

  beforeAll(async () => {
    cwd = await temporaryFolder();
    await writeFiles(cwd, {
      "reviews.jsonl": REVIEWS,
      "faulty.jsonl": `oops\n${REVIEWS}`,
      "market.yaml": `market: inns
items: { file: inns.csv, id: id }
reviews: { file: reviews.csv, item: inn, text: text }
features: { coffee: { type: opinion, words: [café] }, rail: { type: binary, words: [train] } }`,
    });
  });
  afterAll(() => rm(cwd, { recursive: true }));

  it("explains a market's own features", async () => {
    const { stdout, status } = await run("mine --market market.yaml --explain reviews.jsonl");
    expect(status).toBe(0);
    expect(lines(stdout)).toMatchObject([
      { opinions: { coffee: "positive" }, sentences: { coffee: "A lovely café and a great location" } },
      { opinions: {}, needs: ["rail"] },
    ]);
  });

  it("mines the lines after a bad one, and then fails", async () => {
    const { stdout, stderr, status } = await run("mine --domain hotels faulty.jsonl");
    expect(lines(stdout).slice(1)).toEqual(RESULTS);
    expect(stderr).toContain("faulty.jsonl: line 1");
    expect(status).toBe(1);
  });

  it("is called wrongly without a domain or a market", async () => {
    expect(await run("mine reviews.jsonl")).toMatchObject({ status: 2, stdout: "" });
  });
});
