import { cp, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { FUNCTION_NAMES, FUNCTIONS, type FunctionName } from "../../lib/hosts/topology/functions.ts";
import { inPackage } from "../../lib/platform/package-root.ts";

const parsed = (data: unknown): string => `/* @__PURE__ */ JSON.parse(${JSON.stringify(JSON.stringify(data))})`;

/** Word lists and the language detector's tables load several times faster as JSON than as code. */
const DATA_AS_JSON: Plugin = {
  name: "data-as-json",
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]data[\\/].*\.json$/ }, async ({ path }) => ({
      contents: `export default ${parsed(JSON.parse(await readFile(path, "utf8")))}`,
    }));
    onLoad({ filter: /[\\/]eld[\\/]src[\\/]ngrams[\\/]/ }, async ({ path }) => ({
      contents: `export const ngramsData = ${parsed((await import(pathToFileURL(path).href)).ngramsData)}`,
    }));
  },
};

const FOR_NODE: BuildOptions = {
  plugins: [DATA_AS_JSON],
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  mainFields: ["module", "main"],
  // React, which writes the brief, would otherwise bring its development build.
  define: { "process.env.NODE_ENV": '"production"' },
  // Names stay, for readable stack traces. `keepNames` would do that too, at a cost for every closure made.
  minifySyntax: true,
  minifyWhitespace: true,
  legalComments: "eof",
  // These load native code.
  external: ["classic-level", "dynalite"],
  // Bundled CommonJS packages require Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
  logLevel: "warning",
};

/** Whatever crawls starts this file, which lies beside its own, for each PDF. The file reads `cmaps` from beside itself. */
async function buildPdfThread(outfile: string): Promise<void> {
  await build({ ...FOR_NODE, entryPoints: [inPackage("lib", "watches", "documents", "pdf-thread.ts")], outfile });
  const characterMaps = join(dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json")), "cmaps");
  await cp(characterMaps, join(dirname(outfile), "cmaps"), { recursive: true });
}

/** Bundles each function, with the AWS SDK, into `folder`/NAME/index.mjs. */
export async function buildLambdas(folder: string): Promise<void> {
  const bundle = (names: FunctionName[], minifyIdentifiers: boolean) =>
    build({
      ...FOR_NODE,
      entryPoints: names.map((name) => ({ in: inPackage("functions", `${name}.ts`), out: join(name, "index") })),
      outdir: folder,
      outExtension: { ".js": ".mjs" },
      minifyIdentifiers,
    });
  const others = FUNCTION_NAMES.filter((name) => name !== "top-k");
  // Users wait for top-k's cold start, so it gives up its names.
  await Promise.all([
    bundle(["top-k"], true),
    bundle(others, false),
    ...others
      .filter((name) => FUNCTIONS[name].access.render)
      .map((name) => buildPdfThread(join(folder, name, "pdf-thread.mjs"))),
  ]);
}

/** Bundles the command and its workers: finding and loading a thousand modules would take longer than most commands. */
export async function buildCommand(folder: string): Promise<void> {
  await build({
    ...FOR_NODE,
    entryPoints: {
      compset: inPackage("bin", "compset.ts"),
      worker: inPackage("lib", "hosts", "embedded", "worker.ts"),
    },
    outdir: folder,
    splitting: true,
  });
  await buildPdfThread(join(folder, "pdf-thread.js"));
}
