import type { Command } from "commander";
import { withScheme } from "../../../core/urls.ts";
import type { Job } from "../../../platform/jobs/schema.ts";
import type { Known, PageComparisons, SiteComparison } from "../../../watches/service/schemas.ts";
import type { Client } from "../../api-client/client.ts";
import { finishJob } from "../jobs.ts";
import { repeatable, type ServiceOptions, serviceCommand, wholeNumber } from "../options.ts";
import { withService } from "../service.ts";
import { printResult } from "../terminal.ts";
import { renderComparison, renderPairs } from "./render-report.ts";
import { type ReportOptions, withAllFlag } from "./runs.ts";
import { type CrawlFlags, crawlSettings, webAddress, withCrawlFlags } from "./settings-options.ts";

interface KnownFlags extends ServiceOptions {
  term?: string[];
  concept?: string[];
  page?: string[];
  link?: string[];
  remove?: boolean;
}

async function resultOf<Result>(client: Client, job: Job, label: string): Promise<Result> {
  return (await finishJob<Result>(client, job, label)).result;
}

function renderKnown(known: Known): string {
  const lines = Object.entries(known).flatMap(([kind, marks]) => marks.map((mark) => `${kind.padEnd(10)}${mark}`));
  return lines.join("\n") || "Nothing is marked as known.";
}

/** Our own pages may be given by their paths, as reports print them. */
async function ourPage(client: Client, name: string, page: string): Promise<string> {
  if (!page.startsWith("/")) return withScheme(page);
  const { site, pages } = await client.call("GET /v1/watches/{watch}/pages", { watch: name, query: { limit: 1 } });
  return new URL(page, pages[0]?.url ?? site).href;
}

export function addComparisonCommands(program: Command, watch: Command): void {
  withAllFlag(
    serviceCommand(watch, "compare <name> <ours>", "compare a page of ours with rivals' closest pages, or with one"),
  )
    .argument("[theirs]", "a rival's page", webAddress)
    .option("--limit <n>", "how many of their closest pages (default: 5)", wholeNumber(1, 50))
    .action((name: string, page: string, theirs: string | undefined, options: ReportOptions & { limit?: number }) =>
      withService(options, async (client) => {
        const body = { ours: await ourPage(client, name, page), theirs, limit: options.limit };
        const job = await client.call("POST /v1/watches/{watch}/comparisons", { watch: name, body });
        const result = await resultOf<PageComparisons>(client, job, "Comparing");
        printResult(options, result, ({ comparisons }) => renderPairs(comparisons, options.all));
      }),
    );

  serviceCommand(watch, "known <name>", "mark things as known, so that they are not reported again, or list the marks")
    .option("--term <word>", "a term (repeatable)", repeatable)
    .option("--concept <words>", 'a concept, as in "glacier walk" (repeatable)', repeatable)
    .option("--page <url>", "a rival's page (repeatable)", repeatable)
    .option("--link <site>", "a linked site or address (repeatable)", repeatable)
    .option("--remove", "take these marks off")
    .action((name: string, flags: KnownFlags) =>
      withService(flags, async (client) => {
        const marks = { terms: flags.term, concepts: flags.concept, pages: flags.page, links: flags.link };
        const known = Object.values(marks).some(Boolean)
          ? await client.call("PATCH /v1/watches/{watch}/known", {
              watch: name,
              body: { [flags.remove ? "remove" : "add"]: marks },
            })
          : await client.call("GET /v1/watches/{watch}/known", { watch: name });
        printResult(flags, known, renderKnown);
      }),
    );

  withAllFlag(
    withCrawlFlags(
      serviceCommand(program, "compare", "crawl two sites once, and show what theirs says and ours doesn't"),
    ),
  )
    .argument("<ours>", "our site", webAddress)
    .argument("<theirs>", "their site", webAddress)
    .option("--pages", "compare just these two pages")
    .action((ours: string, theirs: string, flags: CrawlFlags & ReportOptions & { pages?: boolean }) =>
      withService(flags, async (client) => {
        const body = { ours, theirs, pagesOnly: flags.pages, ...crawlSettings(flags) };
        const job = await client.call("POST /v1/comparisons", { body });
        const result = await resultOf<SiteComparison>(client, job, "Crawling and comparing");
        printResult(flags, result, () => renderComparison(result, flags.all));
      }),
    );
}
