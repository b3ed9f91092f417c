import type { Command } from "commander";
import type { Secrets } from "../../hosts/embedded/secrets.ts";
import { withDataOption } from "./options.ts";
import { takeFolder } from "./serve.ts";
import { print, say } from "./terminal.ts";

async function localSecrets(folder: string, rotate = false): Promise<Secrets> {
  const { folderLayout, readJson } = await import("../../hosts/embedded/data-folder.ts");
  const stored = rotate ? undefined : await readJson<Secrets>(folderLayout(folder).secrets);
  if (stored) return stored;
  const { ensureSecrets, replaceSecrets } = await import("../../hosts/embedded/secrets.ts");
  const { layout, lock } = await takeFolder(folder);
  return (rotate ? replaceSecrets : ensureSecrets)(layout).finally(() => lock.close());
}

/** Commands on the data folder itself. On AWS, Secrets Manager and SQS do these jobs. */
export function addMaintenanceCommands(program: Command): void {
  withDataOption(program.command("token").description("print the embedded service's admin token"))
    .option("--read-only", "print the read-only token")
    .option("--rotate", "replace both tokens first (stop `serve` for this)")
    .action(async (options: { data: string; readOnly?: boolean; rotate?: boolean }) => {
      const secrets = await localSecrets(options.data, options.rotate);
      print(options.readOnly ? secrets.read : secrets.admin);
    });

  withDataOption(program.command("redrive").description("queue the embedded service's dead letters again")).action(
    async (options: { data: string }) => {
      const { MessageStore } = await import("../../hosts/embedded/message-store.ts");
      const { lock } = await takeFolder(options.data);
      const messages = await (await MessageStore.open(lock)).redrive().finally(() => lock.close());
      say(`Dead letters queued again: ${messages}. They run when the service next does.`);
    },
  );
}
