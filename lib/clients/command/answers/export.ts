import { createWriteStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import type { ExportResult, RivalOfResult } from "../../../api/answers/schemas.ts";
import { counted } from "../../../core/wording.ts";
import type { Job } from "../../../platform/jobs/schema.ts";
import type { Client } from "../../api-client/client.ts";
import { finishJob } from "../jobs.ts";
import { serviceCommand, UsageError } from "../options.ts";
import { refuseToOverwrite } from "../output-file.ts";
import { withService } from "../service.ts";
import { plain, printResult, say, table } from "../terminal.ts";
import { findId, questionOf, type RankingFlags, withRankingOptions } from "./asking.ts";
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
  headings?: "names" | "labels";
  portfolio?: boolean;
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
    .addOption(
      new Option("--headings <kind>", "labels are for people, with rounded figures (default: names)").choices([
        "names",
        "labels",
      ]),
    )
    .option("--force", "replace that file even if it is no earlier export");

/** How an export starts, with either kind of heading. */
const FIRST_HEADINGS = [
  ["item_id", "item_name", "rank", "rival_id"],
  ["Id", "Name", "Rank", "Rival's id"],
];

async function bodyOf(options: ExportFlags) {
  const { out, force, headings } = options;
  if (out && !force) await refuseToOverwrite(out, FIRST_HEADINGS);
  return { ...questionOf(options), headings, ...(isWorkbook(out) && { format: "xlsx" as const }) };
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
  withFileOptions(
    serviceCommand(program, "export <market> [item...]", "print the top-k of these items, or of all, as CSV"),
    "save it",
  )
    .option("--portfolio", "only the lists of the market file's portfolio")
    .action((market: string, names: string[], options: ExportFlags) => {
      const { out, json } = options;
      if (json && !out) throw new UsageError("An export is CSV. With --out FILE, --json prints a summary of it.");
      return withService(options, async (client) => {
        const items = await Promise.all(names.map((name) => findId(client, market, name)));
        const body = { ...(await bodyOf(options)), items, own: items, portfolio: options.portfolio };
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
    });

  const rivalOf = serviceCommand(program, "rival-of <market> <item>", "list who counts an item as a rival");
  withFileOptions(rivalOf, "also save the whole list").action((market: string, name: string, options: ExportFlags) =>
    withService(options, async (client) => {
      const body = { item: await findId(client, market, name), ...(await bodyOf(options)) };
      const started = await client.call("POST /v1/markets/{market}/rival-of", { market, body });
      const job = await finishJob<RivalOfResult>(client, started, RANKING);
      if (options.out) await saveTable(client, job, options.out);
      printResult(options, job.result, renderRivalOf);
    }),
  );
}
