import { type Command, Option } from "commander";
import type { TestAlertReply, Watch } from "../../../watches/service/schemas.ts";
import { path } from "../../api-client/client.ts";
import { repeatable, type ServiceOptions, serviceCommand, UsageError } from "../options.ts";
import { withService } from "../service.ts";
import { printResult } from "../terminal.ts";
import { renderDelivery, renderWatch, renderWatches } from "./render-watch.ts";
import { CLEARABLE, type WatchFlags, watchSettings, withWatchFlags } from "./settings-options.ts";

export function addSettingCommands(watch: Command): void {
  withWatchFlags(serviceCommand(watch, "add <name>", "save a watch"))
    .option("--paused", "run it only when asked to")
    .action((name: string, flags: WatchFlags) => {
      if (!flags.rival && !flags.follow) throw new UsageError("Give --rival URL, or --follow MARKET.");
      return withService(flags, async (client) => {
        const saved = await client.post<Watch>("/v1/watches", { name, ...(await watchSettings(client, flags)) });
        printResult(flags, saved, renderWatch);
      });
    });

  serviceCommand(watch, "list", "list the watches").action((options: ServiceOptions) =>
    withService(options, async (client) => {
      printResult(options, { watches: await client.getAll<Watch>("/v1/watches", "watches") }, renderWatches);
    }),
  );

  serviceCommand(watch, "show <name>", "show a watch's settings").action((name: string, options: ServiceOptions) =>
    withService(options, async (client) => {
      printResult(options, await client.get<Watch>(path`/v1/watches/${name}`), renderWatch);
    }),
  );

  withWatchFlags(serviceCommand(watch, "edit <name>", "change a watch; repeatable options add to their lists"))
    .option("--remove <entry>", "take off a rival, path, ignore rule, item's id or alert's id (repeatable)", repeatable)
    .addOption(new Option("--clear <setting...>", "empty these settings first").choices(CLEARABLE))
    .action((name: string, flags: WatchFlags) =>
      withService(flags, async (client) => {
        const route = path`/v1/watches/${name}`;
        const body = await watchSettings(client, flags, await client.get<Watch>(route));
        printResult(flags, await client.request<Watch>("PATCH", route, { body }), renderWatch);
      }),
    );

  for (const [verb, paused, description] of [
    ["pause", true, "stop a watch's schedule"],
    ["resume", false, "put a watch back on its schedule"],
  ] as const) {
    serviceCommand(watch, `${verb} <name>`, description).action((name: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        const saved = await client.request<Watch>("PATCH", path`/v1/watches/${name}`, { body: { paused } });
        printResult(options, saved, () => `${paused ? "Paused" : "Resumed"} ${name}.`);
      }),
    );
  }

  serviceCommand(watch, "test <name>", "send a test alert to each target").action(
    (name: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        const reply = await client.post<TestAlertReply>(path`/v1/watches/${name}/test-alert`);
        printResult(options, reply, ({ alerts }) => alerts.map(renderDelivery).join("\n"));
        if (reply.alerts.some(({ state }) => state === "failed")) process.exitCode = 1;
      }),
  );

  serviceCommand(watch, "delete <name>", "delete a watch and all of its data").action(
    (name: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        await client.request("DELETE", path`/v1/watches/${name}`);
        printResult(options, { deleted: name }, () => `Deleted ${name}.`);
      }),
  );
}
