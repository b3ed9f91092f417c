import { writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { ConflictError, InputError } from "../../core/errors.ts";
import type { Question } from "../../markets/draft/schema.ts";
import type { Encoding } from "../../markets/tables/encodings.ts";
import { encodingOption, setOption, UsageError } from "./options.ts";
import { printResult, say } from "./terminal.ts";

interface InitOptions {
  market?: string;
  encoding?: Encoding;
  set?: Record<string, string>;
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

/** Asks on the terminal until the answer is a choice's number. An empty answer takes the likeliest. */
async function ask({ file, text, choices }: Question): Promise<string> {
  say(`${file}: ${text}`);
  for (const [at, { label, examples }] of choices.entries()) {
    say(`  ${at + 1}. ${[label, examples.join(", ")].filter(Boolean).join(": ")}`);
  }
  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt: `Choose 1 to ${choices.length} [1]: `,
  });
  try {
    terminal.prompt();
    for await (const answer of terminal) {
      const choice = choices[Number(answer.trim() || 1) - 1];
      if (choice) return choice.value;
      terminal.prompt();
    }
  } finally {
    terminal.close();
  }
  throw new InputError("The question was not answered, so nothing is written.");
}

async function init(paths: string[], options: InitOptions): Promise<void> {
  const { draftMarketFromFiles } = await import("../../markets/draft/local.ts");
  const { unanswered } = await import("../../markets/draft/roles/questions.ts");
  const { marketNameSchema } = await import("../../markets/market-file/definition.ts");
  const { tableFiles } = await import("../../markets/market-file/local-files.ts");
  const { output, market, encoding } = options;
  const misnamed = marketNameSchema.optional().safeParse(market).error;
  if (misnamed) throw new UsageError(`--market: ${misnamed.issues[0].message}`);
  const files = await tableFiles(paths);
  if (output && files.some((path) => resolve(path) === resolve(output))) {
    throw new UsageError("--output names one of the tables. Choose another file, such as market.yaml.");
  }

  const set = { ...options.set };
  const redraft = () => draftMarketFromFiles(files, { market, encoding, set, folder: dirname(output ?? ".") });
  let draft = await redraft();
  while (draft.questions.length > 0) {
    if (!process.stdin.isTTY || !process.stderr.isTTY) throw unanswered(draft.questions);
    for (const question of draft.questions) set[question.key] = await ask(question);
    draft = await redraft();
  }
  if (output) await save(draft.yaml, output, options.force === true);
  if (!output || options.json) printResult(options, draft, ({ yaml }) => yaml.trimEnd());
  for (const note of draft.notes) say(note);
  if (output) say(`Wrote ${output}. Check its guesses, then run: compset upload ${output}`);
}

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("draft a market file from reviews, a catalogue or both, in any number of files")
    .argument("<files...>", "files or folders, in any order: CSV, JSON, JSON Lines, xlsx or Parquet, zipped or not")
    .option("--market <name>", "the market's name (default: from the files or their folder)")
    .addOption(encodingOption())
    .addOption(setOption("settle a key of the market file, as in reviews.item=hotel (repeatable)"))
    .option("-o, --output <file>", "write the market file here, with paths that work from its folder")
    .option("--force", "replace the output file if it exists")
    .option("--json", "print the draft, its guesses and the columns' profiles as JSON")
    .action(init);
}
