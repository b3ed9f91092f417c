import { createWriteStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import type { ExportResult, RivalOfResult } from "../../../api/answers/schemas.ts";
import { counted } from "../../../core/wording.ts";
import { exportColumns } from "../../../markets/engine/answers/export.ts";
import type { RankingName } from "../../../markets/engine/schemas/answers.ts";
import type { Job } from "../../../platform/jobs/schema.ts";
import type { Client } from "../../api-client/client.ts";
import { finishJob } from "../jobs.ts";
import { serviceCommand, UsageError } from "../options.ts";
import { refuseToOverwrite } from "../output-file.ts";
import { withService } from "../service.ts";
import { plain, printResult, say, table } from "../terminal.ts";
import { findId, questionOf, type RankingFlags, rankingToShow, withRankingOptions } from "./asking.ts";
import {
  ALIKE,
  approximateLine,
  BRAND,
  estimatesColumn,
  filled,
  HEAD_TO_HEAD,
  idColumn,
  itemTitle,
  lines,
  nameColumn,
  paragraphs,
  reviewsColumns,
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

interface ExportFlags extends RankingFlags {
  out?: string;
  force?: boolean;
}

const isWorkbook = (file = ""): boolean => /\.xlsx$/i.test(file);

async function saveTable(client: Client, job: Job, file: string): Promise<void> {
  // The byte order mark tells Excel that the file is UTF-8. Scripts that read standard output don't want one.
  if (!isWorkbook(file)) return pipeline(joinedCsv(client, job, "\ufeff"), createWriteStream(file));
  const [{ url }] = job.files ?? [];
  await writeFile(file, new Uint8Array(await (await client.transfer(url)).arrayBuffer()));
}

const withFileOptions = (command: Command, saves: string): Command =>
  withRankingOptions(command)
    .option("--out <file>", `${saves} in this .csv or .xlsx file; xlsx keeps long ids whole in a spreadsheet`)
    .option("--force", "replace that file even if it is no earlier export");

async function bodyOf(options: ExportFlags, by: RankingName | undefined) {
  if (options.out && !options.force) await refuseToOverwrite(options.out, exportColumns("overlap").slice(0, 5));
  return { ...questionOf(options), by, ...(isWorkbook(options.out) && { format: "xlsx" as const }) };
}

/** A market file from before `closest` keeps the export that programs expect of it. */
async function rankingToExport(client: Client, market: string): Promise<RankingName | undefined> {
  const { definition } = await client.call("GET /v1/markets/{market}/definition", { market });
  return definition.closest && "closest";
}

const askedText = ({ by, narrowing }: ExportResult | RivalOfResult): string => [`by ${by}`, ...narrowing].join(", ");

function renderRivalOf(answer: RivalOfResult): string {
  type Row = RivalOfResult["items"][number];
  const { items, total } = answer;
  const byNeeds = [shareColumn<Row>("Their customers you can serve", ({ contested }) => contested), HEAD_TO_HEAD];
  const listed = table<Row>(items, [
    { title: "Your rank", cell: ({ rank }) => rank, align: "right" },
    nameColumn("On the list of"),
    ...filled<Row>(items, [BRAND]),
    ...(answer.by === "closest" ? [ALIKE] : byNeeds),
    ...reviewsColumns(items),
    ...idColumn(items),
    ...(answer.by === "closest"
      ? [{ title: "To them, you are", cell: ({ why }: Row) => why }]
      : estimatesColumn(items)),
  ]);
  return paragraphs(
    lines(itemTitle(answer.item), `It is in the top ${answer.k} of ${counted(total, "item")}, ${askedText(answer)}.`),
    total > 0 && listed,
    lines(
      total > items.length && `The first ${items.length} are shown. --out saves them all.`,
      approximateLine(answer),
    ),
  );
}

export function addExportCommands(program: Command): void {
  withFileOptions(serviceCommand(program, "export <market>", "print every item's top-k as CSV"), "save it").action(
    (market: string, options: ExportFlags) => {
      const { out, json } = options;
      if (json && !out) throw new UsageError("An export is CSV. With --out FILE, --json prints a summary of it.");
      return withService(options, async (client) => {
        const body = await bodyOf(options, options.by ?? (await rankingToExport(client, market)));
        const started = await client.call("POST /v1/markets/{market}/exports", { market, body });
        const job = await finishJob<ExportResult>(client, started, RANKING);
        const approximate = approximateLine(job.result);
        if (approximate) say(approximate);
        if (!out) return pipeline(forTerminal(joinedCsv(client, job)), process.stdout, { end: false });
        await saveTable(client, job, out);
        printResult(
          options,
          job.result,
          (result) => `Saved ${counted(result.rows, "row")} in ${out}, ${askedText(result)}.`,
        );
      });
    },
  );

  const rivalOf = serviceCommand(program, "rival-of <market> <item>", "list who counts an item as a rival");
  withFileOptions(rivalOf, "also save the whole list").action((market: string, name: string, options: ExportFlags) =>
    withService(options, async (client) => {
      const { by } = await rankingToShow(client, market, options);
      const body = { item: await findId(client, market, name), ...(await bodyOf(options, by)) };
      const started = await client.call("POST /v1/markets/{market}/rival-of", { market, body });
      const job = await finishJob<RivalOfResult>(client, started, RANKING);
      if (options.out) await saveTable(client, job, options.out);
      printResult(options, job.result, renderRivalOf);
    }),
  );
}
