import type { Command, Option } from "commander";
import { createProgram } from "../../lib/clients/command/program.ts";
import { capital } from "../../lib/core/wording.ts";
import { GENERATED, page, table } from "./markdown.ts";

const INTRODUCTION = `In a checkout, \`compset\` is \`npx compset\`. Results go to standard output, as a table or with \`--json\`. Progress and
messages go to standard error. The exit status is 0 when done, 1 when it failed, and 2 for a wrong call.

With \`COMPSET_URL\` and \`COMPSET_TOKEN\` set, commands talk to that service. Without them they use
[the embedded service](../guides/deploy.md#on-a-laptop).`;

/** Options that at least this many commands take alike are explained once. */
const SHARED_BY = 3;

const descendants = (command: Command): Command[] => command.commands.flatMap((one) => [one, ...descendants(one)]);
const pathOf = (command: Command): string =>
  command.parent?.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

export function commandsPage(): string {
  const program = createProgram();
  const help = program.createHelp();
  const commands = descendants(program);
  const row = (option: Option) => [`\`${option.flags}\``, capital(help.optionDescription(option))];
  const uses = new Map<string, Option[]>();
  for (const option of commands.flatMap(({ options }) => options)) {
    uses.set(row(option).join(), [...(uses.get(row(option).join()) ?? []), option]);
  }
  const shared = [...uses.values()].filter((alike) => alike.length >= SHARED_BY);
  const isShared = (option: Option) => shared.some((alike) => alike.includes(option));

  const section = (command: Command) => {
    const own = command.options.filter((option) => !isShared(option));
    const others = command.options.filter(isShared).map(({ long, short }) => `\`${long ?? short}\``);
    const explained = command.registeredArguments.filter(({ description }) => description);
    const rows = [...explained.map((one) => [`\`${one.name()}\``, capital(one.description)]), ...own.map(row)];
    return [
      `## ${pathOf(command)}`,
      `\`compset ${pathOf(command)} ${command.usage()}\`: ${command.description()}.`,
      rows.length > 0 && table(["Option", "Meaning"], rows),
      others.length > 0 && `[Shared options](#shared-options): ${others.join(", ")}.`,
    ];
  };
  return page([
    GENERATED,
    "# Commands",
    INTRODUCTION,
    ...commands.flatMap(section),
    "## Shared options",
    table(
      ["Option", "Meaning"],
      shared.map(([option]) => row(option)),
    ),
  ]);
}
