import { cp } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { packModel } from "../../platform/model/language-model.ts";
import { inPackage } from "../../platform/package-root.ts";

// Fills the folder that it is given with the model's layer. It is a program because synthesis cannot await a download.

const [folder] = process.argv.slice(2);
const isOtherPlatform = (path: string): boolean =>
  basename(dirname(dirname(path))) === "napi-v6" && !path.endsWith(join("linux", "x64"));

await cp(inPackage("dist", "node_modules"), join(folder, "nodejs", "node_modules"), {
  recursive: true,
  filter: (path) => !isOtherPlatform(path),
});
await packModel(join(folder, "model")).catch(({ message }) => {
  console.error(message);
  process.exitCode = 1;
});
