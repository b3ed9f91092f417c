import { writeFile } from "node:fs/promises";
import { inPackage } from "../../lib/platform/package-root.ts";
import { generatedPages } from "./pages.ts";

for (const [name, text] of Object.entries(await generatedPages())) await writeFile(inPackage("docs", name), text);
