import { cp, readdir, rm, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { folderLayout, lockFolder } from "../../lib/hosts/embedded/data-folder.ts";
import { MessageStore } from "../../lib/hosts/embedded/message-store.ts";
import { compset } from "../support/command.ts";
import { PAPER_MARKET, reviewedMarket } from "../support/markets.ts";
import { startTestService, temporaryFolder, writeFiles } from "../support/service.ts";

let cwd: string;
let copies = 0;
const run = (data, line) => compset([...line.split(" "), "--data", data], { cwd });
const refusal = (text) => ({
  status: 1,
  stdout: "",
  stderr: expect.stringMatching(new RegExp(`^error: .*${text}.*\n$`)),
});

beforeAll(async () => {
  cwd = await temporaryFolder();
  await writeFiles(cwd, PAPER_MARKET);
  // Files that were synced by hand, and then replaced by an upload.
  const synced = join(cwd, "original", "uploads", "markets", "tables");
  await writeFiles(synced, reviewedMarket());
  for (const name of await readdir(synced)) await utimes(join(synced, name), 1e9, 1e9);
  await run("original", "upload market.yaml");
});
afterAll(() => rm(cwd, { recursive: true }));

async function copy() {
  const layout = folderLayout(join(cwd, `copy-${copies++}`));
  await cp(join(cwd, "original"), layout.root, { recursive: true, preserveTimestamps: true });
  return layout;
}

describe("a data folder", { timeout: 600_000 }, () => {
  it("serves the same upload after it is restored from a copy", async () => {
    const service = await startTestService({ folder: (await copy()).root, quietSeconds: 0 });
    onTestFinished(() => service.close());
    await service.messages.send("uploads", [{ market: "tables" }]);
    await service.idle();
    expect(await service.client.get("/v1/markets/tables")).toMatchObject({ state: "ready", items: 3 });
  });

  it("names a damaged index and report, which an upload replaces", async () => {
    const { root, data } = await copy();
    const versions = join(data, "markets", "tables", "versions");
    await writeFiles(join(versions, (await readdir(versions))[0]), { index: "", report: "" });
    expect(await run(root, "top tables Hilton")).toMatchObject(refusal("stored market index is not a Compset file"));
    expect((await run(root, "upload market.yaml")).status).toBe(0);
    expect((await run(root, "top tables Hilton")).status).toBe(0);
  });

  it("names unreadable secrets without quoting them, and a rotation replaces them", async () => {
    const { root, secrets } = await copy();
    await writeFile(secrets, '{"format":2}');
    expect(await run(root, "markets")).toMatchObject(refusal("secrets.json has format 2"));
    await writeFile(secrets, '{"admin":hush}');
    expect(await run(root, "markets")).toMatchObject(refusal("secrets.json is damaged\\.(?!.)"));
    await run(root, "token --rotate");
    expect((await run(root, "markets")).stdout).toMatch(/tables +ready/);
  });

  it.each(["records", "queues"])("names a damaged database of %s", async (name) => {
    const layout = await copy();
    await writeFile(join(layout[name], "CURRENT"), "damaged");
    expect(await run(layout.root, "markets")).toMatchObject(refusal(`${name} is damaged`));
  });

  it("drops a damaged message, and leaves one of a later release alone", async () => {
    const database = await lockFolder(await copy());
    onTestFinished(() => database.close());
    await database.clear();
    await (await MessageStore.open(database)).send("jobs", ["sound"]);
    await database.put("damaged", "{");
    await database.put("later", '{"format":2}');
    expect((await MessageStore.open(database)).all()).toMatchObject([{ body: '"sound"', format: 1 }]);
    expect(await database.getMany(["damaged", "later"])).toEqual([undefined, '{"format":2}']);
  });
});
