import { cp } from "node:fs/promises";
import { basename, join } from "node:path";
import { inPackage } from "../../lib/platform/package-root.ts";

const PARTS = { "onnxruntime-node": ["package.json", "dist", "bin"], "onnxruntime-common": ["package.json", "dist"] };
/** Windows' libraries for graphics cards, and a second copy of macOS's library that nothing links to. */
const UNUSED = /^(DirectML\.dll|dxcompiler\.dll|libonnxruntime(\.\d+){3}\.dylib)$/;

/**
 * Copies ONNX Runtime to where the built code finds it. As a dependency it would run its install script, which on
 * Linux downloads CUDA, and npm gives a package no way to stop the script of one that it depends on.
 */
export async function copyOnnxRuntime(folder: string): Promise<void> {
  for (const [name, parts] of Object.entries(PARTS)) {
    for (const part of parts) {
      await cp(inPackage("node_modules", name, part), join(folder, name, part), {
        recursive: true,
        filter: (path) => !UNUSED.test(basename(path)),
      });
    }
  }
}
