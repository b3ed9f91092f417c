import { writeFile } from "node:fs/promises";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { ConflictError, InputError } from "../../core/errors.ts";
import { UsageError } from "./options.ts";
import { printResult, say } from "./terminal.ts";

interface InitOptions {
  market?: string;
  output?: string;
  force?: boolean;
  json?: boolean;
}

async function save(yaml: string, output: string, force: boolean): Promise<void> {
  try {
    await writeFile(output, yaml, { flag: force ? "w" : "wx" });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "EEXIST") throw new ConflictError(`${output} already exists. Add --force to replace it.`);
    const reason = code === "ENOENT" ? "its folder does not exist" : `it cannot be written (${code})`;
    throw new InputError(reason, { file: output }, { cause });
  }
}

async function init(items: string, reviews: string | undefined, options: InitOptions): Promise<void> {
  const { draftMarket, marketNameFor } = await import("../../markets/draft/index.ts");
  const { marketNameSchema } = await import("../../markets/market-file/definition.ts");
  const { fileSource } = await import("../../markets/tables/index.ts");
  const { output, market = marketNameFor(resolve(items)) } = options;
  const misnamed = marketNameSchema.safeParse(market).error;
  if (misnamed) throw new UsageError(`--market: ${misnamed.issues[0].message}`);
  if (output && [items, reviews].some((path) => path && resolve(path) === resolve(output))) {
    throw new UsageError("--output names one of the tables. Choose another file, such as market.yaml.");
  }

  // A market file's paths start from its own folder.
  const folder = dirname(output ?? ".");
  const source = (path: string) =>
    fileSource(path, (isAbsolute(path) ? path : relative(folder, path)).replaceAll(sep, "/"));
  const draft = await draftMarket({ items: source(items), reviews: reviews ? source(reviews) : undefined, market });

  if (output) await save(draft.yaml, output, options.force === true);
  if (!output || options.json) printResult(options, draft, ({ yaml }) => yaml.trimEnd());
  for (const note of draft.notes) say(note);
  if (draft.exampleSegments) say(`\n${draft.exampleSegments}`);
  if (output) say(`Wrote ${output}. Check its guesses, then run: compset upload ${output}`);
}

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("draft a market file from a table of items and a table of their reviews")
    .argument("<items>", "CSV, TSV, JSON, JSON Lines or xlsx, gzipped or not")
    .argument("[reviews]", "the same; without reviews you supply a segments file")
    .option("--market <name>", "the market's name (default: from the items file or its folder)")
    .option("-o, --output <file>", "write the market file here, with paths that work from its folder")
    .option("--force", "replace the output file if it exists")
    .option("--json", "print the draft, its guesses and the columns' profiles as JSON")
    .action(init);
}
