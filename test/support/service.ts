import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { remoteConnection } from "../../lib/clients/api-client/client.ts";
import { uploadMarket } from "../../lib/clients/api-client/upload.ts";
import { folderLayout, lockFolder } from "../../lib/hosts/embedded/data-folder.ts";
import { type ServiceOptions, startService } from "../../lib/hosts/embedded/service.ts";
import { TestClient } from "./client.ts";

export const TOKENS = { admin: "admin-token-for-tests", read: "read-token-for-tests" };

export const temporaryFolder = () => mkdtemp(join(tmpdir(), "compset-test-"));

export async function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}

/** The real embedded service on a free port. Its data folder goes when it closes, unless `folder` is given. */
export async function startTestService({ folder, ...options }: ServiceOptions & { folder?: string } = {}) {
  const scratch = await temporaryFolder();
  const layout = folderLayout(folder ?? join(scratch, "data"));
  const service = await startService(layout, await lockFolder(layout), { tokens: TOKENS, ...options });
  const client = new TestClient(remoteConnection({ url: service.url, token: TOKENS.admin }));
  return {
    ...service,
    layout,
    client,
    reader: new TestClient(remoteConnection({ url: service.url, token: TOKENS.read })),
    /** Uploads files given by name and content. One of them is market.yaml. */
    async upload(files: Record<string, string | Uint8Array>, market?: string) {
      const source = await mkdtemp(join(scratch, "files-"));
      await writeFiles(source, files);
      return uploadMarket(client, join(source, "market.yaml"), { market });
    },
    /** Resolves when every queue is empty, but for dead letters. */
    async idle() {
      while (service.messages.all().some(({ isDead }) => !isDead)) await sleep(20);
    },
    async close() {
      await service.close();
      await rm(scratch, { recursive: true, force: true });
    },
  };
}

export type TestService = Awaited<ReturnType<typeof startTestService>>;
