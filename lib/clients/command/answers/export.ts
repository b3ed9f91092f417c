import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import type { ExportResult, RivalOfResult } from "../../../api/answers/schemas.ts";
import { counted } from "../../../core/wording.ts";
import type { Job } from "../../../platform/jobs/schema.ts";
import type { Client } from "../../api-client/client.ts";
import { finishJob } from "../jobs.ts";
import { serviceCommand, UsageError } from "../options.ts";
import { withService } from "../service.ts";
import { plain, printResult, say, table } from "../terminal.ts";
import { findId, questionOf, type RankingFlags, withRankingOptions } from "./asking.ts";
import {
  approximateLine,
  estimatesColumn,
  idColumn,
  itemTitle,
  lines,
  nameColumn,
  paragraphs,
  REVIEWS,
  shareColumn,
} from "./tables.ts";

const RANKING = "Ranking every item's competitors";

/** A job's files as one text, with one header. */
async function* joinedCsv(client: Client, { files = [] }: Job, start = ""): AsyncGenerator<string> {
  for (const [at, { url }] of files.entries()) {
    const text = await (await client.transfer(url)).text();
    yield at === 0 ? start + text : text.slice(text.indexOf("\n") + 1);
  }
}

async function* forTerminal(texts: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const text of texts) yield process.stdout.isTTY ? plain(text) : text;
}

// The byte order mark tells Excel that the file is UTF-8. Scripts that read standard output don't want one.
const saveCsv = (client: Client, job: Job, file: string): Promise<void> =>
  pipeline(joinedCsv(client, job, "\ufeff"), createWriteStream(file));

function renderRivalOf(answer: RivalOfResult): string {
  const { items, total } = answer;
  const listed = table<RivalOfResult["items"][number]>(items, [
    { title: "Your rank", cell: ({ rank }) => rank, align: "right" },
    nameColumn("On the list of"),
    shareColumn("Their customers you can serve", ({ contested }) => contested),
    shareColumn("Head to head", ({ headToHead }) => headToHead),
    REVIEWS,
    ...idColumn(items),
    ...estimatesColumn(items),
  ]);
  return paragraphs(
    lines(itemTitle(answer.item), `It is in the top ${answer.k} of ${counted(total, "item")}, by ${answer.by}.`),
    total > 0 && listed,
    lines(
      total > items.length && `The first ${items.length} are shown. --out saves them all.`,
      approximateLine(answer),
    ),
  );
}

export function addExportCommands(program: Command): void {
  withRankingOptions(serviceCommand(program, "export <market>", "print every item's top-k as CSV"))
    .option("--out <file>", "save the CSV in this file, ready for a spreadsheet")
    .action((market: string, options: RankingFlags & { out?: string }) => {
      const { out, json } = options;
      if (json && !out) throw new UsageError("An export is CSV. With --out FILE, --json prints a summary of it.");
      return withService(options, async (client) => {
        const started = await client.call("POST /v1/markets/{market}/exports", { market, body: questionOf(options) });
        const job = await finishJob<ExportResult>(client, started, RANKING);
        const approximate = approximateLine(job.result);
        if (approximate) say(approximate);
        if (!out) return pipeline(forTerminal(joinedCsv(client, job)), process.stdout, { end: false });
        await saveCsv(client, job, out);
        printResult(options, job.result, ({ rows }) => `Saved ${counted(rows, "row")} in ${out}.`);
      });
    });

  withRankingOptions(serviceCommand(program, "rival-of <market> <item>", "list who counts an item as a rival"))
    .option("--out <file>", "also save the whole list in this file, as CSV")
    .action((market: string, name: string, options: RankingFlags & { out?: string }) =>
      withService(options, async (client) => {
        const body = { item: await findId(client, market, name), ...questionOf(options) };
        const started = await client.call("POST /v1/markets/{market}/rival-of", { market, body });
        const job = await finishJob<RivalOfResult>(client, started, RANKING);
        if (options.out) await saveCsv(client, job, options.out);
        printResult(options, job.result, renderRivalOf);
      }),
    );
}
