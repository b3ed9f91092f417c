import { execFileSync } from "node:child_process";
import { chmod, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startTestService, temporaryFolder } from "../../support/service.ts";

async function openToOthers(folder: string) {
  const open = [];
  for (const name of await readdir(folder)) if ((await stat(join(folder, name))).mode & 0o077) open.push(name);
  return open;
}

it("keeps all of its data from other users, in a folder that was open to them or was copied so", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  await chmod(folder, 0o755);
  for (const name of ["first", "restored"]) {
    const service = await startTestService({ folder });
    await service.client.post("/v1/watches", { name, rivals: ["https://shop.test/"], paused: true });
    await service.platform.data.put("watches/file", Buffer.from(name));
    expect(await openToOthers(folder)).toEqual([]);
    await service.close();
    execFileSync("chmod", ["-R", "go+rX", folder]);
  }
});
