import { rename, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const FOLDERS = ["engine/search", "reviews/encoding"];

export async function buildKernels(): Promise<void> {
  for (const folder of FOLDERS) await compile(fileURLToPath(new URL(`../../lib/markets/${folder}/`, import.meta.url)));
}

/** Compiles a folder's kernels to WebAssembly, inside a TypeScript module so that every bundler carries them along. */
async function compile(folder: string): Promise<void> {
  let binary: Uint8Array | undefined;
  const options = "--enable simd --runtime stub --importMemory --noAssert -O3 --outFile kernels.wasm".split(" ");
  const { error, stderr } = await asc.main(["assembly/index.ts", "--baseDir", folder, ...options], {
    writeFile: (name, contents) => {
      if (name.endsWith(".wasm")) binary = contents as Uint8Array;
    },
  });
  if (error || !binary) throw new Error(`The kernels in ${folder} did not compile:\n${stderr}`, { cause: error });

  const source = `// Compiled from assembly/ by scripts/build/kernels.ts. Do not edit.
export const KERNELS_BASE64: string = "${Buffer.from(binary).toString("base64")}";
`;
  // A running test or server must never import half a file.
  const draft = `${folder}kernels.${process.pid}.generated.ts`;
  await writeFile(draft, source);
  await rename(draft, `${folder}kernels.generated.ts`);
}
