import type { Command } from "commander";
import { counted } from "../../../core/wording.ts";
import { readReport, runWatch } from "../../api-client/watch-runs.ts";
import { type ServiceOptions, serviceCommand, wholeNumber } from "../options.ts";
import { withService } from "../service.ts";
import { printResult, withProgress } from "../terminal.ts";
import { savePictures } from "./pictures.ts";
import { renderReport } from "./render-report.ts";
import { renderPrices, renderRuns } from "./render-watch.ts";

export interface ReportOptions extends ServiceOptions {
  all?: boolean;
}

export const withAllFlag = (command: Command): Command => command.option("--all", "show long lists and texts whole");

export function addRunCommands(watch: Command): void {
  withAllFlag(serviceCommand(watch, "run <name>", "crawl now, wait, and print the report")).action(
    (name: string, options: ReportOptions) =>
      withService(options, async (client) => {
        const report = await withProgress((bar) =>
          runWatch(client, name, ({ activity, progress }) => activity && bar.show(activity, progress)),
        );
        printResult(options, report, () => renderReport(report, options.all));
      }),
  );

  withAllFlag(serviceCommand(watch, "report <name>", "print the report of a run"))
    .argument("[run]", "the run's number; without it, the latest", wholeNumber(1, 999_999_999))
    .action((name: string, run: number | undefined, options: ReportOptions) =>
      withService(options, async (client) => {
        const report = await readReport(client, name, run);
        printResult(options, report, () => renderReport(report, options.all));
      }),
    );

  serviceCommand(watch, "pictures <name>", "save the pictures of the rendered pages that changed in a run")
    .argument("[run]", "the run's number; without it, the latest", wholeNumber(1, 999_999_999))
    .option("--out <folder>", "where to save them", ".")
    .action((name: string, run: number | undefined, options: ServiceOptions & { out: string }) =>
      withService(options, async (client) => {
        const pictures = await savePictures(client, name, await readReport(client, name, run), options.out);
        const lines = pictures.flatMap(({ url, before, after }) => [url, `  ${before}`, `  ${after}`]);
        printResult(options, { pictures }, () => lines.join("\n") || "No rendered page changed in that run.");
      }),
    );

  serviceCommand(watch, "history <name>", "list a watch's runs").action((name: string, options: ServiceOptions) =>
    withService(options, async (client) => {
      printResult(
        options,
        { runs: (await client.pages("GET /v1/watches/{watch}/runs", { watch: name })).flatMap((page) => page.runs) },
        renderRuns,
      );
    }),
  );

  serviceCommand(watch, "prices <name> [text]", "show rivals' prices over time, or those with this text").action(
    (name: string, q: string | undefined, options: ServiceOptions) =>
      withService(options, async (client) => {
        const prices = (await client.pages("GET /v1/watches/{watch}/prices", { watch: name, query: { q } })).flatMap(
          (page) => page.prices,
        );
        const unread = await client.call("GET /v1/watches/{watch}/amounts", { watch: name, query: { limit: 1 } });
        const hint = `\nNot read: the price on ${counted(unread.total, "page")}. See: compset watch pick ${name}`;
        printResult(options, { prices }, (found) => renderPrices(found) + (unread.total > 0 ? hint : ""));
      }),
  );
}
