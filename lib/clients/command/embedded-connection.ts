import { setTimeout as sleep } from "node:timers/promises";
import type { ClassicLevel } from "classic-level";
import {
  FolderInUseError,
  type FolderLayout,
  folderLayout,
  lockFolder,
  type Owner,
  readJson,
} from "../../hosts/embedded/data-folder.ts";
import type { Connection, Endpoint } from "../api-client/client.ts";
import { SERVE_PORT } from "./options.ts";

const RETRY_MS = 100;
const MAX_RETRIES = 300;

/** Takes the folder's lock, or finds the process that holds it. */
export async function lockOrFindOwner(layout: FolderLayout): Promise<{ lock: ClassicLevel } | { owner: Owner }> {
  for (let attempt = 1; ; attempt++) {
    try {
      return { lock: await lockFolder(layout) };
    } catch (error) {
      if (!(error instanceof FolderInUseError) || attempt > MAX_RETRIES) throw error;
    }
    const owner = await readJson<Owner>(layout.owner);
    if (owner) return { owner };
    await sleep(RETRY_MS);
  }
}

/**
 * Attaches to the service on a data folder, or runs it in this process. If the process that it attached to ends,
 * it takes over, and with the folder come the unfinished messages.
 */
export async function embeddedConnection(options: {
  folder: string;
  allowHosts: string[];
  warn(message: string): void;
}): Promise<Connection> {
  const layout = folderLayout(options.folder);
  const { allowHosts } = options;

  async function join(): Promise<Endpoint & { close?(): Promise<void> }> {
    const found = await lockOrFindOwner(layout);
    if ("owner" in found) return found.owner;
    const { startService } = await import("../../hosts/embedded/service.ts");
    // This port is gone when the command ends, so alerts link to where `serve` listens.
    return startService(layout, found.lock, { allowHosts, publicUrl: `http://127.0.0.1:${SERVE_PORT}` });
  }

  let service = await join();
  if (!service.close && allowHosts.length > 0) {
    options.warn("A service is already running on this data folder, so its own --allow-host options hold.");
  }
  let rejoining: Promise<void> | undefined;
  return {
    endpoint: () => service,
    // A service that ends answers every request that it has begun on, and closes idle connections without a word.
    repeatsAll: true,
    relocate: (address) => new URL(new URL(address).pathname, service.url).href,
    async recover(attempt) {
      if (attempt > (service.close ? 2 : MAX_RETRIES)) return false;
      rejoining ??= sleep(RETRY_MS).then(async () => {
        if (!service.close) service = await join();
        rejoining = undefined;
      });
      await rejoining;
      return true;
    },
    close: async () => service.close?.(),
  };
}
