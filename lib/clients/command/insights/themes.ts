import type { Command } from "commander";
import type { ListedTheme } from "../../../markets/insights/schemas.ts";
import type { ThemeChange } from "../../../markets/insights/themes/edits.ts";
import { themeName } from "../../../markets/insights/wording.ts";
import { addTopic } from "../../api-client/add-topic.ts";
import { oneLine } from "../answers/tables.ts";
import { type ServiceOptions, serviceCommand } from "../options.ts";
import { withService } from "../service.ts";
import { printResult, say, table } from "../terminal.ts";

const stateOf = ({ hidden, into }: ListedTheme): string => (hidden ? "hidden" : into ? `merged into ${into}` : "");

const renderThemes = ({ themes }: { themes: ListedTheme[] }): string =>
  themes.length === 0
    ? "The market has no themes. One takes a few reviews that say the same."
    : table(themes, [
        { title: "Id", cell: ({ id }) => id },
        { title: "Side", cell: ({ polarity }) => (polarity === "positive" ? "praise" : "complaint") },
        { title: "Theme", cell: ({ name }) => name },
        { title: "Topic", cell: ({ feature }) => feature },
        { title: "", cell: stateOf },
      ]);

function change(options: ServiceOptions, market: string, theme: string, body: ThemeChange): Promise<void> {
  return withService(options, async (client) => {
    const changed = await client.call("PATCH /v1/markets/{market}/themes", { market, query: { theme }, body });
    printResult(options, changed, (now) => oneLine(`The theme ${now.id} is now ${stateOf(now) || themeName(now)}.`));
  });
}

export function addThemeCommands(program: Command): void {
  const group = program.command("theme").description("tidy a market's themes, each given by its id or its name");

  serviceCommand(group, "list <market>", "list all themes, the hidden and merged ones too").action(
    (market: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        printResult(options, await client.call("GET /v1/markets/{market}/themes", { market }), renderThemes);
      }),
  );
  serviceCommand(group, "rename <market> <theme> <name>", "give a theme a name of your own").action(
    (market: string, theme: string, name: string, options: ServiceOptions) => change(options, market, theme, { name }),
  );
  serviceCommand(group, "merge <market> <theme> <into>", "count a theme as part of another").action(
    (market: string, theme: string, into: string, options: ServiceOptions) => change(options, market, theme, { into }),
  );
  serviceCommand(group, "hide <market> <theme>", "leave a theme out of all answers").action(
    (market: string, theme: string, options: ServiceOptions) => change(options, market, theme, { hidden: true }),
  );
  serviceCommand(group, "restore <market> <theme>", "undo its renaming, merging and hiding").action(
    (market: string, theme: string, options: ServiceOptions) =>
      change(options, market, theme, { name: null, into: null, hidden: false }),
  );
  serviceCommand(
    group,
    "make-topic <market> <theme> [name]",
    "add a theme to the topics, and build the market again",
  ).action((market: string, wanted: string, name: string | undefined, options: ServiceOptions) =>
    withService(options, async (client) => {
      // An empty change finds the theme by its id or its name.
      const theme = await client.call("PATCH /v1/markets/{market}/themes", {
        market,
        query: { theme: wanted },
        body: {},
      });
      say("Building the market again.");
      const feature = await addTopic(client, market, theme, { name });
      printResult(options, { feature }, () =>
        oneLine(`Added the topic ${feature}. If you keep a market file, add it there too.`),
      );
    }),
  );
}
