import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { inPackage } from "../../lib/platform/package-root.ts";
import { compset, serve } from "../support/command.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";

const INSTALL_MS = 900_000;
const SAMPLE = "node_modules/compset/examples/sample/market.yaml";

// As in a user's shell: npm's own variables would point the inner npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_registry)|ONNXRUNTIME|INIT_CWD|NODE_PATH)/.test(name),
  ),
);
const run = async (cwd: string, file: string, ...args: string[]) =>
  (await promisify(execFile)(file, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;

let scratch: string;
beforeAll(async () => {
  scratch = await temporaryFolder();
});
afterAll(() => rm(scratch, { recursive: true, force: true }));

const SOURCES = {
  async tarball() {
    await run(inPackage(), "npm", "pack", "--pack-destination", scratch);
    return join(scratch, (await readdir(scratch)).find((name) => name.endsWith(".tgz")) ?? "");
  },
  git: async () => `git+${pathToFileURL(inPackage())}`,
};

describe.each(Object.entries(SOURCES))("installed from %s into an empty folder", (name, source) => {
  let options: { cwd: string; command: string[] };

  beforeAll(async () => {
    const cwd = join(scratch, name);
    await mkdir(cwd);
    await writeFiles(cwd, { "package.json": '{ "private": true, "type": "module" }' });
    await run(cwd, "npm", "install", "--no-audit", "--prefer-offline", await source());
    options = { cwd, command: [join(cwd, "node_modules", ".bin", "compset")] };
  }, INSTALL_MS);

  it("uploads and answers", async () => {
    expect(await compset(["upload", SAMPLE], options)).toMatchObject({ status: 0 });
    const { stdout } = await compset(["top", "sample", "Harbour View Hotel", "-k", "3", "--json"], options);
    expect(JSON.parse(stdout).competitors).toHaveLength(3);
  });

  it("brings no install script that would download CUDA", () => {
    expect(existsSync(join(options.cwd, "node_modules", "onnxruntime-node"))).toBe(false);
  });

  it("serves the web app and the samples", async () => {
    const server = await serve(["--sample"], options);
    try {
      const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(`${server.url}/markets`)).text())?.[1];
      expect((await fetch(server.url + script)).headers.get("content-type")).toContain("javascript");
      const { sites } = JSON.parse((await compset(["watch", "report", "sample", "--json"], options)).stdout);
      expect(sites[0].prices).not.toEqual([]);
    } finally {
      await server.stop();
    }
  });

  it.runIf(name === "tarball")(
    "exports the engine and the construct, with their types",
    { timeout: INSTALL_MS },
    async () => {
      const { cwd } = options;
      await run(cwd, "npm", "install", "--no-audit", "--prefer-offline", "aws-cdk-lib", "constructs", "@types/node@20");
      await writeFiles(cwd, {
        "own.ts": `
        import { App, Stack } from "aws-cdk-lib";
        import { buildMarketFromFile, competitors, openMarket } from "compset";
        import { Compset } from "compset/cdk";

        const market = openMarket((await buildMarketFromFile("${SAMPLE}")).index);
        const rivals: string[] = competitors(market, { item: "harbour-view", k: 3 }).competitors.map((rival) => rival.id);
        const app = new App({ outdir: "out" });
        new Compset(new Stack(app, "Own"), "Compset", { maxConcurrency: 5 });
        // @ts-expect-error: fails to compile if the types are missing.
        const wrong: string = rivals.length || competitors(market, { item: "harbour-view" }).item.reach;
        console.log(wrong, app.synth().stacks[0].stackName);`,
      });
      const flags = "--strict --skipLibCheck --module nodenext --target es2023 --types node own.ts".split(" ");
      await run(cwd, process.execPath, inPackage("node_modules", "typescript", "bin", "tsc"), ...flags);
      expect(await run(cwd, process.execPath, "own.js")).toBe("3 Own\n");
      const assets = await readdir(join(cwd, "out"), { recursive: true });
      expect(assets.filter((path) => /(packed\.safetensors|\.node)$/.test(path))).toHaveLength(2);
    },
  );
});
