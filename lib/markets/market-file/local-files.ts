import { readdir, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { fitsPattern, isPattern } from "./files.ts";

/** The files on this machine that fit a pattern, by their paths from `folder`. */
export async function findFiles(pattern: string, folder: string): Promise<string[]> {
  let found: string[][] = [[]];
  for (const part of pattern.split(/[\\/]/)) {
    const deeper: string[][] = [];
    for (const parts of found) {
      const names = isPattern(part)
        ? await readdir(resolve(folder, [...parts, "."].join("/"))).catch(() => [])
        : [part];
      for (const name of names) if (fitsPattern(part, name)) deeper.push([...parts, name]);
    }
    found = deeper;
  }
  const paths = found.map((parts) => parts.join("/"));
  const stats = await Promise.all(paths.map((path) => stat(resolve(folder, path)).catch(() => undefined)));
  return paths.filter((_, at) => stats[at]?.isFile());
}
