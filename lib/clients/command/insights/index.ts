import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Brief } from "../../../markets/insights/brief/schema.ts";
import type { Per } from "../../../markets/insights/periods.ts";
import { perSchema, type Sentence, sentenceSchema } from "../../../markets/insights/schemas.ts";
import { finishJob } from "../jobs.ts";
import { repeatable, serviceCommand, wholeNumber } from "../options.ts";
import { withService } from "../service.ts";
import { printResult, say } from "../terminal.ts";
import {
  comparisonOf,
  type InsightFlags,
  reviewsOf,
  subjectCommand,
  subjectOf,
  withReviewOptions,
  withRivalOptions,
} from "./asking.ts";
import { renderBrief, renderGroups, renderOpinions, renderSentences, renderTrend } from "./render.ts";
import { addThemeCommands } from "./themes.ts";

interface SentenceFlags extends InsightFlags {
  feature?: string;
  polarity?: Sentence["polarity"];
  theme?: string;
  like?: string;
  search?: string;
  phrase?: string;
  limit: number;
}

const limitOption = (what: string) =>
  new Option("--limit <number>", `how many ${what}`).argParser(wholeNumber(1, 1000)).default(30);

const endingOf = (file: string): string =>
  extname(file)
    .toLowerCase()
    .replace(/^\.htm$/, ".html");

function briefFile(file: string, earlier?: string[]): string[] {
  if ([".html", ".xlsx"].includes(endingOf(file))) return repeatable(file, earlier);
  throw new InvalidArgumentError("Give a name that ends in .html or .xlsx. For a PDF, print the page from a browser.");
}

function addTrend(program: Command): void {
  withRivalOptions(
    withReviewOptions(
      subjectCommand(program, "trend", "show stars, marks and opinions over time, and when they shifted"),
    ),
  )
    .addOption(
      new Option("--per <period>", "the length of a period (default: what suits the reviews)").choices(
        perSchema.options,
      ),
    )
    .action((market: string, names: string[], flags: InsightFlags & { per?: Per }) =>
      withService(flags, async (client) => {
        const query = {
          ...(await comparisonOf(client, market, names, flags)),
          per: flags.per,
          with: ["rival-shifts" as const],
        };
        printResult(flags, await client.call("GET /v1/markets/{market}/trend", { market, query }), renderTrend);
      }),
    );
}

function addOpinions(program: Command): void {
  withRivalOptions(withReviewOptions(subjectCommand(program, "opinions", "compare praise and complaints with rivals'")))
    .option("--split <attribute>", "also give the figures for each value of this attribute")
    .action((market: string, names: string[], flags: InsightFlags & { split?: string }) =>
      withService(flags, async (client) => {
        const query = { ...(await comparisonOf(client, market, names, flags)), split: flags.split };
        printResult(flags, await client.call("GET /v1/markets/{market}/opinions", { market, query }), renderOpinions);
      }),
    );
}

function addSentences(program: Command): void {
  withReviewOptions(subjectCommand(program, "sentences", "list or search review sentences"))
    .option("--feature <name>", "only those about this opinion feature")
    .addOption(new Option("--polarity <side>", "only this side").choices(sentenceSchema.shape.polarity.options))
    .option("--theme <theme>", "only those of this theme, by its id or its name")
    .addOption(
      new Option(
        "--like <words>",
        "those that say much the same in any wording or language, the nearest first",
      ).conflicts("theme"),
    )
    .option("--search <words>", "only those with these words, or parts of words, under any topic or none")
    .option("--phrase <words>", "only those with this very phrase")
    .addOption(limitOption("sentences"))
    .action((market: string, names: string[], flags: SentenceFlags) =>
      withService(flags, async (client) => {
        const { feature, polarity, search: q, phrase, theme, like, limit } = flags;
        const filter = { feature, polarity, q, phrase, limit };
        const query = { ...(await subjectOf(client, market, names, flags)), ...reviewsOf(flags), ...filter };
        const found =
          like === undefined
            ? client.call("GET /v1/markets/{market}/sentences", { market, query: { ...query, theme } })
            : client.call("GET /v1/markets/{market}/similar-sentences", { market, query: { ...query, like } });
        printResult(flags, await found, renderSentences);
      }),
    );
}

function addGroups(program: Command): void {
  withReviewOptions(serviceCommand(program, "groups <market>", "roll reviews up by brand or owner"))
    .option("--by <column>", "a column of the scope, or a categorical feature (default: the brand or owner)")
    .addOption(limitOption("groups"))
    .action((market: string, flags: InsightFlags & { by?: string; limit: number }) =>
      withService(flags, async (client) => {
        const query = { by: flags.by, limit: flags.limit, ...reviewsOf(flags) };
        printResult(flags, await client.call("GET /v1/markets/{market}/groups", { market, query }), renderGroups);
      }),
    );
}

function addBrief(program: Command): void {
  withRivalOptions(withReviewOptions(subjectCommand(program, "brief", "say where you stand and what to do next")))
    .option("--out <file>", "save the whole brief as .html, or its tables as .xlsx (repeatable)", briefFile)
    .action((market: string, names: string[], flags: InsightFlags & { out?: string[] }) =>
      withService(flags, async (client) => {
        const query = await comparisonOf(client, market, names, flags);
        if (!flags.out)
          return printResult(
            flags,
            await client.call("GET /v1/markets/{market}/brief", { market, query }),
            renderBrief,
          );
        const started = await client.call("POST /v1/markets/{market}/briefs", { market, body: query });
        const { result, files = [] } = await finishJob<Brief>(client, started, "Writing the brief");
        for (const out of flags.out) {
          const [{ url }] = files.filter(({ name }) => endingOf(name) === endingOf(out));
          await writeFile(out, Buffer.from(await (await client.transfer(url)).arrayBuffer()));
          say(`Saved ${out}.`);
        }
        printResult(flags, result, renderBrief);
      }),
    );
}

export function addInsightCommands(program: Command): void {
  for (const add of [addBrief, addTrend, addOpinions, addSentences, addGroups, addThemeCommands]) add(program);
}
