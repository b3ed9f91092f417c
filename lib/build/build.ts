import { execFileSync } from "node:child_process";
import { chmod, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { inPackage } from "../platform/package-root.ts";
import { buildKernels } from "./kernels.ts";
import { buildLambdas } from "./lambdas.ts";
import { buildWeb } from "./web.ts";

const compiler = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");

await rm(inPackage("dist"), { recursive: true, force: true });
await buildKernels();
execFileSync(process.execPath, [compiler, "--project", inPackage("lib", "build", "tsconfig.json")], {
  stdio: "inherit",
});
await chmod(inPackage("dist", "bin", "compset.js"), 0o755);
await Promise.all([buildLambdas(inPackage("dist", "lambda")), buildWeb(inPackage("dist", "web"))]);
