import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  dayBefore,
  htmlToText,
  isMissing,
  listsIn,
  memorySource,
  missingIn,
  NumberColumn,
  parseAge,
  parseDate,
  readBoolean,
  readList,
  readTable,
} from "../../../lib/markets/tables/index.ts";
import { open } from "./support.ts";

function numbers(cells, decimalMark = undefined, heading = "price") {
  const column = new NumberColumn({ file: "inns.csv", decimalMark }, heading);
  for (const [at, cell] of cells.entries()) column.add(cell, at + 2);
  const read = column.finish();
  return { ...read, values: [...read.values] };
}

describe("numbers", () => {
  it.each([
    ["$1,078.00", 1078],
    ["1.078,00 €", 1078],
    ["1\u202f078,5", 1078.5],
    ["CHF 1'078.50", 1078.5],
    ["Rs. 1,23,456", 123456],
    ["85%", 85],
    ["(12.50)", -12.5],
    ["−$3", -3],
    ["1.5e3", 1500],
    [".5", 0.5],
    ["0,125", 0.125],
    ["$1.2k", 1200],
    ["4.5 out of 5 stars", 4.5],
    ["12,- €", 12],
    ["１２", 12],
    ["Free", 0],
    ["★★★☆☆", 3],
  ])("reads %s", (cell, value) => {
    expect(numbers([cell]).values).toEqual([value]);
  });

  it("reads back what each locale writes", () => {
    const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE", "pt-BR");
    fc.assert(
      fc.property(locales, fc.array(fc.integer({ min: -1e9, max: 1e9 })), (locale, thousandths) => {
        const values = [0.5, ...thousandths.map((value) => value / 1000)];
        const { format } = new Intl.NumberFormat(locale);
        expect(numbers(values.toReversed().map(format)).values).toEqual(values.toReversed());
      }),
      { seed: 1 },
    );
  });

  it("settles 1,300 by the column first, and then by the file", () => {
    expect(numbers(["1,300", "2,5"], ".").values).toEqual([1.3, 2.5]);
    expect(numbers(["1.300", "1.200.000"], ".").values).toEqual([1300, 1200000]);
    expect(numbers(["1,300", "800"], ".").values).toEqual([1300, 800]);
    expect(numbers(["1.300", "800"], ",").values).toEqual([1300, 800]);
  });

  it("takes the file's decimal mark from its other columns, or from a comma as separator", async () => {
    expect((await open("a;b\n1.300;4,5\n")).decimalMark).toBe(",");
    expect((await open('a,b\n"1,300",4\n')).decimalMark).toBe(".");
    expect((await open("a;b\n1.300;4\n")).decimalMark).toBeUndefined();
  });

  it("lets a list such as 38,40 cast doubt on the point, and only a clear number overrule it", async () => {
    expect((await open('a,b\n"1,300","38,40"\n')).decimalMark).toBeUndefined();
    expect((await open('a,b\n1.300,"38,40 €"\n')).decimalMark).toBe(",");
  });

  it("names the cell that nothing settles", () => {
    expect(() => numbers(["1.200 €", "1.300 €"], ".")).toThrow('"1.200 €" may be 1200');
    expect(numbers(["$3.459"], ".").values).toEqual([3.459]);
    expect(() => numbers(["2", "1.300"])).toThrow('inns.csv, row 3, column "price": "1.300" may be 1300 or a fraction');
    expect(() => numbers(["1,5", "2.5", "1.300"], ".")).toThrow("uses both decimal marks");
  });

  it("refuses a bare fraction among large percentages, and takes it among small ones", () => {
    expect(() => numbers(["85%", "0.9"])).toThrow('row 3, column "price": "0.9" may be a share of 1 or a percentage');
    expect(numbers(["1.5%", "0.9", "12"]).values).toEqual([1.5, 0.9, 12]);
  });

  it("keeps the unit, converts measures, and refuses to mix currencies", () => {
    expect(numbers(["$89", "90 USD", "91"]).unit.symbol).toBe("$");
    expect(numbers(["500 g", "1.5 kg"])).toMatchObject({ values: [500, 1500], unit: { symbol: "g" } });
    expect(() => numbers(["$89", "70 €"])).toThrow('row 3, column "price": "70 €" is in €, but earlier rows are in $');
  });

  it.each([
    [["800", "1.300", "950"], ".", [800, 1300, 950]],
    [["800", "1,300", "1,200", "150"], undefined, [800, 1300, 1200, 150]],
    [["€ 850", "€ 3.037"], ".", [850, 3037]],
    [["1", "1.125", "2"], ".", [1, 1.125, 2]],
    [["900000", "1.2M", "2 lakh", "1.2K"], ".", [9e5, 1.2e6, 2e5, 1200]],
    [["$80/night", "$700 per week", "$90 a night"], ".", [80, 100, 90]],
    [["2 € per 100 g", "30 €/kg"], ".", [2, 3]],
    [["4.5/5", "4 out of 5", "3"], ".", [4.5, 4, 3]],
    [["600", "500 g"], ".", [600, 500]],
    [["(12)", "(1,204)"], ".", [12, 1204]],
    [["(12)", "(30)", "5"], ".", [-12, -30, 5]],
  ])("reads %j by all of its cells", (cells, mark, values) => {
    expect(numbers(cells, mark).values).toEqual(values);
  });

  it.each([
    [["$80 USD", "$1500 MXN"], "is in MXN, but earlier rows are in $"],
    [["$80", "$500/week"], "is in $ per week, but earlier rows are in $"],
    [["$80/night", "$900/month"], "is in $ per month, but earlier rows are in $ per night"],
    [["500", "800", "1.5 kg"], "other cells do not say what they are in"],
    [["900000", "1.2m"], "other cells do not say what they are in"],
    [["800", "950", "1.125"], 'Give the table "decimal: comma"'],
  ])("refuses %j", (cells, message) => {
    expect(() => numbers(cells, ".")).toThrow(message);
  });

  it("takes the unit of bare numbers from the heading", () => {
    expect(numbers(["500", "1.5 kg"], ".", "Weight in g").values).toEqual([500, 1500]);
    expect(numbers(["3", "2 weeks"], ".", "minimumNights").values).toEqual([3, 14]);
    expect(numbers(["3", "2 bedrooms"], ".", "bedrooms").values).toEqual([3, 2]);
  });

  it("never takes a number with an unknown word for a bare one", () => {
    const { values, unreadable } = numbers(["30", "2 dozen", "40"]);
    expect([values, unreadable.examples]).toEqual([[30, Number.NaN, 40], [{ row: 3, text: "2 dozen" }]]);
  });

  it("follows the table's decimal setting, and reads euros beside marks such as 8,8", async () => {
    const read = async (content, choice = {}) => {
      const table = await readTable({ ...memorySource("inns.csv", content), ...choice });
      const column = new NumberColumn(table, "a");
      for (const { cells, number } of table.top) column.add(cells[0], number);
      return [...column.finish().values];
    };
    expect(await read("a,b\n800,x\n1.300,y\n", { decimal: "point" })).toEqual([800, 1.3]);
    expect(await read("a,b\n1.300,y\n", { decimal: "comma" })).toEqual([1300]);
    expect(await read('a,b\n€ 3.037,"8,8"\n')).toEqual([3037]);
  });

  it("counts unreadable cells, but not missing ones", () => {
    const { values, unreadable } = numbers(["N/A", "", "10-20", "about 5", "2024-01-02", "1e999", "0x10", "1,2,3"]);
    expect(values.every(Number.isNaN)).toBe(true);
    expect(unreadable.count).toBe(6);
    expect(unreadable.examples[0]).toEqual({ row: 4, text: "10-20" });
  });
});

describe("dates", () => {
  it.each([
    "2024-03-05",
    "2024/3/5",
    "2024-03-05T23:30:00-05:00",
    "20240305",
    "05.03.2024",
    "March 5, 2024",
    "5th Mar 2024 14:00",
    "05-Mar-24",
    "Tue Mar 05 10:00:00 +0000 2024",
    "5. März 2024",
    "Reviewed in Denmark on 5 March 2024",
    "45356",
    "1709640000",
    "1709640000000",
    "1709640000000000",
    "/Date(1709640000000)/",
    "03 5, 2024",
    "5 de marzo de 2024",
    "mar. 5 mars 2024 à 14h30",
    "5 de março de 2024",
    "5 mrt. 2024",
    "Beoordeeld op 5 maart 2024",
    "05.03.2024 um 14:00 Uhr",
  ])("reads %s", (cell) => {
    expect(parseDate(cell)).toEqual({ dayFirst: "2024-03-05", monthFirst: "2024-03-05" });
  });

  it("reads back the dates that six languages write", () => {
    for (const language of ["en", "es", "fr", "de", "pt", "nl"]) {
      for (const month of ["long", "short"] as const) {
        const { format } = new Intl.DateTimeFormat(language, {
          day: "numeric",
          month,
          year: "numeric",
          timeZone: "UTC",
        });
        for (let at = 0; at < 12; at++) {
          const day = new Date(Date.UTC(2024, at, 7));
          expect(parseDate(format(day)), format(day)).toMatchObject({ monthFirst: day.toISOString().slice(0, 10) });
        }
      }
    }
  });

  it.each([
    "2 days 10 hours ago",
    "hace 3 meses",
    "vor 2 Monaten",
    "4 out of 10",
    "Novotel 2024",
    "2125550123456789012345",
  ])("takes %s for no date", (cell) => expect(parseDate(cell)).toEqual({}));

  it("gives nothing for what is no date", () => {
    expect(["2023-02-29", "last week", "31/31/2024"].map(parseDate)).toEqual([{}, {}, {}]);
  });

  it.each([
    ["2024-02-29", ["a month ago", "Edited a month ago", "1mo ago", "vor einem Monat", "sebulan lalu", "last month"]],
    ["2023-12-31", ["3 months ago", "hace 3 meses", "il y a 3 mois", "3 meses atrás", "3 か月前", "3 месяца назад"]],
    ["2022-03-31", ["2 years ago", "2 anni fa", "2 jaar geleden"]],
    ["2024-03-24", ["a week ago", "7 days ago", "há uma semana"]],
    ["2024-03-30", ["yesterday", "a day ago"]],
    ["2024-03-31", ["today", "5 hours ago"]],
  ])("counts back to %s from the last of March", (day, cells) => {
    expect(cells.map((cell) => dayBefore("2024-03-31", parseAge(cell)))).toEqual(cells.map(() => day));
  });

  it("takes no length of time for an age", () => {
    expect(["3 months", "2 years old", "5", "", "in 3 days"].map(parseAge)).toEqual(Array(5).fill(undefined));
  });
});

describe("other cells", () => {
  it("reads the usual spellings of yes, no and missing", () => {
    expect(["Yes", "t", "1", "TRUE", "✓"].map(readBoolean)).toEqual(Array(5).fill(true));
    expect(["NO", "f", "0", "false"].map(readBoolean)).toEqual(Array(4).fill(false));
    expect(["maybe", "", "constructor"].map(readBoolean)).toEqual(Array(3).fill(undefined));
    expect(["N/A", "#N/A", "null", "-", "0", "no"].map(isMissing)).toEqual([true, true, true, true, false, false]);
  });

  it.each([
    ['["Wifi", "Pool, heated"]', ["Wifi", "Pool, heated"]],
    [`['Wifi', "Chef's table"]`, ["Wifi", "Chef's table"]],
    ['{Wifi,"Hot tub"}', ["Wifi", "Hot tub"]],
    ['[{"id": 1, "name": "Thai"}]', ["Thai"]],
    ["[{'alias': 'thai', 'title': 'Thai'}]", ["Thai"]],
    ["Beginner · Course", ["Beginner", "Course"]],
    ["Wifi, Pool (indoor, heated), 1,000 films, Wifi,", ["Wifi", "Pool (indoor, heated)", "1,000 films"]],
    ["Wifi; Pool, heated", ["Wifi", "Pool, heated"]],
    ["Entire home/apt", ["Entire home/apt"]],
    ["{'garage': False, 'street': True, 'lot': None}", ["street"]],
    ['[{"Delivery": true}, {"Takeout": false}]', ["Delivery"]],
    ["u'full_bar'", ["full_bar"]],
    ["[]", []],
    ["N/A", []],
  ])("reads the list %s", (cell, values) => {
    expect(readList(cell)).toEqual(values);
  });

  it.each([
    ["id,area\n1,EU\n2,NA\n3,APAC\n", "area", false],
    ["id,region\n1,Europe\n2,NA\n", "region", false],
    ["size,region\nNA,Europe\n2,NA\n", "region", true],
    ["id,pets\n1,YES\n2,NA\n", "pets", true],
  ])("tells the region NA from a missing value in %j", async (content, column, missing) => {
    expect(missingIn(await open(content), column)("NA")).toBe(missing);
  });

  it("parts a cell as its column's other cells are parted", async () => {
    const table = await open("id\ttags\n1\tWifi; Spa\n2\tSpa; Gym\n3\tPool, heated\n");
    expect(listsIn(table, "tags")("Pool, heated")).toEqual(["Pool, heated"]);
  });

  it("turns HTML into text, and leaves other angle brackets alone", () => {
    expect(htmlToText("<p>B&amp;B<br/><b>great</b>&nbsp;bed</p><script>x()</script>")).toBe("B&B\ngreat bed");
    expect(htmlToText("<3 it, price < value > hype, R&not D")).toBe("<3 it, price < value > hype, R&not D");
  });
});
