import { openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { counted, quoted } from "../../../core/wording.ts";
import { noSuchFile } from "../../../markets/market-file/files.ts";
import { CATALOGUE_FIELDS, type Catalogue } from "../../../watches/service/matrix/schemas.ts";
import type { Client } from "../../api-client/client.ts";
import { type CatalogueOptions, sendCatalogue } from "../../api-client/matrix.ts";
import { finishJob } from "../jobs.ts";
import { encodingOption, UsageError } from "../options.ts";
import { say } from "../terminal.ts";

export interface CatalogueFlags extends Pick<CatalogueOptions, "currency" | "encoding"> {
  catalogue?: string;
  column?: Record<string, string>;
}

function column(text: string, earlier = {}): Record<string, string> {
  const [, field = "", heading] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (CATALOGUE_FIELDS.includes(field)) return { ...earlier, [field]: heading };
  throw new InvalidArgumentError(`Give FIELD=HEADING. The fields are ${CATALOGUE_FIELDS.join(", ")}.`);
}

export const withCatalogueFlags = (command: Command): Command =>
  command
    .option("--catalogue <file>", "our products and prices from a table, beside --mine or in its place")
    .option("--currency <code>", "that of the catalogue's prices, where it states none")
    .option("--column <field=heading>", "which column of the catalogue holds a field (repeatable)", column)
    .addOption(encodingOption());

export async function uploadCatalogue(client: Client, watch: string, flags: CatalogueFlags): Promise<void> {
  const { catalogue: path, currency, encoding, column: columns } = flags;
  if (!path) {
    if (currency ?? encoding ?? columns)
      throw new UsageError("--currency, --column and --encoding go with --catalogue.");
    return;
  }
  if (!(await stat(path).catch(() => undefined))?.isFile()) throw noSuchFile(path, resolve(path));
  const job = await sendCatalogue(client, watch, await openAsBlob(path), {
    file: basename(path),
    currency,
    encoding,
    columns,
  });
  const { result } = await finishJob<Catalogue>(client, job, "Reading the catalogue");
  const read = Object.entries(result.columns).map(([field, heading]) => `${field} from ${quoted(heading)}`);
  say([`${result.file} has ${counted(result.products, "product")}: ${read.join(", ")}.`, ...result.notes].join("\n"));
}
