import { writeFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import { counted, quoted, signedPercent, whole } from "../../../core/wording.ts";
import {
  type Matrix,
  type MatrixCell,
  type MatrixRow,
  type Product,
  type QueuedPair,
  ROW_FILTERS,
  ROW_ORDERS,
  type TheirProduct,
} from "../../../watches/service/matrix/schemas.ts";
import { cellNote, isSoldOut, MATRIX_COLUMNS, stockOf } from "../../../watches/service/matrix/table.ts";
import { dayOf } from "../../../watches/service/reports/phrases.ts";
import { priceText } from "../../../watches/service/reports/wording.ts";
import { type MatrixView, matrixFile, readMatrix, readOnlyTheirs } from "../../api-client/matrix.ts";
import { type ServiceOptions, serviceCommand, UsageError } from "../options.ts";
import { refuseToOverwrite } from "../output-file.ts";
import { withService } from "../service.ts";
import { printResult, table } from "../terminal.ts";
import { webAddress } from "./settings-options.ts";

interface MatrixFlags extends ServiceOptions, Pick<MatrixView, "rival" | "sort" | "reverse"> {
  only?: MatrixView["only"] | "theirs";
  out?: string;
  force?: boolean;
  all?: boolean;
}

const SHOWN_ROWS = 50;

const priceOf = (product: Product): string => (product.price === undefined ? "" : priceText(product.price, product));

function cellText(cell: MatrixCell | null): string {
  if (!cell) return "";
  if (cell.perUnit?.theirs) return `${priceText(cell.perUnit.theirs, cell)} per unit (${cellNote(cell)})`;
  const aside =
    cell.state === "unseen" ? `as of ${dayOf(cell.seenAt)}` : isSoldOut(cell) ? stockOf(cell) : cellNote(cell);
  return aside ? `${priceOf(cell)} (${aside})` : priceOf(cell);
}

function renderMatrix({ rivals, rows, total, products, dearer, notes }: Matrix, watch: string): string {
  if (products === 0)
    return "None of our products is known. Give --catalogue FILE, or give --mine URL and run the watch.";
  if (rivals.length === 0) return `No rival has been read yet. Run: compset watch run ${watch}`;
  const doubtful = rivals.reduce((sum, rival) => sum + rival.doubtful, 0);
  const lastLines = [
    ...(rows.length < total ? [`${whole(rows.length)} of ${counted(total, "row")} are shown (--all shows them).`] : []),
    ...(doubtful > 0 ? [`${counted(doubtful, "doubtful pair")} not counted. See: compset watch match ${watch}`] : []),
    ...notes,
  ];
  return [
    `A rival undercuts us on ${whole(dearer)} of ${counted(products, "product")}.`,
    table(rivals, [
      { title: "Rival", cell: ({ name }) => name, width: 30 },
      {
        title: "Index (ours is 100)",
        cell: ({ index }) => index && `${index.index} on ${counted(index.products, "product")}`,
      },
      { title: "Matched", cell: ({ matched }) => matched, align: "right" },
      { title: "Cheaper", cell: ({ cheaper }) => cheaper, align: "right" },
      { title: "Only theirs", cell: ({ onlyTheirs }) => onlyTheirs, align: "right" },
    ]),
    table<MatrixRow>(rows, [
      { title: "Product", cell: ({ name }) => name, width: 44 },
      { title: "Ours", cell: priceOf, align: "right" },
      { title: "Gap", cell: ({ gap }) => (gap === 0 ? "level" : gap && signedPercent(gap)), align: "right" },
      ...rivals.map(({ name }, at) => ({ title: name, cell: ({ cells }: MatrixRow) => cellText(cells[at]) })),
    ]),
    lastLines.join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function renderOnlyTheirs({ products }: { products: TheirProduct[] }): string {
  if (products.length === 0) return "No rival sells anything that we don't.";
  return table<TheirProduct>(products, [
    { title: "Rival", cell: ({ siteName }) => siteName, width: 30 },
    { title: "Product", cell: ({ name }) => name, width: 60 },
    { title: "Price", cell: priceOf, align: "right" },
    { title: "Id", cell: ({ id }) => id },
  ]);
}

function renderQueue({ pairs }: { pairs: QueuedPair[] }): string {
  if (pairs.length === 0) return "No pair is in doubt.";
  const lines = pairs.flatMap(({ ours, theirs, siteName }) => [
    { ...ours, shop: "Ours" },
    { ...theirs, shop: siteName },
  ]);
  return table<Product & { shop: string }>(lines, [
    { title: "Pair", cell: (_, at) => (at % 2 === 0 ? at / 2 + 1 : ""), align: "right" },
    { title: "Id", cell: ({ id }) => id },
    { title: "Shop", cell: ({ shop }) => shop, width: 24 },
    { title: "Product", cell: ({ name }) => name, width: 70 },
    { title: "Price", cell: priceOf, align: "right" },
  ]);
}

export function addMatrixCommands(watch: Command): void {
  serviceCommand(
    watch,
    "matrix <name> [text]",
    "show our products' prices beside every rival's, or those with this text",
  )
    .addOption(
      new Option("--only <which>", "only these products; theirs are those that we lack").choices([
        ...ROW_FILTERS,
        "theirs",
      ]),
    )
    .option("--rival <url>", "only this rival", webAddress)
    .addOption(new Option("--sort <by>", "the order of the rows (default: gap)").choices(ROW_ORDERS))
    .option("--reverse", "turn that order round")
    .option("--all", `show every row, and not the first ${SHOWN_ROWS}`)
    .option("--out <file>", "write every row to a CSV or xlsx file")
    .option("--force", "replace a file that is no earlier export")
    .action(async (name: string, q: string | undefined, flags: MatrixFlags) => {
      const { only, rival, sort, reverse, out } = flags;
      if (out && only === "theirs")
        throw new UsageError("Leave out --only theirs: an xlsx file has a sheet for those.");
      if (out && !flags.force) await refuseToOverwrite(out, [MATRIX_COLUMNS]);
      return withService(flags, async (client) => {
        if (only === "theirs")
          return printResult(flags, { products: await readOnlyTheirs(client, name, { q, rival }) }, renderOnlyTheirs);
        const view = { q, only, rival, sort, reverse };
        if (out) {
          const file = await matrixFile(client, name, view, /\.xlsx$/i.test(out) ? "xlsx" : "csv");
          await writeFile(out, new Uint8Array(await file.arrayBuffer()));
          return printResult(flags, { file: out }, () => `Wrote ${out}.`);
        }
        const matrix = await (flags.json || flags.all
          ? readMatrix(client, name, view)
          : client.call("GET /v1/watches/{watch}/matrix", { watch: name, query: { ...view, limit: SHOWN_ROWS } }));
        printResult(flags, matrix, () => renderMatrix(matrix, name));
      });
    });

  serviceCommand(watch, "match <name>", "confirm or reject that two offers are one product, or list the doubtful pairs")
    .argument("[ours]", "our offer's id, SKU or URL")
    .argument("[theirs]", "the rival's")
    .option("--not", "reject the pair")
    .addOption(new Option("--undo", "take back what was said of the pair").conflicts("not"))
    .action((name: string, ours: string, theirs: string, flags: ServiceOptions & { not?: true; undo?: true }) => {
      if (!theirs && (ours ?? flags.not ?? flags.undo)) throw new UsageError("Give our offer, and then theirs.");
      return withService(flags, async (client) => {
        if (!theirs) {
          const pages = await client.pages("GET /v1/watches/{watch}/matches", { watch: name, query: { limit: 1000 } });
          return printResult(flags, { pairs: pages.flatMap(({ pairs }) => pairs) }, renderQueue);
        }
        const body = { ours, theirs, same: flags.undo ? null : !flags.not };
        const pair = await client.call("PUT /v1/watches/{watch}/matches", { watch: name, body });
        const verdict = flags.undo
          ? "are left to Compset again"
          : flags.not
            ? "are not one product"
            : "are one product";
        const names = [pair.ours, pair.theirs].map((product) => quoted(product.name ?? product.id));
        printResult(flags, pair, () => `Our ${names[0]} and ${names[1]} at ${pair.siteName} ${verdict}.`);
      });
    });
}
