import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it, vi } from "vitest";
import { LimitError } from "../../../lib/core/errors.ts";
import { memorySource, readTable, readTables } from "../../../lib/markets/tables/index.ts";
import { inlineRow, readAll, workbook } from "./support.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const zip = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([path, file]) => [path, typeof file === "string" ? strToU8(file) : file]),
    ) as never,
  );
const choose = (content, choice, options = {}) =>
  readTable({ ...memorySource("all.zip", content), ...choice }, options);

async function recordsOf(table) {
  const records = [];
  for await (const rows of table.batches()) {
    for (const { cells } of rows) records.push(Object.fromEntries(cells.map((cell, at) => [table.columns[at], cell])));
  }
  return records;
}

/** Each table's records by its member and sheet, read through the source that it gives for itself. */
async function contents(content) {
  const found = {};
  for (const { source } of (await readTables(memorySource("all.zip", content))).tables) {
    found[[source.member, source.sheet].filter(Boolean).join(":")] = await recordsOf(await readTable(source));
  }
  return found;
}

describe("a zip archive", () => {
  const sheets = [inlineRow("id", "name") + inlineRow("1", "Mill"), inlineRow("id", "text") + inlineRow("1", "Good")];
  const archive = zip({
    "out/boa.csv": "text,stars\nSlow,1\n",
    "out/cbe.csv.gz": gzipSync("text,stars\nFast,5\n"),
    "book.xlsx": workbook(sheets, {}, { names: ["Inns", "Guests"] }),
    "__MACOSX/out/._boa.csv": "\0\x05\x16\x07",
    ".DS_Store": "\0\0\0\x01Bud1",
    "README.md": "Tables, as exported\nfirst, second\n",
    "terms.pdf": "%PDF-1.7",
  });

  it("gives each table of each member, and names what it passes over", async () => {
    expect(await contents(archive)).toEqual({
      "book.xlsx:Inns": [{ id: "1", name: "Mill" }],
      "book.xlsx:Guests": [{ id: "1", text: "Good" }],
      "out/boa.csv": [{ text: "Slow", stars: "1" }],
      "out/cbe.csv.gz": [{ text: "Fast", stars: "5" }],
    });
    const { tables, passedOver } = await readTables(memorySource("all.zip", archive));
    expect(tables.map(({ name }) => name)).toEqual(["Inns", "Guests", "boa", "cbe"]);
    expect(passedOver.map(({ file }) => file)).toEqual(["all.zip/README.md", "all.zip/terms.pdf"]);
  });

  it("finds a table by its name in any case, or by its columns", async () => {
    expect((await choose(archive, { member: "BOA.csv" })).file).toBe("all.zip/out/boa.csv");
    expect((await choose(archive, { member: "book.xlsx", sheet: "guests" })).columns).toEqual(["id", "text"]);
    expect((await choose(archive, {}, { columns: ["name"] })).file).toBe("all.zip/book.xlsx [Inns]");
  });

  it.each([
    [archive, {}, 'could be the table. Name one with "member"'],
    [archive, { member: "out/bao.csv" }, 'there is no member "out/bao.csv". Did you mean "out/boa.csv"?'],
    [archive, { member: "book.xlsx", sheet: "Pubs" }, "The sheets are: Inns, Guests."],
    ["a,b\n1,2\n", { sheet: "Inns" }, "the file has no sheets"],
    ["a,b\n1,2\n", { member: "a.csv" }, "no zip archive"],
    [zip({ "a.csv": "a,b\n1,2\n", "b.json": '[{"a": 1' }), {}, "all.zip/b.json, row 1: the JSON is cut short"],
    [zip({ "inner.zip": archive }), {}, "a zip inside a zip"],
    [zip({ "META-INF/manifest.xml": "<a/>" }), {}, "an OpenDocument file"],
  ])("says why it has no one table (%#)", async (content, choice, message) => {
    await expect(choose(content, choice)).rejects.toThrow(message);
  });

  it("refuses what unpacks to too much, or holds too many tables", async () => {
    const bomb = zip({ "a.csv": "1,2\n".repeat(500_000) });
    await expect(choose(bomb, {}, { limits: { expansionFloor: 1000 } })).rejects.toThrow("500 times its size");
    await expect(choose(archive, {}, { limits: { tables: 2 } })).rejects.toThrow("more than 2 tables");
  });
});

describe("nested JSON", () => {
  const places = [
    {
      place_id: "p1",
      name: "Mill",
      rating: 4.5,
      phone: "1",
      site: "",
      tags: [{ title: "Inn", count: 2 }],
      reviews_data: [{ text: "Good" }, { text: "Cold" }],
    },
    { place_id: "p2", name: "Swan", rating: 4, phone: "2", site: "", tags: [], reviews_data: [] },
  ];
  const held = ["Good", "Cold"].map((text) => ({ text, "parent.place_id": "p1", "parent.name": "Mill" }));

  it.each([
    [JSON.stringify(places), "top", "reviews_data"],
    [places.map((place) => JSON.stringify(place)).join("\n"), "top", "reviews_data"],
    [JSON.stringify({ status: "ok", data: places.map((place) => [place]) }, null, 1), "data", "data.reviews_data"],
  ])("makes two tables of places that hold their reviews (%#)", async (content, outer, inner) => {
    const found = await contents(content);
    expect(Object.keys(found)).toEqual([outer, inner]);
    expect(Object.keys(found[outer][0])).toEqual(["place_id", "name", "rating", "phone", "site", "tags"]);
    expect(found[inner]).toEqual(held);
    const { cells } = await readAll(content, { columns: ["text", "parent.rating"] });
    expect(cells[0]).toEqual(["Good", "p1", "Mill", "4.5"]);
  });

  it("reads a feed, whose other lists are no reason to rename it", async () => {
    const entry = [1, 2].map((stars) => ({ "im:rating": { label: `${stars}` }, content: { label: "Slow" } }));
    const feed = JSON.stringify({ feed: { link: [{ rel: "next" }], entry } });
    const { tables } = await readTables(memorySource("our-app.json", feed));
    expect(tables.map(({ name, columns }) => [name, columns])).toEqual([
      ["our-app", ["im:rating.label", "content.label"]],
    ]);
  });

  it("names lists of one shape by their keys", async () => {
    const reviews = [{ content: "Slow", score: 1 }];
    const { tables } = await readTables(memorySource("apps.json", JSON.stringify({ boa: reviews, cbe: reviews })));
    expect(tables.map(({ name }) => name)).toEqual(["boa", "cbe"]);
  });

  it.each([
    ['{"key":{"0":"a","1":"b"},"price":{"0":80,"1":95}}'],
    ['{"a": {"price": 80}, "b": {"price": 95}}'],
    ['[{"key": "a", "price": 80}]\n[{"key": "b", "price": 95}]'],
  ])("reads %s", async (content) => {
    expect(await readAll(content)).toMatchObject({
      columns: ["key", "price"],
      cells: [
        ["a", "80"],
        ["b", "95"],
      ],
    });
  });
});

describe("a zip of many files", () => {
  it("is opened once for all its tables, and its pictures are not counted among them", async () => {
    const names = ["a.csv", "b.csv", "1.jpg", "2.png"];
    const zip = zipSync(Object.fromEntries(names.map((name) => [name, strToU8("id,name\n1,Swan\n")])));
    const source = { name: "all.zip", open: vi.fn(memorySource("all.zip", zip).open) };
    const { tables, passedOver } = await readTables(source, { limits: { tables: 2 } });
    const passes = source.open.mock.calls.length;
    for (const table of tables) await readTable(table.source);
    expect([tables.length, passedOver.length, source.open.mock.calls.length]).toEqual([2, 1, passes]);
  });

  it("keeps an encoding for the files that are not UTF-8, and no other", async () => {
    const text = "id,name\n1,Café Müller\n";
    const zip = zipSync({ "new.csv": Buffer.from(text), "old.csv": Buffer.from(text, "latin1") });
    const files = [zip, Buffer.from(text), Buffer.from(text, "latin1")];
    const read = files.map((bytes) => readTables({ ...memorySource("f", bytes), encoding: "windows-1252" }));
    const tables = (await Promise.all(read)).flatMap(({ tables }) => tables);
    expect(tables.map(({ top }) => top[0].cells[1])).toEqual(Array(4).fill("Café Müller"));
    expect(tables.map(({ source }) => source.encoding)).toEqual([undefined, "windows-1252", undefined, "windows-1252"]);
  });
});

describe("Parquet", () => {
  it("keeps every digit of a decimal, and reads intervals and times of day", async () => {
    expect((await readAll(fixture("typed.parquet"))).cells).toEqual([
      ["12345678901234567890123", "-0.05", "90 min", "15:00:00"],
      ["12345678901234567890124", "120.5", "2 days", "07:30:15"],
      ["", "", "3 months", ""],
    ]);
  });

  it("reads each type and codec, across row groups", async () => {
    expect((await readAll(fixture("flat.parquet"))).cells).toEqual([
      ["9007199254740993", "Café Müller", "4.1", "89.5", "true", "2024-03-05", "2024-03-05T14:30:00.000Z"],
      ["2", "", "3", "120", "false", "", ""],
      ["3", "The Mill", "", "", "", "", ""],
    ]);
  });

  it("reads nesting as JSON's is read", async () => {
    expect(await contents(fixture("nested.parquet"))).toEqual({
      top: [
        { id: "1", "at.town": "Ely", tags: '["pool","spa"]' },
        { id: "2", "at.town": "Rye", tags: "[]" },
      ],
      reviews: [
        { text: "Good", stars: "5", "parent.id": "1" },
        { text: "Cold", stars: "2", "parent.id": "2" },
      ],
    });
  });

  it("says when a file is cut short", async () => {
    await expect(readAll(fixture("flat.parquet").subarray(0, 900))).rejects.toThrow("the Parquet file is damaged");
  });

  it.each(["rows", "columns", "decompressedBytes", "rowGroupBytes", "rowGroupValues", "parquetFooterBytes"])(
    "refuses a file past %s",
    (limit) => expect(readAll(fixture("flat.parquet"), { limits: { [limit]: 2 } })).rejects.toThrow(LimitError),
  );
});
