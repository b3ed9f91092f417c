import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { inPackage } from "../../lib/platform/package-root.ts";
import { ASSETS_PATH } from "../../lib/platform/web-headers.ts";

const address = (file: string): string => ASSETS_PATH + basename(file);

/** Writes index.html, and beside it the scripts, the style sheet and the icon under names that change with them. */
export async function buildWeb(folder: string): Promise<void> {
  const { metafile } = await build({
    entryPoints: ["main.tsx", "styles/styles.css", "icon.svg"].map((file) => inPackage("lib", "clients", "web", file)),
    outdir: join(folder, ASSETS_PATH),
    entryNames: "[name]-[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: ["es2023", "safari17.5"],
    loader: { ".svg": "copy" },
    metafile: true,
  });
  const files = Object.keys(metafile.outputs);
  const [script, styles, icon] = ["main-", "styles-", "icon-"].map(
    (start) => files.find((file) => basename(file).startsWith(start)) as string,
  );
  const shared = metafile.outputs[script].imports.filter(({ kind }) => kind === "import-statement");
  const page = `<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Compset</title>
<link rel="icon" href="${address(icon)}">
<link rel="stylesheet" href="${address(styles)}">
${shared.map(({ path }) => `<link rel="modulepreload" href="${address(path)}">`).join("\n")}
<script type="module" src="${address(script)}"></script>
<div id="app"></div>
<noscript>Compset needs JavaScript.</noscript>
</html>
`;
  await writeFile(join(folder, "index.html"), page);
}
