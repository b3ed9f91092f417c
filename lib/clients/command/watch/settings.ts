import { type Command, Option } from "commander";
import type { Watch } from "../../../watches/service/schemas.ts";
import type { Client } from "../../api-client/client.ts";
import { statusOf } from "../../api-client/service-error.ts";
import { repeatable, type ServiceOptions, serviceCommand, UsageError } from "../options.ts";
import { withService } from "../service.ts";
import { printResult } from "../terminal.ts";
import { uploadCatalogue } from "./catalogue.ts";
import { renderDelivery, renderWatch, renderWatches } from "./render-watch.ts";
import { CLEARABLE, type WatchFlags, watchSettings, withWatchFlags } from "./settings-options.ts";

const EDIT_ATTEMPTS = 5;

/** The flags add to lists and take from them, so after somebody else's edit they are applied to that. */
async function editWatch(client: Client, name: string, flags: WatchFlags): Promise<Watch> {
  for (let attempt = 1; ; attempt++) {
    const watch = await client.call("GET /v1/watches/{watch}", { watch: name });
    const body = { ...(await watchSettings(client, flags, watch)), revision: watch.revision };
    try {
      return await client.call("PATCH /v1/watches/{watch}", { watch: name, body });
    } catch (error) {
      if (statusOf(error as Error) !== 409 || attempt === EDIT_ATTEMPTS) throw error;
    }
  }
}

export function addSettingCommands(watch: Command): void {
  withWatchFlags(serviceCommand(watch, "add <name>", "save a watch"))
    .option("--paused", "run it only when asked to")
    .action((name: string, flags: WatchFlags) => {
      if (!flags.rival && !flags.follow) throw new UsageError("Give --rival URL, or --follow MARKET.");
      return withService(flags, async (client) => {
        const saved = await client.call("POST /v1/watches", {
          body: { name, ...(await watchSettings(client, flags)) },
        });
        // A file that cannot be read leaves no watch behind, so that the same command can be given again.
        await uploadCatalogue(client, name, flags).catch(async (error) => {
          await client.call("DELETE /v1/watches/{watch}", { watch: name });
          throw error;
        });
        printResult(flags, saved, renderWatch);
      });
    });

  serviceCommand(watch, "list", "list the watches").action((options: ServiceOptions) =>
    withService(options, async (client) => {
      printResult(
        options,
        { watches: (await client.pages("GET /v1/watches", {})).flatMap((page) => page.watches) },
        renderWatches,
      );
    }),
  );

  serviceCommand(watch, "show <name>", "show a watch's settings").action((name: string, options: ServiceOptions) =>
    withService(options, async (client) => {
      printResult(options, await client.call("GET /v1/watches/{watch}", { watch: name }), renderWatch);
    }),
  );

  withWatchFlags(serviceCommand(watch, "edit <name>", "change a watch; repeatable options add to their lists"))
    .option("--remove <entry>", "take off a rival, path, ignore rule, item's id or alert's id (repeatable)", repeatable)
    .addOption(new Option("--clear <setting...>", "empty these settings first").choices(CLEARABLE))
    .action((name: string, flags: WatchFlags) =>
      withService(flags, async (client) => {
        if (flags.clear?.includes("catalogue") && !flags.catalogue)
          await client.call("DELETE /v1/watches/{watch}/catalogue", { watch: name });
        await uploadCatalogue(client, name, flags);
        printResult(flags, await editWatch(client, name, flags), renderWatch);
      }),
    );

  for (const [verb, paused, description] of [
    ["pause", true, "stop a watch's schedule"],
    ["resume", false, "put a watch back on its schedule"],
  ] as const) {
    serviceCommand(watch, `${verb} <name>`, description).action((name: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        const saved = await client.call("PATCH /v1/watches/{watch}", { watch: name, body: { paused } });
        printResult(options, saved, () => `${paused ? "Paused" : "Resumed"} ${name}.`);
      }),
    );
  }

  serviceCommand(watch, "test <name>", "send a test alert to each target").action(
    (name: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        const reply = await client.call("POST /v1/watches/{watch}/test-alert", { watch: name });
        printResult(options, reply, ({ alerts }) => alerts.map(renderDelivery).join("\n"));
        if (reply.alerts.some(({ state }) => state === "failed")) process.exitCode = 1;
      }),
  );

  serviceCommand(watch, "delete <name>", "delete a watch and all of its data").action(
    (name: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        await client.call("DELETE /v1/watches/{watch}", { watch: name });
        printResult(options, { deleted: name }, () => `Deleted ${name}.`);
      }),
  );
}
