import type { Command } from "commander";
import type { SourceStatus } from "../../api/markets/schemas.ts";
import type { Encoding } from "../../markets/tables/encodings.ts";
import { fetchSource, sourceName, sourceOutcome } from "../api-client/fetch-source.ts";
import { encodingOption, repeatable, type ServiceOptions, serviceCommand, UsageError } from "./options.ts";
import { withService } from "./service.ts";
import { printResult } from "./terminal.ts";

interface AddOptions extends ServiceOptions {
  every?: string;
  header?: string[];
  item?: string;
  encoding?: Encoding;
}

const timeOf = (at: string): string => `${at.slice(0, 16).replace("T", " ")} UTC`;

const renderSource = (source: SourceStatus): string =>
  `${source.id}  ${sourceName(source)}, every ${source.every}\n  ${source.last ? `${timeOf(source.last.at)}: ` : ""}${sourceOutcome(source)}`;

const renderSources = ({ sources }: { sources: SourceStatus[] }): string =>
  sources.map(renderSource).join("\n") || "The market has no sources. Add one with: compset source add MARKET URL";

/** Commander would quote a wrong value back, and this one is a secret. */
function readHeader(written: string): [string, string] {
  const [, name, value] = /^([^:]+):(.*)$/s.exec(written) ?? [];
  if (!name) throw new UsageError('Write --header as "Name: value".');
  return [name.trim(), value.trim()];
}

export function addSourceCommands(program: Command): void {
  const group = program.command("source").description("fetch a market's reviews from an address, on a schedule");

  serviceCommand(
    group,
    "add <market> <url>",
    "add a source: Apify, a Google Sheet, a game on Steam or any hosted export",
  )
    .option("--every <time>", "the time between fetches, such as 6h or 2w (default: 1d)")
    .option("--header <header>", 'send this header, as "Name: value" (repeatable)', repeatable)
    .option("--item <id>", "the item that they all review, if no column says so")
    .addOption(encodingOption())
    .action((market: string, url: string, { every, header = [], item, encoding, ...options }: AddOptions) =>
      withService(options, async (client) => {
        const body = { url, every, item, encoding, headers: Object.fromEntries(header.map(readHeader)) };
        printResult(options, await client.call("POST /v1/markets/{market}/sources", { market, body }), (source) =>
          [
            `Added the source ${source.id}: ${sourceName(source)}. It is fetched every ${source.every} while the service runs.`,
            `To fetch it now: compset source run ${market}`,
          ].join("\n"),
        );
      }),
    );

  serviceCommand(group, "list <market>", "list a market's sources, and how each last went").action(
    (market: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        printResult(options, await client.call("GET /v1/markets/{market}/sources", { market }), renderSources);
      }),
  );

  serviceCommand(group, "remove <market> <source>", "stop fetching from a source; its reviews stay").action(
    (market: string, source: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        await client.call("DELETE /v1/markets/{market}/sources/{source}", { market, source });
        printResult(options, { removed: source }, () => `Removed the source ${source}. Its reviews stay.`);
      }),
  );

  serviceCommand(group, "run <market> [source]", "fetch now from every source, or from one, and wait").action(
    (market: string, named: string | undefined, options: ServiceOptions) =>
      withService(options, async (client) => {
        const list = async () => (await client.call("GET /v1/markets/{market}/sources", { market })).sources;
        const ids = named ? [named] : (await list()).map(({ id }) => id);
        const failures: unknown[] = [];
        for (const id of ids) await fetchSource(client, market, id).catch((error) => failures.push(error));
        const sources = (await list()).filter(({ id }) => ids.includes(id));
        if (sources.length > 0 || !named) printResult(options, { sources }, renderSources);
        if (failures.length > 0) throw failures[0];
      }),
  );
}
