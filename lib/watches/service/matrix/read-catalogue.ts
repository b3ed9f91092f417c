import { InputError, LimitError } from "../../../core/errors.ts";
import { counted, listed, quoted, shorten, whole } from "../../../core/wording.ts";
import { draftMarket } from "../../../markets/draft/index.ts";
import {
  columnKey,
  detach,
  NumberColumn,
  parseDate,
  readBoolean,
  readTable,
  type Table,
  type TableSource,
} from "../../../markets/tables/index.ts";
import { readCurrency } from "../../pages/currencies.ts";
import { groupBy, tidy } from "../../pages/text.ts";
import { WATCH_LIMITS } from "../limits.ts";
import type { CatalogueRow } from "./catalogue.ts";
import type { Catalogue, CatalogueUpload } from "./schemas.ts";

/** The headings that Shopify, WooCommerce and Google Merchant Center document, the first choice first. */
const HEADINGS = {
  name: "Title, Name, Product name",
  price: "Variant Price, Regular price, Price",
  sale: "Sale price",
  saleSpan: "Sale price effective date",
  saleFrom: "Date sale price starts",
  saleTo: "Date sale price ends",
  sku: "Variant SKU, SKU, Id",
  gtin: "Variant Barcode, Barcode, GTIN UPC EAN or ISBN, GTIN, EAN, UPC, ISBN",
  mpn: "MPN, Google Shopping / MPN, Part number, Model number",
  brand: "Vendor, Brands, Brand, Manufacturer",
  currency: "Currency",
  stock: "Availability, In stock?, Variant Inventory Qty, Inventory quantity, Stock",
  tracker: "Variant Inventory Tracker, Inventory tracker",
  url: "Link, URL",
  handle: "Handle, URL handle",
  status: "Status",
  published: "Published",
  type: "Type",
  option1: "Option1 Value, Color",
  option2: "Option2 Value, Size",
  option3: "Option3 Value",
};

type Field = keyof typeof HEADINGS;
type Columns = Partial<Record<Field, string>>;
type Cells = Partial<Record<Field, string>>;

const CELL_LENGTH = 500;

/** Documented headings settle a field. Where they leave the name or the price open, the draft reads the table. */
async function columnsOf(table: Table, given: Columns): Promise<Columns> {
  const plain = (heading: string) => columnKey(heading.replace(/[,?]/g, ""));
  const byKey = new Map(table.columns.map((heading) => [plain(heading), heading]));
  const columns: Columns = {};
  for (const [field, headings] of Object.entries(HEADINGS) as [Field, string][]) {
    const known = headings.split(", ").flatMap((heading) => byKey.get(plain(heading)) ?? []);
    columns[field] = given[field] ? table.columns[table.indexOf(given[field])] : known[0];
  }
  if (!columns.name || !columns.price) {
    const { definition } = await draftMarket({ files: [table.source], market: "catalogue" });
    const { features } = definition;
    const items: Record<string, unknown> = definition.items ?? {};
    const one = (column: unknown) =>
      typeof column === "string" && table.find(column) !== undefined ? column : undefined;
    const price = features?.price as { column?: string } | undefined;
    columns.name ??= one(items.name) ?? one(items.id);
    columns.price ??= price && one(price.column ?? "price");
    columns.brand ??= one(items.brand);
    columns.url ??= one(items.url);
    if (items.id !== columns.name && items.id !== columns.url) columns.sku ??= one(items.id);
  }
  for (const field of ["name", "price"] as const) {
    if (columns[field]) continue;
    const reason = `no column holds the products' ${field}s. It has ${listed(table.columns.slice(0, 30))}. Name one with --column ${field}=HEADING.`;
    throw new InputError(reason, { file: table.file });
  }
  return columns;
}

function availabilityOf({ stock = "", tracker }: Cells): string | undefined {
  // Shopify writes a stock of 0 for a product whose stock it does not count.
  if (stock === "" || tracker === "") return undefined;
  const words = stock.toLowerCase().replace(/[^a-z]/g, "");
  const named = ["InStock", "OutOfStock", "SoldOut", "PreOrder", "BackOrder"].find(
    (name) => name.toLowerCase() === words,
  );
  const isStocked = Number.isNaN(Number(stock)) ? readBoolean(stock) : Number(stock) > 0;
  return named ?? (isStocked === undefined ? undefined : isStocked ? "InStock" : "OutOfStock");
}

function saleDays({ saleSpan = "", saleFrom = "", saleTo = "" }: Cells): string[] {
  const [from = "", to = ""] = saleSpan ? saleSpan.split(/\/(?=\d{4}-)/) : [saleFrom, saleTo];
  return [from, to];
}

/** Tells whether a line's sale is running. Day and month are settled by all of the file's dates. */
function saleCalendar(lines: Cells[], file: string, now: number): (line: Cells) => boolean {
  const today = new Date(now).toISOString().slice(0, 10);
  const dates = new Map(lines.flatMap(saleDays).map((cell) => [cell, parseDate(cell)]));
  const read = [...dates.values()].filter(({ dayFirst, monthFirst }) => dayFirst ?? monthFirst);
  const orders = (["dayFirst", "monthFirst"] as const).filter((order) => read.every((date) => date[order]));
  return (line) => {
    const days = saleDays(line);
    const answers = new Set(
      orders.map((order) => {
        const [from = today, to = today] = days.map((cell) => dates.get(cell)?.[order]);
        return from <= today && today <= to;
      }),
    );
    if (answers.size === 1) return answers.has(true);
    const reason = `the sale dates ${quoted(days.join(" to "))} may have the day or the month first. Write them as 2026-12-31.`;
    throw new InputError(reason, { file });
  };
}

const isUnpublished = (status = ""): boolean =>
  /^(?:draft|archived)$/i.test(status) || readBoolean(status) === false || Number(status) < 0;

/** The products on sale in a shop's export, each variant by itself. */
export async function readCatalogueFile(
  source: TableSource,
  given: Pick<CatalogueUpload, "columns" | "currency">,
  now: number,
): Promise<Pick<Catalogue, "file" | "columns" | "notes"> & { rows: CatalogueRow[] }> {
  const table = await readTable(source);
  const columns = await columnsOf(table, given.columns);
  const used = Object.entries(columns).filter(([, heading]) => heading) as [Field, string][];
  const places = used.map(([field, heading]) => [field, table.indexOf(heading)] as const);
  const [prices, sales] = [columns.price, columns.sale].map((heading = "") => new NumberColumn(table, heading));
  const lines: Cells[] = [];
  for await (const batch of table.batches()) {
    for (const { cells, number } of batch) {
      const line: Cells = Object.fromEntries(
        places.map(([field, at]) => [field, detach(tidy(shorten(cells[at], CELL_LENGTH)))]),
      );
      prices.add(line.price ?? "", number);
      sales.add(line.sale ?? "", number);
      if (lines.push(line) > WATCH_LIMITS.catalogueRows)
        throw new LimitError(`A catalogue may have ${whole(WATCH_LIMITS.catalogueRows)} rows.`, { file: table.file });
    }
  }
  const [regular, sale] = [prices.finish(), sales.finish()];
  const { count: unreadable, examples } = regular.unreadable;
  const place = { file: table.file, column: columns.price, row: examples[0]?.row };
  if (unreadable > lines.length / 2) throw new InputError(`"${examples[0].text}" is no price.`, place);

  // Shopify names a product in its first row alone, and the rows of its variants follow under the same handle.
  const byHandle = groupBy(lines, ({ handle }) => handle);
  const inHeading = /\b([A-Z]{3})\)?$/.exec(columns.price as string)?.[1];
  const stated =
    readCurrency(regular.unit?.symbol) ?? Intl.supportedValuesOf("currency").find((code) => code === inHeading);
  const isOnSale = saleCalendar(lines, table.file, now);
  const rows = lines.flatMap((line, at): CatalogueRow[] => {
    const [first] = (line.handle && byHandle.get(line.handle)) || [line];
    const title = line.name || first.name;
    const price = sale.values[at] > 0 && isOnSale(line) ? sale.values[at] : regular.values[at];
    const isHidden = [line.status || first.status, line.published || first.published].some(isUnpublished);
    if (!title || isHidden || (Number.isNaN(price) && (!line.name || line.type === "variable"))) return [];
    const words = new Set(title.toLowerCase().split(/[\s,/()]+/));
    const options = [line.option1, line.option2, line.option3].filter(
      (option) => option && option !== "Default Title" && !words.has(option.toLowerCase()),
    );
    const code = (text?: string) => text?.replace(/^'/, "") || undefined;
    return [
      {
        name: options.length > 0 ? `${title} - ${options.join(" / ")}` : title,
        url: line.url ?? "",
        sku: code(line.sku),
        gtin: code(line.gtin),
        mpn: code(line.mpn),
        brand: line.brand || first.brand || undefined,
        price: price > 0 ? price : undefined,
        currency: readCurrency(line.currency) ?? given.currency ?? stated,
        period: regular.unit?.per?.key,
        availability: availabilityOf(line),
      },
    ];
  });
  if (!rows.some(({ price }) => price)) throw new InputError("no product that is on sale has a price.", place);
  const rounded = rows.filter(({ gtin = "" }) => /e\+/i.test(gtin)).length;
  const notes = [
    unreadable > 0 &&
      `${counted(unreadable, "price")} could not be read, such as "${examples[0].text}" in row ${examples[0].row}.`,
    rounded > 0 && `A spreadsheet has rounded ${counted(rounded, "barcode")}, which cannot be used.`,
  ].filter((note) => typeof note === "string");
  const shown = used.filter(([field]) => !/^(?:sale.|option|tracker|type|status|published|handle)/.test(field));
  return { file: source.name, columns: Object.fromEntries(shown), notes, rows };
}
