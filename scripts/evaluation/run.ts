import { existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

const here = new URL(".", import.meta.url);
const names = readdirSync(here)
  .filter(
    (file) =>
      file.endsWith(".ts") && /^export async function evaluate\b/m.test(readFileSync(new URL(file, here), "utf8")),
  )
  .map((file) => file.replace(/\.ts$/, ""));

const [name, folder, ...args] = process.argv.slice(2);
// npm runs scripts in the package's folder, and paths are meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? ".");
if (!names.includes(name) || !folder || !existsSync(folder)) {
  console.error(`Usage: npm run evaluate -- NAME DATA_FOLDER\nNAME is one of: ${names.join(", ")}`);
  process.exit(2);
}
process.env.COMPSET_LOOPBACK_ONLY = "true";
const { evaluate } = await import(new URL(`${name}.ts`, here).href);
await evaluate(resolve(folder), args);
