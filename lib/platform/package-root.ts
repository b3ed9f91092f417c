import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const root = dirname(createRequire(import.meta.url).resolve("compset/package.json"));

/** A path in the package, whether this code runs from source or as built. */
export const inPackage = (...parts: string[]): string => join(root, ...parts);
