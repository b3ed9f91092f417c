import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ClassicLevel } from "classic-level";
import type { Command } from "commander";
import { ConflictError } from "../../core/errors.ts";
import type { FolderLayout } from "../../hosts/embedded/data-folder.ts";
import { type EmbeddedOptions, SERVE_PORT, UsageError, wholeNumber, withEmbeddedOptions } from "./options.ts";
import { print, say } from "./terminal.ts";

interface ServeOptions extends EmbeddedOptions {
  port: number;
  sample?: boolean;
}

/** Takes the folder's lock, waiting for any other command but a `serve`. */
export async function takeFolder(folder: string): Promise<{ layout: FolderLayout; lock: ClassicLevel }> {
  const { folderLayout } = await import("../../hosts/embedded/data-folder.ts");
  const { lockOrFindOwner } = await import("./embedded-connection.ts");
  const layout = folderLayout(folder);
  for (let attempt = 1; ; attempt++) {
    const found = await lockOrFindOwner(layout);
    if ("lock" in found) return { layout, lock: found.lock };
    const { stays, url, pid } = found.owner;
    if (stays)
      throw new ConflictError(`Compset is already serving ${layout.root} at ${url} (process ${pid}). Stop it first.`);
    if (attempt === 1) say(`Waiting for another command (process ${pid}) to finish with ${layout.root}`);
    await sleep(100);
  }
}

function givenToken(variable: string): string | undefined {
  const token = process.env[variable]?.trim() || undefined;
  if (token && !/^[!-~]+$/.test(token))
    throw new UsageError(`${variable} may hold only ASCII characters, and no spaces.`);
  return token;
}

async function serve({ data, port, allowHost = [], sample }: ServeOptions): Promise<void> {
  const tokens = { admin: givenToken("COMPSET_TOKEN"), read: givenToken("COMPSET_READ_TOKEN") };
  const { layout, lock } = await takeFolder(data);
  const stopped = Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
  const { startService } = await import("../../hosts/embedded/service.ts");
  const samples = sample ? await (await import("./samples.ts")).prepareSamples(layout.root) : undefined;
  try {
    const allowHosts = [...allowHost, ...(samples?.allowHosts ?? [])];
    const service = await startService(layout, lock, { port, tokens, allowHosts, stays: true });
    try {
      const announce = async (): Promise<unknown> => {
        const hints = await samples?.load(service, data);
        print(service.url);
        say(
          `\nOpen ${service.url}/#token=${service.token}\n${hints ?? ""}\nData and log: ${layout.root}. Ctrl-C stops the service.`,
        );
        return stopped;
      };
      await Promise.race([stopped, announce()]);
    } finally {
      await service.close();
    }
  } finally {
    await samples?.close();
  }
}

export function addServeCommand(program: Command): void {
  withEmbeddedOptions(program.command("serve").description("run the whole service on 127.0.0.1"))
    .option("--port <number>", "0 picks a free one", wholeNumber(0, 65535), SERVE_PORT)
    .option("--sample", "add a made-up market of hotels, and a watch on two made-up sites")
    .addHelpText("after", "\nCOMPSET_TOKEN and COMPSET_READ_TOKEN, if set, replace the data folder's own tokens.")
    .action(serve);
}
