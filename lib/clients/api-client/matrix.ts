import { csvLine } from "../../core/csv-writer.ts";
import { workbookPieces } from "../../core/xlsx-writer.ts";
import type { Job } from "../../platform/jobs/schema.ts";
import type { Matrix } from "../../watches/service/matrix/schemas.ts";
import { matrixSheets } from "../../watches/service/matrix/table.ts";
import type { Client } from "./client.ts";
import type { BodyOf, QueryOf } from "./operations.ts";

export type MatrixView = QueryOf<"GET /v1/watches/{watch}/matrix">;
export type CatalogueOptions = Omit<BodyOf<"POST /v1/watches/{watch}/catalogue">, "draft">;

const WHOLE_PAGES = { limit: 1000 };

/** Every row that the view's filters let through. */
export async function readMatrix(client: Client, watch: string, view: MatrixView): Promise<Matrix> {
  const pages = await client.pages("GET /v1/watches/{watch}/matrix", { watch, query: { ...view, ...WHOLE_PAGES } });
  return { ...pages[0], rows: pages.flatMap(({ rows }) => rows), next: undefined };
}

export async function readOnlyTheirs(client: Client, watch: string, { q, rival }: MatrixView) {
  const query = { q, rival, ...WHOLE_PAGES };
  return (await client.pages("GET /v1/watches/{watch}/only-theirs", { watch, query })).flatMap((page) => page.products);
}

export async function matrixFile(client: Client, watch: string, view: MatrixView, format: "csv" | "xlsx") {
  const missing = format === "xlsx" ? await readOnlyTheirs(client, watch, view) : [];
  const sheets = matrixSheets(await readMatrix(client, watch, view), missing);
  if (format === "xlsx") return new Blob([...workbookPieces(sheets)] as Uint8Array<ArrayBuffer>[]);
  // The byte order mark tells Excel that the file is UTF-8.
  return new Blob(["\ufeff", ...[sheets[0].columns, ...sheets[0].rows].map(csvLine)]);
}

/** Sends a table of our products, and gives the job that reads it. */
export async function sendCatalogue(
  client: Client,
  watch: string,
  body: Blob,
  options: CatalogueOptions,
): Promise<Job> {
  const { id, files } = await client.call("POST /v1/drafts", {
    body: { files: [{ name: options.file, size: body.size }] },
  });
  await (
    await client.transfer(files[0].url, (url) => fetch(url, { method: "PUT", body, redirect: "error" }))
  ).arrayBuffer();
  return client.call("POST /v1/watches/{watch}/catalogue", { watch, body: { ...options, draft: id } });
}
