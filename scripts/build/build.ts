import { execFileSync } from "node:child_process";
import { rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { inPackage } from "../../lib/platform/package-root.ts";
import { buildCommand, buildLambdas } from "./bundles.ts";
import { buildKernels } from "./kernels.ts";
import { copyOnnxRuntime } from "./onnx-runtime.ts";
import { buildWeb } from "./web.ts";

const compiler = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");

await rm(inPackage("dist"), { recursive: true, force: true });
await buildKernels();
execFileSync(process.execPath, [compiler, "--project", inPackage("scripts", "build", "tsconfig.json")], {
  stdio: "inherit",
});
// The compiler copies what is imported, and a copy of this would make `dist` pass for the package.
await rm(inPackage("dist", "package.json"));
await Promise.all([
  buildCommand(inPackage("dist", "bin")),
  buildLambdas(inPackage("dist", "lambda")),
  copyOnnxRuntime(inPackage("dist", "node_modules")),
  buildWeb(inPackage("dist", "web")),
]);
