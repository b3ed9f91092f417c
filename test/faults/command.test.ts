import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { compset, serve } from "../support/command.ts";
import { reviewedMarket } from "../support/markets.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";

const PATIENCE = { timeout: 90_000 };

/** A folder with two editions of a market, `old` and `new`, and a data folder at `data`. */
async function workplace(data = "data") {
  const cwd = await temporaryFolder();
  onTestFinished(() => rm(cwd, { recursive: true }));
  for (const edition of ["old", "new"]) await writeFiles(join(cwd, edition), reviewedMarket({ edition }));
  const options = { cwd, env: { PRETEND: cwd, NODE_OPTIONS: `--import=${new URL("pretend.mjs", import.meta.url)}` } };
  const run = (line) => compset([...line.split(" "), "--data", data], options);
  const heldWorkers = async () => (await readdir(cwd)).flatMap((name) => /^held-(\d+)/.exec(name)?.[1] ?? []);
  return {
    cwd,
    run,
    pretend: (name, content = "") => writeFile(join(cwd, name), String(content)),
    stopPretending: (name) => rm(join(cwd, name)),
    rivalOf: async (item) => JSON.parse((await run(`top inns ${item} --json`)).stdout).competitors[0].id,
    /** Gives the process id of the nth worker to be held. */
    async held(count = 1) {
      await expect.poll(heldWorkers, PATIENCE).toHaveLength(count);
      return (await heldWorkers()).at(-1);
    },
    async serve() {
      const server = await serve(["--data", data], options);
      onTestFinished(() => server.stop());
      return server;
    },
  };
}

/** A process that has ended and that nobody has reaped yet is not running. */
const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);

describe.skipIf(process.platform === "win32")("kill -9 of the service in mid-build", () => {
  it("leaves no worker behind, and a restart finishes the build", async () => {
    const place = await workplace();
    const server = await place.serve();
    await place.run("upload old/market.yaml");
    await place.pretend("hold");
    const token = (await place.run("token")).stdout.trim();
    const env = { COMPSET_URL: server.url, COMPSET_TOKEN: token };
    const uploading = compset(["upload", "new/market.yaml"], { cwd: place.cwd, env });
    const worker = await place.held();
    expect(isRunning(worker)).toBe(true);

    await server.stop("SIGKILL");
    await expect.poll(() => isRunning(worker), PATIENCE).toBe(false);
    expect(await uploading).toMatchObject({ status: 1, stderr: expect.stringContaining("Could not reach") });

    await place.serve();
    expect(await place.rivalOf("old0")).toMatch(/^old/);
    await place.stopPretending("hold");
    await expect.poll(async () => (await place.run("markets")).stdout, PATIENCE).toMatch(/inns +ready +6 +60/);
    expect(await place.rivalOf("new0")).toMatch(/^new/);
  });
});

describe("two commands on one data folder", () => {
  it("both succeed when they start together", async () => {
    const { run } = await workplace();
    const uploads = await Promise.all(["old", "new"].map((name) => run(`upload ${name}/market.yaml --as ${name}`)));
    expect(uploads).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect((await run("markets")).stdout).toMatch(/new +ready +6 +60.*old +ready +6 +60/s);
  });

  it.each(["SIGTERM", "SIGKILL"])("carry on when the one that holds the folder ends first, by %s", async (signal) => {
    const place = await workplace();
    const holder = await place.serve();
    await place.pretend("hold");
    const uploading = place.run("upload new/market.yaml");
    await place.held();
    await holder.stop(signal);
    await place.held(2);
    await place.stopPretending("hold");
    expect(await uploading).toMatchObject({ status: 0, stdout: expect.stringContaining("6 items, 60 reviews") });
  });
});

describe("a full disk", { timeout: 600_000 }, () => {
  const REFUSAL = { status: 1, stderr: expect.stringContaining("The disk that holds the data folder is full") };

  async function story(place, { fill, free }) {
    const server = await place.serve();
    await place.run("upload old/market.yaml");
    await place.pretend("hold");
    const uploading = place.run("upload new/market.yaml");
    await place.held();
    await fill();
    await place.stopPretending("hold");
    expect(await uploading).toMatchObject(REFUSAL);
    expect(await place.run("upload new/market.yaml")).toMatchObject(REFUSAL);
    expect(await place.rivalOf("old0")).toMatch(/^old/);

    expect((await server.stop()).status).toBe(0);
    expect(await place.rivalOf("old0")).toMatch(/^old/);
    await place.serve();
    await free();
    expect((await place.run("upload new/market.yaml")).status).toBe(0);
    expect(await place.rivalOf("new0")).toMatch(/^new/);
  }

  it("fails the upload by name, keeps the old version serving, and harms nothing", async () => {
    const place = await workplace();
    await story(place, { fill: () => place.pretend("free", 5e6), free: () => place.stopPretending("free") });
  });

  it("gives up the reserve, and refuses to write to the databases if that is not enough", async () => {
    const place = await workplace();
    await place.run("upload old/market.yaml");
    const hasReserve = () => existsSync(join(place.cwd, "data", "reserve"));
    await place.pretend("free", 0);
    expect(await place.run("markets delete inns")).toMatchObject(REFUSAL);
    expect(hasReserve()).toBe(false);
    await place.stopPretending("free");
    expect(await place.rivalOf("old0")).toMatch(/^old/);
    expect(hasReserve()).toBe(true);
  });

  const { SMALL_DISK } = process.env;
  it.skipIf(!SMALL_DISK)("does the same on a real one, filled to the last byte", async () => {
    const [data, filler] = ["data", "filler"].map((name) => join(SMALL_DISK, name));
    onTestFinished(() => Promise.all([data, filler].map((path) => rm(path, { recursive: true, force: true }))));
    await story(await workplace(data), {
      fill: () => expect(writeFile(filler, Buffer.alloc(64 * 2 ** 20))).rejects.toThrow("ENOSPC"),
      free: () => rm(filler),
    });
  });
});
