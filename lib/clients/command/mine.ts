import { type Command, Option } from "commander";
import { DOMAINS, type Domain } from "../../markets/market-file/definition.ts";
import type { ReviewSpec } from "../../markets/reviews/index.ts";
import { UsageError } from "./options.ts";

interface MineOptions {
  domain?: Domain;
  market?: string;
  explain?: boolean;
  bestRating: string;
}

async function specFor({ domain, market }: MineOptions): Promise<ReviewSpec> {
  const { domainSpec, resolveSpec } = await import("../../markets/reviews/index.ts");
  if (domain) return domainSpec(domain);
  if (!market) throw new UsageError("say which features to look for, with --domain NAME or --market MARKET_FILE");
  const [{ buffer }, { parseMarketFile }, { fileSource }] = await Promise.all([
    import("node:stream/consumers"),
    import("../../markets/market-file/index.ts"),
    import("../../markets/tables/sources.ts"),
  ]);
  return resolveSpec(parseMarketFile(await buffer(fileSource(market).open()), market));
}

export function addMineCommand(program: Command): void {
  program
    .command("mine <file>")
    .description("print the opinions in each review of a JSON Lines file (- reads standard input)")
    .addOption(new Option("--domain <name>", "look for a built-in vocabulary's features").choices(DOMAINS))
    .addOption(new Option("--market <market-file>", "look for a market's features").conflicts("domain"))
    .option(
      "--explain",
      "add the language, the needs mentioned, each opinion's confidence, and the sentences that a user would be shown",
    )
    .addOption(
      new Option("--best-rating <number>", "the top of the scale of `rating`")
        .choices(["5", "7", "10", "100"])
        .default("5"),
    )
    .addOption(new Option("--json", "the output is JSON either way").hideHelp())
    .addHelpText(
      "after",
      "\nEach line is an object with `text`, or `liked` and `disliked`, and perhaps `title` and `rating`.",
    )
    .action(async (file: string, options: MineOptions) => {
      const spec = await specFor(options);
      const { mineFile } = await import("./mine-file.ts");
      await mineFile(spec, file, { explain: options.explain, bestRating: Number(options.bestRating) });
    });
}
