import { rename, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const SEARCH = fileURLToPath(new URL("../../lib/markets/engine/search/", import.meta.url));

/** Compiles the search kernels to WebAssembly, inside a TypeScript module so that every bundler carries them along. */
export async function buildKernels(): Promise<void> {
  let binary: Uint8Array | undefined;
  const options = "--enable simd --runtime stub --importMemory --noAssert -O3 --outFile kernels.wasm".split(" ");
  const { error, stderr } = await asc.main(["assembly/index.ts", "--baseDir", SEARCH, ...options], {
    writeFile: (name, contents) => {
      if (name.endsWith(".wasm")) binary = contents as Uint8Array;
    },
  });
  if (error || !binary) throw new Error(`The search kernels did not compile:\n${stderr}`, { cause: error });

  const source = `// Compiled from assembly/ by scripts/build/kernels.ts. Do not edit.
export const KERNELS_BASE64: string = "${Buffer.from(binary).toString("base64")}";
`;
  // A running test or server must never import half a file.
  const draft = `${SEARCH}kernels.${process.pid}.generated.ts`;
  await writeFile(draft, source);
  await rename(draft, `${SEARCH}kernels.generated.ts`);
}
