import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LimitError } from "../../../lib/core/errors.ts";
import { fileSource, readTable } from "../../../lib/markets/tables/index.ts";
import { inlineRow, open, readAll, workbook } from "./support.ts";

const COLUMNS = ["id", "name", "price"];
const CELLS = [
  ["007", "Café Müller", "89 €"],
  ["12345678901234567890", "The Mill", "120 €"],
];
const CLEAN = `${[COLUMNS, ...CELLS].map((cells) => cells.join(",")).join("\n")}\n`;
const RECORDS = CELLS.map(([id, name, price]) => ({ id, name, price }));
const windows1252 = (text) => Buffer.from(text.replaceAll("€", "\x80"), "latin1");
const utf16 = (text) => Buffer.from(text, "utf16le");
const longId = (json) => json.replace(/"(\d{20})"/, "$1");

describe("a table saved another way gives the clean file's rows", () => {
  it.each(
    Object.entries({
      semicolons: CLEAN.replaceAll(",", ";"),
      tabs: CLEAN.replaceAll(",", "\t"),
      bars: CLEAN.replaceAll(",", "|"),
      "a sep= line": `sep=;\n${CLEAN.replaceAll(",", ";")}`,
      "CR LF": CLEAN.replaceAll("\n", "\r\n"),
      "CR alone, and none at the end": CLEAN.trim().replaceAll("\n", "\r"),
      "a byte-order mark": `\ufeff${CLEAN}`,
      "UTF-16": utf16(`\ufeff${CLEAN}`),
      "UTF-16, big-endian": utf16(`\ufeff${CLEAN}`).swap16(),
      gzip: gzipSync(CLEAN),
      "titles and empty rows": `Inns of the valley\nExported:,2025-01-31\n,,\n${CLEAN.replaceAll("\n", "\n\n")}`,
      "a total and a footnote": `${CLEAN}Total,,209 €\n\nPrices include tax\n`,
      "a row of units": CLEAN.replace("\n", "\n,,(EUR)\n"),
      "a repeated header": CLEAN.replace("€\n", "€\nID,Name,Price\n"),
      "trailing separators": CLEAN.replaceAll("\n", ",,\n"),
      "stray and unseen spaces": CLEAN.replaceAll(",", " , ").replace("The Mill", "The\u00a0Mill\0"),
      "spaces before quotes": CLEAN.replace(/,([^,\n]+)/g, ', "$1"'),
      "ids guarded from a spreadsheet": CLEAN.replace(/^(\d+)/gm, '="$1"'),
      "a code fence": `\`\`\`csv\n${CLEAN}\`\`\`\n`,
      JSON: longId(JSON.stringify(RECORDS, null, 2)),
      "JSON in a wrapper": JSON.stringify({ tags: ["a"], links: [{ to: "x" }], page: { inns: RECORDS } }),
      "JSON Lines": longId(RECORDS.map((record) => `${JSON.stringify(record)}\n\n`).join("")),
      "gzipped xlsx": gzipSync(workbook([[COLUMNS, ...CELLS].map((cells) => inlineRow(...cells)).join("")])),
    }),
  )("%s", async (_, content) => {
    expect(await readAll(content)).toMatchObject({ columns: COLUMNS, cells: CELLS });
    expect((await readAll(content, { columns: ["Price", "ID"] })).cells).toEqual(CELLS);
  });
});

describe("delimited text", () => {
  it("keeps a quoted cell whole where a space follows each separator", async () => {
    const { cells } = await readAll('id, name, note\n1, "Inn, The", ""\n2, "Say, ""hi""", x\n');
    expect(cells).toEqual([
      ["1", "Inn, The", ""],
      ["2", 'Say, "hi"', "x"],
    ]);
  });

  it("gives back any cells that were quoted, wherever the chunks are cut", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab,;"\n\t|é€😀 '), maxLength: 12 }).map((text) => `x${text}y`);
    const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(
        rows,
        fc.constantFrom(...",;\t|"),
        fc.integer({ min: 0, max: 80 }),
        async (cells, separator, cut) => {
          const all = [["x".repeat(65_500 - cut), "y", "z"], ...cells];
          const lines = all.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`).join(separator));
          expect((await readAll([COLUMNS.join(separator), ...lines].join("\r\n"))).cells).toEqual(all);
          const records = all.map(([id, name, price]) => ({ id, name, price }));
          expect((await readAll(JSON.stringify(records))).cells).toEqual(all);
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  it("numbers rows as a spreadsheet does, and counts what it skips", async () => {
    const { numbers, skipped } = await readAll('Inns\n\nid,text\n1,"two\nlines"\n\n2,b\n\nSource: a survey\n');
    expect(numbers).toEqual([4, 6]);
    expect(skipped).toEqual({ title: 1, empty: 3, footer: 1 });
  });

  it.each([
    ["name,price,beds\nA,80,2\nB,90,3\nTotal,170,5\n", ["A", "B"]],
    [
      "name,town,price\nA,Ely,80\nB,Ely,90\nSubtotal,Ely,170\nC,Rye,5\nD,Rye,6\nRye Total,,11\nTotal,All,181\n",
      [..."ABCD"],
    ],
    ["name,price\nA,80\nB,90\nSumme,170\nC,5\nAverage,58\n", [..."ABC"]],
    ["name,price,town\nEsso,1,Ely\nShell,2,Ely\nTotal,2,Rye\n", ["Esso", "Shell", "Total"]],
    ["name,price\nA,1\nB,2\nTotal Wine,4\n", ["A", "B", "Total Wine"]],
    ["name,price\nThe Swan,80\nOld Mill\nRed Lion Inn\n", ["The Swan", "Old Mill", "Red Lion Inn"]],
    ["name,price\nThe Swan,80\nPrices include tax,\nSource: Tourist Office\n", ["The Swan"]],
  ])("tells totals and footnotes from records in %j", async (content, names) => {
    const { cells, skipped } = await readAll(content);
    expect(cells.map(([name]) => name)).toEqual(names);
    expect((skipped.total ?? 0) + (skipped.footer ?? 0)).toBe(content.trim().split("\n").length - 1 - names.length);
  });

  it("keeps a review whose lines happen to have as many commas as a row", async () => {
    const { cells } = await readAll('inn,stars,text\nA,5,"Good\nClean, quiet, cheap"\nB,4,Fine\n');
    expect(cells[0][2]).toBe("Good\nClean, quiet, cheap");
  });

  it.each([
    ["windows-1252", "Hostal Peña, Logroño"],
    ["windows-1250", "Plzeň, České Budějovice: příjemný hotel"],
    ["windows-1251", "Хорошая гостиница в Москве"],
    ["macintosh", "Crème brûlée à l'Hôtel de Genève"],
  ])("reads %s when told to, and never guesses it", async (encoding, text) => {
    const letters = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
    const bytes = Uint8Array.from(`id;name\n1;${text}\n`, (letter) => letters.indexOf(letter));
    await expect(readAll(bytes)).rejects.toThrow("name its encoding");
    const table = await readTable({ name: "a.csv", encoding, open: () => Readable.from([bytes]) });
    expect(table.top.map(({ cells }) => cells)).toEqual([["1", text]]);
  });

  it("keeps a row that only looks like a footer", async () => {
    expect((await readAll("name,price,town\nEsso,1,Ely\nTotal,2,\nOld Mill\nShell,3,Ely\n")).numbers).toEqual([
      2, 3, 4, 5,
    ]);
  });

  it("takes semicolons as the separator when decimals hold commas", async () => {
    expect((await readAll("a;b\n1,5;2,5\n3,5;4,5\n")).cells[0]).toEqual(["1,5", "2,5"]);
  });

  it("keeps a quote that does not wrap its cell", async () => {
    const { cells } = await readAll('id\ttext\n1\t"Best" pizza\n2\ta 12" base\n3\t"fine"\n');
    expect(cells.map((row) => row[1])).toEqual(['"Best" pizza', 'a 12" base', "fine"]);
  });

  it("finds a column in any case or spacing, and suggests one for a slip", async () => {
    const table = await open("Listing ID, Room  Type \n1,a\n");
    expect([table.indexOf("listing_id"), table.indexOf("roomtype"), table.find("x")]).toEqual([0, 1, undefined]);
    expect(() => table.indexOf("room_typ")).toThrow(
      'column "room_typ": there is no such column. Did you mean "Room Type"?',
    );
  });
});

describe("JSON", () => {
  it("flattens objects, keeps lists, and takes NaN and __proto__ as they come", async () => {
    const { columns, cells } = await readAll(
      '{"__proto__": 1, "at": {"town": "Ely"}, "tags": ["a"], "n": NaN}\n{"n": null, "z": true}',
    );
    expect(columns).toEqual(["__proto__", "at.town", "tags", "n", "z"]);
    expect(cells).toEqual([
      ["1", "Ely", '["a"]', "NaN", ""],
      ["", "", "", "", "true"],
    ]);
  });

  it("finds a key that first comes late", async () => {
    const content = `${'{"id": 1}\n'.repeat(20_000)}{"id": 2, "pool": true}\n`;
    expect((await open(content, { columns: ["id"], optionalColumns: ["pool", "spa"] })).columns).toEqual([
      "id",
      "pool",
    ]);
  });
});

describe("xlsx", () => {
  it("reads shared strings, sparse cells and what number formats mean", async () => {
    const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="#,##0.00\\ [$€-407]"/></numFmts>
      <cellXfs>${[0, 14, 9, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`;
    const strings = "<sst><si><r><t>B&amp;</t></r><r><t>B</t></r><rPh><t>x</t></rPh></si></sst>";
    const row = `<row r="5"><c t="s"><v>0</v></c><c s="1"><v>45292</v></c><c s="2"><v>0.85</v></c><c s="3"><v>42</v></c>
      <c s="4"><v>1078.5</v></c><c r="G5"><f>1+2</f><v>0.30000000000000004</v></c><c t="b"><v>1</v></c></row>`;
    const parts = { "xl/styles.xml": styles, "xl/sharedStrings.xml": strings };
    expect(await readAll(workbook([inlineRow(..."abcdefgh") + row], parts))).toMatchObject({
      numbers: [5],
      cells: [["B&B", "2024-01-01", "85%", "00042", "1078.5 €", "", "0.3", "true"]],
    });
    const mac = workbook([inlineRow(..."abcdefgh") + row], parts, { properties: '<workbookPr date1904="1"/>' });
    expect((await readAll(mac)).cells[0][1]).toBe("2028-01-02");
  });

  it("reads cells as Google Sheets, new Excel and other programs write them", async () => {
    const codes = ["00000", "&quot;SKU-&quot;000", "0.0&quot; kg&quot;", "0.0,&quot;k&quot;", "h:mm", "d-mmm-yy"];
    const formats = codes.map((code, at) => `<numFmt numFmtId="${170 + at}" formatCode="${code}"/>`).join("");
    const styles = `<styleSheet>${formats}<cellXfs>${codes.map((_, at) => `<xf numFmtId="${170 + at}"/>`).join("")}</cellXfs></styleSheet>`;
    const numbers = ["501.0", 1234, 1.5, 1200, 0.0625, 43830].map((value, at) => `<c s="${at}"><v>${value}</v></c>`);
    const row = `<row>${numbers.join("")}<c t="inlineStr"><v>1.0</v><is><t>1.</t></is></c></row>`;
    const properties = '<workbookPr date1904="1"/><x15:workbookPr chartTrackingRefBase="1"/>';
    const { cells } = await readAll(
      workbook([inlineRow(..."abcdefg") + row], { "xl/styles.xml": styles }, { properties }),
    );
    expect(cells).toEqual([["00501", "SKU-1234", "1.5 kg", "1200", "1:30:00", "2024-01-01", "1."]]);
  });

  it("gives a formula that was never calculated as it stands, and not as an empty cell", async () => {
    const row = '<row><c><f>B2*2</f><v/></c><c t="str"><f>T(1)</f><v></v></c></row>';
    expect((await readAll(workbook([inlineRow("a", "b") + row]))).cells).toEqual([["=B2*2", ""]]);
  });

  it("takes the first visible sheet that is a table with the wanted columns", async () => {
    const sheet = (...header) => inlineRow(...header) + inlineRow("1", "2");
    const content = workbook(
      [sheet("id", "old"), inlineRow("Read me"), sheet("id", "name"), sheet("id", "text")],
      {},
      { hidden: [1] },
    );
    expect((await open(content)).columns).toEqual(["id", "name"]);
    expect((await open(content, { columns: ["text"] })).columns).toEqual(["id", "text"]);
  });
});

describe("a file that cannot be read", () => {
  it.each([
    ['id,text\n1,ok\n2,"open\n3,more\n', /inns.csv, row 3: the quote before "open.* is not closed/],
    ['id,text\n1,"open\n2,"closed"\n', "row 2: the quote before"],
    ["id,text\n1,ok\n2,good, cheap\n", 'row 3: the row has more cells than the header\'s 2: "cheap" has no column'],
    [
      'id,name,price\n1,"Best inn,80\n2,Mill,90\n3,Pizza 12",70\n4,Swan,60\n',
      /row 2: the quote before .* takes them all/,
    ],
    ["id,name,price\n1,Mill,90\n2,Sw", "row 3: the file ends inside this row, after 2 of its 3 cells"],
    [
      Buffer.concat([Buffer.from(`id,name\n${"1,Café\n".repeat(20_000)}`), windows1252("2,Café\n")]),
      "not UTF-8 throughout",
    ],
    ['{"id": 1}\n{"id": }\n', "row 2: this is not valid JSON"],
    ['[{"id": 1}, {"id": 2', "row 2: the JSON is cut short"],
    ['[{"id": 1}, 5]', "row 2: each record must be an object"],
    ['{\n"a": 1\n}', "holds no list of records"],
    ["\n\n", "the file has no rows"],
    ["<!DOCTYPE html><html>", "this is a web page"],
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), "an old Excel file"],
    [gzipSync(CLEAN).subarray(0, 40), "the gzip file is damaged or cut short"],
    [workbook([inlineRow("a")]).subarray(0, 100), "the workbook or zip archive is damaged"],
  ])("gets a message that names the cause (%#)", async (content, message) => {
    await expect(readAll(content)).rejects.toThrow(message);
  });

  it("refuses to choose between two columns with one heading", async () => {
    await expect(open("id,price,price\n1,2,3\n", { columns: ["price"] })).rejects.toThrow("columns 2 and 3 both have");
  });

  it("is named when it is not there", async () => {
    await expect(readTable(fileSource("no/such.csv"))).rejects.toThrow("no/such.csv: there is no such file");
  });
});

describe("limits", () => {
  const many = `a,b\n${"1,2\n".repeat(100_000)}`;
  const sheet = workbook([inlineRow("a", "b", "c").repeat(5000)]);
  it.each([
    ["fileBytes", 1000, many],
    ["decompressedBytes", 1000, gzipSync(many)],
    ["decompressedBytes", 1000, sheet],
    ["expansionFloor", 1000, gzipSync(many)],
    ["archiveBytes", 100, sheet],
    ["archiveParts", 2, sheet],
    [
      "workbookTextLength",
      100,
      workbook([""], { "xl/sharedStrings.xml": `<sst>${"<si><t>x</t></si>".repeat(9)}</sst>` }),
    ],
    ["rows", 1000, many],
    ["cells", 1000, many],
    ["headingLength", 3, JSON.stringify(RECORDS)],
    ["columns", 2, CLEAN],
    ["columns", 2, sheet],
    ["columns", 2, JSON.stringify(RECORDS)],
    ["cellLength", 10, CLEAN],
    ["jsonDepth", 2, '{"a": [[[1]]]}'],
  ])("refuses a file past %s (%#)", async (limit, value, content) => {
    await expect(readAll(content, { limits: { [limit]: value } })).rejects.toThrow(LimitError);
  });

  it("keeps batches small when short rows are padded to a wide header", async () => {
    const table = await open(`${Array.from({ length: 1000 }, (_, at) => `c${at}`).join()}\n${"1,2\n".repeat(1000)}`);
    const sizes = [];
    for await (const rows of table.batches()) sizes.push(rows.flatMap(({ cells }) => cells).length);
    expect(Math.max(...sizes)).toBe(100_000);
  });

  it.each(['a,b\n1,"', '{"a": "', '[{"a": "'])("stops reading an endless row that starts %j", async (start) => {
    let closed = 0;
    let opened = 0;
    async function* endless() {
      opened++;
      try {
        yield Buffer.from(start);
        for (;;) yield Buffer.alloc(50_000, "x");
      } finally {
        closed++;
      }
    }
    await expect(readTable({ name: "x", open: endless }, { limits: { recordLength: 4e6 } })).rejects.toThrow(
      "longer than 4,000,000 characters",
    );
    expect(closed).toBe(opened);
  });
});
