import { readdirSync, readFileSync } from "node:fs";
import { basename, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { whole } from "../../lib/core/wording.ts";
import { inPackage } from "../../lib/platform/package-root.ts";
import { GENERATED, page, table } from "./markdown.ts";

const INTRODUCTION = `Input past a limit is refused as soon as the reader gets there, with a message that names the limit (\`over-limit\`, or
\`bad-input\` for a setting). A market that was being served stays as it was. KB and MB are 2¹⁰ and 2²⁰ bytes.`;

const CUT_SHORT = `A rival's site is not the user's to mend, so these limits refuse nothing. They cut a crawl or a page short, and a crawl
that was cut short says why and reports nothing as removed on that account.`;

/** A file's limits stand in the first section whose folders hold it. */
const SECTIONS = [
  { title: "Files", folders: /^markets\/tables\// },
  { title: "Markets", folders: /^markets\// },
  { title: "Watches and alerts", folders: /^watches\/(service|alerts)\// },
  { title: "Crawls", folders: /^(watches|platform\/network)\//, lead: CUT_SHORT },
  { title: "Requests and jobs", folders: /^/ },
];

/** A tagged comment, and the constant or the member that it stands over. */
const TAGGED = /\/\*\*\s[\s*]*@limit\s([\s\S]*?)\*\/\s*(export const )?"?([\w+]+)/g;

function shown(value: number, meaning: string): string {
  const unit =
    /\bbytes\b/i.test(meaning) &&
    (
      [
        [2 ** 20, "MB"],
        [2 ** 10, "KB"],
      ] as const
    ).find(([size]) => value % size === 0);
  if (unit) return `${whole(value / unit[0])} ${unit[1]}`;
  return Number.isInteger(value) ? whole(value) : String(value);
}

async function limitsIn(file: string): Promise<string[][]> {
  const source = readFileSync(file, "utf8");
  const exported = await import(pathToFileURL(file).href);
  return [...source.matchAll(TAGGED)].map(({ 1: comment, 2: isConstant, 3: name, index }) => {
    const holder = [...source.slice(0, index).matchAll(/export const (\w+)/g)].at(-1)?.[1] ?? "";
    const value = isConstant ? exported[name] : exported[holder]?.[name];
    if (typeof value !== "number") throw new Error(`${file}: the limit ${name} is no exported number.`);
    const meaning = comment.replace(/\s*\n\s*\*?\s*/g, " ").trim();
    return [meaning, shown(value, meaning)];
  });
}

export async function limitsPage(): Promise<string> {
  const files = readdirSync(inPackage("lib"), { recursive: true, encoding: "utf8" })
    .filter((file) => basename(file).endsWith("limits.ts"))
    .map((file) => file.replaceAll(sep, "/"))
    .sort();
  const parts: (string | false)[] = [GENERATED, "# Limits", INTRODUCTION];
  for (const section of SECTIONS) {
    const own = files.filter((file) => SECTIONS.find(({ folders }) => folders.test(file)) === section);
    const rows = await Promise.all(own.map((file) => limitsIn(inPackage("lib", file))));
    parts.push(`## ${section.title}`, section.lead ?? false, table(["What", "Most"], rows.flat()));
  }
  return page(parts);
}
