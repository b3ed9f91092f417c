import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { inPackage } from "../platform/package-root.ts";
import { FUNCTION_NAMES } from "../platform/topology.ts";

const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  mainFields: ["module", "main"],
  minify: true,
  // Stack traces stay readable without a source map, which would slow a cold start.
  keepNames: true,
  legalComments: "eof",
  // Bundled CommonJS packages require Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
  logLevel: "warning",
};

/** Bundles each function, with the AWS SDK, into `folder`/NAME/index.mjs. */
export async function buildLambdas(folder: string): Promise<void> {
  await build({
    ...FOR_NODE,
    entryPoints: FUNCTION_NAMES.map((name) => ({ in: inPackage("functions", `${name}.ts`), out: join(name, "index") })),
    outdir: folder,
    outExtension: { ".js": ".mjs" },
  });
}

/** Bundles the command and its workers: finding and loading a thousand modules would take longer than most commands. */
export async function buildCommand(folder: string): Promise<void> {
  await build({
    ...FOR_NODE,
    entryPoints: { compset: inPackage("bin", "compset.ts"), worker: inPackage("lib", "embedded", "worker.ts") },
    outdir: folder,
    splitting: true,
    // These load native code.
    external: ["classic-level", "dynalite"],
  });
}
