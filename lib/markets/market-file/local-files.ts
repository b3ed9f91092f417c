import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fitsPattern, isPattern, noSuchFile } from "./files.ts";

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

/** What lies beside exports, and is none. */
const NO_TABLE =
  /\.(?:ya?ml|md|py|ipynb|r|js|sql|log|pdf|docx?|html?|png|jpe?g|gif|svg)$|(?:^|[\\/])(?:readme|licen[cs]e)[^\\/]*$/i;

/** The files that these paths mean, each once. A folder means the files in it, and in the folders just inside it. */
export async function tableFiles(paths: readonly string[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of paths) {
    const stats = await stat(path).catch(() => undefined);
    const patterns = stats?.isDirectory()
      ? [join(path, "*"), join(path, "*", "*")]
      : !stats && isPattern(path)
        ? [path]
        : [];
    const found = (await Promise.all(patterns.map((pattern) => findFiles(pattern, ".")))).flat();
    if (patterns.length > 0 && found.length === 0) throw noSuchFile(patterns[0], resolve(patterns[0]));
    files.push(...(patterns.length > 0 ? found : [path]));
  }
  const distinct = [...new Map(files.map((file) => [resolve(file), file])).values()];
  const tables = distinct.filter((file) => !NO_TABLE.test(file));
  return tables.length > 0 ? tables : distinct;
}
