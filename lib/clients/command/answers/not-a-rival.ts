import type { Command } from "commander";
import type { NotRivalsReply } from "../../../api/answers/schemas.ts";
import { NotFoundError } from "../../../core/errors.ts";
import type { Client } from "../../api-client/client.ts";
import { type ServiceOptions, serviceCommand } from "../options.ts";
import { withService } from "../service.ts";
import { printResult, table } from "../terminal.ts";
import { findId } from "./asking.ts";
import { NAME_WIDTH } from "./tables.ts";

interface Flags extends ServiceOptions {
  of?: string;
}

const GONE = "(no longer in the market)";

function renderNotRivals({ notRivals }: NotRivalsReply): string {
  if (notRivals.length === 0) return 'Nothing is saved as "not a rival".';
  return table(notRivals, [
    { title: "Not a rival", cell: ({ rival }) => rival.name ?? GONE, width: NAME_WIDTH },
    { title: "Id", cell: ({ rival }) => rival.id },
    { title: "Of", cell: ({ item }) => (item ? (item.name ?? GONE) : "any item"), width: NAME_WIDTH },
    { title: "Id", cell: ({ item }) => item?.id },
  ]);
}

const readSaved = (client: Client, market: string, item?: string): Promise<NotRivalsReply> =>
  client.call("GET /v1/markets/{market}/not-rivals", { market, query: { item } });

async function change(method: "PUT" | "DELETE", market: string, names: string[], options: Flags): Promise<void> {
  await withService(options, async (client) => {
    const saved = method === "DELETE" ? (await readSaved(client, market)).notRivals : [];
    // An item that has left the market can be found no more, but its entry must still be removable.
    const idOf = async (name: string) =>
      saved.some(({ item, rival }) => item?.id === name || rival.id === name) ? name : findId(client, market, name);
    const item = options.of === undefined ? undefined : await idOf(options.of);
    const rivals: string[] = [];
    for (const name of names) rivals.push(await idOf(name));
    const unsaved = rivals.find((id) => !saved.some((entry) => entry.rival.id === id && entry.item?.id === item));
    if (method === "DELETE" && unsaved !== undefined) {
      const whose = item === undefined ? "of every item. If it was saved for one, name that with --of" : `of ${item}`;
      throw new NotFoundError(`${unsaved} is not saved as "not a rival" ${whose}.`);
    }
    for (const rival of rivals)
      await client.call(`${method} /v1/markets/{market}/not-rivals`, { market, query: { item, rival } });
    printResult(options, await readSaved(client, market, item), renderNotRivals);
  });
}

export function addNotARivalCommand(program: Command): void {
  const parent = program.command("not-a-rival").description("keep items off your lists for good");
  const subcommand = (usage: string, description: string) =>
    serviceCommand(parent, usage, description).option("--of <item>", "for this item's lists only (default: all lists)");

  subcommand("add <market> <rivals...>", "leave these items out from now on").action(
    (market: string, names: string[], options: Flags) => change("PUT", market, names, options),
  );
  subcommand("remove <market> <rivals...>", "let these items be rivals again").action(
    (market: string, names: string[], options: Flags) => change("DELETE", market, names, options),
  );
  subcommand("list <market>", "list what is saved").action((market: string, options: Flags) =>
    withService(options, async (client) => {
      const item = options.of === undefined ? undefined : await findId(client, market, options.of);
      printResult(options, await readSaved(client, market, item), renderNotRivals);
    }),
  );
}
