import type { Cell, Sheet } from "../../../core/xlsx-writer.ts";
import { availabilityInWords } from "../reports/wording.ts";
import type { Matrix, MatrixCell, Product, TheirProduct } from "./schemas.ts";

// The web app uses these too, so nothing here may need a schema.

export const MATRIX_COLUMNS = ["Id", "SKU", "Product", "Our price", "Currency"];

const SOLD_OUT = new Set(["OutOfStock", "SoldOut", "Discontinued"]);

export const isSoldOut = ({ availability = "" }: Pick<Product, "availability">): boolean => SOLD_OUT.has(availability);

/** Why a cell has no gap. Being sold out is told by its stock. */
export function cellNote({ notCompared, perUnit, currency, period }: MatrixCell): string {
  const pack = perUnit && `pack of ${perUnit.theirPack}, where ours has ${perUnit.ourPack}`;
  const reasons = {
    noPrice: "no price to compare",
    currency: `in ${currency ?? "an unknown currency"}`,
    period: period ? `per ${period}` : "for another period",
    unseen: "not seen in the last run",
    soldOut: "",
    pack: "",
  };
  return [notCompared && reasons[notCompared], pack].filter(Boolean).join("; ");
}

export const stockOf = ({ availability = "" }: Pick<Product, "availability">): string =>
  availabilityInWords(availability);

/** The matrix, each rival's index over time, and what only they sell. A CSV file holds the first alone. */
export function matrixSheets({ rivals, rows }: Pick<Matrix, "rivals" | "rows">, missing: TheirProduct[] = []): Sheet[] {
  const parts = ["price", "stock", "seen", "note"];
  function cellsOf(cell: MatrixCell | null): Cell[] {
    if (!cell) return parts.map(() => undefined);
    const each = cell.perUnit?.theirs
      ? `; ${cell.perUnit.theirs} per unit, ours ${cell.perUnit.ours ?? "unknown"}`
      : "";
    return [cell.price, stockOf(cell), cell.seenAt.slice(0, 10), cellNote(cell) + each];
  }
  return [
    {
      name: "Matrix",
      columns: [
        ...MATRIX_COLUMNS,
        ...["Period", "Our stock", "Cheapest rival", "Cheapest price", "Gap to cheapest"],
        ...rivals.flatMap(({ name }) => parts.map((part) => `${name} ${part}`)),
      ],
      rows: rows.map(({ id, sku, name, price, currency, period, cheapest, gap, cells, availability }) => [
        ...[id, sku, name, price, currency, period, stockOf({ availability }), cheapest?.name, cheapest?.price],
        gap === undefined ? undefined : { share: gap },
        ...cells.flatMap(cellsOf),
      ]),
    },
    {
      name: "Price index",
      columns: ["Rival", "Date", "Index (ours is 100)", "Products"],
      rows: rivals.flatMap(({ name, history }) =>
        history.map(({ at, index, products }) => [name, at, index, products]),
      ),
    },
    {
      name: "Only theirs",
      columns: ["Rival", "Product", "SKU", "Price", "Currency", "Stock", "URL"],
      rows: missing.map((one) => [one.siteName, one.name, one.sku, one.price, one.currency, stockOf(one), one.url]),
    },
  ];
}
